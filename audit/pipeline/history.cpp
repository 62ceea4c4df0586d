#include "audit/pipeline/history.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <unordered_set>

#include "audit/pipeline/baseline_search.h"
#include "audit/pipeline/check.h"
#include "audit/pipeline/fault_origins.h"
#include "audit/pipeline/finding_records.h"
#include "audit/pipeline/soak.h"

namespace zaudit {
namespace {

/// A soak's samples are not stored, so what they showed is known only from the run that took them.
/// Without it, checking the soak's snapshot again would pass what the soak failed.
std::vector<Finding> recorded_soak_faults(const Plan& plan, const Run& soak,
                                          const Database& database) {
  std::vector<Finding> faults;
  for (const RecordedFinding& recorded : database.findings(soak)) {
    const bool of_samples = recorded.planned && (recorded.evidence & kLastSampleOnly) == 0;
    if (!of_samples || !recorded.seen || recorded.severity != Severity::error) continue;
    const Rule* rule = find_rule(recorded.rule);
    if (rule == nullptr || rule->traits.cabling != CablingFault::none) continue;
    const DeviceId device = plan.find_device(recorded.ends[0].device);
    const PortId port = device == kNone ? kNone : plan.find_port(device, recorded.ends[0].port);
    if (port == kNone || !is_enabled(plan, rule->name)) continue;
    faults.push_back({.id = recorded.id.str(),
                      .rule = rule->name,
                      .traits = rule->traits,
                      .planned = plan.ports[port].cable,
                      .cable = recorded.ends,
                      .message = recorded.message.str(),
                      .advice = "Mend the link, and soak it again.",
                      .from_soak = true});
  }
  return faults;
}

void add_soak(const Plan& plan, const SnapshotInfo& info, const Fabric& fabric,
              const Database& database, History& history) {
  const std::vector<Run> runs = database.runs();
  const auto soak = std::ranges::find(runs, info.id, &Run::snapshot);
  if (soak != runs.end()) history.soak_faults = recorded_soak_faults(plan, *soak, database);
  if (const auto first = database.kept_samples(info.id)) {
    history.soak = true;
    history.baselines = baselines_among(plan, fabric, *first);
  } else if (soak == runs.end() || soak->verdict == Verdict::incomplete) {
    // The first release kept no sample, so only its verdict tells that a soak fell short.
    history.soak = true;
    history.baselines = {};
  }
}

/// All but the errors and the waived faults.
History samples_before(const Plan& plan, const Snapshot& snapshot, const Fabric& fabric,
                       const Database& database,
                       const std::shared_ptr<const NightSamples>& night_before) {
  EarlierSamples samples = find_earlier_samples(plan, snapshot, fabric, database, night_before);
  History history{std::move(samples.baselines), std::move(samples.used_to_see)};
  if (snapshot.info.source == kSoakSource) add_soak(plan, snapshot.info, fabric, database, history);
  return history;
}

void add_run(const Plan& plan, const Run& run, const Database& database, History& history) {
  std::unordered_set<std::string> known;
  for (const RecordedFinding& error : history.errors) known.insert(error.id.str());
  const bool has_waivers = !plan.policy.waivers.empty();
  const std::vector<WaivedFault> waived =
      has_waivers ? database.waived_faults(run) : std::vector<WaivedFault>();
  history.waived_faults.insert(history.waived_faults.end(), waived.begin(), waived.end());
  for (RecordedFinding& finding : database.findings(run)) {
    recall_origin(finding, history.origins);
    // The first release recorded neither the waived faults nor when an error was last seen.
    if (has_waivers && waived.empty() && finding.waived) {
      history.waived_faults.push_back({.finding = finding.id, .severity = finding.severity});
    }
    if (finding.severity != Severity::error || known.contains(finding.id.str())) continue;
    if (finding.last_seen == 0) {
      finding.last_seen = finding.seen ? run.evidence_at : finding.first_seen;
    }
    history.errors.push_back(std::move(finding));
  }
  history.last_run = std::max(history.last_run, run.id);
}

/// Each run records every error that is open, in its scope or not. Returns the snapshot of the last
/// whole one.
int64_t add_runs(const Plan& plan, int64_t snapshot, const Database& database, History& history) {
  const std::vector<Run> runs = database.runs();
  if (runs.empty()) return 0;
  const auto is_earlier = [&](const Run& run) { return snapshot == 0 || run.snapshot <= snapshot; };
  Run own{.plan_source = plan.source};
  // The digest takes a while, and is needed only to choose between plan files.
  if (std::ranges::any_of(runs,
                          [&](const Run& run) { return run.plan_source != runs[0].plan_source; })) {
    own.plan_digest = plan_digest(plan);
  }
  const std::optional<Run> last = last_run_of_plan(own, runs, is_earlier);
  const std::optional<Run> whole =
      last_run_of_plan(own, runs, [&](const Run& run) { return run.whole && is_earlier(run); });
  if (last) add_run(plan, *last, database, history);
  if (whole && whole->id > last->id) add_run(plan, *whole, database, history);
  return whole ? whole->snapshot : 0;
}

/// The snapshots since the last whole run that nobody checked, such as imports and re-checks, and
/// that may show or settle an error which this one does not measure. Oldest first.
std::vector<int64_t> unchecked_snapshots(const Snapshot& snapshot, int64_t after,
                                         const History& history, const Database& database) {
  constexpr size_t kMostChecked = 32;
  std::vector<SnapshotInfo> between = database.snapshots();
  const std::vector<int64_t> checked = checked_snapshots(database);
  std::erase_if(between, [&](const SnapshotInfo& info) {
    return info.id <= after || (snapshot.info.id != 0 && info.id >= snapshot.info.id) ||
           std::ranges::binary_search(checked, info.id);
  });
  if (between.empty()) return {};

  // A later snapshot may hold a leftover file, so a table covers only those that are not newer.
  std::map<std::tuple<Text, TableKind, Text>, Timestamp> covered;
  const auto adds_to_cover = [&](const TableStamp& table, Timestamp stored_at) {
    const Timestamp time = is_from_future(table.captured_at, stored_at) ? 0 : table.captured_at;
    const auto [entry, added] = covered.try_emplace({table.device, table.kind, table.format}, time);
    if (time <= entry->second) return added;
    entry->second = time;
    return true;
  };
  for (const DeviceReport& report : snapshot.devices) {
    for (const TableKind kind : kTableKinds) {
      const TableStatus& table = status_of(report, kind);
      if (!table.has_rows()) continue;
      adds_to_cover({report.device, kind, table.format, table.captured_at},
                    snapshot.info.stored_at);
    }
  }
  std::set<Text> faulty;
  for (const RecordedFinding& error : history.errors) {
    for (const Endpoint& end : error.ends) faulty.insert(end.device);
  }
  std::vector<int64_t> chosen;
  bool any_whole = false;
  for (const SnapshotInfo& info : between | std::views::reverse) {
    bool needed = info.whole() && !std::exchange(any_whole, true);
    for (const TableStamp& table : database.tables(info.id)) {
      needed |= adds_to_cover(table, info.stored_at);
      needed |= !info.whole() && faulty.contains(table.device);
    }
    if (needed && chosen.size() < kMostChecked) chosen.push_back(info.id);
  }
  std::ranges::reverse(chosen);
  return chosen;
}

bool reports_counters(const DeviceReport& report) {
  return std::ranges::any_of(report.ports.rows, has_counters, &PortFacts::readings);
}

}  // namespace

std::optional<Run> last_run_of_plan(const Run& run, std::span<const Run> runs,
                                    const std::function<bool(const Run&)>& fits) {
  std::optional<Run> of_another_plan;
  for (const Run& old : runs | std::views::reverse) {
    if (!fits(old)) continue;
    if (old.plan_digest == run.plan_digest || old.plan_source == run.plan_source) return old;
    if (!of_another_plan) of_another_plan = old;
  }
  return of_another_plan;
}

History read_history(const Plan& plan, const Snapshot& snapshot, const Database& database) {
  return read_history(plan, snapshot, resolve(plan, snapshot), database);
}

History read_history(const Plan& plan, const Snapshot& snapshot, const Fabric& fabric,
                     const Database& database,
                     const std::shared_ptr<const NightSamples>& night_before) {
  History history = samples_before(plan, snapshot, fabric, database, night_before);
  const int64_t audited = add_runs(plan, snapshot.info.id, database, history);
  for (const int64_t id : unchecked_snapshots(snapshot, audited, history, database)) {
    const Snapshot unchecked = database.load(id);
    History then = samples_before(plan, unchecked, resolve(plan, unchecked), database, nullptr);
    then.errors = std::move(history.errors);
    then.waived_faults = history.waived_faults;
    history.errors = open_errors(check_snapshot(plan, unchecked, then, {.repairs = false}));
  }
  return history;
}

std::vector<DeviceId> advance_history(History& history, const CheckResult& checked,
                                      std::span<const DeviceId> replaced) {
  history.errors = open_errors(checked);
  for (const RecordedFinding& error : history.errors) recall_origin(error, history.origins);
  history.waived_faults = checked.result.waived_faults;
  const Plan& plan = checked.plan;
  const Fabric& fabric = checked.fabric;
  std::vector<bool> is_replaced(fabric.devices.size());
  bool has_walk = false;  // a walk's report is no device's
  for (const DeviceId device : replaced) {
    if (device == kNone) has_walk = true;
    if (device != kNone) is_replaced[device] = true;
  }
  history.used_to_see.resize(plan.ports.size());
  for (PortId id = 0; id < fabric.ports.size(); ++id) {
    const FabricPort& port = fabric.ports[id];
    if (!is_replaced[port.device] && !(has_walk && port.infiniband)) continue;
    history.baselines.take(plan, fabric, id);
    if (id >= plan.ports.size()) continue;
    if (port.heard) history.used_to_see[id] = true;
    // This entry is read again after its far end fell silent, so that silence is no news.
    const PortId far = plan.planned_peer(id);
    if (fabric.ports[far].answered && !fabric.ports[far].heard) history.used_to_see[far] = false;
  }
  std::vector<DeviceId> uncounted;
  std::ranges::copy_if(replaced, std::back_inserter(uncounted), [&](DeviceId id) {
    return id != kNone &&
           (fabric.devices[id].report == nullptr || !reports_counters(*fabric.devices[id].report));
  });
  return uncounted;
}

void recall_baselines(History& history, const Plan& plan, const Snapshot& snapshot,
                      std::span<const DeviceId> uncounted, const Database& database) {
  const std::set<DeviceId> devices(uncounted.begin(), uncounted.end());
  const auto gives_counters = [&](const DeviceReport& report) {
    return devices.contains(plan.find_device(report.device)) && reports_counters(report);
  };
  if (devices.empty() || std::ranges::none_of(snapshot.devices, gives_counters)) return;
  const Fabric fabric = resolve(plan, snapshot);
  const Baselines found = find_earlier_samples(plan, snapshot, fabric, database).baselines;
  for (PortId port = 0; port < fabric.ports.size(); ++port) {
    if (!devices.contains(fabric.ports[port].device)) continue;
    for (const Counter counter : kCounters) {
      const PortSample* sample = found.of(plan, fabric, port, counter);
      if (sample == nullptr || history.baselines.of(plan, fabric, port, counter) != nullptr)
        continue;
      history.baselines.set(plan, fabric, port, counter, std::make_shared<PortSample>(*sample));
    }
  }
}

}  // namespace zaudit
