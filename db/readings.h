#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "db/rows.h"
#include "model/observed/device_report.h"

// A table's changing fields, but for ages, are its readings. SQLite spends far more on a row than
// on what is in it, so they are stored for several rows at once: such a bundle is a row of
// readings_of_KIND, and each of its columns a JSON array with an item for each row. An array leaves
// out its last items where they are null.
namespace zaudit {

/// A view parses a whole array for each item that it reads. The stored format depends on it.
constexpr size_t kRowsPerBundle = 32;

template <class Row>
concept HasAge = requires(Row row) { row.age_seconds; };

constexpr auto kReadingFields = []<class Row>(Row& row, auto&& visit) {
  kChangingFields(row, [&](Field field, auto& value) {
    if constexpr (HasAge<Row>) {
      if (static_cast<const void*>(&value) == &row.age_seconds) return;
    }
    visit(field, value);
  });
};

/// With the types of their items. A list is a text.
template <class Row>
Columns reading_columns() {
  return columns_of<Row>({}, kReadingFields, Column::Type::text);
}

/// `key`, then the arrays that hold these readings.
Columns bundle_columns(Columns key, const Columns& readings);
std::string readings_table(TableKind kind);

class ReadingsWriter {
 public:
  ReadingsWriter(const Connection& connection, TableKind kind, const Columns& readings);

  bool has_columns() const { return !arrays_.empty(); }
  /// What is added next belongs to this row. The rows of a report come in rising order.
  void go_to(int64_t snapshot, int64_t report, size_t position);
  template <class Row>
  void add(const Row& row) {
    size_t column = 0;
    kReadingFields(row, [&]<class Value>(Field, const Value& value) {
      if constexpr (kIsList<Value>) {
        if (!value.empty()) append_list(next_item(column), value);
      } else if constexpr (std::same_as<Value, std::optional<double>>) {
        if (value) add_real(column, *value);
      } else {
        if (value) add_integer(column, static_cast<Cell>(*value));
      }
      ++column;
    });
  }
  void add_integer(size_t column, Cell value) { append_list_item(next_item(column), value); }
  void add_real(size_t column, double value);
  void add_list(size_t column, std::string_view json) { next_item(column) += json; }
  void flush();

 private:
  struct Array {
    std::string json;
    size_t items = 0;
  };

  /// The array to which the row's item in that column must be appended.
  std::string& next_item(size_t column);
  void end_bundle();

  BulkInsert insert_;
  std::vector<Array> arrays_;
  std::array<Cell, 3> key_{};  // snapshot, report and bundle
  size_t item_ = 0;
};

/// Takes a row's readings from the front of its bundle's arrays.
template <class Row>
void take_readings(std::span<std::string_view> arrays, Row& row) {
  size_t column = 0;
  kReadingFields(row, [&]<class Value>(Field, Value& value) {
    std::string_view& array = arrays[column++];
    if (array.empty()) return;
    const std::string_view item = take_list_item(array);
    if (item == kJsonNull) return;
    if constexpr (kIsList<Value>) {
      read_list(item, value);
    } else if constexpr (std::same_as<Value, std::optional<double>>) {
      read_list_item(item, value.emplace());
    } else {
      Cell cell = 0;
      read_list_item(item, cell);
      value = static_cast<typename Value::value_type>(cell);
    }
  });
}

/// Format 1 has a row of KIND_readings for each row. This moves them into bundles.
void bundle_old_readings(const Connection& connection);

}  // namespace zaudit
