#include "rules/infer/placement.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/disjoint_sets.h"
#include "base/sort_unique.h"
#include "model/plan/infiniband_marks.h"
#include "rules/resolve/device_names.h"
#include "rules/resolve/infiniband/view.h"

namespace zaudit {
namespace {

/// Gathers the MACs, GUIDs and serials that belong to one machine. Each is a mark of it.
class MachineMarks {
 public:
  uint32_t of_mac(Mac mac) { return mark(macs_, mac); }
  uint32_t of_guid(Guid guid) { return guid == 0 ? kNone : mark(guids_, guid); }
  uint32_t of_serial(std::string_view serial) {
    const std::string key = serial_key(serial);
    return key.empty() ? kNone : mark(serials_, key);
  }
  uint32_t of_text(std::string_view text) {
    const Mac mac = parse_mac(text).value_or(0);
    return mac == 0 ? kNone : of_mac(mac);
  }
  uint32_t fresh() { return machines_.add(); }

  /// Either may be kNone. Returns a mark of the machine.
  uint32_t join(uint32_t a, uint32_t b) {
    if (a == kNone || b == kNone) return std::min(a, b);
    machines_.join(b, a);
    return a;
  }
  uint32_t machine(uint32_t mark) { return machines_.root(mark); }
  const std::unordered_map<Mac, uint32_t>& macs() const { return macs_; }
  const std::unordered_map<Guid, uint32_t>& guids() const { return guids_; }

 private:
  template <class Map, class Key>
  uint32_t mark(Map& marks, const Key& key) {
    const auto [entry, added] = marks.try_emplace(key, 0);
    if (added) entry->second = fresh();
    return entry->second;
  }

  std::unordered_map<Mac, uint32_t> macs_;
  std::unordered_map<Guid, uint32_t> guids_;
  StringMap<uint32_t> serials_;
  DisjointSets machines_;
};

/// One cable of a place, and what was seen at the place's end of it.
struct PlaceVote {
  PortId port = kNone;
  uint32_t mark = kNone;
};

class PlacementFinder {
 public:
  PlacementFinder(const Plan& plan, const Fabric& fabric) : plan_(plan), fabric_(fabric) {}

  Placements run() {
    learn_from_plan();
    learn_from_reports();
    for (const Match& match : fabric_.matches) {
      if (match.neighbor->protocol == Protocol::infiniband) {
        read_infiniband_link(match);
      } else {
        read_neighbor(match);
      }
    }
    for (const PortEntry& entry : fabric_.entries) read_entry(entry);
    describe_machines();
    return count_votes();
  }

 private:
  bool is_planned(PortId port) const { return port < plan_.ports.size(); }

  void learn_from_plan() {
    for (const Machine& machine : machines_of(plan_)) {
      uint32_t mark = marks_.of_serial(machine.serial);
      for (const HardwareAddress& address : machine.addresses) {
        const uint64_t value = address.value;
        mark = marks_.join(mark, address.is_guid ? marks_.of_guid(value) : marks_.of_mac(value));
      }
      if (mark != kNone)
        facts_.push_back({mark, {.serial = machine.serial, .known_as = machine.device}});
    }
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      const Device& device = plan_.devices[id];
      uint32_t mark = marks_.of_serial(device.serial);
      for (const Mac mac : device.macs) mark = marks_.join(mark, marks_.of_mac(mac));
      for (const Guid guid : device.guids) mark = marks_.join(mark, marks_.of_guid(guid));
      if (mark != kNone) facts_.push_back({mark, {.serial = device.serial, .known_as = id}});
    }
  }

  void learn_from_reports() {
    // An address that several devices list, such as that of a BMC's USB link, is nobody's.
    std::map<Mac, const DeviceReport*> listers;
    std::vector<std::pair<const DeviceReport*, DeviceId>> reports;
    for (DeviceId id = 0; id < fabric_.devices.size(); ++id) {
      if (fabric_.devices[id].report != nullptr)
        reports.emplace_back(fabric_.devices[id].report, id);
    }
    for (const DeviceReport* report : fabric_.unfiled) reports.emplace_back(report, kNone);
    StringMap<size_t> serials;
    for (const auto& [report, device] : reports) {
      ++serials[serial_key(report->serial)];
      for (const Mac mac : own_macs(*report)) {
        if (!listers.try_emplace(mac, report).second) listers[mac] = nullptr;
      }
    }
    own_marks_.assign(fabric_.devices.size(), kNone);
    for (const auto& [report, device] : reports) {
      const Text serial = serials[serial_key(report->serial)] == 1 ? report->serial : Text();
      uint32_t mark = marks_.of_serial(serial);
      for (const Mac mac : own_macs(*report)) {
        if (listers[mac] != nullptr) mark = marks_.join(mark, marks_.of_mac(mac));
      }
      for (const IbAdapter& row : report->ib_adapters.rows) {
        mark = marks_.join(mark, marks_.of_guid(parse_guid(row.guid).value_or(0)));
      }
      if (mark == kNone) continue;
      if (device != kNone) own_marks_[device] = mark;
      const bool planned = device < plan_.devices.size();
      facts_.push_back(
          {mark, {.serial = serial, .known_as = planned ? device : kNone, .collected = planned}});
    }
  }

  /// Hosts are what gets shuffled, so a host's port says nothing of the place at its far end.
  bool is_witness(PortId port) const {
    return is_planned(port) && !fabric_.devices[fabric_.ports[port].device].host;
  }
  size_t witnesses_of(const Device& place) const {
    if (is_infiniband_switch(place)) return place.ports.size();
    return std::ranges::count_if(place.ports,
                                 [&](PortId port) { return is_witness(plan_.planned_peer(port)); });
  }

  void vote(PortId witness, uint32_t mark) {
    if (mark != kNone && is_witness(witness)) votes_.push_back({plan_.planned_peer(witness), mark});
  }

  void read_neighbor(const Match& match) {
    const Neighbor& row = *match.neighbor;
    if (!match.accepted() && match.status != MatchStatus::same_peer &&
        match.status != MatchStatus::contradicted && match.status != MatchStatus::far_port_down) {
      return;
    }
    uint32_t mark = kNone;
    if (row.protocol == Protocol::module_serial) {
      mark = own_marks_[match.device];
    } else if (!row.is_indirect()) {
      const bool sends_mac =
          row.port_subtype == IdSubtype::mac || row.port_subtype == IdSubtype::unknown;
      mark = marks_.join(marks_.of_text(row.chassis_id),
                         sends_mac ? marks_.of_text(row.port_id) : kNone);
    }
    const bool has_name = !is_factory_name(bare_name(row.system_name));
    if (has_name && match.device != kNone && !row.is_indirect()) {
      if (mark == kNone) {
        const auto [entry, added] = name_marks_.try_emplace(match.device, 0);
        mark = added ? entry->second = marks_.fresh() : entry->second;
      }
      const bool by_name = match.device < plan_.devices.size() && match.was_named() &&
                           match.device_basis != DeviceBasis::own_name;
      facts_.push_back(
          {mark, {.sent_name = row.system_name, .known_as = by_name ? match.device : kNone}});
      if (by_name) named_.emplace_back(mark, match.device);
    }
    vote(match.from, mark);
    if (match.firm()) vote(match.to, own_marks_[fabric_.ports[match.from].device]);
  }

  /// An unmanaged switch has no name, so here a host's port does speak of the switch.
  void read_infiniband_link(const Match& match) {
    const Guid guid = parse_guid(match.neighbor->chassis_id).value_or(0);
    if (!is_planned(match.from) || guid == 0) return;
    const PortId far = plan_.planned_peer(match.from);
    const bool is_switch = fabric_.infiniband->ports[match.from].leads_to_switch;
    if (is_switch != is_infiniband_switch(plan_.devices[plan_.ports[far].device])) return;
    if (!is_switch && match.device == kNone && !marks_.guids().contains(guid)) {
      adapters_.push_back({far, guid});
      return;
    }
    const uint32_t mark = marks_.of_guid(guid);
    if (match.device != kNone && match.was_named()) {
      marks_.join(name_marks_.try_emplace(match.device, mark).first->second, mark);
      const bool planned = match.device < plan_.devices.size();
      facts_.push_back({mark,
                        {.sent_name = fabric_.devices[match.device].name,
                         .known_as = planned ? match.device : kNone}});
      if (planned) named_.emplace_back(mark, match.device);
    }
    if (is_switch) votes_.push_back({far, mark});
    if (!is_switch) vote(match.from, mark);
  }

  /// Only a port that has learned one address shows one machine.
  void read_entry(const PortEntry& entry) {
    const PortFacts* facts = fabric_.ports[entry.port].facts;
    if (entry.mac == 0 || !entry.is_fresh() || entry.doubt == EntryDoubt::several ||
        entry.doubt == EntryDoubt::bridged || (facts != nullptr && facts->link_up == false)) {
      return;
    }
    vote(entry.port, marks_.of_mac(entry.mac));
  }

  /// Later facts are the machine's own word, which outranks the plan's.
  void describe_machines() {
    for (const auto& [mark, fact] : facts_) {
      Placement& machine = machines_[marks_.machine(mark)];
      if (!fact.serial.empty()) machine.serial = fact.serial;
      if (!fact.sent_name.empty()) machine.sent_name = fact.sent_name;
      if (fact.known_as != kNone && !machine.collected) machine.known_as = fact.known_as;
      machine.collected |= fact.collected;
    }
    for (const auto& [mac, mark] : marks_.macs())
      machines_[marks_.machine(mark)].macs.push_back(mac);
    for (const auto& [guid, mark] : marks_.guids()) {
      machines_[marks_.machine(mark)].guids.push_back(guid);
    }
    for (auto& [mark, device] : named_) mark = marks_.machine(mark);
    sort_unique(named_);
  }

  Placements count_votes() {
    std::vector<std::map<uint32_t, std::set<PortId>>> seen(plan_.devices.size());
    for (const auto& [port, mark] : votes_) {
      seen[plan_.ports[port].device][marks_.machine(mark)].insert(port);
    }
    std::vector<uint32_t> winners(plan_.devices.size(), kNone);
    std::map<uint32_t, uint32_t> wins;
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      winners[id] = machine_with_most(seen[id]);
      ++wins[winners[id]];
    }
    Placements placements{.adapters = std::move(adapters_)};
    std::ranges::sort(placements.adapters, {}, &AdapterPlacement::port);
    std::vector<bool> shows_adapter(plan_.devices.size());
    for (const auto& [port, guid] : placements.adapters) {
      shows_adapter[plan_.ports[port].device] = true;
    }
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      const uint32_t winner = winners[id];
      if (seen[id].empty()) {
        if (!plan_.devices[id].absent && !shows_adapter[id] && witnesses_of(plan_.devices[id]) > 0)
          placements.unseen.push_back(id);
      } else if (winner == kNone || wins[winner] > 1) {
        placements.disputed.push_back(id);
      } else if (std::ranges::binary_search(named_, std::pair(winner, id))) {
        ++placements.named;
      } else {
        Placement& placement = placements.found.emplace_back(machines_[winner]);
        placement.place = id;
        placement.agree = seen[id][winner].size();
        placement.of = witnesses_of(plan_.devices[id]);
        std::ranges::sort(placement.macs);
        std::ranges::sort(placement.guids);
      }
    }
    return placements;
  }

  /// kNone unless just one is on over half of the cables that show any.
  static uint32_t machine_with_most(const std::map<uint32_t, std::set<PortId>>& seen) {
    std::set<PortId> showing;
    for (const auto& [machine, ports] : seen) showing.insert(ports.begin(), ports.end());
    uint32_t winner = kNone;
    for (const auto& [machine, ports] : seen) {
      if (2 * ports.size() <= showing.size()) continue;
      if (winner != kNone) return kNone;
      winner = machine;
    }
    return winner;
  }

  const Plan& plan_;
  const Fabric& fabric_;
  MachineMarks marks_;
  std::vector<uint32_t> own_marks_;                    // by DeviceId: of the device's own output
  std::map<DeviceId, uint32_t> name_marks_;            // of devices that send a name and no MAC
  std::vector<std::pair<uint32_t, Placement>> facts_;  // each with a mark of its machine
  std::vector<std::pair<uint32_t, DeviceId>> named_;   // machines that send a planned name
  std::vector<PlaceVote> votes_;
  std::vector<AdapterPlacement> adapters_;
  std::unordered_map<uint32_t, Placement> machines_;
};

using SwitchGuids = std::map<DeviceId, std::vector<Guid>>;

/// The InfiniBand switches that are found, and that the plan knows by neither name nor GUID.
SwitchGuids new_switches(const Plan& plan, const Placements& placements) {
  SwitchGuids guids;
  for (const Placement& found : placements.found) {
    if (found.known_as == kNone && is_infiniband_switch(plan.devices[found.place])) {
      guids[found.place] = found.guids;
    }
  }
  return guids;
}

}  // namespace

// An InfiniBand switch is a witness only once it is known, so each round reaches one tier further,
// and votes anew on those before.
Placements find_placements(const Plan& plan, const Snapshot& snapshot) {
  constexpr int kMostRounds = 12;
  Placements placements = PlacementFinder(plan, resolve(plan, snapshot)).run();
  SwitchGuids supposed;
  for (int round = 1; round < kMostRounds && new_switches(plan, placements) != supposed; ++round) {
    supposed = new_switches(plan, placements);
    Plan supposing = plan;
    for (const auto& [device, guids] : supposed) supposing.devices[device].guids = guids;
    placements = PlacementFinder(plan, resolve(supposing, snapshot)).run();
  }
  return placements;
}

}  // namespace zaudit
