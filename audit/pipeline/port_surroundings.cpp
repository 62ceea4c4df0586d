#include "audit/pipeline/port_surroundings.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "rules/resolve/device_identity.h"
#include "rules/resolve/device_names.h"

namespace zaudit {

PortSurroundings::PortSurroundings(SnapshotParts& parts, const Plan& plan, DeviceId device,
                                   FindPort find_port)
    : parts_(parts), plan_(plan), device_(device), find_port_(std::move(find_port)), part_(plan) {
  for (const TableKind kind :
       {TableKind::arp, TableKind::macs, TableKind::bgp, TableKind::infiniband}) {
    with_other_proofs_.merge(parts.holding(kind));
  }
  keep_cables_of({device});
  const PortId port = find_port_(resolve(part_, {}));
  if (port != kNone) planned_peer_ = part_.ports[part_.planned_peer(port)].device;
}

void PortSurroundings::keep_cables_of(const std::set<DeviceId>& devices) {
  if (std::exchange(kept_, devices) == devices) return;
  std::set<CableId> cables;
  for (const DeviceId device : devices) {
    for (const PortId port : plan_.devices[device].ports) cables.insert(plan_.ports[port].cable);
  }
  part_.ports.clear();
  part_.cables.clear();
  for (Device& device : part_.devices) device.ports.clear();
  for (const CableId id : cables) {
    for (PortId& end : part_.cables.emplace_back(plan_.cables[id]).ends) {
      Port& port = part_.ports.emplace_back(plan_.ports[end]);
      port.cable = part_.cables.size() - 1;
      end = part_.ports.size() - 1;
      part_.devices[port.device].ports.push_back(end);
    }
  }
}

void PortSurroundings::file_reports_of(int64_t snapshot) {
  // Most snapshots list the same names in the same order.
  const std::string digest = parts_.names_digest(snapshot);
  if (std::exchange(names_digest_, digest) == digest && !digest.empty()) return;
  Snapshot unknown;
  std::vector<size_t> changed;
  size_t count = 0;
  parts_.each_name(snapshot, [&](const Text& device, const Text& own_name) {
    if (count == filings_.size()) filings_.emplace_back();
    Filing& filing = filings_[count++];
    if (filing.device == device && filing.own_name == own_name) return;
    filing = {device, own_name};
    changed.push_back(count - 1);
    const DeviceId exact = plan_.find_device(device);
    if (owners_.try_emplace({device, own_name}, exact).second && exact == kNone) {
      unknown.devices.push_back({.device = device, .own_name = own_name});
    }
  });
  filings_.resize(count);
  if (!unknown.devices.empty()) {
    for (const auto& [owner, report] : file_reports(part_, unknown)) {
      if (owner < plan_.devices.size()) owners_[{report->device, report->own_name}] = owner;
    }
  }
  for (const size_t i : changed) {
    filings_[i].owner = owners_.at({filings_[i].device, filings_[i].own_name});
  }
}

/// kNone among the devices stands for every report whose names are not in the plan.
const PortSurroundings::Resolved& PortSurroundings::resolve_among(
    const SnapshotInfo& info, const std::set<DeviceId>& devices) {
  constexpr size_t kMostKept = 16;
  std::set<DeviceId> planned = devices;
  bool with_strangers = planned.erase(kNone) > 0;
  Reports reports;
  const auto add_reports_of = [&](DeviceId device) {
    const size_t before = reports.size();
    for (size_t i = 0; i < filings_.size(); ++i) {
      if (filings_[i].owner == device) reports.insert(static_cast<ReportPosition>(i));
    }
    return reports.size() > before;
  };
  // A report under an unknown name may still be the device's, by its MAC or serial number.
  for (const DeviceId device : planned) with_strangers |= !add_reports_of(device);
  if (with_strangers) add_reports_of(kNone);

  keep_cables_of(planned);
  const std::string key =
      fmt::format("{}:{}", fmt::join(planned, " "), parts_.fingerprint(info.id, reports));
  if (const auto known = by_fingerprint_.find(key); known != by_fingerprint_.end()) {
    return known->second;
  }
  if (by_fingerprint_.size() == kMostKept) by_fingerprint_.clear();
  Resolved& resolved = by_fingerprint_[key];
  resolved.snapshot = {{.stored_at = info.stored_at}, parts_.load(info.id, reports)};
  resolved.fabric = resolve(part_, resolved.snapshot);
  resolved.port = find_port_(resolved.fabric);
  return resolved;
}

/// Lets one made-up device report every stored neighbour that might be ours, to see which are.
void PortSurroundings::find_watchers(const DeviceReport* own) {
  const PlannedNames planned(plan_);
  const auto excerpts = parts_.find_neighbors([&](const Text& name) {
    const DeviceId exact = plan_.find_device(name);
    if (exact != kNone) return exact == device_ || is_factory_name(name);
    const std::vector<DeviceId> found = planned.names().find(bare_name(name)).devices;
    return found.size() != 1 || found[0] == device_ || !plan_.policy.device_rewrites.empty();
  });
  Snapshot trial;
  if (own != nullptr) trial.devices.emplace_back(*own).neighbors = {};
  std::vector<Neighbor>& rows = trial.devices.emplace_back().neighbors.rows;
  // Output of an unplanned name counts only where it states its chassis.
  trial.devices.back().device = trial.devices.back().chassis_id = "(every-device)";
  std::vector<size_t> excerpt_of;
  for (size_t i = 0; i < excerpts.size(); ++i) {
    for (const Neighbor& row : excerpts[i].rows) {
      rows.emplace_back(row).port = fmt::format("swp{}", excerpt_of.size());
      excerpt_of.push_back(i);
    }
  }
  keep_cables_of({device_});
  const Fabric fabric = resolve(part_, trial);
  const PortId port = find_port_(fabric);
  std::set<size_t> watching;
  for (const Match& match : fabric.matches) {
    const bool is_other_port = match.to < part_.ports.size() && match.to != port;
    if (match.neighbor->protocol == Protocol::lldp && could_be(fabric, match, device_) &&
        !is_other_port) {
      watching.insert(excerpt_of[match.neighbor - rows.data()]);
    }
  }
  watchers_.emplace();
  for (const size_t i : watching) {
    for (const auto& [snapshot, report] : parts_.holders(excerpts[i])) {
      (*watchers_)[snapshot].insert(report);
    }
  }
}

const Fabric* PortSurroundings::fabric_in(const SnapshotInfo& info) {
  file_reports_of(info.id);
  std::set<DeviceId> devices = {device_};
  if (planned_peer_ != kNone) devices.insert(planned_peer_);
  const Resolved* resolved = &resolve_among(info, devices);
  const auto is_confirmed = [&] {
    return resolved->port != kNone && resolved->fabric.mutual(resolved->port) &&
           resolved->fabric.ports[resolved->port].proof == Proof::lldp;
  };
  if (is_confirmed()) return &resolved->fabric;

  size_t resolved_among = devices.size();
  const auto take_in_new_devices = [&] {
    if (std::exchange(resolved_among, devices.size()) != devices.size())
      resolved = &resolve_among(info, devices);
  };
  for (const Match& match : resolved->fabric.matches_at(resolved->port)) {
    devices.insert(match.device < plan_.devices.size() ? match.device : kNone);
  }
  take_in_new_devices();
  if (is_confirmed()) return &resolved->fabric;

  if (!watchers_) find_watchers(resolved->fabric.devices[device_].report);
  for (const ReportPosition report : (*watchers_)[info.id]) {
    devices.insert(filings_.at(report).owner);
  }
  take_in_new_devices();
  // The search for watchers leaves the plan with the cables of one device.
  devices.erase(kNone);
  keep_cables_of(devices);
  const bool other_proofs = with_other_proofs_.contains(info.id);
  if (resolved->port == kNone) return other_proofs ? nullptr : &resolved->fabric;
  const FabricPort& port = resolved->fabric.ports[resolved->port];
  if (port.peer != kNone) return port.proof == Proof::lldp ? &resolved->fabric : nullptr;
  // Any other device may own the MAC that the port sees, or hold the other end of its DAC.
  if (port.heard) return nullptr;
  // And any other may put a name to the chassis of a nameless neighbour.
  const auto is_nameless = [](const Match& match) { return match.device == kNone; };
  if (std::ranges::any_of(resolved->fabric.matches, is_nameless)) return nullptr;
  if (port.facts != nullptr && port.facts->link_up == false) return &resolved->fabric;
  const bool has_serial = port.facts != nullptr && !port.facts->module_serial.empty();
  return other_proofs || has_serial ? nullptr : &resolved->fabric;
}

}  // namespace zaudit
