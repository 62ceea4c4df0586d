#include "rules/repair/rewiring.h"

#include <algorithm>
#include <utility>

#include "model/platforms/platform.h"
#include "rules/topology/hops.h"
#include "rules/verdict/settings.h"

namespace zaudit {

Rewiring::Rewiring(const Plan& planned, const Fabric& seen, const std::vector<Finding>& findings)
    : plan(planned),
      fabric(seen),
      broken_out_(planned.devices.size()),
      open_(planned.cables.size(), kNone) {
  peers_.reserve(fabric.ports.size());
  for (const FabricPort& port : fabric.ports) peers_.push_back(port.peer);
  for (const Port& port : plan.ports) {
    if (!port.cage.empty()) broken_out_[port.device] = true;
  }
  note_contents();
  note_findings(findings);
}

void Rewiring::note_contents() {
  contents_.assign(peers_.size(), Content::plug);
  for (PortId port = 0; port < peers_.size(); ++port) {
    if (peers_[port] != kNone) continue;
    const bool unverified =
        is_planned(port) && fabric.states[plan.ports[port].cable] == CableState::unverified;
    contents_[port] = !is_quiet(fabric, port)                      ? Content::unknown
                      : is_known_dark(fabric, port) && !unverified ? Content::empty
                                                                   : Content::unseen;
  }
  // A host that was not collected has an empty port where every switch is sure not to see it.
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    const Device& device = plan.device_of(port);
    if (contents_[port] > Content::empty && device.role != Role::host && !device.absent) return;
  }
  if (!fabric.strays.empty()) return;
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    if (contents_[port] == Content::unseen &&
        fabric.states[plan.ports[port].cable] == CableState::miscabled) {
      contents_[port] = Content::empty;
    }
  }
}

void Rewiring::note_findings(const std::vector<Finding>& findings) {
  StringMap<uint32_t> extra_at;
  for (uint32_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    if (finding.waiver != nullptr || !is_state_rule(finding.rule)) continue;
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

bool Rewiring::is_bare_lane(PortId port) const {
  if (plan.lane_plugs) return false;
  if (is_planned(port)) return !plan.ports[port].cage.empty();
  // Some platforms name a whole cage as they name its first lane.
  const DeviceId device = device_of(port);
  if (device >= plan.devices.size() || !broken_out_[device]) return false;
  const auto slot = cage_slot(fabric.devices[device].platform, name_of_port(port));
  return slot && slot->lane;
}

PortId Rewiring::wanted_peer(PortId port) const {
  if (!is_planned(port)) return kNone;
  const PortId other = plan.planned_peer(port);
  const auto is_away = [&](PortId end) {
    return contents_[end] != Content::plug && plan.device_of(end).absent;
  };
  return is_away(port) || is_away(other) ? kNone : other;
}

void Rewiring::exchange(PortId a, PortId b) {
  if (peers_[a] == b) return;
  std::swap(peers_[a], peers_[b]);
  std::swap(contents_[a], contents_[b]);
  for (const PortId port : {a, b}) {
    if (peers_[port] != kNone) peers_[peers_[port]] = port;
  }
  const auto at_a = extras_.extract(a);
  const auto at_b = extras_.extract(b);
  if (at_a) extras_[b] = at_a.mapped();
  if (at_b) extras_[a] = at_b.mapped();
}

void Rewiring::connect(PortId a, PortId b) {
  peers_[a] = b;
  peers_[b] = a;
  contents_[a] = contents_[b] = Content::plug;
}

void Rewiring::remove(PortId port) {
  for (const PortId end : {port, peers_[port]}) {
    peers_[end] = kNone;
    contents_[end] = Content::empty;
  }
}

PortId Rewiring::add_port(DeviceId device, const Text& name, Content content) {
  added_.push_back({.name = name, .device = device});
  peers_.push_back(kNone);
  contents_.push_back(content);
  return peers_.size() - 1;
}

uint32_t Rewiring::take_finding(CableId cable) {
  return std::exchange(open_[cable], kNone);
}

uint32_t Rewiring::take_extra_finding(PortId port) {
  const auto entry = extras_.extract(port);
  if (!entry) return kNone;
  extras_.erase(peers_[port]);
  return entry.mapped();
}

std::vector<PortId> Rewiring::open_extras() const {
  std::vector<std::pair<uint32_t, PortId>> ends;
  for (const auto& [port, finding] : extras_) {
    if (port < peers_[port]) ends.emplace_back(finding, port);
  }
  std::ranges::sort(ends);
  std::vector<PortId> ports;
  for (const auto& [finding, port] : ends) ports.push_back(port);
  return ports;
}

}  // namespace zaudit
