#include "collectors/output_limits.h"

#include <fmt/format.h>

#include <unordered_map>

#include "model/error.h"
#include "model/spelling.h"

namespace zaudit {
namespace {

void check_text_length(std::string_view field, const Text& text) {
  if (text.view().size() <= kLongestName) return;
  const size_t limit = field.ends_with("description") ? kLongestDescription : kLongestName;
  if (text.view().size() <= limit) return;
  constexpr size_t kQuotedBytes = 30;
  throw Error(fmt::format("the {} \"{}...\" is longer than the limit of {} bytes", field,
                          printable(text.view().substr(0, kQuotedBytes)),
                          with_commas(static_cast<int64_t>(limit))));
}

template <class Row>
void check_text_lengths(const Table<Row>& table) {
  for (const Row& row : table.rows) {
    Row::fields(row, []<class Value>(const char* field, const Value& value) {
      if constexpr (std::is_same_v<Value, Text>) {
        if (value.view().size() > kLongestName) check_text_length(field, value);
      }
    });
  }
}

}  // namespace

void check_limits(const DeviceReport& report) {
  check_text_length("device name", report.device);
  check_text_length("device name", report.own_name);
  check_text_length("chassis_id", report.chassis_id);
  check_text_lengths(report.neighbors);
  check_text_lengths(report.ports);
  check_text_lengths(report.pci);
  if (report.neighbors.rows.size() <= kMostNeighborsOnPort) return;
  std::unordered_map<std::string_view, size_t> counts;
  for (const Sighting& row : report.neighbors.rows) {
    if (++counts[row.port] <= kMostNeighborsOnPort) continue;
    throw Error(fmt::format("port \"{}\" has more neighbours than the limit of {}",
                            printable(row.port), with_commas(kMostNeighborsOnPort)));
  }
}

}  // namespace zaudit
