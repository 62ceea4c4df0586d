#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zaudit {

/// A read-only command whose output the formats read. On platforms with a Unix shell it is a line
/// of POSIX sh.
struct DeviceCommand {
  std::string name;  // names its saved reply: "neighbors", "ports", "optics"
  std::string text;
  bool privileged = false;  // may need `sudo -n` in front
};

// By a name from model/platforms. Empty where zaudit knows none.
std::vector<DeviceCommand> neighbor_commands(std::string_view platform);
std::vector<DeviceCommand> port_commands(std::string_view platform);
std::vector<DeviceCommand> pci_commands(std::string_view platform);

}  // namespace zaudit
