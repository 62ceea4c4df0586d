#pragma once

#include <deque>
#include <vector>

#include "rules/resolve/device_identity.h"
#include "rules/resolve/fabric.h"

namespace zaudit {

/// What only InfiniBand's ports have. On a switch with planes it is that of all together.
struct InfinibandPort {
  IbState state = IbState::unknown;
  uint8_t width = 0;
  uint8_t max_width = 0;
  IbSpeed speed = IbSpeed::unknown;
  IbSpeed max_speed = IbSpeed::unknown;
  bool leads_to_switch = false;
  uint32_t subnet = kNone;  // kNone where no dump shows the port
  const IbReadings* counters = nullptr;
};

struct InfinibandSubnet {
  DeviceId first_switch = kNone;  // of those in the plan; kNone where it has none
  const TableStatus* source = nullptr;
  bool whole = false;
  bool managed = false;  // some link is Active
};

/// The dumps of a snapshot, in the terms of a Fabric, which points into this.
struct InfinibandView {
  std::vector<InfinibandPort> ports;  // by PortId; later ports are not InfiniBand's
  std::vector<InfinibandSubnet> subnets;
  /// Why a host could not walk its subnet; null where none failed.
  const DeviceReport* failed_walk = nullptr;
  bool has_nameless_switch = false;
  /// By planned device. For a switch that no dump shows: the ports that should lead to it, and are
  /// seen to have no link.
  std::vector<uint32_t> dark_links;

  std::deque<DeviceReport> reports;  // with how a dump showed the device as their status
  std::deque<PortFacts> facts;
  std::deque<Neighbor> neighbors;
};

/// Marks the fabric's InfiniBand ports and devices, and adds each port's facts and match.
void add_infiniband(const Plan& plan, const Snapshot& snapshot,
                    const std::vector<FiledReport>& reports, Fabric& fabric);

}  // namespace zaudit
