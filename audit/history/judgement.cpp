#include "audit/history/judgement.h"

#include <algorithm>
#include <ctime>

namespace zaudit {
namespace {

bool has_readings(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.devices, [](const DeviceReport& report) {
    return std::ranges::any_of(
        report.ports.rows, [](const PortFacts& port) { return port.readings != PortReadings(); });
  });
}

}  // namespace

Judgement judge_snapshot(const Plan& plan, const Snapshot& snapshot, const Database& database,
                         const AuditOptions& options, const Snapshot* soak_start) {
  std::optional<Snapshot> stored;
  if (soak_start == nullptr && has_readings(snapshot)) {
    if (const auto id = database.sampled_before(snapshot.info.id)) stored = database.load(id);
  }
  const Snapshot* before = stored ? &*stored : soak_start;
  std::optional<Fabric> earlier;
  if (before != nullptr) earlier = resolve(plan, *before);

  Judgement judgement{plan, snapshot, resolve(plan, snapshot)};
  judgement.result = audit({.plan = plan,
                            .snapshot = snapshot,
                            .fabric = judgement.fabric,
                            .earlier = earlier ? &*earlier : nullptr,
                            .now = std::time(nullptr),
                            .soak = soak_start != nullptr},
                           options);
  return judgement;
}

Timestamp taken_at(const Snapshot& snapshot) {
  Timestamp newest = 0;
  for (const DeviceReport& report : snapshot.devices) {
    newest = std::max(newest, report.neighbors.status.captured_at);
  }
  return newest != 0 ? newest : snapshot.info.stored_at;
}

Run run_of(const Judgement& judgement) {
  const AuditResult& result = judgement.result;
  const SnapshotInfo& info = judgement.snapshot.info;
  Run run{.plan_digest = plan_digest(judgement.plan),
          .snapshot = info.id,
          .plan_source = judgement.plan.source,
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

std::vector<Run> trend_up_to(const Run& run, const Database& database) {
  constexpr size_t kMostRuns = 60;
  std::vector<Run> trend = database.trend(kMostRuns);
  std::erase_if(trend, [&](const Run& other) { return other.snapshot >= run.snapshot; });
  if (run.whole) trend.push_back(run);
  return trend;
}

}  // namespace zaudit
