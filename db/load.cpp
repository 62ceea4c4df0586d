#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/strings.h"
#include "db/contents.h"
#include "db/database.h"
#include "db/snapshot_rows.h"

namespace zaudit {
namespace {

std::vector<SnapshotInfo> read_snapshot_infos(StringReader& strings, std::string_view condition) {
  const Connection& connection = strings.connection();
  Statement query(connection, fmt::format("SELECT id, stored_at, source, scope_text, whole "
                                          "FROM snapshots {}",
                                          condition));
  Statement scope(connection, "SELECT device FROM scopes WHERE snapshot = ? ORDER BY position");
  std::vector<SnapshotInfo> infos;
  while (query.next()) {
    SnapshotInfo& info = infos.emplace_back(SnapshotInfo{.id = query.integer(0),
                                                         .stored_at = query.integer(1),
                                                         .source = std::string(query.text(2)),
                                                         .scope_text = std::string(query.text(3))});
    for (scope.with(info.id); scope.next();) {
      info.scope.push_back(scope.is_null(0) ? "" : strings.text_of(scope.integer(0)).str());
    }
    if (info.whole() != (query.integer(4) != 0)) connection.refuse_as_damaged("a scope is lost");
  }
  return infos;
}

/// Reads the reports of one snapshot: all, or those at some positions, which rise.
class SnapshotReader {
 public:
  SnapshotReader(StringReader& strings, int64_t snapshot,
                 std::optional<std::vector<int64_t>> positions = {})
      : connection_(strings.connection()),
        strings_(strings),
        snapshot_(snapshot),
        positions_(std::move(positions)) {}

  std::vector<DeviceReport> read() {
    read_reports();
    // Few snapshots hold every kind, and to look for one takes a pass over all of its captures.
    Statement kinds(connection_, fmt::format("SELECT kind FROM captures WHERE snapshot = ? AND {}",
                                             among("report")));
    std::array<bool, kTableKinds.size()> held{};
    for (kinds.with(snapshot_); kinds.next();) {
      const std::optional<TableKind> kind = parse_enum<TableKind>(kinds.text(0));
      if (!kind) connection_.refuse_as_damaged("a table is of an unknown kind");
      held[static_cast<size_t>(*kind)] = true;
    }
    for_each_table([&](TableKind kind, const auto& spec, auto member) {
      if (!held[static_cast<size_t>(kind)]) return;
      read_captures(kind, spec, member);
      read_readings(kind, member);
    });
    return std::move(reports_);
  }

 private:
  /// The condition on a column of reports' positions.
  std::string among(std::string_view column) const {
    return positions_ ? fmt::format("{} IN ({})", column, fmt::join(*positions_, ",")) : "TRUE";
  }

  DeviceReport& report_at(int64_t position) {
    if (positions_)
      position = std::ranges::lower_bound(*positions_, position) - positions_->begin();
    return row_at(reports_, position);
  }

  /// Calls `take` for each of the snapshot's rows, with its columns in `cells_`.
  void each_row(const Columns& columns, std::string_view table, std::string_view condition,
                const std::function<void(const Statement& row)>& take) {
    Statement query(connection_, fmt::format("SELECT {} FROM {} WHERE snapshot = ? AND {}",
                                             column_list(columns), table, condition));
    for (query.with(snapshot_); query.next();) {
      cells_.clear();
      read_cells(query, columns, cells_);
      take(query);
    }
  }

  template <class Row>
  Row& row_at(std::vector<Row>& rows, int64_t position) const {
    if (position < 0 || position >= std::ssize(rows)) {
      connection_.refuse_as_damaged(fmt::format("snapshot {} has lost rows", snapshot_));
    }
    return rows[position];
  }

  void read_reports() {
    each_row(columns_of<DeviceReport>({}, kAllFields), "reports", among("position"),
             [&](const Statement&) {
               take_cells(cells_.data(), strings_, reports_.emplace_back(), kAllFields);
             });
    const int64_t stored =
        positions_ ? std::ssize(*positions_)
                   : connection_.number(fmt::format(
                         "SELECT device_count FROM snapshots WHERE id = {}", snapshot_));
    if (std::ssize(reports_) != stored) {
      connection_.refuse_as_damaged(fmt::format("snapshot {} has lost devices", snapshot_));
    }
  }

  template <class Row>
  void read_captures(TableKind kind, const TableSpec<Row>& spec,
                     Table<Row> DeviceReport::* member) {
    ContentReader contents(strings_, columns_of<Row>());
    const Columns columns = columns_of<TableStatus>(
        {{"report"}, {"content"}, {"ages", Column::Type::text}}, kStatusFields);
    // The plus keeps SQLite from the index on kind, which holds every snapshot.
    const std::string condition =
        fmt::format("+kind = '{}' AND {}", name_of(kind), among("report"));
    each_row(columns, "captures", condition, [&](const Statement& capture) {
      Table<Row>& table = report_at(cells_[0]).*member;
      take_cells(&cells_[3], strings_, table.status, kStatusFields);
      table.rows = contents.load<Row>(cells_[1]);
      if (spec.mark != nullptr) std::ranges::for_each(table.rows, spec.mark);
      if constexpr (HasAge<Row>) {
        int64_t position = 0;
        for_each_list_item(capture.text(2), [&](std::string_view age) {
          row_at(table.rows, position++).age_seconds = parse_integer(age);
        });
      }
    });
  }

  template <class Row>
  void read_readings(TableKind kind, Table<Row> DeviceReport::* member) {
    const Columns readings = reading_columns<Row>();
    if (readings.empty()) return;
    const Columns columns = bundle_columns({{"report"}, {"bundle"}}, readings);
    std::vector<std::string_view> arrays(readings.size());
    each_row(columns, readings_table(kind), among("report"), [&](const Statement& bundle) {
      std::vector<Row>& rows = (report_at(cells_[0]).*member).rows;
      for (int i = 0; i < std::ssize(arrays); ++i) arrays[i] = bundle.text(2 + i);
      auto position = static_cast<int64_t>(cells_[1] * kRowsPerBundle);
      while (!std::ranges::all_of(arrays, &std::string_view::empty)) {
        take_readings(arrays, row_at(rows, position++));
      }
    });
  }

  const Connection& connection_;
  StringReader& strings_;
  int64_t snapshot_;
  std::optional<std::vector<int64_t>> positions_;
  std::vector<DeviceReport> reports_;
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<DeviceReport> read_some_reports(StringReader& strings, int64_t snapshot,
                                            std::vector<int64_t> positions) {
  return SnapshotReader(strings, snapshot, std::move(positions)).read();
}

std::vector<SnapshotInfo> Database::snapshots() const {
  const Transaction transaction(*connection_, Transaction::Kind::read);
  StringReader strings(*connection_);
  return read_snapshot_infos(strings, "ORDER BY id");
}

Snapshot Database::load(std::optional<int64_t> id) const {
  const Transaction transaction(*connection_, Transaction::Kind::read);
  StringReader strings(*connection_);
  std::vector<SnapshotInfo> found = read_snapshot_infos(
      strings, id ? fmt::format("WHERE id = {}", *id) : "ORDER BY whole DESC, id DESC LIMIT 1");
  if (found.empty()) {
    connection_->refuse(id ? fmt::format("has no snapshot {}; `zaudit history` lists them", *id)
                           : "has no snapshot yet; `zaudit import` or `zaudit collect` makes one");
  }
  std::vector<DeviceReport> devices = SnapshotReader(strings, found[0].id).read();
  return {std::move(found[0]), std::move(devices)};
}

SnapshotSummary Database::summary(int64_t snapshot) const {
  Statement query(*connection_, R"sql(
    SELECT d.position, c.kind, (SELECT text FROM strings WHERE id = c.state),
      (SELECT row_count FROM contents WHERE id = c.content), c.captured_at,
      printf('%d %d %d %d %d %s %d %d,', d.device, d.own_name, d.chassis_id, d.platform, d.serial,
             c.kind, c.state, c.content)
    FROM reports d LEFT JOIN captures c ON c.snapshot = d.snapshot AND c.report = d.position
    WHERE d.snapshot = ?)sql");
  SnapshotSummary summary;
  std::string said;
  for (query.with(snapshot); query.next();) {
    summary.devices = std::max<size_t>(summary.devices, query.integer(0) + 1);
    said += query.text(5);
    const std::optional<TableKind> kind = parse_enum<TableKind>(query.text(1));
    if (kind == TableKind::neighbors || kind == TableKind::infiniband) {
      summary.taken_at = std::max(summary.taken_at, query.integer(4));
    }
    if (kind != TableKind::neighbors) continue;
    summary.not_collected += query.text(2) == name_of(TableState::failed) ? 1 : 0;
    summary.neighbors += query.integer(3);
  }
  if (summary.taken_at == 0) {
    summary.taken_at =
        connection_->number(fmt::format("SELECT stored_at FROM snapshots WHERE id = {}", snapshot));
  }
  summary.fingerprint = sha256(said);
  return summary;
}

std::vector<TableStamp> Database::tables(int64_t snapshot) const {
  const Transaction transaction(*connection_, Transaction::Kind::read);
  StringReader strings(*connection_);
  Statement query(
      *connection_,
      "SELECT device, kind, format, captured_at, state FROM captures WHERE snapshot = ?");
  const auto text = [&](int column) {
    return query.is_null(column) ? Text() : strings.text_of(query.integer(column));
  };
  std::vector<TableStamp> stamps;
  for (query.with(snapshot); query.next();) {
    const std::optional<TableKind> kind = parse_enum<TableKind>(query.text(1));
    if (!kind || parse_enum<TableState>(text(4)) < TableState::partial) continue;
    stamps.push_back({text(0), *kind, text(2), query.integer(3)});
  }
  return stamps;
}

}  // namespace zaudit
