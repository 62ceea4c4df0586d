#include "audit/pipeline/fresh_snapshot.h"

#include <ctime>
#include <thread>

#include "base/error.h"

namespace zaudit {
namespace {

/// The check must wait for all reports, and then keeps little more than one core busy. So with two
/// cores it is quickest to leave as much storing until then as the other can do meanwhile: all of
/// it where the database knows most rows already.
int64_t rows_to_store_early(const Plan& plan, bool is_first) {
  if (std::thread::hardware_concurrency() > 2) return INT64_MAX;
  return is_first ? std::ssize(plan.ports) * 2 / 5 : 0;
}

}  // namespace

FreshSnapshot::FreshSnapshot(SnapshotInfo info, ImportRequest request)
    : stored_{{std::move(info)}} {
  // A report must stay in its place while it is stored.
  request.on_count = [this](size_t devices) {
    const std::lock_guard lock(guard_);
    stored_.snapshot.devices.reserve(devices);
  };
  reading_ = std::async(&FreshSnapshot::read_saved, this, std::move(request));
  // Where the system has no thread to give, the work is done here.
  if (reading_.wait_for(std::chrono::seconds(0)) == std::future_status::deferred) reading_.wait();
}

FreshSnapshot::FreshSnapshot(Snapshot polled) : stored_{std::move(polled)}, all_read_(true) {}

void FreshSnapshot::read_saved(const ImportRequest& request) {
  constexpr size_t kReportsAtOnce = 16;  // since waking the writer costs as much as a small one
  const auto finish = [&] {
    const std::lock_guard lock(guard_);
    all_read_ = true;
    grown_.notify_one();
  };
  try {
    import_outputs(request, [&](DeviceReport&& report) {
      if (abandoned_) throw Error("nobody waits for the rest");
      const std::lock_guard lock(guard_);
      stored_.snapshot.devices.push_back(std::move(report));
      if (stores_early_ && stored_.snapshot.devices.size() % kReportsAtOnce == 0)
        grown_.notify_one();
    });
  } catch (...) {
    finish();
    throw;
  }
  finish();
}

const DeviceReport* FreshSnapshot::report_at(size_t position, bool early) {
  const std::vector<DeviceReport>& reports = stored_.snapshot.devices;
  std::unique_lock lock(guard_);
  stores_early_ = early;
  grown_.wait(lock, [&] { return all_read_ || (stores_early_ && position < reports.size()); });
  return position < reports.size() ? &reports[position] : nullptr;
}

const StoredSnapshot& FreshSnapshot::store(Database& database, const Plan& plan,
                                           const AuditOptions& options) {
  Snapshot& snapshot = stored_.snapshot;
  snapshot.info.stored_at = std::time(nullptr);
  const std::string digest = plan_digest(plan);
  const auto gather = [&](const Database::AddReport& add) {
    snapshot.info.id = database.last_snapshot_id();
    checking_ = std::async([this, &plan, &snapshot, options, digest, reading = reading_,
                            reader = database.second_reader()] {
      // The very first has no history, so its check need not wait for the writer's lock.
      const bool is_first = snapshot.info.id == 1;
      if (!is_first && snapshot.info.whole())
        night_before_ = read_night_before(plan, digest, snapshot.info.id, reader);
      if (reading.valid()) reading.get();
      CheckResult checked = is_first
                                ? check_first_snapshot(plan, snapshot, options)
                                : check_snapshot(plan, snapshot, reader, options, night_before_);
      checked.plan_digest = digest;
      return checked;
    });
    const int64_t early_rows = rows_to_store_early(plan, snapshot.info.id == 1);
    for (size_t position = 0;
         const DeviceReport* report = report_at(position, stored_.tally.neighbors <= early_rows);
         ++position) {
      stored_.tally.add(*report);
      add(*report);
    }
    if (!reading_.valid()) return;
    reading_.get();
    stored_.tally.refuse_if_useless();
  };
  database.store(snapshot.info, gather, &plan, digest);
  return stored_;
}

}  // namespace zaudit
