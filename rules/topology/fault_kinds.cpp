#include "rules/topology/fault_kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "rules/resolve/states.h"

namespace zaudit {
namespace {

struct Diagnosis {
  FaultKind kind = FaultKind::none;
  std::string words;
};

class KindNamer {
 public:
  KindNamer(const Plan& plan, const Fabric& fabric, const Hops& hops)
      : plan_(plan), fabric_(fabric), hops_(hops) {}

  void name(Finding& finding) {
    Diagnosis diagnosis;
    if (finding.traits.cabling == CablingFault::miscabled) {
      diagnosis = of_cable(finding.planned);
    } else if (finding.traits.cabling == CablingFault::extra) {
      diagnosis = of_extra(*finding.cable);
    } else if (finding.traits.cabling != CablingFault::missing) {
      return;
    }
    finding.kind = diagnosis.kind;
    if (!diagnosis.words.empty()) finding.message += "; " + diagnosis.words;
    if (finding.planned != kNone) add_bundle_loss(finding);
    finding.message.shrink_to_fit();  // there may be a million
  }

 private:
  const Device& device(DeviceId id) const { return plan_.devices[id]; }

  void add_bundle_loss(Finding& finding) const {
    const SwitchPair* links = hops_.pair_of(finding.planned);
    if (links == nullptr || links->planned < 2 || links->seen >= links->planned) return;
    finding.message +=
        fmt::format("; {} of {} links between {} and {} are seen", links->seen, links->planned,
                    (*finding.cable)[0].device.view(), (*finding.cable)[1].device.view());
  }

  Diagnosis of_extra(const Link& link) {
    const DeviceId a = plan_.find_device(link[0].device);
    const DeviceId b = plan_.find_device(link[1].device);
    Diagnosis diagnosis = of_switch_link(a, b);
    if (diagnosis.kind == FaultKind::wrong_port &&
        hops_.pair(a, b)->seen > hops_.pair(a, b)->planned) {
      return {FaultKind::outside_design, "the design has fewer links between these switches"};
    }
    return diagnosis;
  }

  /// A plan may lower `wrong_port` to a warning, so nothing worse may hide behind it.
  Diagnosis of_cable(CableId cable) {
    const bool kept = is_kept(cable);
    const PortId gpu_port = hops_.gpu_end(cable);
    Diagnosis worst;
    if (kept) worst = {FaultKind::wrong_port, wrong_port_words(cable)};
    for (const PortId end : plan_.cables[cable].ends) {
      if (!is_misplugged(plan_, fabric_, end)) continue;
      // Another planned cable in this one's port has a finding of its own.
      if (kept && fabric_.ports[end].peer < plan_.ports.size()) continue;
      Diagnosis here = of_link_at(end);
      if (!kept && here.kind == FaultKind::wrong_port) {
        const DeviceId wanted = plan_.ports[plan_.planned_peer(end)].device;
        if (gpu_port != kNone || hops_.far_device(end) == wanted) continue;
        here = {FaultKind::wrong_switch, "wrong switch"};
      }
      if (end == gpu_port && !kept) return here;
      if (here.kind > worst.kind) worst = std::move(here);
    }
    return worst;
  }

  /// Two uplinks that are exchanged each reach another switch, and still no link is lost.
  std::string wrong_port_words(CableId cable) const {
    const auto leads_elsewhere = [&](PortId end) {
      return is_misplugged(plan_, fabric_, end) &&
             hops_.far_device(end) != plan_.ports[plan_.planned_peer(end)].device;
    };
    const auto [a, b] = plan_.cables[cable].ends;
    if (hops_.gpu_end(cable) != kNone || !(leads_elsewhere(a) || leads_elsewhere(b))) {
      return "the right switch on the wrong port";
    }
    if (hops_.pair_of(cable)->seen == 0) return "wrong port";
    return fmt::format("wrong port: {} and {} are still linked, on other ports",
                       plan_.device_of(a).name.view(), plan_.device_of(b).name.view());
  }

  /// Whether the design has its link in spite of this cable's fault.
  bool is_kept(CableId cable) const {
    if (hops_.gpu_end(cable) != kNone) return hops_.state(cable) == Holds::pass;
    const SwitchPair* links = hops_.pair_of(cable);
    return links != nullptr && links->seen + links->missing + links->undecided >= links->planned;
  }

  Diagnosis of_link_at(PortId port) {
    const DeviceId near = plan_.ports[port].device;
    const DeviceId far = hops_.far_device(port);
    if (plan_.ports[port].gpu != kNone) return of_gpu_link(port, far);
    const PortId peer = fabric_.ports[port].peer;
    if (peer < plan_.ports.size() && plan_.ports[peer].gpu != kNone) return of_gpu_link(peer, near);
    const DeviceId wanted = plan_.ports[plan_.planned_peer(port)].device;
    if (!hops_.is_switch(near) && !hops_.is_switch(wanted)) return {};
    // Which of a host's GPUs this is cannot be told.
    if (peer == kNone && far < plan_.devices.size() && device(far).role == Role::host) return {};
    return of_switch_link(near, far);
  }

  Diagnosis of_gpu_link(PortId port, DeviceId far) {
    if (!hops_.is_switch(far)) return outside();
    const Device& wanted = plan_.device_of(plan_.planned_peer(port));
    const Device& found = device(far);
    if (&found == &wanted) return {FaultKind::wrong_port, "the right switch on the wrong port"};
    if (found.plane != wanted.plane) {
      return {FaultKind::crossed_plane,
              fmt::format("crossed plane: a NIC port of plane {} is on plane {}", wanted.plane + 1,
                          found.plane + 1)};
    }
    if (found.group != wanted.group) {
      if (plan_.clos || found.group == SwitchGroup::core) return outside();
      return {FaultKind::wrong_group, fmt::format("wrong group: a {} port is on the {} group",
                                                  name_of(wanted.group), name_of(found.group))};
    }
    const uint32_t gpu = plan_.ports[port].gpu;
    const uint32_t rail = gpu % plan_.gpus_per_host();
    const bool by_rail =
        found.group == SwitchGroup::multi_rail || (plan_.clos && plan_.clos->rails);
    if (by_rail && !rails_of(far).contains(rail)) {
      return {FaultKind::wrong_rail,
              fmt::format("wrong rail: {} does not carry rail {}", found.name.view(), rail)};
    }
    return {FaultKind::wrong_switch,
            fmt::format("wrong switch: GPU {} belongs on {}", gpu + 1, wanted.name.view())};
  }

  Diagnosis of_switch_link(DeviceId a, DeviceId b) {
    if (!hops_.is_switch(a) || !hops_.is_switch(b)) return outside();
    const Device& first = device(a);
    const Device& second = device(b);
    if (hops_.pair(a, b) != nullptr) {
      return {FaultKind::wrong_port, "the right switches on the wrong ports"};
    }
    if (first.plane != second.plane) {
      return {FaultKind::crossed_plane, fmt::format("crossed plane: a link joins planes {} and {}",
                                                    first.plane + 1, second.plane + 1)};
    }
    if (first.group == second.group) {
      return {FaultKind::inside_group,
              fmt::format("a link inside the {} group", name_of(first.group))};
    }
    return joins(first, second.group) ? Diagnosis{FaultKind::wrong_switch, "wrong switch"}
                                      : outside();
  }

  static Diagnosis outside() { return {FaultKind::outside_design, "the design has no such link"}; }

  bool joins(const Device& from, SwitchGroup group) {
    const auto [entry, added] = joined_groups_.try_emplace({from.group, group});
    if (added) {
      entry->second = std::ranges::any_of(from.ports, [&](PortId port) {
        return plan_.device_of(plan_.planned_peer(port)).group == group;
      });
    }
    return entry->second;
  }

  /// A rail is the GPUs of one index within their hosts.
  const std::set<uint32_t>& rails_of(DeviceId leaf) {
    const auto [entry, added] = rails_.try_emplace(leaf);
    if (added) {
      for (const PortId port : device(leaf).ports) {
        const uint32_t gpu = plan_.ports[plan_.planned_peer(port)].gpu;
        if (gpu != kNone) entry->second.insert(gpu % plan_.gpus_per_host());
      }
    }
    return entry->second;
  }

  const Plan& plan_;
  const Fabric& fabric_;
  const Hops& hops_;
  std::unordered_map<DeviceId, std::set<uint32_t>> rails_;
  std::map<std::pair<SwitchGroup, SwitchGroup>, bool> joined_groups_;
};

}  // namespace

void name_fault_kinds(const Plan& plan, const Fabric& fabric, const Hops& hops,
                      std::vector<Finding>& findings) {
  KindNamer namer(plan, fabric, hops);
  for (Finding& finding : findings) namer.name(finding);
}

}  // namespace zaudit
