#include "rules/resolve/known_ports.h"

#include "base/strings.h"
#include "rules/resolve/device_kinds.h"

namespace zaudit {

KnownPorts::KnownPorts(const Plan& plan, Fabric& fabric)
    : plan_(plan), fabric_(fabric), spellings_(plan, fabric), devices_(fabric.devices.size()) {
  add_planned_ports();
  place_listed_macs();
}

PortId KnownPorts::add_port(DeviceId device, const Spelling& name, PortIdentity identity) {
  fabric_.ports.push_back({.name = name.name,
                           .device = device,
                           .identity = name.logical ? PortIdentity::logical : identity});
  spelled_.push_back(&name);
  return fabric_.ports.size() - 1;
}

void KnownPorts::add_planned_ports() {
  // The spare room saves a copy of millions of ports when a few unplanned ones follow.
  fabric_.ports.reserve(plan_.ports.size() + plan_.ports.size() / 8);
  spelled_.reserve(fabric_.ports.capacity());
  for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
    devices_[id].planned.reserve(plan_.devices[id].ports.size());
  }
  for (const Port& port : plan_.ports) {
    const Spelling& name = spellings_.planned(port.device, port.name);
    DevicePorts& known = devices_[port.device];
    known.planned.emplace_back(name.key, add_port(port.device, name, PortIdentity::identified));
    if (!known.has_shape(name)) known.shapes.push_back(name.shape);
    fabric_.ports.back().silent =
        is_listed_end(plan_.policy.no_lldp, plan_.devices[port.device].name, port.name);
  }
  for (DevicePorts& known : devices_) std::ranges::sort(known.planned);
}

/// A port of the inventory that the plan lacks is a spare one, if it is named like the planned.
void KnownPorts::place_listed_macs() {
  for (const Machine& machine : machines_of(plan_)) {
    for (const HardwareAddress& address : machine.addresses) {
      if (address.is_guid || address.port.empty()) continue;
      ListedMac& listed = fabric_.listed_macs.at(address.value);
      if (listed.device >= plan_.devices.size()) continue;
      const PortId port = listed_port(listed.device, address.port);
      if (listed.ports++ > 0 && port != listed.port) {
        listed.port = kNone;
      } else {
        listed.port = port;
      }
    }
  }
}

PortId KnownPorts::listed_port(DeviceId device, const Text& listed) {
  DevicePorts& known = devices_[device];
  const Spelling& name = spellings_.reported(device, listed);
  if (const PortId port = known.find(name.key); port != kNone) return port;
  // Headings are often in capitals.
  for (const auto& [key, port] : known.planned) {
    if (equal_ignoring_case(plan_.ports[port].name, listed)) return port;
  }
  if (name.logical || !known.has_shape(name)) return kNone;
  const PortId spare = add_port(device, name, PortIdentity::identified);
  known.others.emplace(name.key, spare);
  return spare;
}

PortId KnownPorts::port_of_listed_mac(DeviceId device, std::optional<Mac> mac) const {
  const auto listed = mac ? fabric_.listed_macs.find(*mac) : fabric_.listed_macs.end();
  return listed != fabric_.listed_macs.end() && listed->second.device == device
             ? listed->second.port
             : kNone;
}

void KnownPorts::add_port_table(DeviceId device, const Table<PortFacts>& table) {
  DevicePorts& known = devices_[device];
  known.whole_table |= table.status.state == TableState::complete && !table.rows.empty();
  known.others.reserve(table.rows.size());
  const auto named_in_plan = [&](const PortFacts& row) {
    return !row.alias.empty() && is_planned(known.find(spellings_.reported(device, row.name).key));
  };
  // One port's alias may be another's name, so a plan is read by names or by aliases alone.
  const bool by_names = sends_alias(device) && std::ranges::any_of(table.rows, named_in_plan);
  for (const PortFacts& row : table.rows) {
    if (row.from_bmc == true) continue;
    const Spelling& name = spellings_.reported(device, row.name);
    const uint32_t alias = row.alias.empty() ? kNone : spellings_.reported(device, row.alias).key;
    PortId port = known.find(name.key);
    if (port == kNone && !by_names && is_planned(known.find(alias))) port = known.find(alias);
    // A live system has names of its own, which the inventory's MACs tie to the plan's.
    if (port == kNone && !known.has_shape(name) && !name.logical && row.kind != PortKind::logical) {
      port = port_of_listed_mac(device, parse_mac(row.mac));
      if (port != kNone && fabric_.ports[port].facts != nullptr) port = kNone;
    }
    if (port == kNone) port = add_port(device, name, PortIdentity::identified);
    known.others.try_emplace(name.key, port);
    FabricPort& entry = fabric_.ports[port];
    if (entry.facts == nullptr) entry.facts = &row;
    if (row.kind == PortKind::logical) entry.identity = PortIdentity::logical;
    if (row.kind == PortKind::physical) entry.identity = PortIdentity::identified;
    if (alias != kNone) known.aliases.add(alias, port);
    if (row.if_index) known.if_indexes.add(*row.if_index, port);
    if (const auto mac = parse_mac(row.mac); mac && entry.identity == PortIdentity::logical) {
      known.logical_macs.insert(*mac);
    } else if (mac) {
      known.macs.add(*mac, port);
    }
  }
  for (const PortFacts& row : table.rows) {
    if (row.from_bmc == true) add_port_of_bmc(device, row);
  }
}

PortId KnownPorts::sole_planned_bmc_port(DeviceId device) const {
  Owners<int> ports;
  for (const auto& [key, port] : devices_[device].planned) {
    if (is_bmc_port_name(plan_.ports[port].name)) ports.add(0, port);
  }
  return ports.find(0);
}

/// A port that nothing ties to a name of the plan or of the host may be any of them.
void KnownPorts::add_port_of_bmc(DeviceId device, const PortFacts& row) {
  DevicePorts& known = devices_[device];
  const Spelling& name = spellings_.reported(device, row.name);
  const std::optional<Mac> mac = parse_mac(row.mac);
  PortId port = known.find(name.key);
  if (port == kNone && mac) port = known.macs.find(*mac);
  if (port == kNone) port = port_of_listed_mac(device, mac);
  if (port == kNone && row.kind == PortKind::management) port = sole_planned_bmc_port(device);
  if (port == kNone) {
    const bool planned = device < plan_.devices.size();
    port = add_port(device, name, planned ? PortIdentity::unfamiliar : PortIdentity::identified);
  }
  known.others.try_emplace(name.key, port);
  if (fabric_.ports[port].facts != nullptr) return;
  fabric_.ports[port].facts = &row;
  if (mac) known.macs.add(*mac, port);
}

bool KnownPorts::has_habit(DeviceId device, bool Platform::* habit) const {
  const Platform* platform = fabric_.devices[device].platform;
  return platform != nullptr && platform->*habit;
}

bool KnownPorts::is_familiar(DeviceId device, const Spelling& name) const {
  return device >= plan_.devices.size() || devices_[device].has_shape(name) ||
         is_management_port(fabric_.devices[device].platform, name.name);
}

PortId KnownPorts::local_port(DeviceId device, const Text& reported) {
  DevicePorts& known = devices_[device];
  const Spelling& name = spellings_.reported(device, reported);
  PortId port = known.find(name.key);
  if (port == kNone) port = known.aliases.find(name.key);
  if (port != kNone) return port;
  port = add_port(device, name,
                  is_familiar(device, name) ? PortIdentity::identified : PortIdentity::unfamiliar);
  known.others.emplace(name.key, port);
  return port;
}

PortId KnownPorts::guessed_port(DeviceId device, const Spelling& name) {
  const auto [entry, added] = devices_[device].guessed.try_emplace(name.key, kNone);
  if (added) entry->second = add_port(device, name, PortIdentity::identified);
  return entry->second;
}

}  // namespace zaudit
