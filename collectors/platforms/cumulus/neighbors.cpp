// Cumulus Linux's NVUE and NCLU. `net show lldp json` is lldpd's own JSON.
#include <algorithm>

#include "collectors/parse/column_table.h"
#include "collectors/parse/words.h"
#include "collectors/platforms/cumulus/formats.h"
#include "collectors/readers/neighbor_columns.h"
#include "collectors/readers/neighbor_table.h"

namespace zaudit {
namespace {

constexpr NeighborColumns kNcluColumns{.platform = "cumulus",
                                       .clue = "RemoteHost",
                                       .port = "LocalPort",
                                       .name = "RemoteHost",
                                       .port_id = "RemotePort",
                                       .port_subtype = IdSubtype::id_or_description,
                                       .blank_port = BlankPort::same_port};

constexpr NeighborColumns kNvueColumns{.platform = "cumulus",
                                       .clue = "Remote Host",
                                       .port = "Interface",
                                       .name = "Remote Host",
                                       .port_id = "Remote Port",
                                       .blank_port = BlankPort::same_port,
                                       .lists_silent_ports = true};

bool is_nvue_neighbor(const JsonMember& far) {
  return !!far.value["chassis"]["chassis-id"];
}

bool is_nvue_json(const Output& output) {
  const bool asked = contains(output.command, "lldp") || contains(output.command, "nvue_v1");
  return std::ranges::any_of(output.json.members(), [&](const JsonMember& port) {
    if (!is_port_word(port.key)) return false;
    const JsonValue neighbors = nvue_neighbors_in(port.value);
    if (!neighbors.is_object()) return asked && port.value["link"] && port.value["type"];
    const std::vector<JsonMember> rows = neighbors.members();
    return rows.empty() ? port.value["lldp"].is_object()
                        : rows[0].value["port"] || rows[0].value["chassis"];
  });
}

void add_nvue_neighbors(std::string_view port, JsonValue neighbors, NeighborTable& table) {
  for (const auto& [key, far] : neighbors.members()) {
    const JsonValue chassis = far["chassis"];
    table.add({.port = port,
               .chassis_id = chassis["chassis-id"].text(),
               .port_id = far["port"]["name"].text(),
               .system_name = chassis ? chassis["system-name"].text() : Text(key),
               .system_description = chassis["system-description"].text(),
               .port_description = far["port"]["description"].text(),
               .management_address = chassis["management-address-ipv4"].text(),
               .port_subtype = subtype_named(far["port"]["type"].string()),
               .ttl = leading_number(far["port"]["ttl"].text()),
               .vlan = leading_number(far["bridge"]["untagged"].text()),
               .age_seconds = leading_number(far["age"].text())});
    // Only YAML that is cut off ends before a neighbour's port.
    if (!far["port"]["name"] && !far["port"]["description"] && chassis) {
      table.unresolved("a neighbour's details are cut off");
    }
  }
}

void read_nvue_json(const Output& output, DeviceReport& report) {
  NeighborTable table("cumulus");
  for (const auto& [port, entry] : output.json.members()) {
    add_nvue_neighbors(port, nvue_neighbors_in(entry), table);
  }
  table.store(report);
}

/// The port in `nv show interface swp51 lldp neighbor`; "" for any other command.
std::string_view nvue_port_in(std::string_view command) {
  const auto words = split_words(between(command, "nv show int", "|"));
  return words.size() > 1 && is_port_word(words[1]) ? words[1] : "";
}

/// Of `nv show interface PORT [lldp [neighbor]] -o json`; false for any other value.
JsonValue nvue_neighbors_of_port(JsonValue root) {
  const JsonValue inner = nvue_neighbors_in(root);
  const JsonValue neighbors = inner ? inner : root;
  return std::ranges::any_of(neighbors.members(), is_nvue_neighbor) ? neighbors : JsonValue();
}

bool is_nvue_port_json(const Output& output) {
  return static_cast<bool>(nvue_neighbors_of_port(output.json));
}

void read_nvue_port_json(const Output& output, DeviceReport& report) {
  NeighborTable table("cumulus");
  table.limit_to_one_port("nvue-port-json");
  add_nvue_neighbors(nvue_port_in(output.command), nvue_neighbors_of_port(output.json), table);
  table.store(report);
}

std::optional<ColumnTable> nvue_port_table(const Output& output) {
  if (!contains(output.bytes, "Remote IP")) return std::nullopt;
  return ColumnTable::find(output.bytes, {"Neighbor", "Remote Port", "Remote IP"});
}

/// `nv show interface PORT lldp neighbor NAME` has a key and a value a line, under headings.
bool is_nvue_neighbor_sheet(const Output& output) {
  return !nvue_port_in(output.command).empty() && contains(output.bytes, " chassis-id ") &&
         contains(output.bytes, "operational");
}

Neighbor nvue_neighbor_in_sheet(std::string_view text) {
  Neighbor row;
  std::string_view section;
  for (const std::string_view line : ended_lines(text)) {
    const auto cells = split_at_gaps(line);
    if (cells.empty()) continue;
    if (!is_space(line[0])) section = cells[0];
    if (cells.size() < 2) continue;
    if (cells[0] == "chassis-id") row.chassis_id = cells[1];
    if (cells[0] == "system-name") row.system_name = cells[1];
    if (section == "port" && cells[0] == "name") row.port_id = cells[1];
    if (section == "port" && cells[0] == "description") row.port_description = cells[1];
  }
  return row;
}

bool is_nvue_port_text(const Output& output) {
  const bool is_silent = trim(output.bytes) == "No Data" && contains(output.command, " lldp") &&
                         !nvue_port_in(output.command).empty();
  return is_silent || is_nvue_neighbor_sheet(output) || nvue_port_table(output);
}

void read_nvue_port_text(const Output& output, DeviceReport& report) {
  NeighborTable table("cumulus");
  table.limit_to_one_port("nvue-port");
  const std::string_view port = nvue_port_in(output.command);
  if (const std::optional<ColumnTable> columns = nvue_port_table(output)) {
    for (const std::string_view line : columns->lines()) {
      const auto cells = columns->sure_cells(line);
      if (!cells || (*cells)[0].empty() || (*cells)[1].empty()) {
        table.skip(line);
        continue;
      }
      table.add({.port = port,
                 .port_id = (*cells)[1],
                 .system_name = (*cells)[0],
                 .management_address = (*cells)[2],
                 .port_id_cut = is_unended(line, output.bytes)});
    }
  } else if (is_nvue_neighbor_sheet(output)) {
    Neighbor row = nvue_neighbor_in_sheet(output.bytes);
    row.port = port;
    table.add(std::move(row));
  }
  table.store(report);
}

bool is_nclu_json(const Output& output) {
  return std::ranges::any_of(output.json.members(), [](const JsonMember& port) {
    return static_cast<bool>(port.value["iface_obj"]["lldp"]);
  });
}

void read_nclu_json(const Output& output, DeviceReport& report) {
  NeighborTable table("cumulus");
  for (const auto& [port, entry] : output.json.members()) {
    for (const JsonValue far : entry["iface_obj"]["lldp"].items()) {
      table.add(
          {.port = port,
           .port_id = far["adj_port"].text(),
           .system_name = far["adj_hostname"].text(),
           .system_description = far["system_descr"].text(),
           .management_address = far[far["adj_mgmt_ip"] ? "adj_mgmt_ip" : "adj_mgmt_ip4"].text(),
           .port_subtype = IdSubtype::id_or_description});
    }
  }
  table.store(report);
}

}  // namespace

JsonValue nvue_neighbors_in(JsonValue port) {
  // `nv show interface lldp` leaves out the "lldp" level in some releases.
  if (port["neighbor"].is_object()) return port["neighbor"];
  const JsonValue lldp = port["lldp"];
  // Cumulus Linux 5.1 brought the "neighbor" level.
  return std::ranges::any_of(lldp.members(), is_nvue_neighbor) ? lldp : lldp["neighbor"];
}

const Format kNvueJson{"nvue-json", Syntax::json, is_nvue_json, read_nvue_json};
const Format kNvuePortJson{"nvue-port-json", Syntax::json, is_nvue_port_json, read_nvue_port_json};
const Format kNvuePort{"nvue-port", Syntax::text, is_nvue_port_text, read_nvue_port_text};
const Format kNcluJson{"nclu-json", Syntax::json, is_nclu_json, read_nclu_json};
const Format kNvueTable = column_format<kNvueColumns>("nvue-table");
const Format kNcluTable = column_format<kNcluColumns>("nclu-table");

}  // namespace zaudit
