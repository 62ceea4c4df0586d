#include "rules/topology/conditions.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/strings.h"
#include "rules/resolve/states.h"
#include "rules/rule.h"
#include "rules/topology/fault_kinds.h"

namespace zaudit {
namespace {

/// Counts the cases of one sort, and keeps the words for the first.
class Cases {
 public:
  template <class Describe>
  void add(Describe describe) {
    if (count_++ == 0) first_ = describe();
  }
  bool empty() const { return count_ == 0; }
  std::string words() const {
    return count_ <= 1 ? first_ : fmt::format("{} (and {} more)", first_, with_commas(count_ - 1));
  }

 private:
  size_t count_ = 0;
  std::string first_;
};

struct ConditionCases {
  Cases failures;
  Cases unproven;
  Cases remarks;                // what is amiss without breaking the condition
  bool open_elsewhere = false;  // it is broken or unproven outside the scope

  Cases& of(Holds holds) { return holds == Holds::fail ? failures : unproven; }
  Condition condition(std::string_view name) const {
    if (!failures.empty()) return {name, Holds::fail, failures.words()};
    if (!unproven.empty()) return {name, Holds::unverified, unproven.words()};
    if (open_elsewhere) {
      return {name, Holds::unverified, "it holds in this scope, and the rest is not judged"};
    }
    return {name, Holds::pass, remarks.words()};
  }
};

class ConditionCheck {
 public:
  ConditionCheck(const Plan& plan, const Fabric& fabric, const Hops& hops)
      : plan_(plan), fabric_(fabric), hops_(hops) {}

  std::vector<Condition> run() {
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      if (hops_.is_switch(id)) {
        check_switch(plan_.devices[id]);
      } else if (!plan_.devices[id].absent) {
        check_host(plan_.devices[id]);
      }
    }
    for (const PortId port : hops_.stray_links()) check_stray_link(port);
    for (CableId cable = 0; cable < plan_.cables.size(); ++cable) {
      if (fabric_.states[cable] != CableState::ok) check_switch_pair(cable);
    }
    return {groups_.condition("equal_groups"), bipartite_.condition("complete_bipartite"),
            dual_homed_.condition("dual_homed"), mapping_.condition("gpu_mapping"),
            paths_.condition("unique_paths")};
  }

  const ConditionCases& paths() const { return paths_; }

 private:
  CableState state_at(PortId port) const { return fabric_.states[plan_.ports[port].cable]; }
  bool is_in_scope(PortId port) const {
    return port < plan_.ports.size() ? state_at(port) != CableState::out_of_scope
                                     : fabric_.devices[fabric_.ports[port].device].in_scope;
  }
  std::string spell(PortId port) const { return to_string(endpoint_of(plan_, port)); }

  /// The plan's groups are equal, so the fabric's are when every switch is in it.
  void check_switch(const Device& device) {
    bool dark = !device.absent;
    for (const PortId port : device.ports) {
      if (hops_.far_device(port) != kNone) return;
      const PortId peer = plan_.planned_peer(port);
      dark = dark && (state_at(port) == CableState::missing || is_known_dark(fabric_, port) ||
                      plan_.device_of(peer).absent || is_misplugged(plan_, fabric_, peer));
    }
    if (std::ranges::none_of(device.ports, [&](PortId port) { return is_in_scope(port); })) {
      groups_.open_elsewhere = true;
      return;
    }
    groups_.of(dark ? Holds::fail : Holds::unverified).add([&] {
      return fmt::format("{} of the {} group {}", device.name.view(), name_of(device.group),
                         dark ? "has no link" : "is not seen");
    });
  }

  void check_stray_link(PortId port) {
    const PortId far = fabric_.ports[port].peer;
    if (!is_in_scope(port) && (far == kNone || !is_in_scope(far))) {
      bipartite_.open_elsewhere = true;
      return;
    }
    const Device& a = plan_.devices[fabric_.ports[port].device];
    const Device& b = plan_.devices[hops_.far_device(port)];
    bipartite_.failures.add([&] {
      return fmt::format("a link joins {} and {}, {}", a.name.view(), b.name.view(),
                         a.plane != b.plane ? "which are in different planes"
                                            : fmt::format("both {}", name_of(a.group)));
    });
  }

  void check_switch_pair(CableId cable) {
    const SwitchPair* links = hops_.pair_of(cable);
    if (links == nullptr || (links->planned > 1 && !checked_pairs_.insert(links).second)) return;
    const auto describe = [&] {
      const Link link = link_of(plan_, cable);
      return fmt::format(
          "{} between {} and {} {} seen",
          links->planned == 1 ? "no link"
                              : fmt::format("{} of {} links", links->seen, links->planned),
          link[0].device.view(), link[1].device.view(), links->planned == 1 ? "is" : "are");
    };
    const Holds holds = hops_.state(cable);
    if (fabric_.states[cable] == CableState::out_of_scope) {
      bipartite_.open_elsewhere |= links->seen < links->planned;
      paths_.open_elsewhere |= holds != Holds::pass;
    } else if (holds != Holds::pass) {
      bipartite_.of(holds).add(describe);
      paths_.of(holds).add(describe);
    } else if (links->seen < links->planned) {
      // A cable that nobody sees could be inside a group.
      (links->undecided > 0 ? bipartite_.unproven : bipartite_.remarks).add(describe);
    }
  }

  void check_host(const Device& host) {
    const auto is_ok = [&](PortId port) { return state_at(port) == CableState::ok; };
    if (std::ranges::all_of(host.ports, is_ok)) return;
    std::vector<PortId> ports = host.ports;
    std::erase_if(ports, [&](PortId port) { return plan_.ports[port].gpu == kNone; });
    const auto gpu_of = [&](PortId port) { return plan_.ports[port].gpu; };
    std::ranges::stable_sort(ports, {}, gpu_of);
    for (auto next = ports.begin(); next != ports.end();) {
      const auto nic = std::ranges::equal_range(ports, gpu_of(*next), {}, gpu_of);
      check_nic(host, nic);
      next = nic.end();
    }
    for (const PortId port : ports) check_gpu_port(port);
  }

  void check_nic(const Device& host, std::span<const PortId> ports) {
    std::vector<bool> reached(size_t{2} * plan_.zcube->planes);
    size_t unknown = 0;
    size_t elsewhere = 0;
    for (const PortId port : ports) {
      const DeviceId far = hops_.far_device(port);
      if (!is_in_scope(port) && hops_.state(plan_.ports[port].cable) != Holds::pass) {
        ++elsewhere;
      } else if (hops_.is_switch(far)) {
        const Device& found = plan_.devices[far];
        reached[2 * found.plane + (found.group == SwitchGroup::single_rail ? 1 : 0)] = true;
      } else if (hops_.state(plan_.ports[port].cable) == Holds::unverified) {
        ++unknown;
      }
    }
    const size_t lacking = std::ranges::count(reached, false);
    dual_homed_.open_elsewhere |= elsewhere > 0;
    if (lacking <= elsewhere) return;
    const size_t first = std::find(reached.begin(), reached.end(), false) - reached.begin();
    dual_homed_.of(lacking > unknown + elsewhere ? Holds::fail : Holds::unverified).add([&] {
      return fmt::format("the NIC of GPU {} ({}) is not seen on the {} group{}",
                         plan_.ports[ports[0]].gpu + 1, host.name.view(),
                         first % 2 == 0 ? "multi-rail" : "single-rail",
                         reached.size() > 2 ? fmt::format(" of plane {}", first / 2 + 1) : "");
    });
  }

  void check_gpu_port(PortId port) {
    const Holds holds = hops_.state(plan_.ports[port].cable);
    if (holds == Holds::pass) return;
    if (!is_in_scope(port)) {
      mapping_.open_elsewhere = paths_.open_elsewhere = true;
      return;
    }
    const uint32_t gpu = plan_.ports[port].gpu + 1;
    const std::string_view wanted = plan_.device_of(plan_.planned_peer(port)).name;
    const DeviceId far = hops_.far_device(port);
    mapping_.of(holds).add([&] {
      if (far == kNone)
        return fmt::format("GPU {} ({}) is not seen on {}", gpu, spell(port), wanted);
      return fmt::format("GPU {} ({}) is on {} and belongs on {}", gpu, spell(port),
                         fabric_.devices[far].name.view(), wanted);
    });
    paths_.of(holds).add([&] {
      return fmt::format("the paths of GPU {} through {} are {}", gpu, wanted,
                         holds == Holds::fail ? "broken" : "not proven");
    });
  }

  const Plan& plan_;
  const Fabric& fabric_;
  const Hops& hops_;
  std::unordered_set<const SwitchPair*> checked_pairs_;
  ConditionCases groups_;
  ConditionCases bipartite_;
  ConditionCases dual_homed_;
  ConditionCases mapping_;
  ConditionCases paths_;
};

/// It is judged before the plan's severities, so a warning here is a fallback's.
Condition planned_routes_condition(const Fabric& fabric, const ConditionCases& paths,
                                   const AuditResult& result) {
  ConditionCases cases;
  cases.open_elsewhere = std::ranges::count(fabric.states, CableState::out_of_scope) > 0;
  for (const Finding& finding : result.findings) {
    if (finding.traits.routing == RoutingFault::none || finding.severity == Severity::warning)
      continue;
    cases.failures.add([&] { return finding.message; });
  }
  if (!paths.failures.empty()) cases.failures.add([&] { return paths.failures.words(); });
  if (!paths.unproven.empty()) cases.unproven.add([&] { return paths.unproven.words(); });
  const auto routes = std::ranges::find_if(result.coverage, [](const Coverage& coverage) {
    return find_rule(coverage.rule)->traits.routing == RoutingFault::route;
  });
  if (routes == result.coverage.end()) {
    cases.unproven.add([] { return "the routes were not checked"; });
  } else if (routes->not_measured > 0) {
    cases.unproven.add([&] {
      return fmt::format("the routes of {} are not known",
                         count_of(routes->not_measured, "device"));
    });
  }
  return cases.condition("planned_routes");
}

}  // namespace

void check_topology(const Plan& plan, const Fabric& fabric, const Hops& hops, AuditResult& result) {
  if (plan.gpus() == 0) return;
  name_fault_kinds(plan, fabric, hops, result.findings);
  if (plan.zcube && plan.zcube->levels == 2) {
    ConditionCheck check(plan, fabric, hops);
    result.zcube = check.run();
    if (plan.addresses) {
      result.zcube.push_back(planned_routes_condition(fabric, check.paths(), result));
    }
  }
}

}  // namespace zaudit
