#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "base/digest.h"
#include "base/prefetch.h"
#include "base/sort_unique.h"
#include "db/contents.h"
#include "db/database.h"
#include "db/open.h"
#include "db/plans.h"
#include "db/snapshot_rows.h"

namespace zaudit {
namespace {

/// Writes the reports of one snapshot.
class SnapshotWriter {
 public:
  SnapshotWriter(const Connection& connection, StringWriter& strings, int64_t snapshot)
      : snapshot_(snapshot),
        strings_(strings),
        scopes_(connection, "scopes", {{"snapshot"}, {"position"}, {"device"}}),
        reports_(connection, "reports",
                 columns_of<DeviceReport>({{"snapshot"}, {"position"}}, kAllFields)),
        captures_(connection, "captures",
                  columns_of<TableStatus>({{"snapshot"},
                                           {"report"},
                                           {"device"},
                                           {"kind", Column::Type::text},
                                           {"content"},
                                           {"ages", Column::Type::text}},
                                          kStatusFields)),
        name_lists_(connection, columns_of<NeighborName>()),
        neighbor_names_(connection, "neighbor_names", {{"content"}, {"names"}, {"batch"}}) {
    for_each_table([&]<class Row>(TableKind kind, const TableSpec<Row>&, auto) {
      contents_.emplace_back(connection, columns_of<Row>());
      readings_.emplace_back(connection, kind, reading_columns<Row>());
    });
  }

  void add_scope(const std::vector<std::string>& devices) {
    Cell position = 0;
    for (const std::string& name : devices) {
      scopes_.add({snapshot_, position++, strings_.id_of(name)});
    }
  }

  void add(const DeviceReport& report) {
    cells_.clear();
    append_cells(report, strings_, cells_, kAllFields);
    reports_.add({snapshot_, report_}, cells_);
    fmt::format_to(std::back_inserter(names_), "{} {},", strings_.id_of_shared(report.device),
                   strings_.id_of_shared(report.own_name));
    for_each_table([&](TableKind kind, const auto& spec, auto member) {
      const auto& [status, rows, shared] = report.*member;
      if (rows.empty() && status == TableStatus()) return;
      const auto index = static_cast<size_t>(kind);
      const Cell content = store_rows(rows, spec.subject, contents_[index]);
      if (kind == TableKind::neighbors && contents_[index].was_new())
        add_neighbor_names(content, rows.size());
      add_capture(report.device, kind, status, content, ages(rows));
      add_readings(rows, readings_[index]);
    });
    ++report_;
  }

  /// Returns the number of reports.
  int64_t finish() {
    list_neighbor_names();
    strings_.flush();
    for (BulkInsert* table : {&scopes_, &reports_, &captures_, &neighbor_names_}) table->flush();
    for (ReadingsWriter& table : readings_) table.flush();
    return report_;
  }

  /// Equal for snapshots whose reports have the same names, in the same order.
  std::string names_digest() const { return sha256(names_); }

 private:
  struct RunOfRows {
    std::string_view name;
    size_t first = 0;
    ptrdiff_t count = 0;
  };

  /// Sorts the rows, so that a table is shared whatever order they came in. Sets `order_`.
  template <class Row>
  Cell store_rows(const std::vector<Row>& rows, Text Row::* name, ContentWriter& table) {
    const size_t width = table.width();
    cells_.clear();
    cells_.reserve(rows.size() * width);
    for_each_prefetched(
        rows.size(), [&](size_t row) { expect_cells(rows[row], strings_); },
        [&](size_t row) { append_cells(rows[row], strings_, cells_); });
    const auto start = [&](size_t row) { return cells_.data() + (row * width); };
    // Rows of one name mostly stand together, and are put in place as one.
    runs_.clear();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (row == 0 || rows[row].*name != rows[row - 1].*name)
        runs_.push_back({rows[row].*name, row});
      ++runs_.back().count;
    }
    std::ranges::sort(runs_, {}, &RunOfRows::name);
    const auto by_cells = [&](size_t a, size_t b) {
      return std::lexicographical_compare(start(a), start(a + 1), start(b), start(b + 1));
    };
    order_.resize(rows.size());
    auto named = order_.begin();
    auto end = named;
    for (size_t i = 0; i < runs_.size(); ++i) {
      std::iota(end, end + runs_[i].count, runs_[i].first);
      end += runs_[i].count;
      if (i + 1 < runs_.size() && runs_[i + 1].name == runs_[i].name) continue;
      if (!std::is_sorted(named, end, by_cells)) std::sort(named, end, by_cells);
      named = end;
    }
    for (const size_t row : order_) table.add_row({start(row), width});
    return table.finish().value_or(kNullCell);
  }

  /// Of the neighbour table that is in `cells_`. Short tables share a list.
  void add_neighbor_names(Cell content, size_t rows) {
    constexpr size_t kFewestRows = 128;
    static const size_t kColumn = neighbor_name_column();
    for (size_t at = kColumn; at < cells_.size(); at += cells_.size() / rows)
      unlisted_names_.push_back(cells_[at]);
    unlisted_tables_.push_back(content);
    if (unlisted_names_.size() >= kFewestRows) list_neighbor_names();
  }

  void list_neighbor_names() {
    sort_unique(unlisted_names_);
    for (const Cell& name : unlisted_names_) name_lists_.add_row({&name, 1});
    const Cell list = name_lists_.finish().value_or(kNullCell);
    for (const Cell table : unlisted_tables_)
      neighbor_names_.add({table, list, unlisted_tables_.front()});
    unlisted_names_.clear();
    unlisted_tables_.clear();
  }

  /// A JSON array in the order of the stored rows, or "" where no row has an age.
  template <class Row>
  std::string ages(const std::vector<Row>& rows) const {
    std::string list;
    if constexpr (HasAge<Row>) {
      if (std::ranges::none_of(rows, [](const Row& row) { return !!row.age_seconds; })) return "";
      for (const size_t row : order_) {
        list += list.empty() ? '[' : ',';
        list += rows[row].age_seconds ? fmt::format_int(*rows[row].age_seconds).c_str() : "null";
      }
      list += ']';
    }
    return list;
  }

  void add_capture(const Text& device, TableKind kind, const TableStatus& status, Cell content,
                   std::string_view age_list) {
    cells_.clear();
    append_cells(status, strings_, cells_, kStatusFields);
    captures_.add({snapshot_, report_, strings_.id_of_shared(device), captures_.text(name_of(kind)),
                   content, captures_.text(age_list)},
                  cells_);
  }

  template <class Row>
  void add_readings(const std::vector<Row>& rows, ReadingsWriter& table) {
    for (size_t position = 0; table.has_columns() && position < rows.size(); ++position) {
      table.go_to(snapshot_, report_, position);
      table.add(rows[order_[position]]);
    }
  }

  Cell snapshot_;
  Cell report_ = 0;
  StringWriter& strings_;
  BulkInsert scopes_;
  BulkInsert reports_;
  BulkInsert captures_;
  ContentWriter name_lists_;
  BulkInsert neighbor_names_;
  std::vector<Cell> unlisted_tables_;
  std::vector<Cell> unlisted_names_;     // in those
  std::string names_;                    // of the reports so far
  std::deque<ReadingsWriter> readings_;  // by TableKind
  std::deque<ContentWriter> contents_;
  std::vector<Cell> cells_;
  std::vector<RunOfRows> runs_;
  std::vector<size_t> order_;  // of the last table: the row at each stored position
};

}  // namespace

int64_t Database::store(const SnapshotInfo& info,
                        const std::function<void(const AddReport& add)>& gather, const Plan* plan,
                        std::string_view digest) {
  Transaction transaction(*connection_, Transaction::Kind::write);
  // Writing to a damaged file could spoil what is still to be saved from it.
  // A server's re-checks are small and many, and someone waits for each.
  if (info.whole() || !connection_->was_lately_sound()) {
    refuse_damaged_file(*connection_);
    connection_->note_sound();
  }
  Statement(*connection_,
            "INSERT INTO snapshots (stored_at, source, scope_text, whole, device_count) "
            "VALUES (?, ?, ?, ?, 0)")
      .with(info.stored_at, info.source, info.scope_text, info.whole())
      .run();
  const int64_t id = connection_->last_id();

  std::unique_ptr<StringWriter> strings = take_string_writer();
  if (plan != nullptr) store_plan(*connection_, *strings, *plan, digest);
  SnapshotWriter writer(*connection_, *strings, id);
  writer.add_scope(info.scope);
  gather([&](const DeviceReport& report) { writer.add(report); });
  Statement(*connection_, "UPDATE snapshots SET device_count = ?, names_digest = ? WHERE id = ?")
      .with(writer.finish(), writer.names_digest(), id)
      .run();
  strings_version_ = version();
  transaction.commit();
  if (transaction.is_outermost()) strings_ = std::move(strings);
  return id;
}

int64_t Database::last_snapshot_id() const {
  return connection_->number("SELECT seq FROM sqlite_sequence WHERE name = 'snapshots'");
}

}  // namespace zaudit
