#include "audit/history/diff.h"

#include <algorithm>

namespace zaudit {
namespace {

/// A snapshot's findings as its last check saw them, with the plan of that day. One that was never
/// checked is judged now.
Baseline baseline_of(const Plan& plan, const Snapshot& snapshot, const Database& database) {
  std::optional<Run> checked;
  for (const Run& run : database.runs()) {
    if (run.snapshot == snapshot.info.id && !run.acceptance) checked = run;
  }
  if (checked) return *load_baseline(database, checked);
  Judgement judgement = judge_snapshot(plan, snapshot, database, {.repairs = false});
  const Run run = run_of(judgement);
  const Changes changes = date_findings(judgement, run, database);
  return {run, {changes.open().begin(), changes.open().end()}};
}

}  // namespace

Diff make_diff(const Plan& plan, const Snapshot& before, const Snapshot& after,
               const Database& database) {
  const std::optional<Baseline> baseline = baseline_of(plan, before, database);
  Judgement judgement = judge_snapshot(plan, after, database, {.repairs = false});
  const Run run = run_of(judgement);
  Diff diff{{baseline->run, taken_at(before)},
            {run, taken_at(after)},
            compare(baseline, judgement, run, database),
            link_changes(resolve(plan, before), judgement.fabric)};
  // The runs between the two know better when a finding came.
  const Changes dated = date_findings(judgement, run, database);
  for (size_t i = 0; i < judgement.result.findings.size(); ++i) {
    Timestamp& first_seen = diff.findings.findings[i].first_seen;
    first_seen = std::min(first_seen, dated.findings[i].first_seen);
  }
  return diff;
}

}  // namespace zaudit
