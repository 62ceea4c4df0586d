#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "model/snapshot.h"

namespace zaudit {

class Connection;

/// A file of snapshots. Every failure is an Error that names the file and the cause.
class Database {
 public:
  enum class Access {
    read,   // the file must exist, and is not changed
    write,  // it is made or migrated as needed
  };
  Database(const std::filesystem::path& path, Access access);
  Database(Database&&) noexcept;
  ~Database();

  /// Stores, in one transaction, every report that `gather` passes to `add`. If `gather` throws,
  /// nothing is stored. Returns the new snapshot's id.
  using AddReport = std::function<void(const DeviceReport& report)>;
  int64_t store(const SnapshotInfo& info, const std::function<void(const AddReport& add)>& gather);

  /// Oldest first.
  std::vector<SnapshotInfo> snapshots() const;
  /// With no id, the newest whole snapshot, else the newest.
  Snapshot load(std::optional<int64_t> id = {}) const;

 private:
  std::unique_ptr<Connection> connection_;
};

}  // namespace zaudit
