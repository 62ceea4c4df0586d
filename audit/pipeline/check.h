#pragma once

#include <vector>

#include "audit/pipeline/finding_review.h"
#include "audit/pipeline/history.h"
#include "db/database.h"
#include "rules/audit.h"

namespace zaudit {

/// A snapshot checked against a plan. It points into both, which must outlive it.
struct CheckResult {
  const Plan& plan;
  const Snapshot& snapshot;
  Fabric fabric;
  AuditResult result;
  /// The history's errors that it did not measure: waived ones and those out of scope too.
  std::vector<RecordedFinding> unsettled;
  int64_t last_run = 0;        // as in History
  std::string plan_digest;     // where it has been worked out already
  std::string packed_samples;  // for the next night; empty where it was given its history
};

/// Resolves and audits. Every command reaches its verdict here.
CheckResult check_snapshot(const Plan& plan, const Snapshot& snapshot, const History& history,
                           const AuditOptions& options = {});
/// The same, with the history that the database holds. `night_before` is as read_night_before
/// gives it, where the caller has that already.
CheckResult check_snapshot(const Plan& plan, const Snapshot& snapshot, const Database& database,
                           const AuditOptions& options = {},
                           const std::shared_ptr<const NightSamples>& night_before = nullptr);
/// The same, for the first snapshot of a database.
CheckResult check_first_snapshot(const Plan& plan, const Snapshot& snapshot,
                                 const AuditOptions& options);

/// The check as the database keeps it, without its findings.
Run run_of(const CheckResult& checked);

/// Within the write lock, records the run with the findings that are open, and leaves its samples
/// for the next night. Returns the run's id.
int64_t record_check(const CheckResult& checked, const Run& run, const FindingRows& open,
                     Database& database);

/// The last runs on whole snapshots before this run's, oldest first, and this run if it is whole.
std::vector<Run> trend_up_to(const Run& run, const Database& database);

}  // namespace zaudit
