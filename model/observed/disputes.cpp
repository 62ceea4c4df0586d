#include "model/observed/disputes.h"

#include <algorithm>
#include <set>

#include "base/strings.h"

namespace zaudit {
namespace {

/// A complete neighbour table, ready to be compared with another.
class ComparedTable {
 public:
  ComparedTable(DeviceReport& report, const Platform* platform) : report_(&report) {
    for (Neighbor& row : report.neighbors.rows) {
      by_port_[neighbor_key(row, platform)].push_back(&row);
      peers_.insert(peer_of(row));
    }
  }

  /// A switch with several ASICs has a table for each, with other ports and other neighbours.
  bool is_other_part_than(const ComparedTable& other) const {
    const Text& name = report_->device;
    const Text& other_name = other.report_->device;
    if (!name.empty() && !other_name.empty() && name != other_name) return false;
    const auto is_shared = [&](const auto& port) {
      return other.by_port_.contains(port.first) ||
             other.peers_.contains(peer_of(*port.second.front()));
    };
    return !by_port_.empty() && !other.by_port_.empty() &&
           std::ranges::none_of(by_port_, is_shared);
  }

  void mark_rows_not_in(const ComparedTable& other) {
    // Two formats may spell one port, chassis ID or port ID differently.
    const bool alike = report_->neighbors.status.format == other.report_->neighbors.status.format;
    for (auto& [port, rows] : by_port_) {
      const auto theirs = other.by_port_.find(port);
      for (Neighbor* row : rows) {
        const auto agrees = [&](const Neighbor* it) {
          return can_be_one_peer(*row, *it) || (!alike && can_be_one_device(*row, *it));
        };
        const bool agreed = theirs != other.by_port_.end()
                                ? std::ranges::any_of(theirs->second, agrees)
                                : !alike && other.peers_.contains(peer_of(*row));
        if (!agreed) row->disputed = true;
      }
    }
  }

 private:
  static std::string peer_of(const Neighbor& row) {
    return first_label(row.system_name) + '\n' + row.port_id.str();
  }
  static bool can_be_one_device(const Neighbor& a, const Neighbor& b) {
    const std::string first = first_label(a.system_name);
    const std::string second = first_label(b.system_name);
    return first == second || first.empty() || second.empty() ||
           (a.name_cut && second.starts_with(first)) || (b.name_cut && first.starts_with(second));
  }

  DeviceReport* report_;
  StringMap<std::vector<Neighbor*>> by_port_;
  std::set<std::string> peers_;
};

}  // namespace

void mark_disputed_neighbors(const std::vector<DeviceReport*>& reports, const Platform* platform) {
  // Each is compared with this many at most, which keeps the work near-linear.
  constexpr size_t kMostCompared = 16;
  std::vector<ComparedTable> tables;
  for (DeviceReport* report : reports) {
    const TableStatus& status = report->neighbors.status;
    if (status.state == TableState::complete && status.scope == TableScope::device) {
      tables.emplace_back(*report, platform);
    }
  }
  for (size_t i = 0; i < std::min(tables.size(), kMostCompared); ++i) {
    for (size_t j = i + 1; j < tables.size(); ++j) {
      if (tables[i].is_other_part_than(tables[j])) continue;
      tables[i].mark_rows_not_in(tables[j]);
      tables[j].mark_rows_not_in(tables[i]);
    }
  }
}

}  // namespace zaudit
