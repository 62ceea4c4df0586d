#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "collectors/saved/import.h"
#include "db/database.h"

// From the devices' reports to a stored snapshot.
namespace zaudit {

/// Counts what a snapshot's devices gave, and keeps the first complaints.
struct CollectionTally {
  int64_t devices = 0;
  int64_t neighbors = 0;
  bool usable = false;                  // some table has rows
  std::vector<std::string> complaints;  // of devices that were not collected, or only in part
  std::map<FailureCause, std::vector<std::string>> not_collected;
  std::map<std::pair<std::string, FailureCause>, std::vector<std::string>> failed_commands;
  bool has_lost_replies = false;

  void add(const DeviceReport& report);
  /// A line for each command that failed and, where there are several complaints to sum up, for
  /// each cause of those.
  std::vector<std::string> causes() const;
  /// Throws Error where no device gave anything usable.
  void refuse_if_useless() const;
};

struct StoredSnapshot {
  Snapshot snapshot;  // with its id and time
  CollectionTally tally;
};

/// Whether the stored snapshot keeps its devices in memory, for a check that follows.
enum class Reports : uint8_t { drop, keep };

/// Stores what `gather` hands over as one snapshot. Where no device gave anything usable, it throws
/// Error and stores nothing. A `stored_at` of 0 means now.
StoredSnapshot store_gathered(Database& database, SnapshotInfo info, Reports reports,
                              const std::function<void(const ReportSink& sink)>& gather);

/// store_gathered of saved output.
StoredSnapshot store_imported(Database& database, SnapshotInfo info, Reports reports,
                              const ImportRequest& request);

/// Stores the failures even where every device failed, since a fleet that does not answer is no
/// fault of usage.
StoredSnapshot store_polled(Database& database, Snapshot polled);

}  // namespace zaudit
