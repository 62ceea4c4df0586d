#include "rules/topology/unrouted_hops.h"

#include <algorithm>

#include "model/plan/addresses.h"
#include "rules/checks/routing/routed_links.h"

namespace zaudit {
namespace {

class UnroutedHops {
 public:
  UnroutedHops(const Plan& plan, const Fabric& fabric, const Hops& hops)
      : plan_(plan), fabric_(fabric), hops_(hops), links_(plan, fabric) {}

  bool has(CableId cable) {
    const CableState state = fabric_.states[cable];
    if (state != CableState::miscabled && state != CableState::missing) return false;
    if (hops_.state(cable) != Holds::pass) return false;
    if (const PortId port = hops_.gpu_end(cable); port != kNone) return is_in_other_subnet(port);
    const auto [a, b] = plan_.cables[cable].ends;
    return links_with_no_session(a, b) >= hops_.pair_of(cable)->seen;
  }

 private:
  bool is_planned(PortId port) const { return port < plan_.ports.size(); }

  bool is_in_other_subnet(PortId port) {
    const PortId peer = fabric_.ports[port].peer;
    return is_planned(peer) && links_.address_state(port) == AddressState::right &&
           links_.address_state(peer) == AddressState::right &&
           !planned_address(plan_, peer).holds(planned_address(plan_, port));
  }

  /// A session that is down on a right cable has a repair of its own.
  bool lacks_session(PortId port) {
    return is_planned(port) && fabric_.states[plan_.ports[port].cable] != CableState::ok &&
           links_.has_only_down_sessions(port);
  }

  /// Of the links between the switches of these two ports.
  size_t links_with_no_session(PortId a, PortId b) {
    size_t count = 0;
    for (const PortId port : plan_.device_of(a).ports) {
      if (hops_.far_device(port) != plan_.ports[b].device) continue;
      count += lacks_session(port) || lacks_session(fabric_.ports[port].peer) ? 1 : 0;
    }
    // Those in a spare port of the first show only at the second.
    for (const PortId port : plan_.device_of(b).ports) {
      const PortId peer = fabric_.ports[port].peer;
      if (peer == kNone || is_planned(peer)) continue;
      count += hops_.far_device(port) == plan_.ports[a].device && lacks_session(port) ? 1 : 0;
    }
    return count;
  }

  const Plan& plan_;
  const Fabric& fabric_;
  const Hops& hops_;
  RoutedLinks links_;
};

}  // namespace

std::vector<CableId> cables_of_unrouted_hops(const Plan& plan, const Fabric& fabric,
                                             const Hops& hops) {
  if (plan.gpus() == 0) return {};
  if (!plan.addresses && std::ranges::none_of(fabric.devices, has_session_rows)) return {};
  UnroutedHops unrouted(plan, fabric, hops);
  std::vector<CableId> cables;
  for (CableId cable = 0; cable < plan.cables.size(); ++cable) {
    if (unrouted.has(cable)) cables.push_back(cable);
  }
  return cables;
}

}  // namespace zaudit
