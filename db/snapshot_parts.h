#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "db/database.h"
#include "db/strings.h"

namespace zaudit {

/// A report's place in its snapshot.
using ReportPosition = int64_t;

/// Reads a few devices out of many snapshots, in one state of the file. Each string is read once.
class SnapshotParts {
 public:
  explicit SnapshotParts(const Database& database);

  /// The name that a report is filed under, and the one that its device gives itself. They come
  /// in the order of the reports.
  using NameVisitor = std::function<void(const Text& device, const Text& own_name)>;
  void each_name(int64_t snapshot, const NameVisitor& visit);
  /// Equal for snapshots of which that gives the same. Empty where it was not stored.
  std::string names_digest(int64_t snapshot);
  /// Equal for reports that said the same, ages and readings aside.
  std::string fingerprint(int64_t snapshot, const std::set<ReportPosition>& reports);
  std::vector<DeviceReport> load(int64_t snapshot, const std::set<ReportPosition>& reports);
  /// When its newest neighbour table or InfiniBand dump was captured, else when it was stored.
  Timestamp taken_at(int64_t snapshot);
  /// The snapshots in which some table of that kind has rows.
  std::set<int64_t> holding(TableKind kind);

  /// Some rows of a neighbour table, which any number of reports may share.
  struct Excerpt {
    int64_t table = 0;
    std::vector<Neighbor> rows;
  };
  /// Searches every stored neighbour table by the neighbours' system names. `wanted` is asked once
  /// for each name.
  std::vector<Excerpt> find_neighbors(const std::function<bool(const Text& name)>& wanted);
  /// The snapshots and reports that share the excerpt's table.
  std::vector<std::pair<int64_t, ReportPosition>> holders(const Excerpt& excerpt);

 private:
  const Connection& connection_;
  Transaction transaction_;
  StringReader strings_;
};

}  // namespace zaudit
