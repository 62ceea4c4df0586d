#include "audit/pipeline/baseline_search.h"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>

#include "audit/pipeline/fabric_index.h"
#include "audit/pipeline/night_samples.h"
#include "base/prefetch.h"
#include "base/sort_unique.h"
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

/// The search for the baseline of one counter of one port.
struct BaselineSearch {
  size_t counter = 0;  // in kCounters
  const PortSample* latest = nullptr;
  const PortSample* audited = nullptr;

  bool offer(const PortSample* sample, const PortSample& now) {
    const std::optional<uint64_t>& count = sample->counts[counter];
    if (!count) return false;
    bool taken = false;
    const auto keep_later = [&](const PortSample*& held) {
      if (sample->latest_time() <= time_to_beat(held)) return;
      held = sample;
      taken = true;
    };
    keep_later(latest);
    // A count may differ only because other tools answered, but fewer tools never raise it.
    const bool alike = count == now.counts[counter] || sample->formats == now.formats ||
                       (count < now.counts[counter] && !lacks_format_of(*sample, now));
    if (sample->audited && alike) keep_later(audited);
    return taken;
  }

  /// The audited sample, unless the count has begun anew since.
  const PortSample* baseline(const Plan& plan, const Fabric& fabric, PortId port) const {
    if (audited == nullptr || audited == latest) return latest;
    const bool unbroken = !latest->no_link &&
                          (audited->counts[counter] <= latest->counts[counter] ||
                           latest->formats != counts_of(plan, fabric, port).formats) &&
                          is_same_link(*audited, *latest) && !has_restarted(*audited, *latest, 0);
    return unbroken ? audited : latest;
  }
};

/// The searches for the counters that one port has.
struct CounterSearch {
  PortId port = kNone;
  Timestamp sampled_at = 0;
  std::span<BaselineSearch> baselines;

  bool offer(const PortSample* sample, const PortSample& now) const {
    if (!is_earlier_sample(*sample, now)) return false;
    bool taken = false;
    for (BaselineSearch& search : baselines) taken |= search.offer(sample, now);
    return taken;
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
    std::vector<uint8_t> sizes;
    const auto fetch = [&](PortId port) { prefetch_counts(fabric, port); };
    for_each_prefetched(fabric.ports.size(), fetch, [&](PortId port) {
      const bool planned = port < plan.ports.size();
      if (planned && fabric.states[plan.ports[port].cable] == CableState::out_of_scope) return;
      if (is_sampled(plan, fabric, port)) sizes.push_back(add_counter_search(port));
      if (planned && is_newly_silent(fabric, port)) {
        hearings_.push_back(
            {port, fabric.neighbors_at(port), fabric.neighbors_at(fabric.ports[port].peer)});
      }
    });
    for (size_t i = 0, first = 0; i < sizes.size(); first += sizes[i++]) {
      counters_[i].baselines = std::span(baselines_).subspan(first, sizes[i]);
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

  /// The same, for the samples that an audited snapshot has left.
  bool offer(const std::shared_ptr<const NightSamples>& night) {
    taken_->nights.push_back(night);
    bool taken = false;
    const auto fetch = [&](size_t i) { prefetch_counts(fabric_, counters_[i].port); };
    for_each_prefetched(counters_.size(), fetch, [&](size_t i) {
      const CounterSearch& search = counters_[i];
      if (const PortSample* sample = night->counters_of(fabric_, search.port)) {
        taken |= search.offer(sample, counts_of(plan_, fabric_, search.port));
      }
    });
    for (HearingSearch& search : hearings_) {
      if (const auto sample = night->neighbor_sample_of(search.port)) {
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
      for (const BaselineSearch& one : search.baselines) {
        if (one.latest == nullptr) continue;
        found.baselines.set(plan_, fabric_, search.port, kCounters[one.counter],
                            {taken_, one.baseline(plan_, fabric_, search.port)});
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
  /// What the searches, and then the baselines, point to.
  struct TakenSamples {
    std::deque<PortSample> copies;
    std::vector<std::shared_ptr<const NightSamples>> nights;
  };

  /// Returns how many counters the port has.
  uint8_t add_counter_search(PortId port) {
    const size_t first = baselines_.size();
    for (size_t i = 0; i < kCounters.size(); ++i) {
      if (fabric_.ports[port].facts->readings.*kCounters[i]) baselines_.push_back({i});
    }
    counters_.push_back({port, sampled_at(fabric_, port)});
    // Most ports have as many counters as the first.
    if (first == 0) baselines_.reserve(baselines_.size() * (fabric_.ports.size() - port));
    return baselines_.size() - first;
  }

  /// Returns whether the search took the sample.
  template <class Search>
  bool offer_to(Search& search, PortSample sample) {
    const PortSample* held = &taken_->copies.emplace_back(std::move(sample));
    if constexpr (std::same_as<Search, CounterSearch>) {
      if (search.offer(held, counts_of(plan_, fabric_, search.port))) return true;
    } else if (search.offer(held)) {
      return true;
    }
    taken_->copies.pop_back();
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
      for (const BaselineSearch& one : search.baselines) {
        wanted.add(one.latest, one.audited, search.sampled_at);
        anywhere_.add(one.latest, one.audited, search.sampled_at);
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
  std::shared_ptr<TakenSamples> taken_ = std::make_shared<TakenSamples>();
  std::vector<BaselineSearch> baselines_;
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

std::shared_ptr<const NightSamples> read_night_before(const Plan& plan, std::string_view digest,
                                                      int64_t snapshot, const Database& database) {
  std::vector<SnapshotInfo> stored = database.snapshots();
  std::erase_if(stored,
                [&](const SnapshotInfo& info) { return info.id >= snapshot || !info.whole(); });
  return stored.empty() ? nullptr : NightSamples::read(plan, digest, stored.back(), database);
}

EarlierSamples find_earlier_samples(const Plan& plan, const Snapshot& snapshot,
                                    const Fabric& fabric, const Database& database,
                                    const std::shared_ptr<const NightSamples>& night_before) {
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
    const bool is_at_hand = night_before != nullptr && night_before->snapshot() == info.id;
    const auto night = is_at_hand ? night_before : NightSamples::read(plan, {}, info, database);
    const bool gained = night != nullptr && audited
                            ? search.offer(night)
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
