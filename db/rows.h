#pragma once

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

// One item of a list, as JSON that holds no comma. Decimals have six digits: more than any module
// measures.
std::string list_item(const Text& item);
std::string list_item(double item);
std::string list_item(std::integral auto item) {
  return std::to_string(item);
}
void read_list_item(std::string_view json, Text& item);
void read_list_item(std::string_view json, auto& item) {
  std::from_chars(json.data(), json.data() + json.size(), item);
}

/// Passes on each item of a flat JSON array that zaudit wrote.
void for_each_list_item(std::string_view array, const auto& visit) {
  if (array.size() <= 2) return;
  for (array.remove_prefix(1); !array.empty();) {
    const size_t end = std::min(array.find(','), array.size() - 1);
    visit(array.substr(0, end));
    array.remove_prefix(end + 1);
  }
}

/// Empty for an empty list.
template <class Item>
std::string list_json(const std::vector<Item>& list) {
  std::string json;
  for (const Item& item : list) json.append(json.empty() ? "[" : ",").append(list_item(item));
  if (!json.empty()) json += ']';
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

/// Fills a blank row.
template <class Row, class Fields = decltype(kLastingFields)>
void take_cells(const Cell* cells, StringReader& strings, Row& row, Fields fields = {}) {
  fields(row, [&](Field, auto& value) { from_cell(*cells++, value, strings); });
}

}  // namespace zaudit
