#include "collectors/lldp/lldpd/entry.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.h"
#include "base/recurring_text.h"
#include "base/strings.h"
#include "collectors/lldp/tlv.h"
#include "collectors/parse/output_limits.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

IdSubtype lldpd_subtype(std::string_view type) {
  if (type == "ip") return IdSubtype::network_address;
  return parse_enum<IdSubtype>(type).value_or(IdSubtype::unknown);
}

std::optional<uint32_t> lldpd_count(std::optional<int64_t> number) {
  if (!number || *number < 0 || *number > UINT32_MAX) return std::nullopt;
  return static_cast<uint32_t>(*number);
}

/// Reads "35 days, 08:24:00".
std::optional<uint32_t> lldpd_age_seconds(std::string_view age) {
  const char* at = age.data();
  const char* const end = at + age.size();
  int64_t seconds = 0;
  for (const int64_t unit : {86400, 3600, 60, 1}) {
    uint32_t count = 0;
    const auto [next, error] = std::from_chars(std::find_if(at, end, is_digit), end, count);
    if (error != std::errc()) return std::nullopt;
    seconds += count * unit;
    at = next;
  }
  return lldpd_count(seconds);
}

/// Reads "00,80,C2". Empty where it is anything else.
std::string lldpd_bytes(std::string_view list) {
  std::string bytes;
  for (size_t at = 0; at < list.size(); at += 3) {
    const std::string_view pair = list.substr(at, 2);
    uint8_t byte = 0;
    const char* const end = pair.data() + pair.size();
    if (pair.size() != 2 || std::from_chars(pair.data(), end, byte, 16).ptr != end) return {};
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

Neighbor lldpd_neighbor(const LldpdEntry& entry, const Neighbor& before) {
  Neighbor neighbor{
      .port = recurring_text(entry.interface),
      .chassis_id = recurring_text(entry.chassis.id, before.chassis_id),
      .port_id = entry.port_id_type == "mac" ? Text(entry.port_id) : recurring_text(entry.port_id),
      .system_name = recurring_text(entry.chassis.name, before.system_name),
      .system_description = recurring_text(entry.chassis.description, before.system_description),
      .management_address = recurring_text(entry.chassis.address, before.management_address),
      .chassis_subtype = lldpd_subtype(entry.chassis.id_type),
      .port_subtype = lldpd_subtype(entry.port_id_type),
      .ttl = lldpd_count(entry.ttl),
      .max_frame_size = lldpd_count(entry.max_frame_size),
      .vlan = lldpd_count(entry.port_vlan),
      .age_seconds = lldpd_age_seconds(entry.age)};
  neighbor.port_description = recurring_text(entry.port_description, neighbor.port_id);
  for (const LldpdTlv& tlv : entry.tlvs) {
    const std::string oui = lldpd_bytes(tlv.oui);
    if (oui.size() != 3 || !tlv.subtype || *tlv.subtype < 0 || *tlv.subtype > UINT8_MAX) continue;
    read_organization_tlv(static_cast<uint32_t>(ByteReader(oui).number(3)),
                          static_cast<uint8_t>(*tlv.subtype), lldpd_bytes(tlv.info), neighbor);
  }
  return neighbor;
}

void add_lldpd_own_port(const LldpdEntry& entry, DeviceReport& report) {
  add_lldpd_chassis(entry.chassis, report);
  report.ports.status.state = TableState::partial;
  report.ports.status.reason = "lldpd lists only the ports that it runs on";
  if (entry.interface.empty()) return;
  PortFacts port{.name = entry.interface};
  if (entry.port_id_type == "mac") {
    port.mac = entry.port_id;
  } else if (entry.port_id != entry.interface) {
    port.alias = entry.port_id;
  }
  if (entry.port_description != entry.interface) port.description = entry.port_description;
  // With either direction off, one end of a good cable hears nothing.
  if (!entry.status.empty() && entry.status != "unknown") {
    port.lldp_enabled = entry.status == "RX and TX";
  }
  report.ports.rows.push_back(std::move(port));
  check_row_count(report.ports.rows.size(), "ports");
}

/// Whether the command asked for some ports or one protocol only, as in `lldpctl eth0`.
bool asks_lldpd_for_some(std::string_view command) {
  const auto words = split_words(command.substr(0, command.find_first_of(";|&>")));
  auto word = std::ranges::find_if(words, [](std::string_view candidate) {
    return candidate.ends_with("lldpctl") || candidate.starts_with("nei");
  });
  if (word == words.end()) return false;
  while (++word < words.end()) {
    if (*word == "-f" || *word == "-u") {
      if (++word == words.end()) break;
    } else if (!word->starts_with('-') && *word != "2" && *word != "1" &&
               !std::string_view("details").starts_with(*word) &&
               !std::string_view("summary").starts_with(*word) &&
               !std::string_view("hidden").starts_with(*word)) {
      return true;
    }
  }
  return false;
}

void mark_lldpd_partial(TableStatus& status, std::string reason) {
  if (status.state == TableState::partial) return;
  status.state = TableState::partial;
  status.reason = std::move(reason);
}

}  // namespace

void add_lldpd_entry(const LldpdEntry& entry, DeviceReport& report) {
  // Before it had a status, `show interfaces` gave the protocol as "unknown".
  if (entry.own || !entry.status.empty() || entry.via == "unknown") {
    add_lldpd_own_port(entry, report);
  } else if (entry.interface.empty() ||
             (entry.port_id.empty() && entry.chassis.id.empty() && entry.chassis.name.empty())) {
    mark_lldpd_partial(report.neighbors.status,
                       fmt::format("the entry for '{}' names no neighbour", entry.interface));
  } else {
    static const Neighbor kNobody;
    std::vector<Neighbor>& rows = report.neighbors.rows;
    rows.push_back(lldpd_neighbor(entry, rows.empty() ? kNobody : rows.back()));
    check_row_count(rows.size(), "neighbours");
  }
}

void add_lldpd_chassis(const LldpdChassis& chassis, DeviceReport& report) {
  if (!report.chassis_id.empty()) return;
  report.chassis_id = chassis.id;
  report.own_name = chassis.name;
  if (const Platform* platform = platform_from_description(chassis.description)) {
    report.platform = platform->name;
  }
}

void finish_lldpd_neighbors(const Output& output, std::string_view cut, DeviceReport& report) {
  TableStatus& status = report.neighbors.status;
  const bool no_rows = report.neighbors.rows.empty();
  report.neighbors.shares_texts = true;
  const bool other_table = report.ports.status.has_rows() || contains(output.command, " stat") ||
                           contains(output.command, "show int");
  if (no_rows && other_table) return;
  if (!cut.empty()) mark_lldpd_partial(status, std::string(cut));
  if (no_rows && status.state == TableState::partial) throw Error(status.reason);
  if (asks_lldpd_for_some(output.command)) {
    mark_lldpd_partial(status, "the command asked for some of the neighbours only");
  }
  if (status.state != TableState::partial) status.state = TableState::complete;
}

}  // namespace zaudit
