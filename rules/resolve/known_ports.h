#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "rules/resolve/owners.h"
#include "rules/resolve/port_spelling.h"

namespace zaudit {

/// What is known of one device's ports.
struct DevicePorts {
  std::vector<std::pair<uint32_t, PortId>> planned;  // by key, sorted
  std::vector<uint32_t> shapes;                      // of the planned names
  absl::flat_hash_map<uint32_t, PortId> others;      // by key: ports that the device itself lists
  absl::flat_hash_map<uint32_t, PortId> guessed;     // by key: those that only neighbours name
  Owners<uint32_t> aliases;
  Owners<Mac> macs;
  Owners<uint32_t> if_indexes;
  std::unordered_set<Mac> logical_macs;
  bool whole_table = false;

  PortId find(uint32_t key) const {
    const auto at = std::ranges::lower_bound(planned, key, {}, &std::pair<uint32_t, PortId>::first);
    if (at != planned.end() && at->first == key) return at->second;
    const auto other = others.find(key);
    return other == others.end() ? kNone : other->second;
  }
  bool has_shape(const Spelling& name) const {
    return std::ranges::find(shapes, name.shape) != shapes.end();
  }
};

/// Each device's ports, as the plan, the inventory and the device itself name them. Each is added
/// to the fabric when it is first named.
class KnownPorts {
 public:
  /// With the ports of the plan and the inventory.
  KnownPorts(const Plan& plan, Fabric& fabric);

  void add_port_table(DeviceId device, const Table<PortFacts>& table);
  /// The port that a device means by this name.
  PortId local_port(DeviceId device, const Text& reported);
  /// A port that only neighbours name.
  PortId guessed_port(DeviceId device, const Spelling& name);

  const DevicePorts& of(DeviceId device) const { return devices_[device]; }
  PortSpellings& spellings() { return spellings_; }
  /// By PortId.
  const std::vector<const Spelling*>& spelled() const { return spelled_; }
  bool is_planned(PortId port) const { return port < plan_.ports.size(); }
  PortId port_of_listed_mac(DeviceId device, std::optional<Mac> mac) const;
  bool has_habit(DeviceId device, bool Platform::* habit) const;
  bool sends_alias(DeviceId device) const { return has_habit(device, &Platform::sends_alias); }
  /// Whether a name that the device's port table lacks can be taken for a port of its own.
  bool is_familiar(DeviceId device, const Spelling& name) const;

 private:
  PortId add_port(DeviceId device, const Spelling& name, PortIdentity identity);
  void add_planned_ports();
  void place_listed_macs();
  PortId listed_port(DeviceId device, const Text& listed);
  PortId sole_planned_bmc_port(DeviceId device) const;
  void add_port_of_bmc(DeviceId device, const PortFacts& row);

  const Plan& plan_;
  Fabric& fabric_;
  PortSpellings spellings_;
  std::vector<DevicePorts> devices_;
  std::vector<const Spelling*> spelled_;
};

}  // namespace zaudit
