#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "db/database.h"
#include "rules/audit.h"
#include "rules/resolve/baselines.h"

namespace zaudit {

struct CheckResult;
class NightSamples;

/// All that a check of one snapshot needs of what came before it.
struct History {
  Baselines baselines;
  std::vector<bool> used_to_see;        // as resolve takes it
  std::vector<RecordedFinding> errors;  // found, and not settled since; waived ones too
  std::vector<WaivedFault> waived_faults;
  FaultOrigins origins;
  int64_t last_run = 0;  // the errors take in every run up to this one

  bool soak = false;  // the snapshot ended a soak, whose first sample is the baseline
  std::vector<Finding> soak_faults;  // of the samples in between
};

/// A snapshot that is not stored (its id is 0) comes after all that are.
History read_history(const Plan& plan, const Snapshot& snapshot, const Database& database);
/// The same, where the snapshot has been resolved with no history.
History read_history(const Plan& plan, const Snapshot& snapshot, const Fabric& fabric,
                     const Database& database,
                     const std::shared_ptr<const NightSamples>& night_before = nullptr);

/// Makes a check part of the history, before fresh reports of these devices are laid over its
/// snapshot. Their counters become baselines, and its errors are those to carry.
/// Returns those that had no counters.
std::vector<DeviceId> advance_history(History& history, const CheckResult& checked,
                                      std::span<const DeviceId> replaced);

/// Finds baselines in earlier nights for these devices, if the reports that have been laid over the
/// snapshot give them counters. Else a device that missed the night would hide its errors.
void recall_baselines(History& history, const Plan& plan, const Snapshot& snapshot,
                      std::span<const DeviceId> uncounted, const Database& database);

/// The last of `runs` that `fits`: if possible of the same plan or plan file as `run`.
std::optional<Run> last_run_of_plan(const Run& run, std::span<const Run> runs,
                                    const std::function<bool(const Run&)>& fits);

}  // namespace zaudit
