#pragma once

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>

#include "audit/pipeline/baseline_search.h"
#include "audit/pipeline/check.h"
#include "audit/pipeline/store.h"

namespace zaudit {

/// A new snapshot that is read, stored and checked side by side. The check reads the history
/// through a connection of its own, and gives what it would give after the snapshot was stored.
class FreshSnapshot {
 public:
  /// Starts to read saved output.
  FreshSnapshot(SnapshotInfo info, ImportRequest request);
  explicit FreshSnapshot(Snapshot polled);
  ~FreshSnapshot() { abandoned_ = true; }

  /// Stores it as store_imported or store_polled would, and starts its check.
  const StoredSnapshot& store(Database& database, const Plan& plan, const AuditOptions& options);
  /// Waits for that check. The result points into this object.
  CheckResult take_check() { return checking_.get(); }

 private:
  void read_saved(const ImportRequest& request);
  /// Waits for the report at that position, or unless `early` for all. Null where there are no
  /// more.
  const DeviceReport* report_at(size_t position, bool early);

  StoredSnapshot stored_;
  std::shared_ptr<const NightSamples> night_before_;
  std::atomic<bool> abandoned_ = false;

  std::mutex guard_;  // of the reports, until all are read
  std::condition_variable grown_;
  bool all_read_ = false;
  bool stores_early_ = true;

  // Last, so that both threads have ended before the rest is destroyed.
  std::shared_future<void> reading_;  // of saved output only
  std::future<CheckResult> checking_;
};

}  // namespace zaudit
