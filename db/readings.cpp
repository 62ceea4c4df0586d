#include "db/readings.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

namespace zaudit {
namespace {

/// Format 1 lacks some of today's columns.
void bundle_old_rows(const Connection& connection, const std::string& table, TableKind kind,
                     const Columns& readings) {
  std::string cells;
  Statement has(connection, "SELECT 1 FROM pragma_table_info(?) WHERE name = ?");
  for (const Column& column : readings) {
    cells += has.with(table, column.name).next() ? fmt::format(R"(, "{}")", column.name) : ", NULL";
  }
  const Columns key{{"snapshot"}, {"report"}, {"position"}};
  Columns columns = key;
  columns.insert(columns.end(), readings.begin(), readings.end());
  ReadingsWriter writer(connection, kind, readings);
  Statement query(connection, fmt::format("SELECT {0}{1} FROM {2} ORDER BY {0}", column_list(key),
                                          cells, table));
  for (std::vector<Cell> row; query.next(); row.clear()) {
    read_cells(query, columns, row);
    writer.go_to(row[0], row[1], row[2]);
    for (size_t i = 0; i < readings.size(); ++i) {
      const Cell cell = row[key.size() + i];
      if (cell == kNullCell) continue;
      if (readings[i].type == Column::Type::text) {
        writer.add_list(i, query.text(static_cast<int>(cell)));
      } else if (readings[i].type == Column::Type::real) {
        writer.add_real(i, std::bit_cast<double>(cell));
      } else {
        writer.add_integer(i, cell);
      }
    }
  }
  writer.flush();
}

}  // namespace

Columns bundle_columns(Columns key, const Columns& readings) {
  for (const Column& column : readings) key.push_back({column.name, Column::Type::text});
  return key;
}

std::string readings_table(TableKind kind) {
  return fmt::format("readings_of_{}", name_of(kind));
}

ReadingsWriter::ReadingsWriter(const Connection& connection, TableKind kind,
                               const Columns& readings)
    : insert_(connection, readings_table(kind),
              bundle_columns({{"snapshot"}, {"report"}, {"bundle"}}, readings)),
      arrays_(readings.size()) {}

void ReadingsWriter::go_to(int64_t snapshot, int64_t report, size_t position) {
  const std::array key{snapshot, report, static_cast<Cell>(position / kRowsPerBundle)};
  if (key != key_) end_bundle();
  key_ = key;
  item_ = position % kRowsPerBundle;
}

void ReadingsWriter::add_real(size_t column, double value) {
  if (!std::isfinite(value)) return;
  std::array<char, kMostBytesPerNumber> text{};
  next_item(column).append(text.data(),
                           fmt::format_to(text.data(), FMT_COMPILE("{}"), value + 0.0));
}

std::string& ReadingsWriter::next_item(size_t column) {
  auto& [json, items] = arrays_[column];
  json += items == 0 ? '[' : ',';
  for (; items < item_; ++items) json.append(kJsonNull).push_back(',');
  ++items;
  return json;
}

void ReadingsWriter::end_bundle() {
  if (std::ranges::none_of(arrays_, &Array::items)) return;
  std::vector<Cell> cells;
  cells.reserve(arrays_.size());
  for (auto& [json, items] : arrays_) {
    if (items > 0) json += ']';
    cells.push_back(insert_.text(json));
    json.clear();
    items = 0;
  }
  insert_.add({key_[0], key_[1], key_[2]}, cells);
}

void ReadingsWriter::flush() {
  end_bundle();
  insert_.flush();
}

void bundle_old_readings(const Connection& connection) {
  for_each_table([&]<class Row>(TableKind kind, const TableSpec<Row>&, auto) {
    const std::string old = fmt::format("{}_readings", name_of(kind));
    const Columns readings = reading_columns<Row>();
    if (readings.empty() || !connection.has_table(old)) return;
    bundle_old_rows(connection, old, kind, readings);
    connection.execute("DROP TABLE " + old);
  });
}

}  // namespace zaudit
