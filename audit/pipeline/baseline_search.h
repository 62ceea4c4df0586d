#pragma once

#include <memory>
#include <span>
#include <vector>

#include "db/database.h"
#include "rules/resolve/baselines.h"

namespace zaudit {

/// What earlier samples say of a fabric's ports.
struct EarlierSamples {
  Baselines baselines;
  std::vector<bool> used_to_see;  // as resolve takes it; empty where no port did
};

/// A stored snapshot, resolved with no history.
struct ResolvedSnapshot {
  Snapshot snapshot;
  Fabric fabric;
};

/// The snapshot that the search for this one's baselines will most likely need: the last whole one
/// before it, if that has port tables. Else null.
std::unique_ptr<ResolvedSnapshot> read_night_before(const Plan& plan, int64_t snapshot,
                                                    const Database& database);

/// Compares each counter with that port's last earlier sample, whichever snapshot had it, pruned or
/// not. A whole audit goes back to the last whole audit where it can, so that a look at one rack,
/// or a snapshot that nobody checked, does not keep new errors from it.
EarlierSamples find_earlier_samples(const Plan& plan, const Snapshot& snapshot,
                                    const Fabric& fabric, const Database& database,
                                    const ResolvedSnapshot* night_before = nullptr);

/// Baselines from these samples alone.
Baselines baselines_among(const Plan& plan, const Fabric& fabric,
                          std::span<const PortSample> samples);

/// The snapshots that have been checked.
std::vector<int64_t> checked_snapshots(const Database& database);

}  // namespace zaudit
