#pragma once

#include <algorithm>
#include <string>

#include "db/readings.h"
#include "model/observed/device_report.h"

// What writing a snapshot, reading it and its views agree on. A device is a row of `reports`, and
// each of its tables a row of `captures`. A table's lasting fields are a content. Of its changing
// fields, ages are one JSON array in `captures`, and the rest are its readings.
namespace zaudit {

constexpr auto kStatusFields = [](auto& status, auto&& visit) {
  visit("state", status.state);
  visit("cause", status.cause);
  visit("reason", status.reason);
  visit("source", status.source);
  visit("format", status.format);
  visit("captured_at", status.captured_at);
  visit("scope", status.scope);
};

/// For a neighbour table, `neighbor_names` gives a content that lists at least the names in it.
/// Most tables can then be left unread in a search for one name. A table that has none is read.
struct NeighborName {
  Text name;

  template <class Self, class Visitor>
  static void fields(Self& self, Visitor&& visit) {
    visit("name", self.name);
  }
};

/// The column of a neighbour table that holds them.
inline size_t neighbor_name_column() {
  const Columns columns = columns_of<Neighbor>();
  return std::ranges::find(columns, "system_name", &Column::name) - columns.begin();
}

/// The reports at these positions, which rise.
std::vector<DeviceReport> read_some_reports(StringReader& strings, int64_t snapshot,
                                            std::vector<int64_t> positions);

}  // namespace zaudit
