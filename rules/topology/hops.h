#pragma once

#include <unordered_map>
#include <vector>

#include "model/audit_result.h"
#include "rules/resolve/fabric.h"

namespace zaudit {

/// The cables between two switches.
struct SwitchPair {
  uint32_t planned = 0;
  uint32_t seen = 0;       // links between the two, on whichever ports
  uint32_t missing = 0;    // planned cables in that state
  uint32_t undecided = 0;  // planned cables of which the evidence shows nothing
  bool hidden = false;     // a miscabled one may yet join the two, where nobody looked
};

/// Whether the fabric joins what the design joins, whatever the ports.
class Hops {
 public:
  Hops(const Plan& plan, const Fabric& fabric);

  /// The device at the far end of a port, even where its port is not known; else kNone.
  DeviceId far_device(PortId port) const;
  /// Whether it is a switch of the design, as opposed to a host or a device outside the design.
  bool is_switch(DeviceId device) const {
    return device < plan_.devices.size() && plan_.devices[device].group != SwitchGroup::none;
  }
  /// The end of the cable that is a GPU's port, or kNone.
  PortId gpu_end(CableId cable) const;
  /// Null where no cable between them is at fault, and no wrong link joins them.
  const SwitchPair* pair(DeviceId a, DeviceId b) const;
  const SwitchPair* pair_of(CableId cable) const;
  /// Whether the cable's GPU reaches its switch, or its two switches have any link.
  Holds state(CableId cable) const;
  /// The links between two switches that are not planned ones.
  const std::vector<std::array<DeviceId, 2>>& stray_links() const { return stray_links_; }

 private:
  static uint64_t key(DeviceId a, DeviceId b) {
    return uint64_t{std::min(a, b)} << 32 | std::max(a, b);
  }
  void note_pairs_at_fault();
  void count_links();

  const Plan& plan_;
  const Fabric& fabric_;
  std::unordered_map<uint64_t, SwitchPair> pairs_;
  std::vector<std::array<DeviceId, 2>> stray_links_;
};

/// Whether its neighbour table is complete.
bool is_collected(const FabricDevice& device);
/// Whether the port has no link, and nothing at it speaks for one or explains its silence.
bool is_quiet(const Fabric& fabric, PortId port);
/// Whether it is quiet, and its own device says so.
bool is_known_dark(const Fabric& fabric, PortId port);

}  // namespace zaudit
