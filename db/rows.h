#pragma once

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <type_traits>
#include <vector>

#include "base/enum_names.h"
#include "db/strings.h"
#include "model/observed/fields.h"

// Between a struct with a `fields` visitor and its cells. An enum is stored as its name.
namespace zaudit {

/// `key`, then a column for each field. A list is a JSON array, in a column of type `lists`.
template <class Row, class Fields = decltype(kLastingFields)>
Columns columns_of(Columns key = {}, Fields fields = {},
                   Column::Type lists = Column::Type::string_id) {
  const Row row{};
  fields(row, [&]<class Value>(Field field, const Value&) {
    using enum Column::Type;
    constexpr bool is_text = std::convertible_to<Value, std::string_view>;
    key.push_back({field.name,
                   std::is_same_v<Value, std::optional<double>> ? real
                   : kIsList<Value>                             ? lists
                   : is_text || NamedEnum<Value>                ? string_id
                                                                : integer,
                   field.column, is_text && !field.is_long});
  });
  return key;
}

constexpr std::string_view kJsonNull = "null";
constexpr size_t kMostBytesPerNumber = 32;

// One item of a list, as JSON that holds no comma. Decimals have six digits: more than any module
// measures.
void append_list_item(std::string& json, const Text& item);
void append_list_item(std::string& json, double item);
void append_list_item(std::string& json, std::integral auto item) {
  const fmt::format_int digits(item);
  json.append(digits.data(), digits.size());
}
void read_list_item(std::string_view json, Text& item);
void read_list_item(std::string_view json, auto& item) {
  std::from_chars(json.data(), json.data() + json.size(), item);
}

/// Takes the first item from what is left of a JSON array that zaudit wrote, which is then empty if
/// that was the last. An item may be a list of numbers.
inline std::string_view take_list_item(std::string_view& array) {
  size_t end = array.size() > 1 && array[1] == '[' ? array.find(']') : 1;
  while (end < array.size() - 1 && array[end] != ',') ++end;
  const std::string_view item = array.substr(1, end - 1);
  array = end < array.size() - 1 ? array.substr(end) : std::string_view();
  return item;
}

void for_each_list_item(std::string_view array, const auto& visit) {
  if (array.size() <= 2) return;
  while (!array.empty()) visit(take_list_item(array));
}

/// Appends nothing for an empty list.
template <class Item>
void append_list(std::string& json, const std::vector<Item>& list) {
  for (const Item& item : list) {
    json += &item == list.data() ? '[' : ',';
    append_list_item(json, item);
  }
  if (!list.empty()) json += ']';
}

template <class Item>
std::string list_json(const std::vector<Item>& list) {
  std::string json;
  append_list(json, list);
  return json;
}

template <class Item>
void read_list(std::string_view json, std::vector<Item>& list) {
  for_each_list_item(json,
                     [&](std::string_view item) { read_list_item(item, list.emplace_back()); });
}

template <class Value>
Cell to_cell(const Value& value, StringWriter& strings) {
  if constexpr (NamedEnum<Value>) {
    return strings.id_of_literal(name_of(value));
  } else if constexpr (std::integral<Value>) {
    return static_cast<Cell>(value);
  } else if constexpr (std::floating_point<Value>) {
    // JSON has no NaN or infinity, and SQLite does not keep the sign of a zero.
    return std::isfinite(value) ? std::bit_cast<Cell>(value + 0.0) : kNullCell;
  } else if constexpr (std::same_as<Value, Text>) {
    return strings.id_of_shared(value);
  } else if constexpr (std::convertible_to<Value, std::string_view>) {
    return strings.id_of(value);
  } else if constexpr (kIsList<Value>) {
    return strings.id_of(list_json(value));
  } else {
    return value ? to_cell(*value, strings) : kNullCell;
  }
}

template <class Value>
void from_cell(Cell cell, Value& value, StringReader& strings) {
  if (cell == kNullCell) return;
  if constexpr (NamedEnum<Value>) {
    const std::optional<Value> parsed = parse_enum<Value>(strings.text_of(cell));
    if (!parsed) strings.connection().refuse_as_damaged("a value has an unknown name");
    value = *parsed;
  } else if constexpr (std::integral<Value>) {
    value = static_cast<Value>(cell);
  } else if constexpr (std::floating_point<Value>) {
    value = std::bit_cast<double>(cell);
  } else if constexpr (std::same_as<Value, Text>) {
    value = strings.text_of(cell);
  } else if constexpr (std::same_as<Value, std::string>) {
    value = strings.text_of(cell).str();
  } else if constexpr (kIsList<Value>) {
    read_list(strings.text_of(cell), value);
  } else {
    from_cell(cell, value.emplace(), strings);
  }
}

template <class Row, class Fields = decltype(kLastingFields)>
void append_cells(const Row& row, StringWriter& strings, std::vector<Cell>& cells,
                  Fields fields = {}) {
  fields(row, [&]<class Value>(Field field, const Value& value) {
    Cell cell = kNullCell;
    if constexpr (std::same_as<Value, Text>) {
      cell = field.is_unique ? strings.id_of(value) : to_cell(value, strings);
    } else {
      cell = to_cell(value, strings);
    }
    cells.push_back(cell);
  });
}

/// Starts to load what append_cells will need.
template <class Row>
void expect_cells(const Row& row, const StringWriter& strings) {
  kLastingFields(row, [&]<class Value>(Field field, const Value& value) {
    if constexpr (std::same_as<Value, Text>) {
      field.is_unique ? strings.expect(value) : strings.expect_shared(value);
    }
  });
}

/// Fills a blank row.
template <class Row, class Fields = decltype(kLastingFields)>
void take_cells(const Cell* cells, StringReader& strings, Row& row, Fields fields = {}) {
  fields(row, [&](Field, auto& value) { from_cell(*cells++, value, strings); });
}

}  // namespace zaudit
