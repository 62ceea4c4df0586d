#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "rules/resolve/fabric.h"

namespace zaudit {

/// With a host profile, a planned port is whichever netdev is at its PCI address. The host's own
/// tables tell where a netdev is; without them, a path-based name such as enp24s0f0np0 does.
class ProfileNames {
 public:
  ProfileNames(const Plan& plan, const Fabric& fabric);

  /// The planned name of the port that the host calls `reported`, or null where the profile does
  /// not place it.
  const Text* planned_name(DeviceId device, const Text& reported) const;

 private:
  struct Host {
    bool placed_by_tables = false;
    std::unordered_map<std::string_view, PortId> ports;  // the keys point into the snapshot
  };

  void place_netdevs(DeviceId device, const DeviceReport& report);
  PortId port_at(DeviceId device, std::string_view function, uint32_t ordinal) const;

  const Plan& plan_;
  std::vector<Host> hosts_;  // by DeviceId; empty where the plan has no profile
};

}  // namespace zaudit
