#include "collectors/parse/output_limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"

namespace zaudit {
namespace {

void check_count(size_t count, std::string_view things, size_t limit) {
  if (count <= limit) return;
  throw Error(fmt::format("it has more {} than the limit of {}", things,
                          with_commas(static_cast<int64_t>(limit))));
}

/// Checks each text and time of a row.
struct FieldCheck {
  template <class Value>
  void operator()(Field field, const Value& value) const {
    if constexpr (std::is_same_v<Value, Text>) {
      if (value.view().size() > kLongestName) check_text_length(field, value);
    } else if constexpr (std::is_same_v<Value, std::vector<Text>>) {
      for (const Text& item : value) (*this)(field, item);
    } else if constexpr (std::is_same_v<Value, std::optional<Timestamp>>) {
      if (value && std::string_view(field).ends_with("_at")) check_time(*value);
    }
  }
};

template <class Row>
void check_table(const TableSpec<Row>& spec, const Table<Row>& table) {
  check_row_count(table.rows.size(), spec.noun, spec.most_rows);
  check_text_length("format", table.status.format);
  check_time(table.status.captured_at);
  for (const Row& row : table.rows) kAllFields(row, FieldCheck());
  if (table.rows.size() <= spec.most_on_port) return;
  StringMap<size_t> counts;
  for (const Row& row : table.rows) {
    const Text& port = row.*spec.subject;
    if (++counts[port.str()] <= spec.most_on_port) continue;
    throw Error(fmt::format("port \"{}\" has more {} than the limit of {}", printable(port),
                            spec.noun, with_commas(static_cast<int64_t>(spec.most_on_port))));
  }
}

}  // namespace

void check_text_length(Field field, std::string_view text) {
  const size_t limit = field.is_long ? kLongestDescription : kLongestName;
  if (text.size() <= limit) return;
  constexpr size_t kQuotedBytes = 30;
  throw Error(fmt::format("the {} \"{}...\" is longer than the limit of {} bytes", field.name,
                          printable(text.substr(0, kQuotedBytes)),
                          with_commas(static_cast<int64_t>(limit))));
}

void check_time(Timestamp time) {
  constexpr Timestamp kYearZero = -62'167'219'200;
  constexpr Timestamp kYear10000 = 253'402'300'800;
  if (time >= kYearZero && time < kYear10000) return;
  throw Error(fmt::format("the time {} is outside the limit of the years 0 to 9999", time));
}

void check_line_count(std::string_view text) {
  if (text.size() <= kMostOutputLines) return;
  check_count(std::ranges::count(text, contains(text, "\n") ? '\n' : '\r'), "lines",
              kMostOutputLines);
}

void check_line_length(size_t bytes) {
  check_count(bytes, "bytes on a line", kLongestLine);
}

void check_tree_size(std::string_view text) {
  if (text.size() <= kMostBracketsAndCommas) return;
  const auto starts_node = [](char c) { return c == ',' || c == '[' || c == '{' || c == '<'; };
  check_count(std::ranges::count_if(text, starts_node), "brackets and commas",
              kMostBracketsAndCommas);
}

void check_row_count(size_t count, std::string_view rows, size_t most) {
  check_count(count, rows, most);
}

void check_limits(const DeviceReport& report) {
  check_text_length("device name", report.device);
  check_text_length("device name", report.own_name);
  DeviceReport::fields(report, FieldCheck());
  for_each_table(
      [&](TableKind, const auto& spec, auto member) { check_table(spec, report.*member); });
}

}  // namespace zaudit
