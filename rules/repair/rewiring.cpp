#include "rules/repair/rewiring.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "rules/checks/health/cable_case.h"
#include "rules/resolve/faceplates.h"
#include "rules/topology/hops.h"

namespace zaudit {

Rewiring::Rewiring(const Plan& planned, const Fabric& seen, const std::vector<Finding>& findings)
    : plan(planned),
      fabric(seen),
      faceplates(faceplates_of(planned, seen)),
      expected_(std::make_shared<Expected>(
          planned, [](const Expectation& entry) { return !entry.optic_parts.empty(); })),
      open_(planned.cables.size(), kNone) {
  ports_.reserve(fabric.ports.size());
  for (const FabricPort& port : fabric.ports)
    ports_.push_back({.peer = port.peer, .device = port.device});
  for (PortId id = 0; id < plan.ports.size(); ++id) {
    PortState& port = ports_[id];
    port.planned_peer = plan.planned_peer(id);
    port.awaits_device = plan.may_wait(plan.cables[plan.ports[id].cable]);
  }
  for (PortId id = plan.ports.size(); id < ports_.size(); ++id) {
    unplanned_[ports_[id].device].push_back(id);
  }
  note_contents();
  note_findings(findings);
}

void Rewiring::note_contents() {
  for (PortId port = 0; port < ports_.size(); ++port) {
    if (ports_[port].peer != kNone) continue;
    ports_[port].content = !is_quiet(fabric, port)                               ? Content::unknown
                           : is_known_dark(fabric, port) && !is_unverified(port) ? Content::empty
                                                                                 : Content::unseen;
  }
  // A host that was not collected has an empty port where every switch is sure not to see it.
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    const Device& device = plan.device_of(port);
    if (ports_[port].content > Content::empty && device.role != Role::host && !device.absent)
      return;
  }
  if (!fabric.strays.empty()) return;
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    if (ports_[port].content == Content::unseen &&
        fabric.states[plan.ports[port].cable] == CableState::miscabled) {
      ports_[port].content = Content::empty;
    }
  }
}

void Rewiring::note_findings(const std::vector<Finding>& findings) {
  StringMap<uint32_t> extra_at;
  for (uint32_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    if (finding.waiver != nullptr || !finding.is_cabling_fault()) continue;
    if (finding.planned != kNone) {
      open_[finding.planned] = index;
      faulty_.push_back(finding.planned);
    } else {
      extra_at.emplace(to_string(*finding.cable), index);
    }
  }
  for (const auto& [a, b] : fabric.extras) {
    auto entry = extra_at.find(to_string(Link{endpoint(a), endpoint(b)}));
    if (entry == extra_at.end()) entry = extra_at.find(to_string(Link{endpoint(b), endpoint(a)}));
    if (entry != extra_at.end()) extras_[a] = extras_[b] = entry->second;
  }
}

const Text& Rewiring::rack_of(DeviceId device) const {
  static const Text kNoRack;
  return device < plan.devices.size() ? plan.devices[device].rack : kNoRack;
}

uint8_t Rewiring::distance(DeviceId a, DeviceId b) const {
  if (a == b) return 0;
  return !rack_of(a).empty() && rack_of(a) == rack_of(b) ? 1 : 2;
}

std::vector<PortId> Rewiring::ports_of(DeviceId device) const {
  std::vector<PortId> ports;
  if (device < plan.devices.size()) ports = plan.devices[device].ports;
  if (const auto more = unplanned_.find(device); more != unplanned_.end()) {
    ports.insert(ports.end(), more->second.begin(), more->second.end());
  }
  return ports;
}

CagePosition Rewiring::position(PortId port) const {
  if (is_planned(port)) return faceplates.at(port);
  const DeviceId device = device_of(port);
  CagePosition position = faceplates.at(device, name_of_port(port));
  // A spare Ethernet256 is a whole cage where the cable in it is planned for a whole cage.
  const PortId far = port < fabric.ports.size() ? fabric.ports[port].peer : kNone;
  if (position.leg == 1 && far != kNone && is_planned(far) &&
      faceplates.of(device).could_be_whole(name_of_port(port)) &&
      faceplates.at(plan.planned_peer(far)).leg == 0) {
    return {position.cage};
  }
  return position;
}

bool Rewiring::shares_plug(PortId port) const {
  std::optional<bool>& known = ports_[port].shares_plug;
  if (!known) {
    const CagePosition at = position(port);
    known = at.shares_plug() || (at.legs > 1 && !plan.lane_plugs && is_one_piece(media(port)));
  }
  return *known;
}

std::span<const PortId> Rewiring::cage_mates(PortId port) const {
  const CagePosition own = position(port);
  if (own.leg == 0) return lone_ports_.try_emplace(port, 1, port).first->second;
  const auto [cages, added] = cages_.try_emplace(device_of(port));
  if (added) {
    std::vector<std::tuple<uint8_t, PortId, Text>> legs;
    for (const PortId other : ports_of(device_of(port))) {
      CagePosition at = position(other);
      if (at.leg != 0) legs.emplace_back(at.leg, other, std::move(at.cage));
    }
    std::ranges::sort(legs);
    for (const auto& [leg, other, cage] : legs) cages->second[cage].push_back(other);
  }
  return cages->second.at(own.cage);
}

std::vector<PortId> Rewiring::plug_mates(PortId port) const {
  if (!shares_plug(port)) return {port};
  const std::span<const PortId> cage = cage_mates(port);
  std::vector<PortId> mates(cage.begin(), cage.end());
  const uint8_t plug = position(port).plug;
  if (plug == 0 || is_one_piece(media(port))) return mates;
  std::erase_if(mates, [&](PortId other) { return position(other).plug != plug; });
  return mates;
}

bool Rewiring::is_planned_plug_to_plug(PortId port) const {
  if (!is_planned(port)) return false;
  const auto all_go_to = [&](const std::vector<PortId>& near, const std::vector<PortId>& far) {
    return std::ranges::all_of(near, [&](PortId leg) {
      return !is_planned(leg) || std::ranges::count(far, plan.planned_peer(leg)) > 0;
    });
  };
  const std::vector<PortId> here = plug_mates(port);
  const std::vector<PortId> there = plug_mates(plan.planned_peer(port));
  return all_go_to(here, there) && all_go_to(there, here);
}

const CableNotes& Rewiring::notes(PortId port) const {
  static const CableNotes kNoNotes;
  if (!is_planned(port)) return kNoNotes;
  const Cable& cable = plan.cables[plan.ports[port].cable];
  return cable.notes ? *cable.notes : kNoNotes;
}

const std::vector<std::string>& Rewiring::expected_parts(PortId port) const {
  return expected_->at(device_of(port)).optic_parts;
}

bool Rewiring::is_remedied(const Finding& finding) const {
  return finding.needs_remedy() && fabric.states[finding.planned] != CableState::miscabled;
}

const PortFacts& Rewiring::facts(PortId port) const {
  static const PortFacts kNothingSaid;
  const PortFacts* said = port < fabric.ports.size() ? fabric.ports[port].facts : nullptr;
  return said != nullptr ? *said : kNothingSaid;
}

Media Rewiring::media(PortId port) const {
  const Text& type = facts(port).module_type;
  const Media own = type.empty() ? Media::unknown : media_in(type);
  return own != Media::unknown || notes(port).media.empty() ? own : media_in(notes(port).media);
}

PortId Rewiring::wanted_peer(PortId port) const {
  const PortId other = ports_[port].planned_peer;
  if (!ports_[port].awaits_device) return other;
  const auto is_away = [&](PortId end) {
    return ports_[end].content != Content::plug &&
           (plan.device_of(end).absent || plan.cables[plan.ports[end].cable].unlaid);
  };
  return is_away(port) || is_away(other) ? kNone : other;
}

void Rewiring::exchange(PortId a, PortId b) {
  if (ports_[a].peer == b) return;
  std::swap(ports_[a].peer, ports_[b].peer);
  std::swap(ports_[a].content, ports_[b].content);
  for (const PortId port : {a, b}) {
    if (ports_[port].peer != kNone) ports_[peer(port)].peer = port;
  }
  const auto at_a = extras_.extract(a);
  const auto at_b = extras_.extract(b);
  if (at_a) extras_[b] = at_a.mapped();
  if (at_b) extras_[a] = at_b.mapped();
}

void Rewiring::connect(PortId a, PortId b) {
  ports_[a].peer = b;
  ports_[b].peer = a;
  ports_[a].content = ports_[b].content = Content::plug;
}

void Rewiring::remove(PortId port) {
  for (const PortId end : {port, ports_[port].peer}) {
    ports_[end].peer = kNone;
    ports_[end].content = Content::empty;
  }
}

PortId Rewiring::add_port(DeviceId device, const Text& name, Content content) {
  added_names_.push_back(name);
  ports_.push_back({.device = device, .content = content});
  unplanned_[device].push_back(ports_.size() - 1);
  cages_.erase(device);
  return ports_.size() - 1;
}

uint32_t Rewiring::take_finding(CableId cable) {
  return std::exchange(open_[cable], kNone);
}

uint32_t Rewiring::take_extra_finding(PortId port) {
  const auto entry = extras_.extract(port);
  if (!entry) return kNone;
  extras_.erase(ports_[port].peer);
  return entry.mapped();
}

std::vector<PortId> Rewiring::open_extras() const {
  std::vector<std::pair<uint32_t, PortId>> ends;
  for (const auto& [port, finding] : extras_) {
    if (port < ports_[port].peer) ends.emplace_back(finding, port);
  }
  std::ranges::sort(ends);
  std::vector<PortId> ports;
  for (const auto& [finding, port] : ends) ports.push_back(port);
  return ports;
}

}  // namespace zaudit
