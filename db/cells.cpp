#include "db/cells.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <bit>

namespace zaudit {
namespace {

constexpr size_t kRowsPerInsert = 32;

}  // namespace

std::string column_list(const Columns& columns) {
  std::string list;
  for (const Column& column : columns) {
    list += fmt::format(R"({}"{}")", list.empty() ? "" : ", ", column.name);
  }
  return list;
}

BulkInsert::BulkInsert(const Connection& connection, std::string_view table, Columns columns)
    : connection_(connection), table_(table), columns_(std::move(columns)) {}

Cell BulkInsert::text(std::string_view value) {
  if (value.empty()) return kNullCell;
  const auto cell = static_cast<Cell>(texts_.size() << 32 | value.size());
  texts_ += value;
  return cell;
}

void BulkInsert::add(std::initializer_list<Cell> key, std::span<const Cell> rest) {
  cells_.insert(cells_.end(), key);
  cells_.insert(cells_.end(), rest.data(), rest.data() + rest.size());
  if (cells_.size() < kRowsPerInsert * columns_.size()) return;
  note_used_columns();
  if (!batch_) batch_.emplace(connection_, sql_for(kRowsPerInsert));
  insert(*batch_);
}

void BulkInsert::flush() {
  if (cells_.empty()) return;
  note_used_columns();
  Statement rest(connection_, sql_for(cells_.size() / columns_.size()));
  insert(rest);
}

void BulkInsert::note_used_columns() {
  for (size_t column = 0; column < columns_.size(); ++column) {
    const auto place = std::ranges::lower_bound(used_, column);
    if (place != used_.end() && *place == column) continue;
    size_t at = column;
    while (at < cells_.size() && cells_[at] == kNullCell) at += columns_.size();
    if (at >= cells_.size()) continue;
    used_.insert(place, column);
    batch_.reset();
  }
}

void BulkInsert::insert(Statement& statement) {
  sqlite3_stmt* handle = statement.handle();
  int parameter = 0;
  for (size_t row = 0; row < cells_.size(); row += columns_.size()) {
    for (const size_t index : used_) {
      const Column& column = columns_[index];
      const Cell cell = cells_[row + index];
      ++parameter;
      if (cell == kNullCell) continue;
      if (column.holds_integers()) {
        sqlite3_bind_int64(handle, parameter, cell);
      } else if (column.type == Column::Type::real) {
        sqlite3_bind_double(handle, parameter, std::bit_cast<double>(cell));
      } else {
        sqlite3_bind_text(handle, parameter, texts_.data() + (cell >> 32),
                          static_cast<int>(cell & UINT32_MAX), SQLITE_STATIC);
      }
    }
  }
  statement.run();
  statement.rewind();
  cells_.clear();
  texts_.clear();
}

std::string BulkInsert::sql_for(size_t rows) const {
  Columns columns;
  std::string row;
  for (const size_t index : used_) {
    columns.push_back(columns_[index]);
    row += row.empty() ? "(?" : ",?";
  }
  row += ')';
  // OR FAIL spares SQLite a journal for each statement; a failure undoes the transaction anyway.
  std::string sql =
      fmt::format("INSERT OR FAIL INTO {} ({}) VALUES {}", table_, column_list(columns), row);
  for (size_t i = 1; i < rows; ++i) sql += "," + row;
  return sql;
}

void read_cells(const Statement& query, const Columns& columns, std::vector<Cell>& cells) {
  sqlite3_stmt* handle = query.handle();
  int index = 0;
  for (const Column& column : columns) {
    sqlite3_value* value = sqlite3_column_value(handle, index);
    Cell cell = index++;
    if (sqlite3_value_type(value) == SQLITE_NULL) {
      cell = kNullCell;
    } else if (column.holds_integers()) {
      cell = sqlite3_value_int64(value);
    } else if (column.type == Column::Type::real) {
      cell = std::bit_cast<Cell>(sqlite3_value_double(value));
    }
    cells.push_back(cell);
  }
}

}  // namespace zaudit
