#include "model/observed/device_report.h"

#include <algorithm>

#include "base/sort_unique.h"

namespace zaudit {
namespace {

template <class Status, class Report>
auto listed_statuses(Report& report) {
  std::array<Status*, kTableKinds.size()> statuses{};
  for_each_table([&](TableKind kind, const auto&, auto member) {
    statuses[static_cast<size_t>(kind)] = &(report.*member).status;
  });
  return statuses;
}

}  // namespace

std::array<TableStatus*, kTableKinds.size()> statuses_of(DeviceReport& report) {
  return listed_statuses<TableStatus>(report);
}

std::array<const TableStatus*, kTableKinds.size()> statuses_of(const DeviceReport& report) {
  return listed_statuses<const TableStatus>(report);
}

TableStatus& status_of(DeviceReport& report, TableKind kind) {
  return *statuses_of(report)[static_cast<size_t>(kind)];
}

const TableStatus& status_of(const DeviceReport& report, TableKind kind) {
  return *statuses_of(report)[static_cast<size_t>(kind)];
}

size_t row_count(const DeviceReport& report, TableKind kind) {
  size_t count = 0;
  for_each_table([&](TableKind each, const auto&, auto member) {
    if (each == kind) count = (report.*member).rows.size();
  });
  return count;
}

bool has_any_rows(const DeviceReport& report) {
  return std::ranges::any_of(statuses_of(report), &TableStatus::has_rows);
}

const TableStatus& main_status(const DeviceReport& report) {
  for (const TableStatus* status : {&report.neighbors.status, &report.infiniband.status,
                                    &report.ib_adapters.status, &report.ib_readings.status}) {
    if (status->state != TableState::absent) return *status;
  }
  return report.neighbors.status;
}

bool speaks_only_of_subnets(const DeviceReport& report) {
  const auto is_given = [&](TableKind kind) {
    return status_of(report, kind).state != TableState::absent;
  };
  const auto of_subnets = [](TableKind kind) {
    return kind == TableKind::infiniband || kind == TableKind::ib_readings;
  };
  const auto is_other = [&](TableKind kind) {
    return is_given(kind) && !of_subnets(kind) && kind != TableKind::failed_commands;
  };
  return (is_given(TableKind::infiniband) || is_given(TableKind::ib_readings)) &&
         std::ranges::none_of(kTableKinds, is_other);
}

std::vector<Mac> own_macs(const DeviceReport& report) {
  std::vector<Mac> macs;
  const auto add = [&](const Text& text) {
    if (const Mac mac = parse_mac(text).value_or(0); mac != 0) macs.push_back(mac);
  };
  add(report.chassis_id);
  for (const PortFacts& port : report.ports.rows) {
    if (port.kind != PortKind::logical) add(port.mac);
  }
  sort_unique(macs);
  return macs;
}

std::string_view noun_of(TableKind kind) {
  std::string_view noun;
  for_each_table([&](TableKind each, const auto& spec, auto) {
    if (each == kind) noun = spec.noun;
  });
  return noun;
}

}  // namespace zaudit
