#include <array>

#include "collectors/formats/commands.h"

namespace zaudit {
namespace {

struct NeighborCommand {
  std::string_view platform;
  std::string_view text;
  bool privileged = false;
};

constexpr std::string_view kLldpcli = "lldpcli -f json0 show neighbors details";

// Structured output where there is some, else the detailed form: brief tables cut names short.
constexpr std::array<NeighborCommand, 14> kNeighborCommands = {{
    {"linux", kLldpcli, true},
    {"cumulus", kLldpcli, true},
    {"sonic", "docker exec lldp lldpcli -f json show neighbors details", true},
    {"eos", "show lldp neighbors detail | json"},
    {"nxos", "show lldp neighbors detail | json"},
    {"junos", "show lldp neighbors | display xml | no-more"},
    {"comware", "display lldp neighbor-information verbose"},
    {"vrp", "display lldp neighbor"},
    {"ios", "show lldp neighbors detail"},
    {"iosxr", "show lldp neighbors detail"},
    {"srlinux", "info from state system lldp | as json"},
    {"os10", "show lldp neighbors | display-xml"},
    {"aoscx", "show lldp neighbor-info detail"},
    {"icos", "show lldp remote-device all"},
}};

}  // namespace

std::vector<DeviceCommand> neighbor_commands(std::string_view platform) {
  for (const NeighborCommand& command : kNeighborCommands) {
    if (command.platform != platform) continue;
    return {{"neighbors", std::string(command.text), command.privileged}};
  }
  return {};
}

}  // namespace zaudit
