#pragma once

#include <array>
#include <vector>

#include "model/ip_prefix.h"
#include "model/plan/plan.h"

namespace zaudit {

/// A switch's share of the plan's `addresses`.
struct SwitchAddresses {
  IpPrefix prefix;  // over its links to GPUs; on a spine or core, its loopback address
  /// Over the group of its plane that its GPUs send to: in a ZCube the other, in a Clos its own.
  IpPrefix far_group;
  IpPrefix plane;
  uint32_t asn = 0;
  uint32_t router_id = 0;
};

/// What follows from the plan's `addresses` key, which also says where each packet should go.
struct AddressPlan {
  IpPrefix fabric;
  std::vector<uint32_t> offsets;          // by PortId, into `fabric`; kNone where a port has none
  std::vector<SwitchAddresses> switches;  // by DeviceId; all false for other devices
};

/// The address that the cable list gives a port; false where it gives none.
IpPrefix listed_address(const Plan& plan, PortId port);
/// By the plan's `addresses`, or else its cable list. False where the plan gives the port none.
IpPrefix planned_address(const Plan& plan, PortId port);
/// Whether it gives any port one.
bool plans_addresses(const Plan& plan);
/// Null unless the plan has `addresses` and the device is a switch of its design.
const SwitchAddresses* switch_addresses(const Plan& plan, DeviceId device);
/// Whether `addresses` puts a BGP session on the cable: it joins two switches of the design.
bool plans_session(const Plan& plan, CableId cable);

/// The pairs of ports, source first, whose addresses two GPUs should use. In each plane, GPUs that
/// share a switch use it. Otherwise each source port sends to the port in its switch's far group.
std::vector<std::array<PortId, 2>> planned_flows(const Plan& plan, uint32_t source,
                                                 uint32_t destination);

}  // namespace zaudit
