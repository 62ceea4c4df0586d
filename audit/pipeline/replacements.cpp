#include "audit/pipeline/replacements.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "model/plan/inventory.h"

namespace zaudit {
namespace {

Text spelled_mac(std::string_view text) {
  const Mac mac = parse_mac(text).value_or(0);
  return mac == 0 ? Text() : Text(format_mac(mac));
}

/// Keeps the new mark where there is one. Returns the old one if both are there and differ.
Text renew_mark(Text& known, const Text& now) {
  if (serial_key(now).empty()) return {};
  const Text before = std::exchange(known, now);
  return serial_key(before) != serial_key(now) ? before : Text();
}

Text renew_marks(std::set<Text>& known, const std::set<Text>& now) {
  if (now.empty()) return {};
  if (known.empty() ||
      std::ranges::any_of(now, [&](const Text& it) { return known.contains(it); })) {
    known.insert(now.begin(), now.end());
    return {};
  }
  return *std::exchange(known, now).begin();
}

/// The ports of one card have MACs in a row.
bool is_next_mac(std::string_view a, std::string_view b) {
  const Mac first = parse_mac(a).value_or(0);
  const Mac second = parse_mac(b).value_or(0);
  return second - first == 1 || first - second == 1;
}

}  // namespace

bool Replacement::touches(const Endpoint& end) const {
  if (ports.empty()) return device == end.device;
  return std::ranges::any_of(ports, [&](const Endpoint& port) {
    return port.device == end.device && (end.port.empty() || port.port == end.port);
  });
}

std::string describe_replacement(const Replacement& replacement) {
  std::vector<std::string> ports;
  for (const Endpoint& port : replacement.ports) ports.push_back(to_string(port));
  const std::string what =
      ports.empty() ? fmt::format("The {} {}", name_of(replacement.part), replacement.device.view())
      : replacement.part == Part::nic
          ? "The NIC of " + list_of(ports, 4)
          : fmt::format("The {} in {}", name_of(replacement.part), list_of(ports, 4));
  return fmt::format("{} was replaced: it was {}, and is {}", what, replacement.before.view(),
                     replacement.after.view());
}

PartTracker::PortMarks PartTracker::marks_of(const Fabric& fabric, PortId id) {
  const FabricPort& port = fabric.ports[id];
  PortMarks marks;
  if (port.facts != nullptr) {
    marks.own_mac = spelled_mac(port.facts->mac);
    if (port.facts->module_present != false) marks.module = port.facts->module_serial;
  }
  if (port.peer == kNone) return marks;
  for (const Match& match : fabric.matches_at(port.peer)) {
    const Neighbor& row = *match.neighbor;
    if (match.to != id || row.is_indirect()) continue;
    if (!match.accepted() && match.status != MatchStatus::same_peer) continue;
    if (row.port_subtype == IdSubtype::mac) marks.seen_macs.insert(spelled_mac(row.port_id));
    marks.seen_chassis.insert(spelled_mac(row.chassis_id));
  }
  marks.seen_macs.erase(Text());
  marks.seen_chassis.erase(Text());
  return marks;
}

void PartTracker::compare_port(const Fabric& fabric, PortId id, DeviceChanges& changes) {
  const PortMarks now = marks_of(fabric, id);
  const Endpoint end = fabric.endpoint(id);
  PortMarks& known = known_[end.device].ports[end.port];
  if (const Text before = renew_mark(known.module, now.module); !before.empty()) {
    modules_.push_back({id, before, now.module});
  }
  // A virtual port's MAC may be new at each boot.
  if (id >= plan_->ports.size() && !plan_->ports.empty()) return;
  const bool has_own = !known.own_mac.empty() && !now.own_mac.empty();
  const bool has_seen = !known.seen_macs.empty() && !now.seen_macs.empty();
  const bool has_chassis = !known.seen_chassis.empty() && !now.seen_chassis.empty();
  const Text own = renew_mark(known.own_mac, now.own_mac);
  const Text seen = renew_marks(known.seen_macs, now.seen_macs);
  if (!own.empty()) {
    changes.macs.push_back({id, own, now.own_mac});
    known.seen_macs = now.seen_macs;
  } else if (!has_own && !seen.empty()) {
    changes.macs.push_back({id, seen, *now.seen_macs.begin()});
    known.own_mac = now.own_mac;
  } else if (has_own || has_seen) {
    ++changes.same_macs;
  }
  if (const Text chassis = renew_marks(known.seen_chassis, now.seen_chassis); !chassis.empty()) {
    changes.chassis.push_back({id, chassis, *now.seen_chassis.begin()});
  } else if (has_chassis) {
    ++changes.same_chassis;
  }
}

std::vector<Replacement> PartTracker::replaced_nics(const Fabric& fabric,
                                                    const std::vector<PortChange>& changes) const {
  const auto card_of = [&](PortId port) -> std::string {
    const PortFacts* facts = fabric.ports[port].facts;
    if (facts != nullptr && !facts->pci_address.empty()) {
      return std::string(facts->pci_address.view().substr(0, facts->pci_address.view().rfind('.')));
    }
    const bool has_gpu = port < plan_->ports.size() && plan_->ports[port].gpu != kNone;
    return has_gpu ? std::to_string(plan_->ports[port].gpu) : "";
  };
  std::vector<PortChange> sorted = changes;
  std::ranges::sort(sorted, {}, [&](const PortChange& change) {
    return std::pair(card_of(change.port), change.after);
  });
  std::vector<Replacement> nics;
  const PortChange* last = nullptr;
  for (const PortChange& change : sorted) {
    const std::string card = card_of(change.port);
    const bool same_card = last != nullptr && card == card_of(last->port) &&
                           (!card.empty() || (is_next_mac(change.before, last->before) &&
                                              is_next_mac(change.after, last->after)));
    const Endpoint end = fabric.endpoint(change.port);
    if (!same_card) nics.push_back({Part::nic, end.device, {}, change.before, change.after});
    nics.back().ports.push_back(end);
    last = &change;
  }
  return nics;
}

void PartTracker::compare_device(const Fabric& fabric, DeviceId id, const DeviceChanges& changes,
                                 std::vector<Replacement>& found) {
  const FabricDevice& device = fabric.devices[id];
  const DeviceReport none;
  const DeviceReport& report = device.report != nullptr ? *device.report : none;
  DeviceMarks& known = known_[device.name];
  const bool has_serial = !known.serial.empty() && !report.serial.empty();
  const bool has_chassis = !known.chassis.empty() && !spelled_mac(report.chassis_id).empty();
  const Text serial = renew_mark(known.serial, report.serial);
  const Text chassis = renew_mark(known.chassis, spelled_mac(report.chassis_id));
  std::vector<Replacement> nics;
  if (device.host) nics = replaced_nics(fabric, changes.macs);
  std::optional<PortChange> whole;
  if (!serial.empty()) {
    whole = {kNone, serial, report.serial};
  } else if (has_serial) {
    // It is the same machine.
  } else if (device.host) {
    // A host's chassis ID is the MAC of one of its NICs, and so says little.
    if (nics.size() > 1 && changes.same_macs == 0) whole = changes.macs.front();
  } else if (!chassis.empty()) {
    whole = {kNone, chassis, known.chassis};
  } else if (!has_chassis && !changes.chassis.empty() && changes.same_chassis == 0) {
    whole = changes.chassis.front();
  } else if (!has_chassis && !changes.macs.empty() &&
             changes.same_macs + changes.same_chassis == 0) {
    whole = changes.macs.front();
  }
  if (!whole) {
    std::ranges::move(nics, std::back_inserter(found));
    return;
  }
  found.push_back({device.host ? Part::host : Part::network_switch,
                   device.name,
                   {},
                   whole->before,
                   whole->after});
  // What is not heard of the new one tonight must not tell of it again tomorrow.
  known = {report.serial, spelled_mac(report.chassis_id)};
  for (const PortId port : changes.ports) {
    known.ports[fabric.ports[port].name] = marks_of(fabric, port);
  }
}

std::vector<Replacement> PartTracker::look_at(const Fabric& fabric, const std::set<Text>& only) {
  modules_.clear();
  std::map<DeviceId, DeviceChanges> changes;
  for (DeviceId id = 0; id < fabric.devices.size(); ++id) {
    if (only.empty() || only.contains(fabric.devices[id].name)) changes.try_emplace(id);
  }
  for (PortId id = 0; id < fabric.ports.size(); ++id) {
    const FabricPort& port = fabric.ports[id];
    const auto wanted = changes.find(port.device);
    if (port.identity == PortIdentity::logical || wanted == changes.end()) continue;
    wanted->second.ports.push_back(id);
    compare_port(fabric, id, wanted->second);
  }
  std::vector<Replacement> found;
  for (const auto& [id, changed] : changes) {
    if (id < plan_->devices.size() || plan_->devices.empty())
      compare_device(fabric, id, changed, found);
  }
  // Every leg of a module has its serial, and both ends of a DAC or AOC do.
  std::map<std::pair<Text, Text>, size_t> places;
  for (const auto& [port, before, after] : modules_) {
    const Endpoint end = fabric.endpoint(port);
    const auto [place, added] = places.try_emplace({before, after}, found.size());
    if (added) found.push_back({Part::module, end.device, {}, before, after});
    Replacement& module = found[place->second];
    module.ports.push_back(end);
    if (end.device != module.device) module.part = Part::cable;
  }
  return found;
}

}  // namespace zaudit
