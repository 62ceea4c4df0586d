#include "audit/pipeline/check.h"

#include <algorithm>
#include <ctime>
#include <future>
#include <unordered_map>

#include "audit/pipeline/night_samples.h"
#include "rules/repair/scope.h"

namespace zaudit {
namespace {

/// Notes in the check which of the known errors it leaves unsettled, and gives those to list.
std::vector<Finding> carry_errors(const std::vector<RecordedFinding>& known,
                                  const AuditResult& result, CheckResult& checked) {
  if (known.empty()) return {};
  FindingReview review(checked.plan, checked.snapshot, checked.fabric, result);
  for (const RecordedFinding& error : known) {
    if (review.status_of(error) != Change::unheard) continue;
    checked.unsettled.emplace_back(error).seen = false;
  }
  if (checked.unsettled.empty()) return {};
  std::unordered_map<std::string_view, const Finding*> reported;
  for (const Finding& finding : result.findings) reported.emplace(finding.id, &finding);
  std::vector<Finding> carried;
  for (const RecordedFinding& error : checked.unsettled) {
    // A warning at one end does not settle an error at the other.
    const auto again = reported.find(error.id);
    if (again != reported.end() && (again->second->severity == Severity::error ||
                                    again->second->traits.remedy == Remedy::none)) {
      continue;
    }
    if (review.is_in_scope(error)) carried.push_back(review.carried(error));
  }
  return carried;
}

/// Fills in all that follows from its fabric.
void audit_fabric(CheckResult& checked, const History& history, AuditOptions options) {
  const Plan& plan = checked.plan;
  const Snapshot& snapshot = checked.snapshot;
  checked.last_run = history.last_run;
  if (!history.soak_faults.empty()) options.soak_faults = history.soak_faults;
  options.waived_faults = history.waived_faults;
  options.origins = &history.origins;
  options.carry = [&](const AuditResult& result) {
    return carry_errors(history.errors, result, checked);
  };
  const auto audit_of = [&](const Snapshot& taken, const Fabric& resolved) {
    return audit({.plan = plan,
                  .snapshot = taken,
                  .fabric = resolved,
                  .baselines = &history.baselines,
                  .now = std::time(nullptr),
                  .soak = history.soak},
                 options);
  };
  checked.result = audit_of(snapshot, checked.fabric);
  if (!snapshot.info.whole() && !checked.result.repairs.empty()) {
    Snapshot wider = snapshot;
    wider.info.scope = devices_in_evidence(plan, checked.fabric);
    options.carry = nullptr;
    take_repairs_in_scope(plan, checked.fabric,
                          audit_of(wider, resolve(plan, wider, history.used_to_see)),
                          checked.result);
  }
  if (history.errors.empty()) return;
  FindingPlaces places(checked.result.findings);
  for (const RecordedFinding& error : history.errors) {
    if (const auto place = places.find(error.id)) {
      checked.result.findings[*place].first_seen = error.first_seen;
    }
  }
}

CheckResult check_and_pack(const Plan& plan, const Snapshot& snapshot, const AuditOptions& options,
                           const std::function<History(const Fabric&)>& history_of) {
  CheckResult checked{plan, snapshot, resolve(plan, snapshot)};
  std::future<std::string> packing = std::async([&] {
    return snapshot.info.whole() ? NightSamples::pack(plan, checked.fabric) : std::string();
  });
  const History history = history_of(checked.fabric);
  if (!history.used_to_see.empty()) {
    packing.wait();
    checked.fabric = resolve(plan, snapshot, history.used_to_see);
  }
  audit_fabric(checked, history, options);
  checked.packed_samples = packing.get();
  return checked;
}

}  // namespace

CheckResult check_snapshot(const Plan& plan, const Snapshot& snapshot, const History& history,
                           const AuditOptions& options) {
  CheckResult checked{plan, snapshot, resolve(plan, snapshot, history.used_to_see)};
  audit_fabric(checked, history, options);
  return checked;
}

CheckResult check_snapshot(const Plan& plan, const Snapshot& snapshot, const Database& database,
                           const AuditOptions& options,
                           const std::shared_ptr<const NightSamples>& night_before) {
  return check_and_pack(plan, snapshot, options, [&](const Fabric& fabric) {
    return read_history(plan, snapshot, fabric, database, night_before);
  });
}

CheckResult check_first_snapshot(const Plan& plan, const Snapshot& snapshot,
                                 const AuditOptions& options) {
  return check_and_pack(plan, snapshot, options, [](const Fabric&) { return History(); });
}

Run run_of(const CheckResult& checked) {
  const AuditResult& result = checked.result;
  const SnapshotInfo& info = checked.snapshot.info;
  Run run{
      .plan_digest = checked.plan_digest.empty() ? plan_digest(checked.plan) : checked.plan_digest,
      .snapshot = info.id,
      .plan_source = checked.plan.source,
      .checked_at = result.checked_at,
      .evidence_at = result.evidence_at,
      .whole = info.whole(),
      .scope_text = info.scope_text,
      .acceptance = result.acceptance,
      .verdict = result.verdict,
      .cables = result.cables};
  for (const Finding& finding : result.findings) {
    if (finding.waiver != nullptr) continue;
    run.errors += finding.severity == Severity::error ? 1 : 0;
    run.warnings += finding.severity == Severity::warning ? 1 : 0;
  }
  return run;
}

int64_t record_check(const CheckResult& checked, const Run& run, const FindingRows& open,
                     Database& database) {
  const int64_t id = database.record(run, checked.plan, open, checked.result.waived_faults);
  NightSamples::keep(checked.plan, run.plan_digest, checked.snapshot.info, checked.packed_samples,
                     database);
  return id;
}

std::vector<Run> trend_up_to(const Run& run, const Database& database) {
  constexpr size_t kMostRuns = 60;
  std::vector<Run> trend = database.trend(kMostRuns);
  std::erase_if(trend, [&](const Run& other) { return other.snapshot >= run.snapshot; });
  if (run.whole) trend.push_back(run);
  return trend;
}

}  // namespace zaudit
