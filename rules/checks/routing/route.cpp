#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/strings.h"
#include "rules/checks/routing/host_routes.h"
#include "rules/checks/routing/route_words.h"

namespace zaudit {
namespace {

/// Puts the causes in words.
class RouteReport {
 public:
  RouteReport(RouteEvidence& evidence, Findings& findings)
      : evidence_(evidence), plan_(evidence.plan), findings_(findings) {}

  void add(std::vector<RouteCause> causes) {
    // Each switch of a loop has a cause of its own, and the first speaks for them all.
    std::map<std::pair<DeviceId, PortId>, RouteCause*> loops;
    std::vector<RouteTrace> traces(causes.size());
    for (size_t i = 0; i < causes.size(); ++i) {
      RouteCause& cause = causes[i];
      if (cause.fault != RouteFault::elsewhere) continue;
      traces[i] = evidence_.forwarding.trace(cause.device, cause.gpu_port);
      if (traces[i].end != RouteEnd::loop) continue;
      const auto [first, added] =
          loops.try_emplace({lowest_in_loop(traces[i]), cause.gpu_port}, &cause);
      if (added) continue;
      first->second->lost.merge(cause.lost);
      cause.routes = 0;
    }
    for (size_t i = 0; i < causes.size(); ++i) {
      const RouteCause& cause = causes[i];
      if (cause.routes == 0 || cause.fault == RouteFault::session_down) continue;
      if (cause.cable != kNone) {
        add_for_cable(cause);
      } else if (cause.fault == RouteFault::unannounced) {
        add_unannounced(cause);
      } else {
        add_for_switch(cause, traces[i]);
      }
    }
  }

 private:
  std::string_view name_of_device(DeviceId device) const { return plan_.devices[device].name; }

  DeviceId lowest_in_loop(const RouteTrace& trace) const {
    DeviceId lowest = kNone;
    for (const PortId port : trace.ports) {
      const DeviceId device = plan_.ports[port].device;
      if (device == trace.last || lowest != kNone) lowest = std::min(lowest, device);
    }
    return lowest;
  }

  /// Both ends of a cable spoil the same pairs, as do the switches on a Clos's way.
  uint64_t pairs_of(const RouteCause& cause) const {
    uint64_t pairs = 0;
    for (const auto& [device, lost] : cause.lost) {
      const uint64_t own = evidence_.gpus.pairs_through(device, lost);
      pairs = plan_.zcube && cause.cable == kNone ? pairs + own : std::max(pairs, own);
    }
    return pairs;
  }

  void add_for_cable(const RouteCause& cause) {
    const CableState state = evidence_.fabric.states[cause.cable];
    if (state == CableState::pending || state == CableState::out_of_scope) return;
    const std::string link = to_string(link_of(plan_, cause.cable));
    const bool down = cause.fault == RouteFault::cable_down;
    Finding& finding = findings_.on_cable(
        cause.cable, down ? fmt::format("{} {} from the plan only because the cable {} is {}",
                                        count_of(cause.routes, "route"),
                                        cause.routes == 1 ? "differs" : "differ", link,
                                        state == CableState::miscabled ? "miscabled" : "down")
                          : fmt::format("the link {} is in no route at either end", link));
    set_gpu_pairs(finding, pairs_of(cause));
    finding.advice = down ? "The routes come back by themselves once that link is up as planned."
                          : fmt::format(
                                "See that the BGP session on {} is up, and that "
                                "maximum-paths allows the whole bundle.",
                                link);
    if (down) finding.severity = Severity::info;
  }

  void add_unannounced(const RouteCause& cause) {
    const std::string_view name = name_of_device(cause.device);
    const std::string prefix = format_prefix(plan_.addresses->switches[cause.device].prefix);
    Finding& finding = findings_.on(
        {name},
        fmt::format("black hole: no neighbour of {} has a route to its prefix {}", name, prefix),
        name_of(cause.fault));
    const uint64_t gpus = evidence_.gpus.on(cause.device).size();
    set_gpu_pairs(finding, plan_.zcube ? pairs_of(cause)
                                       : evidence_.gpus.pairs_with(gpus) - gpus * (gpus - 1) / 2);
    finding.advice = fmt::format("Make {} announce {} in BGP.", name, prefix);
  }

  /// The first destination, and how many follow it.
  std::string destination_words(const RouteCause& cause) const {
    const DeviceId first = plan_.ports[plan_.planned_peer(cause.gpu_port)].device;
    const IpPrefix& prefix = plan_.addresses->switches[first].prefix;
    const IpPrefix routed = cause.route != nullptr ? parse_prefix(cause.route->prefix) : IpPrefix{};
    if (cause.fault == RouteFault::last_hop || routed.length + 1 >= prefix.width()) {
      return fmt::format("{} ({})", format_address(planned_address(plan_, cause.gpu_port)),
                         to_string(endpoint_of(plan_, cause.gpu_port)));
    }
    return fmt::format("{} ({})", format_prefix(routed.length > prefix.length ? routed : prefix),
                       name_of_device(first));
  }

  std::string way_words(const RouteTrace& trace) const {
    std::vector<std::string_view> names;
    for (const PortId port : trace.ports) names.push_back(plan_.device_of(port).name);
    if (names.empty() || names.back() != name_of_device(trace.last))
      names.push_back(name_of_device(trace.last));
    const std::string way = fmt::format("{}", fmt::join(names, " -> "));
    if (trace.end == RouteEnd::loop) return "packets go round " + way;
    if (trace.end == RouteEnd::unknown)
      return fmt::format("packets go {}, whose routes are not known", way);
    if (trace.end == RouteEnd::dropped) return fmt::format("packets are lost after {}", way);
    return fmt::format("packets go {}{}", way,
                       trace.comes_back ? ", and some come back first" : "");
  }

  /// Its kind in a word, and the rest of the message.
  std::pair<std::string_view, std::string> switch_fault_words(const RouteCause& cause,
                                                              const RouteTrace& trace) const {
    const std::string_view name = name_of_device(cause.device);
    const std::string destination = destination_words(cause);
    const std::string planned = planned_port_words(plan_, cause.planned_ports);
    if (cause.route == nullptr || cause.fault == RouteFault::no_route ||
        (cause.fault == RouteFault::last_hop &&
         parse_prefix(cause.route->prefix).length + 1 < plan_.addresses->fabric.width())) {
      return {"black hole", fmt::format("{} has no route to {}, which belongs on {}", name,
                                        destination, planned)};
    }
    const Route& route = *cause.route;
    if (route.action != RouteAction::forward) {
      return {"black hole",
              fmt::format("{} discards {} by {}", name, destination, route_words(route))};
    }
    if (cause.fault == RouteFault::partly_used) {
      return {"bundle partly used",
              fmt::format("{} sends {} out of only {} of {}: {}", name, destination,
                          split(route.ports, ',').size(),
                          count_of(cause.planned_ports.size(), "planned port"),
                          route_port_words(route))};
    }
    const std::string sent =
        fmt::format("{} sends {} out of {} by {}, and the plan has {}", name, destination,
                    route_port_words(route), route_words(route), planned);
    if (cause.fault == RouteFault::last_hop) return {"black hole", sent};
    return {trace.end == RouteEnd::loop      ? "loop"
            : trace.end == RouteEnd::dropped ? "black hole"
                                             : "detour",
            fmt::format("{}; {}", sent, way_words(trace))};
  }

  void add_for_switch(const RouteCause& cause, const RouteTrace& trace) {
    const std::string_view name = name_of_device(cause.device);
    const auto [kind, words] = switch_fault_words(cause, trace);
    const bool last_hop = cause.fault == RouteFault::last_hop;
    const size_t others = (last_hop ? cause.routes : cause.destinations.size()) - 1;
    const bool by_hand = cause.route != nullptr && cause.fault != RouteFault::no_route &&
                         !last_hop && cause.route->protocol != "bgp";
    Finding& finding = findings_.on(
        {name},
        fmt::format("{}: {}{}", kind, words,
                    others == 0
                        ? ""
                        : fmt::format("; likewise for {}",
                                      count_of(others, last_hop ? "more GPU" : "more switch"))),
        fmt::format("{} {}", name_of(cause.fault), by_hand ? cause.route->prefix.view() : ""));
    if (!cause.planned) {
      finding.message += "; it is only a fallback, which no planned path uses";
      finding.severity = Severity::warning;
    } else {
      set_gpu_pairs(finding, last_hop ? evidence_.gpus.pairs_with(cause.routes) : pairs_of(cause),
                    last_hop);
    }
    if (by_hand) {
      std::vector<std::string> others_in_loop;
      for (const auto& [device, lost] : cause.lost) {
        if (device != cause.device) others_in_loop.emplace_back(name_of_device(device));
      }
      finding.advice =
          fmt::format("On {}, remove {}{}.", name, route_words(*cause.route),
                      others_in_loop.empty() ? "" : ", and likewise on " + list_of(others_in_loop));
    } else if (last_hop) {
      finding.advice = fmt::format(
          "On {}, see that {} has its planned address, and that no other route covers it.", name,
          planned_port_words(plan_, cause.planned_ports));
    } else if (cause.fault == RouteFault::partly_used) {
      finding.advice = fmt::format(
          "On {}, set maximum-paths to {} or more, with as-path multipath-relax, and see that "
          "no filter drops the route.",
          name, cause.planned_ports.size());
    } else {
      finding.advice =
          fmt::format("On {}, see that BGP takes the route from {}, and that no filter drops it.",
                      name, planned_port_words(plan_, cause.planned_ports));
    }
  }

  RouteEvidence& evidence_;
  const Plan& plan_;
  Findings& findings_;
};

/// What a finding on the device can rest on. A table may be complete and still tell nothing, as one
/// of the other family does; and only its neighbours show whether a switch announces its prefix.
Measured routes_measured_at(RouteEvidence& evidence, DeviceId device) {
  const Plan& plan = evidence.plan;
  const bool witnessed = std::ranges::any_of(plan.devices[device].ports, [&](PortId port) {
    return plans_session(plan, plan.ports[port].cable) &&
           evidence.forwarding.is_whole(plan.ports[plan.planned_peer(port)].device);
  });
  return (evidence.forwarding.is_known(device) ? 1 : 0) |
         (evidence.forwarding.is_whole(device) ? 2 : 0) | (witnessed ? 4 : 0);
}

void check_routes(const Evidence& all, Findings& findings) {
  const Plan& plan = all.plan;
  if (!plan.addresses) return;
  RouteEvidence evidence(plan, all.fabric);
  bool any_switch = false;
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    const Device& device = plan.devices[id];
    const bool is_switch = switch_addresses(plan, id) != nullptr;
    const auto serves_gpu = [&](PortId port) { return plan.ports[port].gpu != kNone; };
    if (device.absent || (!is_switch && std::ranges::none_of(device.ports, serves_gpu))) continue;
    findings.measured_device(id, routes_measured_at(evidence, id));
    if (!all.fabric.devices[id].in_scope) continue;
    findings.count(evidence.forwarding.is_whole(id));
    any_switch = any_switch || (is_switch && evidence.forwarding.is_known(id));
    if (!is_switch && evidence.forwarding.is_whole(id)) check_host_routes(evidence, id, findings);
  }
  if (any_switch) RouteReport(evidence, findings).add(find_route_causes(evidence));
}

}  // namespace

Rule route_rule() {
  return {.name = kRouteRule,
          .purpose =
              "Each switch sends each GPU's address out of all its planned ports and no other, and "
              "each host sends a GPU's packets out of its own NIC",
          .needs = "`addresses` in the plan; the routes of each device, and the rules of each host",
          .reads = {TableKind::routes, TableKind::route_rules},
          .traits = {.for_acceptance = Required::with_addresses, .routing = RoutingFault::route},
          .run = check_routes};
}

}  // namespace zaudit
