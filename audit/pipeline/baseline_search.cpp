#include "audit/pipeline/baseline_search.h"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>

#include "audit/pipeline/fabric_index.h"
#include "base/sort_unique.h"
#include "db/snapshot_parts.h"
#include "rules/resolve/device_identity.h"
#include "rules/resolve/evidence_age.h"

namespace zaudit {
namespace {

constexpr Timestamp kNever = INT64_MAX;

/// A sample must be later than this to replace the one that is held.
Timestamp time_to_beat(const PortSample* held) {
  return held != nullptr ? held->latest_time() : -1;
}

/// Whether `before` is another sample than `now`, and was taken first.
bool is_earlier_sample(const PortSample& before, const PortSample& now) {
  if (before.at > now.at) return false;
  if (!before.reads_like(now)) return true;
  // A copy of a file has a new time, but the uptime in it has stood still.
  const bool copied = now.uptime_seconds && now.uptime_seconds == before.uptime_seconds &&
                      now.at - before.at > kSameRoundSeconds;
  return before.at < now.at && !copied;
}

/// The search for one port's baselines. There is one for each port, so it holds little.
struct CounterSearch {
  PortId port = kNone;
  std::array<const PortSample*, kCounters.size()> latest{};
  std::array<const PortSample*, kCounters.size()> audited{};

  bool offer(const PortSample* sample, const PortSample& now) {
    if (!is_earlier_sample(*sample, now)) return false;
    bool taken = false;
    const auto keep_later = [&](const PortSample*& held) {
      if (sample->latest_time() <= time_to_beat(held)) return;
      held = sample;
      taken = true;
    };
    for (size_t i = 0; i < kCounters.size(); ++i) {
      if (!now.counts[i] || !sample->counts[i]) continue;
      keep_later(latest[i]);
      // A count may differ only because other tools answered, but fewer tools never raise it.
      const bool alike = sample->formats == now.formats || sample->counts[i] == now.counts[i] ||
                         (sample->counts[i] < now.counts[i] && !lacks_format_of(*sample, now));
      if (sample->audited && alike) keep_later(audited[i]);
    }
    return taken;
  }

  /// The audited sample, unless the count has begun anew since.
  const PortSample* baseline(size_t i, const Plan& plan, const Fabric& fabric) const {
    const PortSample* first = audited[i];
    const PortSample* last = latest[i];
    if (first == nullptr || first == last) return last;
    const bool unbroken = !last->no_link &&
                          (first->counts[i] <= last->counts[i] ||
                           last->formats != sample_of(plan, fabric, port).formats) &&
                          is_same_link(*first, *last) && !has_restarted(*first, *last, 0);
    return unbroken ? first : last;
  }
};

/// The search for whether a port that is silent now saw its neighbour when that one's table was
/// captured, or since.
struct HearingSearch {
  PortId port = kNone;
  Timestamp silent_at = 0;
  Timestamp entry_at = 0;
  const PortSample* latest = nullptr;

  bool offer(const PortSample* sample) {
    const bool tells = sample->heard == true ? sample->at < silent_at : sample->at <= entry_at;
    if (!tells || sample->latest_time() <= time_to_beat(latest)) return false;
    latest = sample;
    return true;
  }
};

/// The times at which a table of one device could still give a better sample.
struct WantedTimes {
  Timestamp after = kNever;
  Timestamp audited_after = kNever;  // in an audited snapshot
  Timestamp until = 0;

  void add(const PortSample* latest, const PortSample* audited, Timestamp now) {
    after = std::min(after, time_to_beat(latest));
    audited_after = std::min(audited_after, time_to_beat(audited));
    until = std::max(until, now);
  }
  Timestamp start(bool audited) const { return audited ? audited_after : after; }
};

class SampleSearch {
 public:
  SampleSearch(const Plan& plan, const Fabric& fabric) : plan_(plan), fabric_(fabric) {
    for (PortId port = 0; port < fabric.ports.size(); ++port) {
      const bool planned = port < plan.ports.size();
      if (planned && fabric.states[plan.ports[port].cable] == CableState::out_of_scope) continue;
      if (is_sampled(plan, fabric, port)) counters_.push_back({port});
      if (planned && is_newly_silent(fabric, port)) {
        hearings_.push_back(
            {port, fabric.neighbors_at(port), fabric.neighbors_at(fabric.ports[port].peer)});
      }
    }
    note_wanted_times();
  }

  bool is_empty() const { return counters_.empty() && hearings_.empty(); }

  /// Whether a snapshot that was stored then could hold a better sample.
  bool could_gain(Timestamp stored_at, bool audited) const {
    return stored_at > anywhere_.start(audited);
  }

  /// The same, by its list of tables. `also_same_age` takes tables of the present ones' times too.
  bool could_gain(const std::vector<TableStamp>& tables, Timestamp stored_at, bool audited,
                  bool also_same_age) {
    learn_names(tables);
    if (stored_at > elsewhere_.start(audited)) return true;
    return std::ranges::any_of(tables, [&](const TableStamp& table) {
      const DeviceId device = owners_.find(table.device.view())->second;
      const bool of_ports = table.kind == TableKind::ports;
      if (device == kNone || (!of_ports && table.kind != TableKind::neighbors)) return false;
      const WantedTimes& wanted = (of_ports ? ports_ : neighbors_)[device];
      if (std::min(table.captured_at, stored_at) <= wanted.start(audited)) return false;
      const TableStatus& present = status_of(*fabric_.devices[device].report, table.kind);
      return table.captured_at == present.captured_at ? also_same_age
                                                      : table.captured_at <= wanted.until;
    });
  }

  /// Returns whether it held any better sample.
  bool offer(const Fabric& earlier, bool audited) {
    FabricIndex index(earlier);
    bool taken = false;
    for (CounterSearch& search : counters_) {
      const PortId port = same_port_in(index, search.port);
      if (port == kNone || earlier.ports[port].facts == nullptr) continue;
      PortSample sample = sample_of(plan_, earlier, port);
      sample.audited = audited;
      taken |= offer_to(search, std::move(sample));
    }
    for (HearingSearch& search : hearings_) {
      if (const auto sample = neighbor_sample_of(earlier, search.port)) {
        taken |= offer_to(search, *sample);
      }
    }
    note_wanted_times();
    return taken;
  }

  /// The samples spell their ports as the device or another plan did, so they are resolved too.
  void offer(std::span<const PortSample> samples, bool all_audited) {
    std::map<Text, std::map<Text, std::vector<const PortSample*>>> by_name;
    for (const PortSample& sample : samples) by_name[sample.device][sample.port].push_back(&sample);
    Snapshot names;
    std::vector<const std::vector<const PortSample*>*> lists;
    for (const auto& [device, ports] : by_name) {
      Table<PortFacts>& table = names.devices.emplace_back(DeviceReport{.device = device}).ports;
      table.status.state = TableState::partial;
      for (const auto& [port, list] : ports) {
        table.rows.push_back({.name = port, .if_index = lists.size()});
        lists.push_back(&list);
      }
    }
    const Fabric named = resolve(plan_, names);
    FabricIndex index(named);
    const auto offer_named = [&](auto& search, bool heard) {
      const PortId port = same_port_in(index, search.port);
      if (port == kNone || named.ports[port].facts == nullptr) return;
      for (const PortSample* sample : *lists[*named.ports[port].facts->if_index]) {
        if (sample->heard.has_value() != heard) continue;
        PortSample copy = *sample;
        copy.audited |= all_audited;
        offer_to(search, std::move(copy));
      }
    };
    for (CounterSearch& search : counters_) offer_named(search, false);
    for (HearingSearch& search : hearings_) offer_named(search, true);
  }

  EarlierSamples finish() const {
    EarlierSamples found;
    for (const CounterSearch& search : counters_) {
      for (size_t i = 0; i < kCounters.size(); ++i) {
        if (search.latest[i] == nullptr) continue;
        found.baselines.set(plan_, fabric_, search.port, kCounters[i],
                            {taken_, search.baseline(i, plan_, fabric_)});
      }
    }
    for (const HearingSearch& search : hearings_) {
      if (search.latest == nullptr || search.latest->heard != true) continue;
      found.used_to_see.resize(plan_.ports.size());
      found.used_to_see[search.port] = true;
    }
    return found;
  }

 private:
  /// Returns whether the search took the sample.
  template <class Search>
  bool offer_to(Search& search, PortSample sample) {
    const PortSample* held = &taken_->emplace_back(std::move(sample));
    if constexpr (std::same_as<Search, CounterSearch>) {
      if (search.offer(held, sample_of(plan_, fabric_, search.port))) return true;
    } else if (search.offer(held)) {
      return true;
    }
    taken_->pop_back();
    return false;
  }

  PortId same_port_in(FabricIndex& other, PortId port) const {
    return port < plan_.ports.size() ? port : other.port(fabric_.endpoint(port));
  }

  void note_wanted_times() {
    anywhere_ = elsewhere_ = {};
    ports_.assign(is_empty() ? 0 : fabric_.devices.size(), {});
    neighbors_.assign(ports_.size(), {});
    for (const CounterSearch& search : counters_) {
      const DeviceId device = fabric_.ports[search.port].device;
      const DeviceReport* report = fabric_.devices[device].report;
      // Its counters may have come in another device's output.
      WantedTimes& wanted =
          report == nullptr || report->ports.rows.empty() ? elsewhere_ : ports_[device];
      const PortReadings& readings = fabric_.ports[search.port].facts->readings;
      const Timestamp now = sampled_at(fabric_, search.port);
      for (size_t i = 0; i < kCounters.size(); ++i) {
        if (!(readings.*kCounters[i])) continue;
        wanted.add(search.latest[i], search.audited[i], now);
        anywhere_.add(search.latest[i], search.audited[i], now);
      }
    }
    for (const HearingSearch& search : hearings_) {
      const Timestamp until = std::min(search.silent_at, search.entry_at + kSameRoundSeconds);
      neighbors_[fabric_.ports[search.port].device].add(search.latest, search.latest, until);
      anywhere_.add(search.latest, search.latest, until);
    }
  }

  /// Finds out whose tables these are, by the names that they are filed under.
  void learn_names(const std::vector<TableStamp>& tables) {
    const bool first = owners_.empty();
    for (DeviceId id = 0; first && id < fabric_.devices.size(); ++id) {
      const FabricDevice& device = fabric_.devices[id];
      owners_.try_emplace(
          device.report != nullptr ? device.report->device.str() : device.name.str(), id);
    }
    Snapshot unknown;
    for (const TableStamp& table : tables) {
      if (owners_.try_emplace(table.device.str(), kNone).second) {
        unknown.devices.push_back({.device = table.device});
      }
    }
    if (unknown.devices.empty()) return;
    for (const auto& [device, report] : file_reports(plan_, unknown)) {
      if (device < plan_.devices.size()) owners_[report->device.str()] = device;
    }
  }

  const Plan& plan_;
  const Fabric& fabric_;
  std::shared_ptr<std::deque<PortSample>> taken_ = std::make_shared<std::deque<PortSample>>();
  std::deque<CounterSearch> counters_;
  std::vector<HearingSearch> hearings_;
  std::vector<WantedTimes> ports_;  // by DeviceId
  std::vector<WantedTimes> neighbors_;
  WantedTimes elsewhere_;
  WantedTimes anywhere_;
  StringMap<DeviceId> owners_;
};

}  // namespace

std::vector<int64_t> checked_snapshots(const Database& database) {
  std::vector<int64_t> checked;
  for (const Run& run : database.runs()) checked.push_back(run.snapshot);
  sort_unique(checked);
  return checked;
}

std::unique_ptr<ResolvedSnapshot> read_night_before(const Plan& plan, int64_t snapshot,
                                                    const Database& database) {
  std::vector<SnapshotInfo> stored = database.snapshots();
  std::erase_if(stored,
                [&](const SnapshotInfo& info) { return info.id >= snapshot || !info.whole(); });
  if (stored.empty() ||
      !SnapshotParts(database).holding(TableKind::ports).contains(stored.back().id)) {
    return nullptr;
  }
  auto night = std::make_unique<ResolvedSnapshot>();
  night->snapshot = database.load(stored.back().id);
  night->fabric = resolve(plan, night->snapshot);
  return night;
}

EarlierSamples find_earlier_samples(const Plan& plan, const Snapshot& snapshot,
                                    const Fabric& fabric, const Database& database,
                                    const ResolvedSnapshot* night_before) {
  // A counter that is new, as after an upgrade, must not cost a reading of all history.
  constexpr int kMostReadInVain = 8;
  // Only a collection that is repeated within a second has other counts at the same time.
  constexpr int kMostOfSameAge = 2;
  std::vector<SnapshotInfo> stored = database.snapshots();
  std::erase_if(stored, [&](const SnapshotInfo& info) {
    return snapshot.info.id != 0 && info.id >= snapshot.info.id;
  });
  if (stored.empty() && !database.kept_samples(Database::kPrunedSnapshots)) return {};
  SampleSearch search(plan, fabric);
  if (search.is_empty()) return {};
  const std::vector<int64_t> checked = checked_snapshots(database);
  const bool whole = snapshot.info.whole();
  int read = 0;
  int in_vain = 0;
  for (const SnapshotInfo& info : stored | std::views::reverse) {
    const bool audited = !whole || (info.whole() && std::ranges::binary_search(checked, info.id));
    if (!search.could_gain(info.stored_at, audited)) continue;
    if (!search.could_gain(database.tables(info.id), info.stored_at, audited,
                           read < kMostOfSameAge) &&
        (read > 0 || !info.whole())) {
      continue;
    }
    ++read;
    const bool is_at_hand = night_before != nullptr && night_before->snapshot.info.id == info.id;
    const bool gained = is_at_hand ? search.offer(night_before->fabric, audited)
                                   : search.offer(resolve(plan, database.load(info.id)), audited);
    if (!gained && ++in_vain == kMostReadInVain) break;
  }
  if (search.could_gain(database.pruned_until(), true)) {
    if (const auto pruned = database.kept_samples(Database::kPrunedSnapshots)) {
      search.offer(*pruned, !whole);
    }
  }
  return search.finish();
}

Baselines baselines_among(const Plan& plan, const Fabric& fabric,
                          std::span<const PortSample> samples) {
  SampleSearch search(plan, fabric);
  search.offer(samples, true);
  return search.finish().baselines;
}

}  // namespace zaudit
