#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "audit/cli/database_options.h"
#include "audit/cli/terminal.h"
#include "audit/report/print/aligned_table.h"
#include "base/error.h"
#include "base/strings.h"
#include "io/json_output.h"
#include "model/infiniband/node_description.h"
#include "model/infiniband/port_label.h"

namespace zaudit {
namespace {

/// Lists each link of an InfiniBand dump under the node that has it.
void spread_infiniband_dumps(Snapshot& snapshot) {
  std::map<std::string, DeviceReport> nodes;
  for (const DeviceReport& report : snapshot.devices) {
    std::map<Text, Text> descriptions;
    for (const IbPort& row : report.infiniband.rows) descriptions[row.guid] = row.description;
    for (const IbPort& row : report.infiniband.rows) {
      if (row.peer_number == 0) continue;
      const NodeDescription node = read_node_description(row.description);
      const std::string name(node.device.empty() ? row.guid.view() : node.device);
      Table<Neighbor>& table = nodes[name].neighbors;
      table.status = report.infiniband.status;
      Neighbor& link = table.rows.emplace_back();
      link.port = node.blade != 0 ? director_label(node.blade, node.chip, row.number)
                                  : adapter_port_name(node.adapter, row.number);
      link.system_name = row.peer_guid.empty() ? row.peer_description : descriptions[row.peer_guid];
      link.port_id = std::to_string(row.peer_number);
      link.chassis_id = row.peer_guid;
    }
  }
  std::erase_if(snapshot.devices, [](const DeviceReport& report) {
    return !report.neighbors.status.has_rows() && main_status(report).has_rows();
  });
  for (auto& [name, report] : nodes) {
    report.device = name;
    // Two tools that saw one subnet give each link twice.
    std::vector<Neighbor>& rows = report.neighbors.rows;
    std::ranges::stable_sort(rows, {}, &Neighbor::port);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    snapshot.devices.push_back(std::move(report));
  }
}

void keep_matching_devices(Snapshot& snapshot, const std::string& pattern) {
  std::erase_if(snapshot.devices, [&](const DeviceReport& report) {
    const std::string_view name = report.device;
    return name != pattern && !matches_pattern(pattern, name) &&
           !matches_pattern(pattern, without_domain(name));
  });
  if (snapshot.devices.empty()) {
    throw Error(
        fmt::format("snapshot {} has no device that matches \"{}\"", snapshot.info.id, pattern));
  }
}

Sheet neighbors_sheet(const Snapshot& snapshot, std::vector<std::string> header) {
  return {"Neighbors", std::move(header), [&](const RowSink& add_row) {
            for (const DeviceReport& report : snapshot.devices) {
              for (const Neighbor& row : report.neighbors.rows) {
                add_row({report.device, row.port, row.system_name, row.port_id,
                         row.port_description, row.chassis_id});
              }
            }
          }};
}

Json neighbor_json(const DeviceReport& report, const Neighbor& row) {
  const auto subtype = [](IdSubtype value) {
    return value == IdSubtype::unknown ? Json() : Json(name_of(value));
  };
  const auto number = [](std::optional<uint32_t> value) { return value ? Json(*value) : Json(); };
  Json json;
  json["device"] = report.device;
  json["port"] = row.port;
  json["remote_system"] = row.system_name;
  json["remote_port_id"] = row.port_id;
  json["remote_port_description"] = row.port_description;
  json["remote_chassis_id"] = row.chassis_id;
  json["remote_port_subtype"] = subtype(row.port_subtype);
  json["remote_chassis_subtype"] = subtype(row.chassis_subtype);
  json["remote_system_description"] = row.system_description;
  json["remote_management_address"] = row.management_address;
  json["ttl"] = number(row.ttl);
  json["age_seconds"] = number(row.age_seconds);
  json["max_frame_size"] = number(row.max_frame_size);
  json["vlan"] = number(row.vlan);
  json["pfc_priorities"] = number(row.pfc_priorities);
  return json;
}

void write_neighbors_json(const Snapshot& snapshot, std::ostream& out) {
  bool first = true;
  for (const DeviceReport& report : snapshot.devices) {
    for (const Neighbor& row : report.neighbors.rows) {
      out << (std::exchange(first, false) ? "[\n" : ",\n")
          << compact_json(neighbor_json(report, row));
    }
  }
  out << (first ? "[]\n" : "\n]\n");
}

void warn_of_unlisted_devices(const Snapshot& snapshot) {
  std::vector<std::string> names;
  for (const DeviceReport& report : snapshot.devices) {
    if (!report.neighbors.status.has_rows()) names.push_back(report.device.str());
  }
  if (!names.empty()) print_warning("not collected, and so not listed: " + list_of(names));
}

Exit run_neighbors(const Arguments& arguments) {
  const std::optional<int64_t> id = arguments.integer("--snapshot", 1);
  Snapshot snapshot = open_database(arguments, Database::Access::read).load(id);
  spread_infiniband_dumps(snapshot);
  if (arguments.has("--device")) keep_matching_devices(snapshot, arguments.text("--device"));
  for (DeviceReport& report : snapshot.devices) {
    std::ranges::stable_sort(report.neighbors.rows, natural_less,
                             [](const Neighbor& row) { return row.port.view(); });
  }
  warn_of_unlisted_devices(snapshot);
  const std::string format = arguments.text("--format");
  write_output(arguments, [&](std::ostream& out) {
    if (format == "json") {
      write_neighbors_json(snapshot, out);
    } else if (format == "csv") {
      write_csv(out, neighbors_sheet(snapshot, {"device", "port", "remote_system", "remote_port_id",
                                                "remote_port_description", "remote_chassis_id"}));
    } else {
      write_aligned_table(out, neighbors_sheet(snapshot, {"Device", "Port", "Neighbour", "Port ID",
                                                          "Port description", "Chassis ID"}));
    }
  });
  return Exit::pass;
}

}  // namespace

Command neighbors_command() {
  return {"neighbors",
          "List a snapshot's neighbours, as the devices reported them",
          {snapshot_option(),
           {.name = "--device", .value = "PATTERN", .help = "Only these devices, such as 'leaf*'"},
           db_option(),
           format_option({"text", "json", "csv"}),
           output_option()},
          run_neighbors};
}

}  // namespace zaudit
