#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "db/run.h"
#include "model/observed/port_sample.h"
#include "model/observed/snapshot.h"

namespace zaudit {

class Connection;
class StringWriter;

/// A snapshot's size, without its rows.
struct SnapshotSummary {
  size_t devices = 0;
  size_t not_collected = 0;  // devices whose neighbour table failed
  size_t neighbors = 0;
  /// Equal for two snapshots whose devices said the same, ages and readings aside.
  std::string fingerprint;
  /// When its newest neighbour table or InfiniBand dump was captured, else when it was stored.
  Timestamp taken_at = 0;
};

struct TableStamp {
  Text device;  // as it is filed
  TableKind kind = TableKind::neighbors;
  Text format;
  Timestamp captured_at = 0;
};

/// SHA-256 of what a plan asks of the fabric. Its file's name, layout and comments do not count.
std::string plan_digest(const Plan& plan);

/// A file of snapshots, and of the runs that judged them, for one thread at a time. Writers wait
/// their turn, without limit. Every failure is an Error that names the file and the cause.
class Database {
 public:
  enum class Access {
    read,    // the file must exist, and is not changed
    write,   // it is made or migrated as needed
    update,  // it must exist; as `write` where it may be written, else as `read`
  };
  /// `on_wait` is called once if another process keeps this one waiting for some seconds.
  Database(const std::filesystem::path& path, Access access, std::function<void()> on_wait = {});
  Database(Database&&) noexcept;
  ~Database();

  /// The same file, for another thread to read. It sees what is committed.
  Database second_reader() const { return Database(path_); }

  const std::filesystem::path& path() const { return path_; }
  bool writable() const { return writable_; }

  /// Runs `work` on a single state of the file, and keeps all that it writes or none. Where the
  /// database may be written, other writers wait meanwhile.
  void with_write_lock(const std::function<void()>& work);

  /// Stores, in one transaction, every report that `gather` passes to `add`. If `gather` throws,
  /// nothing is stored. Returns the new snapshot's id. A plan that is given with its digest is
  /// stored first, while the reports are awaited, and `record` then finds it there.
  using AddReport = std::function<void(const DeviceReport& report)>;
  int64_t store(const SnapshotInfo& info, const std::function<void(const AddReport& add)>& gather,
                const Plan* plan = nullptr, std::string_view digest = {});

  /// The id that was last given to a snapshot: within `gather`, that of the one being stored.
  int64_t last_snapshot_id() const;

  /// Changes whenever anyone has written to the file.
  int64_t version() const;
  /// Oldest first.
  std::vector<SnapshotInfo> snapshots() const;
  /// With no id, the newest whole snapshot, else the newest. Devices come in the order in which
  /// they were stored, and a table's rows in the byte order of their ports' names.
  Snapshot load(std::optional<int64_t> id = {}) const;
  SnapshotSummary summary(int64_t snapshot) const;
  /// The snapshot's tables that have rows, without the rows.
  std::vector<TableStamp> tables(int64_t snapshot) const;

  /// Samples that no snapshot holds: the first of the soak that this snapshot ended, or under
  /// kPrunedSnapshots those that outlive their snapshots. Empty where none were ever kept.
  static constexpr int64_t kPrunedSnapshots = 0;
  std::optional<std::vector<PortSample>> kept_samples(int64_t snapshot) const;
  void keep_samples(int64_t snapshot, std::span<const PortSample> samples);
  /// No sample of a pruned snapshot is later than this.
  Timestamp pruned_until() const;

  /// Bytes that spare a later check the reading of a snapshot, under a key for all that they depend
  /// on. Only two snapshots keep theirs. Empty where there are none, or they are damaged.
  std::string packed_samples(int64_t snapshot, std::string_view key) const;
  std::string packed_samples_key(int64_t snapshot) const;
  void keep_packed_samples(int64_t snapshot, std::string_view key, std::string_view bytes);

  /// Stores a run with its findings, and its plan unless one with `run.plan_digest` is there.
  /// Returns its id.
  int64_t record(const Run& run, const Plan& plan, const FindingRows& findings,
                 std::span<const WaivedFault> waived_faults = {});
  /// Notes that a recorded run has reached its webhook.
  void mark_delivered(const Run& run);
  /// Every run, in the order of their snapshots, and of their recording within one snapshot.
  std::vector<Run> runs() const;
  /// The last run on each of the newest `most` whole snapshots that were judged, oldest first.
  std::vector<Run> trend(size_t most) const;
  std::vector<RecordedFinding> findings(const Run& run) const;
  std::vector<WaivedFault> waived_faults(const Run& run) const;
  /// The devices and cables of a run's plan, without its design and policy.
  Plan plan(const Run& run) const;

  /// Removes snapshots with their runs, and all that only they used; the file shrinks. The last
  /// run stays, as do the last whole one and the last that reached a webhook, since the next goes
  /// on from them.
  void remove(std::span<const int64_t> snapshots);

 private:
  friend class SnapshotParts;

  explicit Database(const std::filesystem::path& sound_file);
  /// Within a transaction that writes.
  std::unique_ptr<StringWriter> take_string_writer();

  std::filesystem::path path_;
  std::unique_ptr<Connection> connection_;
  // Left by `store`, so that `record` need not read every string again. It holds at that version.
  std::unique_ptr<StringWriter> strings_;
  int64_t strings_version_ = 0;
  bool writable_ = false;
};

}  // namespace zaudit
