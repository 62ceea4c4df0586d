#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/recurring_text.h"
#include "base/strings.h"
#include "collectors/parse/dump.h"
#include "collectors/parse/output_limits.h"

namespace zaudit {
namespace {

/// Absent where the JSON holds no value of that type.
template <class Value>
std::optional<Value> dumped_value(JsonValue json) {
  if constexpr (NamedEnum<Value>) {
    return parse_enum<Value>(json.string());
  } else if constexpr (std::is_same_v<Value, bool>) {
    return json.boolean();
  } else if constexpr (std::is_integral_v<Value>) {
    const std::optional<int64_t> number = json.integer();
    // No field is negative, and the time between two samples could overflow if one were.
    if (number && *number >= 0 && std::in_range<Value>(*number)) return static_cast<Value>(*number);
  } else if constexpr (std::is_same_v<Value, double>) {
    return json.decimal();
  } else if constexpr (kIsList<Value>) {
    Value list;
    for (const JsonValue item : json.items()) {
      auto value = dumped_value<typename Value::value_type>(item);
      if (!value) return std::nullopt;
      list.push_back(std::move(*value));
    }
    return list;
  } else if constexpr (requires(Value value) { value.has_value(); }) {
    if (const auto value = dumped_value<typename Value::value_type>(json)) return value;
  } else if (json.is_string()) {
    return Value(json.string());
  }
  return std::nullopt;
}

/// `place` is called only to word a refusal.
template <class Value, class Place>
void read_dumped_field(JsonValue json, Field key, Value& field, const Place& place) {
  if (!json || json.is_null()) return;
  if constexpr (std::is_same_v<Value, Text>) {
    if (!key.is_unique && json.is_string()) {
      field = recurring_text(json.string());
      return;
    }
  }
  std::optional<Value> value = dumped_value<Value>(json);
  if (!value) {
    throw Error(
        fmt::format(R"(in {}, "{}" cannot be "{}")", place(), key.name, printable(json.text())));
  }
  field = std::move(*value);
}

/// Reads each field that is there. Keys that a later version adds are passed over.
struct DumpFieldReader {
  JsonValue object;
  std::string_view place;

  template <class Value>
  void operator()(Field key, Value& field) const {
    read_dumped_field(object[key.name], key, field, [&] { return place; });
  }
};

template <class Row>
std::vector<std::string_view> field_names() {
  std::vector<std::string_view> names;
  const Row blank{};
  kAllFields(blank, [&](Field field, const auto&) { names.push_back(field); });
  return names;
}

template <class Row>
void read_dumped_table(JsonValue dump, std::string_view key, const TableSpec<Row>& spec,
                       Table<Row>& table) {
  const JsonValue object = dump[key];
  if (!object) return;
  const std::string place = fmt::format("the dump's \"{}\"", key);
  const DumpFieldReader read{object, place};
  read("state", table.status.state);
  read("cause", table.status.cause);
  read("reason", table.status.reason);
  read("format", table.status.format);
  read("scope", table.status.scope);
  // With no time of its own, it has that of its file.
  const std::optional<Timestamp> time =
      object["captured_at"] ? parse_time(object["captured_at"].string()) : 0;
  if (!object["state"] || !time || !object["rows"].is_array()) {
    throw Error(place + " lacks its state, its time or its rows");
  }
  table.status.captured_at = *time;
  const std::vector<JsonValue> rows = object["rows"].items();
  check_row_count(rows.size(), "rows in a table", spec.most_rows);
  table.rows.reserve(rows.size());
  const auto row_place = [&] { return fmt::format("row {} of {}", table.rows.size(), place); };
  static const std::vector<std::string_view> kNames = field_names<Row>();
  std::vector<JsonValue> values(kNames.size());
  table.shares_texts = true;
  for (const JsonValue row : rows) {
    table.rows.emplace_back();
    if (!row.is_object()) throw Error(row_place() + " is not an object");
    row.pick_into(kNames, values);
    auto value = values.begin();
    kAllFields(table.rows.back(), [&](Field name, auto& field) {
      read_dumped_field(*value++, name, field, row_place);
    });
    if (spec.mark != nullptr) spec.mark(table.rows.back());
  }
}

}  // namespace

bool is_dump(const Output& output) {
  return static_cast<bool>(output.json[kDumpKey]);
}

void read_dump(const Output& output, DeviceReport& report) {
  const JsonValue dump = output.json;
  if (dump[kDumpKey].integer() != kDumpVersion) {
    throw Error(fmt::format("the dump is of version {}, and this zaudit reads version {}",
                            printable(dump[kDumpKey].text()), kDumpVersion));
  }
  if (std::ranges::none_of(kTableKinds,
                           [&](TableKind kind) { return bool(dump[name_of(kind)]); })) {
    throw Error("the dump has no neighbour table");
  }
  kAllFields(report, DumpFieldReader{dump, "the dump"});
  for_each_table([&](TableKind kind, const auto& spec, auto member) {
    read_dumped_table(dump, name_of(kind), spec, report.*member);
  });
}

}  // namespace zaudit
