// IF-MIB in a saved walk, with EtherLike-MIB's CRC errors and LLDP-MIB's state of each port.
#include <algorithm>
#include <array>
#include <map>

#include "base/strings.h"
#include "collectors/readers/aliased_ports.h"
#include "collectors/readers/formats.h"
#include "collectors/readers/port_table.h"
#include "collectors/readers/port_values.h"
#include "collectors/readers/snmp_walk.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

constexpr uint64_t kTicksPerSecond = 100;

// softwareLoopback, propVirtual, tunnel, l2vlan, l3ipvlan, ieee8023adLag, bridge
constexpr auto kLogicalIfTypes = std::to_array<int64_t>({24, 53, 131, 135, 136, 161, 209});

/// By ifIndex: ifName, else ifDescr.
std::map<Oid, Text> interface_names(const SnmpWalk& walk) {
  std::map<Oid, Text> names;
  for (const std::string_view column : {"ifDescr", "ifName"}) {
    for (const SnmpCell& cell : walk.column(column)) {
      if (cell.index.size() == 1) set_if_stated(names[cell.index], cell.value->text());
    }
  }
  return names;
}

void read_if_state(PortFacts& port, const SnmpWalk& walk, const Oid& index) {
  enum Status : uint8_t { up = 1, down = 2, not_present = 6, lower_layer_down = 7 };
  const int64_t admin = walk.value("ifAdminStatus", index).integer().value_or(0);
  const int64_t link = walk.value("ifOperStatus", index).integer().value_or(0);
  if (admin == up || admin == down) port.enabled = admin == up;
  if (link == up || link == down || link == not_present || link == lower_layer_down) {
    port.link_up = link == up;
  }
  port.speed_mbps = stated_speed(walk.value("ifHighSpeed", index).bytes);
  // ifSpeed stops at 4.3 Gb/s.
  const uint64_t bits = walk.value("ifSpeed", index).counter().value_or(0);
  if (!port.speed_mbps && bits < UINT32_MAX) port.speed_mbps = speed_from_bits(bits);
}

void read_if_row(PortFacts& port, const SnmpWalk& walk, const Oid& index) {
  const auto value = [&](std::string_view column) -> auto& { return walk.value(column, index); };
  read_if_state(port, walk, index);
  port.if_index = index[0];
  // Where ifDescr is not the long name, it is prose about the NIC.
  const Text long_name = value("ifDescr").text();
  if (long_name != port.name && !contains(long_name, " ")) port.alias = long_name;
  port.description = value("ifAlias").text();
  port.mac = stated_mac(value("ifPhysAddress").mac());
  port.mtu = stated_size(value("ifMtu").bytes);
  if (std::ranges::count(kLogicalIfTypes, value("ifType").integer().value_or(0)) > 0) {
    port.kind = PortKind::logical;
  }
  port.readings.crc_errors = value("dot3StatsFCSErrors").counter();
  set_if_stated(port.readings.crc_errors, value("dot3HCStatsFCSErrors").counter());
  port.readings.rx_bytes = value("ifHCInOctets").counter();
  port.readings.tx_bytes = value("ifHCOutOctets").counter();
}

void read_last_changes(const std::map<Oid, PortFacts*>& ports, const SnmpWalk& walk) {
  const std::optional<uint64_t> now = walk.value("sysUpTime").counter();
  const std::vector<SnmpCell> changes = walk.column("ifLastChange");
  // An agent that does not keep these times says 0 for every port.
  const auto is_kept = [](const SnmpCell& cell) { return cell.value->counter() > 0U; };
  if (!now || std::ranges::none_of(changes, is_kept)) return;
  for (const SnmpCell& cell : changes) {
    const auto port = ports.find(cell.index);
    const std::optional<uint64_t> then = cell.value->counter();
    if (port == ports.end() || !then || *then > *now) continue;
    port->second->readings.seconds_since_change = (*now - *then) / kTicksPerSecond;
  }
}

/// LLDP-MIB numbers ports in its own way, so only its local port table can tie them to IF-MIB's.
void read_lldp_states(const std::map<Oid, PortFacts*>& ports, const SnmpWalk& walk) {
  constexpr int64_t kSendsAndReceives = 3;
  StringMap<PortFacts*> by_name;
  for (const auto& [index, port] : ports) {
    for (const Text& name : {port->name, port->alias}) by_name.emplace(name.str(), port);
  }
  by_name.erase("");
  for (const SnmpCell& cell : walk.column("lldpPortConfigAdminStatus")) {
    auto port = by_name.find(walk.value("lldpLocPortId", cell.index).text().view());
    if (port == by_name.end()) {
      port = by_name.find(walk.value("lldpLocPortDesc", cell.index).text().view());
    }
    const std::optional<int64_t> state = cell.value->integer();
    if (port != by_name.end() && state) port->second->lldp_enabled = state == kSendsAndReceives;
  }
}

bool lists_every_interface(const SnmpWalk& walk, size_t count) {
  if (!walk.fault().empty()) return false;
  const std::optional<uint64_t> stated = walk.value("ifNumber").counter();
  if (stated) return count >= *stated;
  return count > 1 && walk.goes_past(walk.column("ifDescr").empty() ? "ifName" : "ifDescr");
}

void read_if_mib(const Output& output, DeviceReport& report) {
  const SnmpWalk walk(output.bytes);
  const std::map<Oid, Text> names = interface_names(walk);
  if (names.empty()) return;
  const Platform* platform = platform_from_description(walk.value("sysDescr").text());
  const std::string_view platform_name = platform != nullptr ? platform->name : "";
  PortTable table(platform_name);
  std::map<Oid, PortFacts*> ports;
  const std::map<uint32_t, AliasedPort> aliased = aliased_ports(walk);
  for (const auto& [index, name] : names) {
    // Junos's unit 0 counts as another spelling of its port, whose own row has the facts.
    if (name.empty() || (contains(name, "-") && name.view().ends_with(".0"))) continue;
    const auto own = aliased.find(index[0]);
    PortFacts& port = table[own != aliased.end() ? own->second.name : name];
    if (port.if_index) continue;
    read_if_row(port, walk, index);
    if (own != aliased.end()) port.alias = name;
    port.mtu = payload_mtu(platform, port.mtu);
    ports[index] = &port;
  }
  read_last_changes(ports, walk);
  read_lldp_states(ports, walk);
  if (const auto ticks = walk.value("sysUpTime").counter()) {
    report.uptime_seconds = *ticks / kTicksPerSecond;
  }
  table.store_list({output.bytes}, report, lists_every_interface(walk, names.size()));
  if (!walk.fault().empty()) report.ports.status.reason = walk.fault();
}

bool is_if_mib(const Output& output) {
  return is_walk_of(output.bytes,
                    {"ifDescr", "ifName", "2.1.2.2.1.2.", "2.1.31.1.1.1.1.", "mib-2.31.1.1.1.1."});
}

}  // namespace

const Format kIfMib{"if-mib", Syntax::text, is_if_mib, read_if_mib};

}  // namespace zaudit
