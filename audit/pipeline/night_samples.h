#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "db/database.h"
#include "rules/resolve/fabric.h"

// To load and resolve the night before would take as long as tonight's own work. So the check of a
// whole snapshot leaves its samples behind, matched to the plan's ports and tightly packed. They
// serve only the same plan and version of zaudit, and nothing is lost without them.
namespace zaudit {

/// What sample_of and neighbor_sample_of gave for a checked snapshot, but for the ports' own names.
class NightSamples {
 public:
  /// Null where that snapshot has left none for this plan. The digest is worked out if it is empty.
  static std::shared_ptr<const NightSamples> read(const Plan& plan, std::string_view digest,
                                                  const SnapshotInfo& snapshot,
                                                  const Database& database);
  /// `fabric` was resolved with no history. Empty where it has no counters.
  static std::string pack(const Plan& plan, const Fabric& fabric);
  static void keep(const Plan& plan, std::string_view digest, const SnapshotInfo& snapshot,
                   const std::string& packed, Database& database);

  int64_t snapshot() const { return snapshot_; }
  /// For a port of a later fabric. Null where it had no counters.
  const PortSample* counters_of(const Fabric& later, PortId port) const;
  /// For a planned port.
  std::optional<PortSample> neighbor_sample_of(PortId port) const;

 private:
  struct PlannedPort {
    Timestamp neighbors_at = 0;
    uint32_t sample = kNone;
    std::optional<bool> heard;
  };

  void unpack(const Plan& plan, std::string_view bytes);

  int64_t snapshot_ = 0;
  Timestamp stored_at_ = 0;
  std::vector<PortSample> samples_;
  std::vector<PlannedPort> planned_;                     // by PortId
  std::map<std::pair<Text, Text>, uint32_t> unplanned_;  // by device and port
};

}  // namespace zaudit
