// H3C and HPE Comware: display interface [brief], transceivers, LLDP's state and the uptime.
#include <algorithm>

#include "collectors/parse/key_values.h"
#include "collectors/parse/words.h"
#include "collectors/platforms/comware/formats.h"
#include "collectors/readers/port_table.h"
#include "collectors/readers/port_values.h"
#include "model/fec.h"
#include "model/media.h"

namespace zaudit {
namespace {

bool is_comware_brief(const Output& output) {
  return contains(output.bytes, "Link: ADM - administratively down");
}

void read_comware_brief(const Output& output, DeviceReport& report) {
  PortTable table("comware");
  bool has_speed = false;  // the ports in bridge mode have a table of their own
  for (const std::string_view line : ended_lines(output.bytes)) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() < 2) continue;
    const std::string_view third = words.size() > 2 ? words[2] : "";
    if (words[0] == "Interface") has_speed = third == "Speed";
    if (!is_port_word(words[0])) continue;
    PortFacts& port = table[words[0]];
    port.enabled = words[1] != "ADM";
    port.link_up = words[1] == "UP";
    if (has_speed) port.speed_mbps = stated_speed(third);
  }
  table.store_list(output, report);
}

/// Comware 5 has the port's name and its state on one line. So has VRP, with a blank before the
/// colon.
constexpr std::string_view kComware5State = " current state: ";

bool is_comware_interfaces(const Output& output) {
  return contains(output.bytes, "\nCurrent state: ") ||
         (contains(output.bytes, kComware5State) && contains(output.bytes, "PKTFMT_"));
}

/// The number before a word: 3 in "0 runts, 3 CRC, 0 frame".
std::optional<uint64_t> count_before(std::string_view line, std::string_view word) {
  const size_t end = line.find(word);
  if (end == std::string_view::npos) return std::nullopt;
  return stated_count(line.substr(0, end).substr(line.substr(0, end).rfind(' ') + 1));
}

void read_comware_interface(PortFacts& port, const KeyValueBlock& block, const std::string& state) {
  port.link_up = state.starts_with("up");
  port.enabled = !contains(state, "administratively");
  port.description = block["Description"];
  // A bridged port states only its largest frame, which is not an MTU.
  port.mtu = stated_size(block["Maximum transmission unit|Maximum Transmit Unit"]);
  port.fec = fec_mode(block["FEC mode"]);
  port.readings.seconds_since_change = stated_period(block["Last link flapping"]);
  port.readings.rx_bytes = count_before(block["Input (total)"], " bytes");
  port.readings.tx_bytes = count_before(block["Output (total)"], " bytes");
  for (const std::string_view line : block.lines) {
    if (has_key(line, "Description")) continue;
    set_if_stated(port.mac, stated_mac(between(lower(line), "hardware address: ", ",")));
    set_if_stated(port.mtu, stated_size(between(line, "Maximum Transmit Unit is ", ",")));
    set_if_stated(port.readings.crc_errors, count_before(line, " CRC,"));
    if (contains(line, "-speed mode")) port.speed_mbps = stated_speed(between(line, "", "-speed"));
    if (trim(line).ends_with("No connector")) port.module_present = false;
  }
}

void read_comware_interfaces(const Output& output, DeviceReport& report) {
  PortTable table("comware");
  const auto name_in = [](std::string_view line) {
    return trim(between(line, "", kComware5State));
  };
  const auto opens = [&](std::string_view line) {
    return is_port_word(name_in(line)) && !is_digit(name_in(line)[0]);
  };
  for (const KeyValueBlock& block : split_blocks(ended_lines(output.bytes), opens)) {
    std::string_view state = between(block.heading(), kComware5State, "\n");
    if (state.empty()) state = block["Current state"];
    if (state.empty()) continue;
    read_comware_interface(table[name_in(block.heading())], block, lower(trim(state)));
  }
  table.store_list(output, report);
}

/// "HundredGigE1/0/1 transceiver diagnostic information:".
bool opens_comware_module(std::string_view line) {
  return contains(line, " transceiver ") && trim(line).ends_with("information:");
}

bool is_comware_modules(const Output& output) {
  return contains(output.bytes, " transceiver ") &&
         std::ranges::any_of(split_lines(output.bytes), opens_comware_module);
}

/// Under titles that end in "RX power(dBm)  TX power(dBm)" come the lanes, or the alarms.
void read_comware_power(PortFacts& port, const KeyValueBlock& block) {
  bool has_power = false;
  bool has_heat = false;  // as the first value of a row
  for (const std::string_view line : block.lines) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() < 3) continue;
    const std::string_view power = words[words.size() - 2];
    if (contains(line, "(") || contains(line, ":")) {
      has_power = contains(line, "RX power") && contains(line, "Bias");
      has_heat = contains(line, "Temp");
    } else if (words[0] == "High") {
      if (has_power) port.rx_high_alarm_dbm = stated_dbm(power);
      if (has_heat) port.temperature_alarm_c = stated_celsius(words[1]);
    } else if (words[0] == "Low") {
      if (has_power) port.rx_low_alarm_dbm = stated_dbm(power);
      if (has_power) port.tx_low_alarm_dbm = stated_dbm(words.back());
    } else {
      if (has_heat) set_if_stated(port.readings.temperature_c, stated_celsius(words[0]));
      if (!has_power) continue;
      add_bias_lane(port, words[words.size() - 3]);
      add_rx_lane(port, power);
      add_tx_lane(port, words.back());
    }
  }
}

void read_comware_modules(const Output& output, DeviceReport& report) {
  PortTable table;  // VRP has the same headings
  for (const KeyValueBlock& block : split_blocks(ended_lines(output.bytes), opens_comware_module)) {
    PortFacts& port = table[between(trim(block.heading()), "", " transceiver")];
    const auto is_absent = [](std::string_view line) {
      return contains(line, "transceiver is absent");
    };
    if (std::ranges::any_of(block.lines, is_absent)) port.module_present = false;
    if (block.has("Vendor Name")) port.module_present = true;
    set_if_stated(port.module_vendor, stated_text(block["Vendor Name"]));
    set_if_stated(port.module_part, stated_text(block["Ordering Name"]));
    set_if_stated(port.module_part, stated_text(block["Part Number|Vendor Part Number"]));
    set_if_stated(port.module_serial, stated_text(block["Manu. Serial Number|Serial Number"]));
    add_module_type(port, block["Transceiver Type"]);
    set_if_stated(port.module_length_m,
                  parse_length(between(block["Transfer Distance(m)"], "", "(")));
    read_comware_power(port, block);
  }
  table.store_details(report);
}

void read_comware_lldp_ports(const Output& output, DeviceReport& report) {
  PortTable table("comware");
  const std::vector<std::string_view> lines = ended_lines(output.bytes);
  const bool runs = stated_flag(KeyValueBlock{lines}["Global status of LLDP"]) != false;
  const auto opens = [](std::string_view line) {
    return contains(line, "ort ") && trim(line).ends_with("]:");
  };
  // The first agent of a port is the nearest bridge's, which is the one that others speak.
  for (const KeyValueBlock& block : split_blocks(lines, opens)) {
    if (!block.has("Admin status")) continue;
    table[between(block.heading(), "[", "]")].lldp_enabled =
        runs && stated_flag(block["Port status of LLDP"]) == true &&
        equal_ignoring_case(block["Admin status"], "TX_RX");
  }
  table.store_details(report);
}

/// "H3C S9827 uptime is 0 weeks, 1 day, 2 hours, 3 minutes".
std::optional<uint64_t> comware_uptime(const Output& output) {
  if (!contains(output.bytes, " uptime is ") || !contains(output.bytes, "Comware")) return {};
  const std::string_view period = between(output.bytes, " uptime is ", "\n");
  return contains(period, "minute") ? stated_period(period) : std::nullopt;
}

}  // namespace

const Format kComwareBrief{"comware-brief", Syntax::text, is_comware_brief, read_comware_brief};
const Format kComwareInterfaces{"comware-interfaces", Syntax::text, is_comware_interfaces,
                                read_comware_interfaces};
const Format kComwareModules{"comware-transceivers", Syntax::text, is_comware_modules,
                             read_comware_modules};
const Format kComwareLldpPorts{
    "comware-lldp-ports", Syntax::text,
    [](const Output& output) { return contains(output.bytes, "Port status of LLDP"); },
    read_comware_lldp_ports};
const Format kComwareVersion = uptime_format<comware_uptime>("comware-version", Syntax::text);

}  // namespace zaudit
