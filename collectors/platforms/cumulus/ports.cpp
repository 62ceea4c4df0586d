// Cumulus Linux's NVUE, NCLU and l1-show.
#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "collectors/parse/key_values.h"
#include "collectors/parse/words.h"
#include "collectors/platforms/cumulus/formats.h"
#include "collectors/readers/port_table.h"
#include "collectors/readers/port_values.h"
#include "model/fec.h"
#include "model/media.h"

namespace zaudit {
namespace {

/// Cumulus Linux 5.11 brought the second name.
JsonValue nvue_module_of(JsonValue port) {
  return port[port["pluggable"] ? "pluggable" : "transceiver"];
}

bool is_nvue_interfaces(const Output& output) {
  return std::ranges::any_of(output.json.members(), [](const JsonMember& port) {
    const JsonValue link = port.value["link"];
    return link["state"].is_object() || link["oper-status"] ||
           (is_port_word(port.key) && !nvue_module_of(port.value).members().empty());
  });
}

void read_nvue_link(PortFacts& port, JsonValue link) {
  if (link["state"]["up"]) port.link_up = true;
  if (link["state"]["down"]) port.link_up = false;
  set_if_stated(port.link_up, stated_flag(link["oper-status"].string()));
  port.enabled = stated_flag(link["admin-status"].string());
  port.speed_mbps = stated_speed(link["speed"].text());
  port.mtu = stated_size(link["mtu"].text());
  port.mac = stated_mac(link[link["mac"] ? "mac" : "mac-address"].string());
  port.fec = fec_mode(link["fec"].string());
  const JsonValue stats = link["stats"];
  port.readings.link_changes = stated_count(stats["carrier-transitions"].text());
  port.readings.rx_bytes = stated_count(stats["in-bytes"].text());
  port.readings.tx_bytes = stated_count(stats["out-bytes"].text());
}

void read_nvue_interfaces(const Output& output, DeviceReport& report) {
  PortTable table("cumulus");
  for (const auto& [name, entry] : output.json.members()) {
    if (!entry.is_object()) continue;
    PortFacts& port = table[name];
    read_nvue_link(port, entry["link"]);
    if (is_among(entry["type"].string(), "bond bridge svi sub vrf loopback peerlink tunnel")) {
      port.kind = PortKind::logical;
    }
    port.if_index = stated_size(entry["ifindex"].text());
    port.description = entry["description"].text();
    const JsonValue module = nvue_module_of(entry);
    port.module_vendor = stated_text(module["vendor-name"].string());
    port.module_part = stated_text(module["vendor-pn"].string());
    port.module_serial = stated_text(module["vendor-sn"].string());
    add_module_type(port, module["cable-type"].string());
    port.module_length_m = parse_length(module["cable-length"].text());
    if (!port.module_part.empty()) port.module_present = true;
  }
  // NVUE leaves out ports that nobody has configured.
  table.store_details(report);
}

bool is_nclu_interfaces(const Output& output) {
  return std::ranges::any_of(output.json.members(), [](const JsonMember& port) {
    return port.value["iface_obj"] && port.value["linkstate"];
  });
}

void read_nclu_interfaces(const Output& output, DeviceReport& report) {
  PortTable table("cumulus");
  for (const auto& [name, entry] : output.json.members()) {
    const JsonValue details = entry["iface_obj"];
    if (!details) continue;
    PortFacts& port = table[name];
    if (const std::string_view state = entry["linkstate"].string();
        is_among(state, "UP DN ADMDN")) {
      port.link_up = state == "UP";
      port.enabled = state != "ADMDN";
    }
    port.speed_mbps = stated_speed(entry["speed"].text());
    port.mtu = stated_size(details["mtu"].text());
    port.mac = stated_mac(details["mac"].string());
    port.description = details["description"].text();
  }
  // Without "all", NCLU lists only the ports that are up.
  if (!contains(output.command, " all")) return table.store_details(report);
  table.store_list(output, report);
}

/// `l1-show all -p` gives each port's bit error rate as a coefficient and a power of ten.
void read_l1_show(const Output& output, DeviceReport& report) {
  PortTable table("cumulus");
  for (const KeyValueBlock& block : split_blocks(ended_lines(output.bytes), "Port")) {
    const std::string_view magnitude = block["raw_ber_magnitude"];
    if (magnitude.empty()) continue;
    // Some releases leave the power's sign out.
    table[block["Port"]].readings.pre_fec_ber = stated_rate(fmt::format(
        "{}e-{}", block["raw_ber_coef"], magnitude.substr(magnitude.starts_with('-') ? 1 : 0)));
  }
  table.store_details(report);
}

}  // namespace

const Format kNvueInterfaces{"nvue-interfaces", Syntax::json, is_nvue_interfaces,
                             read_nvue_interfaces};
const Format kNcluInterfaces{"nclu-interfaces", Syntax::json, is_nclu_interfaces,
                             read_nclu_interfaces};
const Format kL1Show{"l1-show", Syntax::text,
                     [](const Output& output) { return contains(output.bytes, "raw_ber_coef"); },
                     read_l1_show};

}  // namespace zaudit
