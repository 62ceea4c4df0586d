#pragma once

#include <map>
#include <optional>
#include <set>

#include "db/snapshot_parts.h"
#include "rules/resolve/fabric.h"

namespace zaudit {

/// Resolves, of each snapshot, only the devices that bear on one port of a planned device.
class PortSurroundings {
 public:
  /// Finds the port in a fabric; kNone where it has none.
  using FindPort = std::function<PortId(const Fabric& fabric)>;

  PortSurroundings(SnapshotParts& parts, const Plan& plan, DeviceId device, FindPort find_port);

  /// A fabric that says of the port what that of the whole snapshot would, until the next call.
  /// Null where only the whole snapshot can tell. The plan's devices keep their ids in it.
  const Fabric* fabric_in(const SnapshotInfo& info);
  /// What that fabric was resolved against.
  const Plan& part_of_plan() const { return part_; }

 private:
  using Reports = std::set<ReportPosition>;
  /// The fabric points into the snapshot.
  struct Resolved {
    Snapshot snapshot;
    Fabric fabric;
    PortId port = kNone;
  };

  void file_reports_of(int64_t snapshot);
  const Resolved& resolve_among(const SnapshotInfo& info, const std::set<DeviceId>& devices);
  void keep_cables_of(const std::set<DeviceId>& devices);
  void find_watchers(const DeviceReport* own);

  SnapshotParts& parts_;
  const Plan& plan_;
  DeviceId device_;
  FindPort find_port_;
  Plan part_;                // every device, and the cables of a few
  std::set<DeviceId> kept_;  // those few
  DeviceId planned_peer_ = kNone;
  std::set<int64_t> with_other_proofs_;  // snapshots that may show a link without LLDP

  struct Filing {
    Text device;
    Text own_name;
    DeviceId owner = kNone;  // kNone where the names are no planned device's
  };
  std::vector<Filing> filings_;  // by position, of the snapshot in hand
  std::string names_digest_;     // of that snapshot
  std::map<std::pair<Text, Text>, DeviceId> owners_;
  /// By snapshot: the reports with a neighbour that could be the port.
  std::optional<std::map<int64_t, Reports>> watchers_;
  StringMap<Resolved> by_fingerprint_;
};

}  // namespace zaudit
