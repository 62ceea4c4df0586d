// lldpd's output for people. A line of dashes follows the heading and closes every entry.
#include <algorithm>
#include <span>

#include "base/strings.h"
#include "collectors/lldp/formats.h"
#include "collectors/lldp/lldpd/entry.h"

namespace zaudit {
namespace {

constexpr std::string_view kPlainNeighbors = "LLDP neighbors:";
constexpr std::string_view kPlainInterfaces = "LLDP interfaces:";
constexpr std::string_view kPlainChassis = "Local chassis:";
constexpr size_t kPlainRuleWidth = 79;

using PlainLines = std::span<const std::string_view>;

bool is_plain_rule(std::string_view line) {
  line = trim(line);
  return line.size() >= kPlainRuleWidth && line.find_first_not_of('-') == std::string_view::npos;
}

bool is_plain_heading(std::string_view line) {
  line = trim(line);
  return line == kPlainNeighbors || line == kPlainInterfaces || line == kPlainChassis;
}

std::pair<std::string_view, std::string_view> plain_cut(std::string_view text,
                                                        std::string_view separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {trim(text), ""};
  return {trim(text.substr(0, at)), trim(text.substr(at + separator.size()))};
}

/// The value after `label` in "eth0, via: LLDP, RID: 1".
std::string_view plain_attribute(std::string_view text, std::string_view label) {
  return plain_cut(plain_cut(text, label).second, ", ").first;
}

void set_plain_field(std::string_view label, std::string_view value, LldpdEntry& entry) {
  LldpdChassis& chassis = entry.chassis;
  if (label == "Interface") {
    entry.interface = plain_cut(value, ", ").first;
    entry.via = plain_attribute(value, "via: ");
    entry.age = plain_cut(value, "Time: ").second;
  }
  if (label == "Administrative status") entry.status = value;
  if (label == "ChassisID") std::tie(chassis.id_type, chassis.id) = plain_cut(value, " ");
  if (label == "SysName") chassis.name = value;
  if (label == "MgmtIP" && chassis.address.empty()) chassis.address = value;
  if (label == "PortID") std::tie(entry.port_id_type, entry.port_id) = plain_cut(value, " ");
  if (label == "PortDescr") entry.port_description = value;
  if (label == "TTL") entry.ttl = parse_integer(value);
  if (label == "MFS") entry.max_frame_size = parse_integer(value);
  if (label == "VLAN" && contains(value, "pvid: yes")) {
    entry.port_vlan = parse_integer(plain_cut(value, ",").first);
  }
  if (label == "TLV") {
    entry.tlvs.push_back({.oui = plain_attribute(value, "OUI: "),
                          .subtype = parse_integer(plain_attribute(value, "SubType: ")),
                          .info = plain_cut(plain_cut(value, "Len: ").second, " ").second});
  }
}

/// Reads the lines between two rules. The entry points into `description`, which may span lines.
LldpdEntry read_plain_block(PlainLines lines, std::string& description) {
  const auto indent = [](std::string_view line) { return line.find_first_not_of(" \t"); };
  LldpdEntry entry;
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto [label, value] = plain_cut(lines[i], ":");
    if (label != "SysDescr") {
      set_plain_field(label, value, entry);
      continue;
    }
    description = value;
    const size_t depth = indent(lines[i]);
    while (i + 1 < lines.size() && indent(lines[i + 1]) != depth && trim(lines[i + 1]) != "Port:") {
      description.append("\n").append(trim(lines[++i]));
    }
  }
  entry.chassis.description = trim(description);
  return entry;
}

/// NVUE's "Interface: swp1" has its rule below it, and may head several neighbours.
bool is_nvue_heading(std::string_view line) {
  return trim(line).starts_with("Interface:") && !contains(line, ",");
}

/// Reads what follows a heading, up to the next one. Returns whether a rule closes it.
bool read_plain_section(std::string_view heading, PlainLines lines, DeviceReport& report) {
  bool closed = false;
  size_t start = 0;
  std::string_view nvue_port;
  bool has_chassis = false;
  const auto end_entry = [&](size_t end, bool whole) {
    std::string description;
    LldpdEntry entry = read_plain_block(lines.subspan(start, end - start), description);
    entry.own = heading == kPlainInterfaces;
    if (entry.interface.empty()) entry.interface = nvue_port;
    if (heading == kPlainChassis) add_lldpd_chassis(entry.chassis, report);
    if (!entry.interface.empty() && (whole || !entry.port_id.empty())) {
      add_lldpd_entry(entry, report);
    }
    closed = closed && entry.interface.empty();
    start = end;
    has_chassis = false;
  };
  for (size_t i = 0; i < lines.size(); ++i) {
    if (heading == kPlainNeighbors && is_nvue_heading(lines[i])) {
      end_entry(i, true);
      nvue_port = plain_cut(lines[i], ":").second;
    } else if (!nvue_port.empty() && trim(lines[i]) == "Chassis:") {
      if (has_chassis) end_entry(i, true);
      has_chassis = true;
    } else if (is_plain_rule(lines[i]) && (nvue_port.empty() || has_chassis)) {
      end_entry(i, true);
      nvue_port = {};
      closed = true;
    }
  }
  end_entry(lines.size(), false);
  return closed;
}

bool is_lldpd_plain(const Output& output) {
  return has_ruled_heading(output.bytes, kPlainNeighbors) ||
         has_ruled_heading(output.bytes, kPlainInterfaces) ||
         has_ruled_heading(output.bytes, kPlainChassis);
}

void read_lldpd_plain(const Output& output, DeviceReport& report) {
  std::vector<std::string_view> lines = split_lines(output.bytes);
  // A last line with no end may be cut, as "swp1" is from "swp12".
  const bool torn = !lines.empty() && !output.bytes.ends_with('\n') &&
                    !is_plain_rule(lines.back()) && !trim(lines.back()).empty();
  if (torn) lines.pop_back();
  const PlainLines all(lines);
  for (auto heading = std::ranges::find_if(all, is_plain_heading); heading != all.end();) {
    const auto next = std::find_if(heading + 1, all.end(), is_plain_heading);
    const bool closed = read_plain_section(trim(*heading), {heading + 1, next}, report);
    if (trim(*heading) == kPlainNeighbors) {
      const bool whole = closed && !(torn && next == all.end());
      finish_lldpd_neighbors(output, whole ? "" : "the output is cut off before its closing line",
                             report);
    }
    heading = next;
  }
}

}  // namespace

bool has_ruled_heading(std::string_view text, std::string_view heading) {
  const size_t at = text.find(heading);
  return at != std::string_view::npos &&
         trim(text.substr(at + heading.size(), 64)).starts_with("----------");
}

const Format kLldpdPlain{"lldpd-plain", Syntax::text, is_lldpd_plain, read_lldpd_plain};

}  // namespace zaudit
