#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "collectors/parse/format.h"

namespace zaudit {

/// Gathers the ports of one output.
class PortTable {
 public:
  /// The platform is what the output shows, or empty.
  explicit PortTable(std::string_view platform = {});

  /// The row of that name, which is added if it is new. The reference stays valid.
  PortFacts& operator[](std::string_view name);
  /// A row that merging will tie to a port by its module's serial, RDMA name or PCI address.
  PortFacts& add_unnamed();
  bool empty() const { return rows_.empty(); }

  /// Notes a row that cannot be read, which keeps the table partial.
  void skip(std::string_view row);

  /// ethtool and SONiC print all of a module's lanes for each port of a breakout cage. This gives
  /// each of those ports its own share of them. They print eight for every CMIS module, so
  /// `lane_counts` says, by port, how many its module has, where the output tells.
  void divide_shared_lanes(const StringMap<size_t>& lane_counts = {});

  /// Stores optics, counters or other detail: a table that need not list every port.
  void store_details(DeviceReport& report);
  /// Stores a list of ports. It is complete where the command asked for all of them. Where the
  /// command is not known, it must show a management or logical port beside the physical ones,
  /// as every whole list does and a selection does not. Text must end with a line end.
  void store_list(const Output& output, DeviceReport& report);
  /// The same, for a list with its own sign of being whole.
  void store_list(const Output& output, DeviceReport& report, bool looks_whole);

 private:
  void classify();
  void store(DeviceReport& report, std::string why_partial);

  std::string_view platform_;
  std::deque<PortFacts> rows_;
  StringMap<size_t> places_;
  bool classified_ = false;
  size_t skipped_ = 0;
  std::string first_skipped_;
};

}  // namespace zaudit
