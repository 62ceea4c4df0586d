#include "rules/topology/hops.h"

#include <algorithm>

#include "rules/checks/cabling/port_view.h"
#include "rules/resolve/states.h"

namespace zaudit {

bool is_collected(const FabricDevice& device) {
  return device.report != nullptr && device.report->neighbors.status.state == TableState::complete;
}

bool is_quiet(const Fabric& fabric, PortId port) {
  const FabricPort& end = fabric.ports[port];
  return end.peer == kNone && !end.heard && end.doubt == Doubt::none &&
         end.standing == Standing::identified && !fabric.devices[end.device].other_naming &&
         setting_of(end) == PortSetting::fine &&
         (end.facts == nullptr || end.facts->link_up != true);
}

bool is_known_dark(const Fabric& fabric, PortId port) {
  const FabricPort& end = fabric.ports[port];
  return is_quiet(fabric, port) &&
         (end.answered || (end.facts != nullptr && end.facts->link_up == false));
}

Hops::Hops(const Plan& plan, const Fabric& fabric) : plan_(plan), fabric_(fabric) {
  if (plan.gpus() == 0) return;
  note_pairs_at_fault();
  if (!pairs_.empty()) count_links();
}

DeviceId Hops::far_device(PortId port) const {
  const FabricPort& end = fabric_.ports[port];
  if (end.peer != kNone) return fabric_.ports[end.peer].device;
  const Match* match = end.doubt == Doubt::unknown_port ? fabric_.sole_match(port) : nullptr;
  return match != nullptr ? match->device : kNone;
}

PortId Hops::gpu_end(CableId cable) const {
  for (const PortId end : plan_.cables[cable].ends) {
    if (plan_.ports[end].gpu != kNone) return end;
  }
  return kNone;
}

const SwitchPair* Hops::pair(DeviceId a, DeviceId b) const {
  const auto entry = pairs_.find(key(a, b));
  return entry == pairs_.end() ? nullptr : &entry->second;
}

const SwitchPair* Hops::pair_of(CableId cable) const {
  const auto [a, b] = plan_.cables[cable].ends;
  return pair(plan_.ports[a].device, plan_.ports[b].device);
}

Holds Hops::state(CableId cable) const {
  const CableState found = fabric_.states[cable];
  if (found == CableState::ok) return Holds::pass;
  if (const PortId port = gpu_end(cable); port != kNone) {
    const DeviceId far = far_device(port);
    if (far == plan_.ports[plan_.planned_peer(port)].device) return Holds::pass;
    const bool lost = found == CableState::missing || is_misplugged(plan_, fabric_, port) ||
                      (found == CableState::miscabled && is_known_dark(fabric_, port));
    return lost ? Holds::fail : Holds::unverified;
  }
  const SwitchPair* links = pair_of(cable);
  if (links == nullptr) return Holds::unverified;
  if (links->seen > 0) return Holds::pass;
  return links->undecided > 0 || links->hidden ? Holds::unverified : Holds::fail;
}

void Hops::note_pairs_at_fault() {
  const auto note_link = [&](PortId port) {
    const DeviceId near = fabric_.ports[port].device;
    const DeviceId far = far_device(port);
    if (!is_switch(near) || !is_switch(far)) return;
    pairs_.try_emplace(key(near, far));
    const PortId peer = fabric_.ports[port].peer;
    if (peer == kNone || port < peer) stray_links_.push_back({near, far});
  };
  for (CableId cable = 0; cable < plan_.cables.size(); ++cable) {
    if (fabric_.states[cable] == CableState::ok) continue;
    const auto [a, b] = plan_.cables[cable].ends;
    if (is_switch(plan_.ports[a].device) && is_switch(plan_.ports[b].device)) {
      pairs_.try_emplace(key(plan_.ports[a].device, plan_.ports[b].device));
    }
    for (const PortId end : {a, b}) {
      if (is_misplugged(plan_, fabric_, end)) note_link(end);
    }
  }
  for (const auto& [a, b] : fabric_.extras) note_link(std::min(a, b));
}

void Hops::count_links() {
  // Where ports cannot be placed, each end may see a link that the other does not.
  std::unordered_map<uint64_t, uint32_t> seen_from_higher;
  std::vector<bool> has_unseen_port(fabric_.devices.size());
  for (PortId port = 0; port < fabric_.ports.size(); ++port) {
    const DeviceId near = fabric_.ports[port].device;
    if (!is_switch(near) || fabric_.ports[port].ignored) continue;
    const DeviceId far = far_device(port);
    if (far == kNone && port < plan_.ports.size() && !is_known_dark(fabric_, port)) {
      has_unseen_port[near] = true;
    }
    const auto entry = is_switch(far) ? pairs_.find(key(near, far)) : pairs_.end();
    if (entry == pairs_.end()) continue;
    if (near < far) {
      ++entry->second.seen;
    } else {
      ++seen_from_higher[entry->first];
    }
  }
  for (const auto& [devices, seen] : seen_from_higher) {
    pairs_[devices].seen = std::max(pairs_[devices].seen, seen);
  }
  for (CableId cable = 0; cable < plan_.cables.size(); ++cable) {
    const auto [a, b] = plan_.cables[cable].ends;
    const DeviceId first = plan_.ports[a].device;
    const DeviceId second = plan_.ports[b].device;
    const auto entry = is_switch(first) ? pairs_.find(key(first, second)) : pairs_.end();
    if (entry == pairs_.end()) continue;
    SwitchPair& links = entry->second;
    ++links.planned;
    const CableState found = fabric_.states[cable];
    if (found == CableState::missing) {
      ++links.missing;
    } else if (found == CableState::miscabled) {
      links.hidden = has_unseen_port[first] && has_unseen_port[second];
    } else if (far_device(a) != second && far_device(b) != first) {
      ++links.undecided;
    }
  }
}

}  // namespace zaudit
