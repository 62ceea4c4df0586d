#include "collectors/fleet/more_tables.h"

#include <algorithm>

#include "base/strings.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

struct PortSoFar {
  const Neighbor* neighbor = nullptr;
  size_t neighbors = 0;
  std::optional<bool> up;
  bool takes_cable = true;
  bool is_planned = false;
};

bool names_planned_port(const Plan& plan, PortId port, const Neighbor& neighbor) {
  const Device& device = plan.device_of(port);
  const auto is_its_name = [&](const Text& name) {
    return first_label(name) == first_label(neighbor.system_name);
  };
  if (!is_its_name(device.name) && std::ranges::none_of(device.aliases, is_its_name)) return false;
  const std::string name = canonical_port(device.platform, plan.ports[port].name);
  // lldpd sends a port's MAC as its ID, and its name as its description.
  return canonical_port(device.platform, neighbor.port_id) == name ||
         (neighbor.port_subtype == IdSubtype::mac &&
          canonical_port(device.platform, neighbor.port_description) == name);
}

}  // namespace

bool may_leave_port_open(const Plan& plan, DeviceId device, const std::vector<Reply>& replies) {
  const Platform* platform = plan.devices[device].platform;
  if (platform == nullptr && !replies.empty() && replies.front().report) {
    platform = find_platform(replies.front().report->platform);
  }
  StringMap<PortSoFar> ports;
  for (const Reply& reply : replies) {
    if (!reply.report) continue;
    const DeviceReport& part = *reply.report;
    for (const Neighbor& row : part.neighbors.rows) {
      PortSoFar& port = ports[canonical_port(platform, row.port)];
      port.neighbor = &row;
      ++port.neighbors;
    }
    for (const PortFacts& row : part.ports.rows) {
      if (!row.link_up) continue;
      PortSoFar& port = ports[canonical_port(platform, row.name)];
      port.up = row.link_up;
      if (row.kind == PortKind::management || row.kind == PortKind::logical)
        port.takes_cable = false;
    }
  }
  for (const PortId id : plan.devices[device].ports) {
    PortSoFar& port = ports[canonical_port(platform, plan.ports[id].name)];
    port.is_planned = true;
    if (port.neighbors == 1 && names_planned_port(plan, plan.planned_peer(id), *port.neighbor)) {
      continue;
    }
    if (port.up.value_or(!plan.may_wait(plan.cables[plan.ports[id].cable]))) return true;
  }
  return std::ranges::any_of(ports, [&](const auto& entry) {
    const auto& [name, port] = entry;
    return !port.is_planned && port.neighbors == 0 && port.up.value_or(false) && port.takes_cable &&
           !is_management_port(platform, name) && !is_logical_port(platform, name);
  });
}

bool can_give_more(Via via, std::string_view platform, const std::vector<TableKind>& tables,
                   const DeviceReport& report) {
  const auto was_asked = [&](TableKind table) {
    return status_of(report, table).state != TableState::absent;
  };
  if (tables.empty() || std::ranges::any_of(tables, was_asked)) return false;
  if (via != Via::ssh) return via == Via::snmp;
  const Driver* driver = driver_of(platform);
  return driver != nullptr && commands_for(*driver, via, {false, tables, true}).size() > 1;
}

void take_more_tables(DeviceReport& report, DeviceReport more,
                      const std::vector<TableKind>& tables) {
  const TableStatus first = more.neighbors.status;
  for_each_table([&](TableKind kind, const auto&, auto member) {
    if (std::ranges::count(tables, kind) == 0) return;
    report.*member = std::move(more.*member);
    if (!first.has_rows()) (report.*member).status = first;
  });
  Table<FailedCommand>& failed = report.failed_commands;
  for (const FailedCommand& row : more.failed_commands.rows) {
    if (!failed.status.has_rows()) failed.status = more.failed_commands.status;
    if (std::ranges::count(failed.rows, row.command, &FailedCommand::command) == 0) {
      failed.rows.push_back(row);
    }
  }
  std::ranges::sort(failed.rows, {}, &FailedCommand::command);
}

}  // namespace zaudit
