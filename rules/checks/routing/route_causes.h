#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "rules/checks/routing/forwarding.h"
#include "rules/checks/routing/gpu_places.h"
#include "rules/rule.h"

namespace zaudit {

/// What the two halves of the rule `route` share.
struct RouteEvidence {
  const Plan& plan;
  const Fabric& fabric;
  RoutedLinks links;
  Forwarding forwarding;
  GpuPlaces gpus;

  RouteEvidence(const Plan& plan_of, const Fabric& fabric_of)
      : plan(plan_of),
        fabric(fabric_of),
        links(plan, fabric),
        forwarding(plan, fabric, links),
        gpus(plan) {}

  /// Whether the rule `address` reports the port, which then explains its routes.
  bool has_wrong_address(PortId port) {
    return port != kNone && links.address_state(port) == AddressState::wrong &&
           is_enabled(plan, kAddressRule);
  }
  /// Whether it is the route that such a port's address brings with it.
  bool comes_of_wrong_address(DeviceId device, const Route& route);
};

enum class RouteFault : uint8_t {
  cable_down,    // of `cable`
  session_down,  // on `cable`; the rule bgp-session reports it
  unused_link,   // `cable`, whose session is not known, is in no route at either end
  unannounced,   // no neighbour has a route to `device`
  no_route,
  discarded,
  partly_used,
  elsewhere,  // a detour, a loop or a black hole further on
  last_hop,   // to a GPU of the switch itself
};
constexpr auto enum_names(RouteFault) {
  return std::array{"cable-down", "session-down", "unused-link", "unannounced", "no-route",
                    "discarded",  "partly-used",  "elsewhere",   "last-hop"};
}

/// One cause, with all the routes that it spoils.
struct RouteCause {
  RouteFault fault = RouteFault::no_route;
  DeviceId device = kNone;
  CableId cable = kNone;
  // The first case, which the message tells of.
  const Route* route = nullptr;
  PortId gpu_port = kNone;
  std::vector<PortId> planned_ports;

  bool planned = false;                      // it spoils a planned route, and not only a fallback
  std::vector<DeviceId> destinations;        // each once
  size_t routes = 0;                         // for last_hop, one for each GPU
  std::map<DeviceId, GpuPlaces::Lost> lost;  // by the switch that sends them wrongly
};

/// Holds every switch's routes against the shortest paths of the plan.
std::vector<RouteCause> find_route_causes(RouteEvidence& evidence);

}  // namespace zaudit
