#include "rules/checks/routing/route_causes.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/sort_unique.h"

namespace zaudit {
namespace {

/// The cables from one switch to another.
struct Trunk {
  DeviceId far = kNone;
  uint32_t links = 0;
};

/// A destination at a time, it walks the switches from the nearest out. So when a switch lacks a
/// next hop, it is already known whether the fault lies further on.
class RouteWalk {
 public:
  explicit RouteWalk(RouteEvidence& evidence)
      : evidence_(evidence),
        plan_(evidence.plan),
        forwarding_(evidence.forwarding),
        trunks_(plan_.devices.size()),
        far_(plan_.ports.size(), kNone),
        excuses_(plan_.ports.size(), kNone),
        distances_(plan_.devices.size(), kNone),
        wanted_(plan_.devices.size()),
        blames_(plan_.devices.size(), kNone) {}

  std::vector<RouteCause> run() {
    for (CableId cable = 0; cable < plan_.cables.size(); ++cable) {
      if (plans_session(plan_, cable)) add_link(cable);
    }
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      if (switch_addresses(plan_, id) == nullptr || evidence_.gpus.on(id).empty()) continue;
      check_last_hops(id);
      check_destination(id);
    }
    std::erase_if(causes_, [](const RouteCause& cause) { return cause.routes == 0; });
    return std::move(causes_);
  }

 private:
  bool is_judged(DeviceId device) {
    return evidence_.fabric.devices[device].in_scope && forwarding_.is_known(device);
  }

  uint32_t cause_of(RouteFault fault, DeviceId device, CableId cable = kNone,
                    std::string_view prefix = {}) {
    const auto [entry, added] = places_.try_emplace({fault, device, cable, prefix}, causes_.size());
    if (added) causes_.push_back({.fault = fault, .device = device, .cable = cable});
    return entry->second;
  }

  /// Whether the switch's routes are all known, use other links, and never this one.
  bool is_unused(PortId port) {
    const DeviceId device = plan_.ports[port].device;
    if (!forwarding_.is_whole(device)) return false;
    const auto [entry, added] = used_.try_emplace(device);
    if (added) {
      forwarding_.switch_spans(device, plan_.addresses->fabric, spans_);
      std::unordered_set<const void*> seen;
      for (const RouteSpan& span : spans_) {
        if (span.route == nullptr || span.route->protocol == "connected") continue;
        const std::vector<PortId>& ports = forwarding_.ports_of(device, *span.route);
        if (seen.insert(&ports).second) entry->second.insert(ports.begin(), ports.end());
      }
    }
    return !entry->second.empty() && !entry->second.contains(port);
  }

  void add_link(CableId cable) {
    const auto [a, b] = plan_.cables[cable].ends;
    uint32_t excuse = kNone;
    if (evidence_.links.is_down(cable)) {
      excuse = cause_of(RouteFault::cable_down, kNone, cable);
    } else if (const LinkSession session = evidence_.links.session_on(cable);
               session.is_faulty() && is_enabled(plan_, kBgpSessionRule)) {
      excuse = cause_of(RouteFault::session_down, kNone, cable);
    } else if (session.state != SessionState::up && is_unused(a) && is_unused(b)) {
      excuse = cause_of(RouteFault::unused_link, kNone, cable);
    }
    for (const auto& [port, peer] : {std::pair(a, b), std::pair(b, a)}) {
      far_[port] = plan_.ports[peer].device;
      excuses_[port] = excuse;
      std::vector<Trunk>& trunks = trunks_[plan_.ports[port].device];
      if (trunks.empty() || trunks.back().far != far_[port]) trunks.push_back({far_[port]});
      ++trunks.back().links;
    }
  }

  void measure_distances() {
    for (const DeviceId device : order_) distances_[device] = blames_[device] = kNone;
    order_ = {destination_};
    distances_[destination_] = 0;
    for (size_t next = 0; next < order_.size(); ++next) {
      const uint32_t distance = distances_[order_[next]] + 1;
      for (const auto& [far, links] : trunks_[order_[next]]) {
        if (distances_[far] == kNone) {
          distances_[far] = distance;
          wanted_[far] = 0;
          order_.push_back(far);
        }
        if (distances_[far] == distance) wanted_[far] += links;
      }
    }
  }

  bool is_planned(DeviceId device, PortId port) const {
    return port != kNone && far_[port] != kNone && distances_[far_[port]] + 1 == distances_[device];
  }
  /// No planned path of a ZCube leads from a switch to one of its own group.
  bool is_fallback(DeviceId device) const { return plan_.zcube && distances_[device] > 1; }
  /// A route that covers more, such as the default, is not one that the destination announced.
  bool is_to_destination(const Route* route) const {
    return route != nullptr && parse_prefix(route->prefix).length >= prefix().length;
  }
  const IpPrefix& prefix() const { return plan_.addresses->switches[destination_].prefix; }

  void check_destination(DeviceId destination) {
    destination_ = destination;
    measure_distances();
    if (is_unannounced()) blames_[destination] = cause_of(RouteFault::unannounced, destination);
    for (const DeviceId device : std::span(order_).subspan(1)) {
      if (is_judged(device)) {
        forwarding_.switch_spans(device, prefix(), spans_);
        for (const RouteSpan& span : spans_) check_span(device, span);
      } else if (!causes_.empty() && !is_fallback(device)) {
        const Shortfall shortfall = shortfall_of(device, {});
        if (shortfall.usable == 0) blames_[device] = shortfall.excuses.front().first;
      }
    }
  }

  bool is_unannounced() {
    DeviceId witness = kNone;
    bool several = false;
    for (const PortId port : plan_.devices[destination_].ports) {
      const DeviceId far = far_[port];
      if (far == kNone || excuses_[port] != kNone || !forwarding_.is_whole(far)) continue;
      forwarding_.switch_spans(far, prefix(), spans_);
      const auto reaches = [&](const RouteSpan& span) { return is_to_destination(span.route); };
      if (std::ranges::any_of(spans_, reaches)) return false;
      several = several || (witness != kNone && witness != far);
      witness = far;
    }
    return several;
  }

  /// The planned ports of a switch, against those that it uses.
  struct Shortfall {
    std::vector<PortId> planned;
    size_t usable = 0;
    size_t unused = 0;                               // of the usable ones
    std::vector<std::pair<uint32_t, bool>> excuses;  // for the others; true where it is their own
  };

  /// The cause for which no planned path leads on from the port; kNone where one does.
  uint32_t excuse_at(PortId port) const {
    return excuses_[port] != kNone ? excuses_[port] : blames_[far_[port]];
  }
  /// With no planned path left, BGP may mix planned ports with any others that are as short.
  bool are_all_excused(const std::vector<PortId>& ports) const {
    return std::ranges::all_of(ports, [&](PortId port) { return excuse_at(port) != kNone; });
  }

  Shortfall shortfall_of(DeviceId device, const std::vector<PortId>& used) const {
    Shortfall shortfall;
    std::ranges::copy_if(plan_.devices[device].ports, std::back_inserter(shortfall.planned),
                         [&](PortId port) { return is_planned(device, port); });
    const bool cut_off = are_all_excused(shortfall.planned);
    for (const PortId port : shortfall.planned) {
      const bool is_used = std::ranges::binary_search(used, port);
      const uint32_t excuse = excuse_at(port);
      if (excuse == kNone || (is_used && !cut_off)) {
        ++shortfall.usable;
        shortfall.unused += is_used ? 0 : 1;
      } else {
        shortfall.excuses.emplace_back(excuse,
                                       excuses_[port] != kNone || far_[port] == destination_);
      }
    }
    return shortfall;
  }

  void check_span(DeviceId device, const RouteSpan& span) {
    static const std::vector<PortId> kNoPorts;
    const Route* route = span.route;
    const bool forwards = route != nullptr && route->action == RouteAction::forward;
    const std::vector<PortId>& used = forwards ? forwarding_.ports_of(device, *route) : kNoPorts;
    // A cable in the wrong place may carry routes, and has its own finding.
    const bool strays = std::ranges::any_of(used, [&](PortId port) {
      return !is_planned(device, port) && (port == kNone || excuses_[port] == kNone);
    });
    if (forwards && !strays && is_fallback(device)) return;
    if (forwards && !strays && is_all_planned(device, used)) {
      if (are_all_excused(used)) blames_[device] = excuse_at(used[0]);
      return;
    }
    const std::span<const GpuPort> gpus = evidence_.gpus.between(span.first, span.last);
    const bool specific = is_to_destination(route);
    if (gpus.empty() || (forwards && used.empty())) return;
    if (!specific && (is_fallback(device) || !forwarding_.is_whole(device))) return;
    if (route != nullptr && evidence_.comes_of_wrong_address(device, *route)) return;

    Shortfall shortfall = shortfall_of(device, used);
    const bool by_hand = specific && route->protocol != "bgp";
    const bool explained =
        shortfall.usable == 0 ? !by_hand || forwards : !strays && shortfall.unused == 0;
    if (explained) {
      if (shortfall.usable == 0) blames_[device] = shortfall.excuses.front().first;
      if (is_fallback(device)) return;
      sort_unique(shortfall.excuses);
      for (const auto& [excuse, own] : shortfall.excuses)
        note(causes_[excuse], own ? device : kNone, gpus);
      return;
    }
    const RouteFault fault =
        route == nullptr || (!specific && !used.empty() && used[0] == kNone) ? RouteFault::no_route
        : !forwards                                                          ? RouteFault::discarded
        : !strays && shortfall.unused < shortfall.usable ? RouteFault::partly_used
                                                         : RouteFault::elsewhere;
    const bool own_line = fault != RouteFault::no_route && route->protocol != "bgp";
    const uint32_t place = cause_of(fault, device, kNone, own_line ? route->prefix.view() : "");
    RouteCause& cause = causes_[place];
    if (cause.routes == 0 || (!cause.planned && !is_fallback(device))) {
      cause.route = route;
      cause.gpu_port = gpus[0].port;
      cause.planned_ports = std::move(shortfall.planned);
    }
    cause.planned = cause.planned || !is_fallback(device);
    note(cause, device, gpus);
    if (fault != RouteFault::partly_used) blames_[device] = place;
  }

  bool is_all_planned(DeviceId device, const std::vector<PortId>& used) const {
    return used.size() == wanted_[device] &&
           std::ranges::all_of(used, [&](PortId port) { return is_planned(device, port); });
  }

  /// `sender` is kNone where the pairs have been counted at a switch nearer the cause.
  void note(RouteCause& cause, DeviceId sender, std::span<const GpuPort> gpus) const {
    ++cause.routes;
    if (cause.destinations.empty() || cause.destinations.back() != destination_) {
      cause.destinations.push_back(destination_);
    }
    if (sender != kNone) evidence_.gpus.add_lost(sender, destination_, gpus, cause.lost[sender]);
  }

  void check_last_hops(DeviceId device) {
    if (!is_judged(device)) return;
    for (const GpuPort& gpu : evidence_.gpus.on(device)) {
      const PortId port = plan_.planned_peer(gpu.port);
      forwarding_.switch_spans(device, planned_address(plan_, gpu.port).alone(), spans_);
      const Route* route = spans_.front().route;
      if (route != nullptr && route->action == RouteAction::forward) {
        const std::vector<PortId>& used = forwarding_.ports_of(device, *route);
        if (used.empty() || (used.size() == 1 && used[0] == port)) continue;
      }
      if (!forwarding_.is_whole(device) || evidence_.links.is_down(plan_.ports[port].cable))
        continue;
      if (evidence_.has_wrong_address(port)) continue;
      if (route != nullptr && evidence_.comes_of_wrong_address(device, *route)) continue;
      RouteCause& cause = causes_[cause_of(RouteFault::last_hop, device)];
      if (cause.routes++ == 0) {
        cause.route = route;
        cause.gpu_port = gpu.port;
        cause.planned_ports = {port};
      }
      cause.planned = true;
    }
  }

  RouteEvidence& evidence_;
  const Plan& plan_;
  Forwarding& forwarding_;
  std::vector<std::vector<Trunk>> trunks_;  // by device
  std::vector<DeviceId> far_;               // by port: the switch that it is planned to reach
  std::vector<uint32_t> excuses_;           // by port: the cause that keeps routes off it
  std::unordered_map<DeviceId, std::unordered_set<PortId>> used_;
  std::vector<RouteCause> causes_;
  std::map<std::tuple<RouteFault, DeviceId, CableId, std::string_view>, uint32_t> places_;
  std::vector<RouteSpan> spans_;

  // For the destination in hand. The last three are by device.
  DeviceId destination_ = kNone;
  std::vector<DeviceId> order_;
  std::vector<uint32_t> distances_;
  std::vector<uint32_t> wanted_;  // how many planned ports it has
  std::vector<uint32_t> blames_;  // the cause for which it has no planned route to offer
};

}  // namespace

bool RouteEvidence::comes_of_wrong_address(DeviceId device, const Route& route) {
  if (route.action == RouteAction::local) {
    return std::ranges::any_of(plan.devices[device].ports,
                               [&](PortId port) { return has_wrong_address(port); });
  }
  return route.protocol == "connected" &&
         std::ranges::any_of(forwarding.ports_of(device, route),
                             [&](PortId port) { return has_wrong_address(port); });
}

std::vector<RouteCause> find_route_causes(RouteEvidence& evidence) {
  return RouteWalk(evidence).run();
}

}  // namespace zaudit
