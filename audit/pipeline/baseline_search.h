#pragma once

#include <memory>
#include <span>
#include <vector>

#include "db/database.h"
#include "rules/resolve/baselines.h"

namespace zaudit {

class NightSamples;

/// What earlier samples say of a fabric's ports.
struct EarlierSamples {
  Baselines baselines;
  std::vector<bool> used_to_see;  // as resolve takes it; empty where no port did
};

/// The samples that the search for this snapshot's baselines will most likely need: those that the
/// last whole one before it has left. Else null.
std::shared_ptr<const NightSamples> read_night_before(const Plan& plan, std::string_view digest,
                                                      int64_t snapshot, const Database& database);

/// Compares each counter with that port's last earlier sample, whichever snapshot had it, pruned or
/// not. A whole audit goes back to the last whole audit where it can, so that a look at one rack,
/// or a snapshot that nobody checked, does not keep new errors from it.
EarlierSamples find_earlier_samples(
    const Plan& plan, const Snapshot& snapshot, const Fabric& fabric, const Database& database,
    const std::shared_ptr<const NightSamples>& night_before = nullptr);

/// Baselines from these samples alone.
Baselines baselines_among(const Plan& plan, const Fabric& fabric,
                          std::span<const PortSample> samples);

/// The snapshots that have been checked.
std::vector<int64_t> checked_snapshots(const Database& database);

}  // namespace zaudit
