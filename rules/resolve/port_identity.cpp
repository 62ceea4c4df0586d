#include "rules/resolve/port_identity.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/strings.h"
#include "rules/resolve/breakouts.h"
#include "rules/resolve/device_kinds.h"
#include "rules/resolve/owners.h"
#include "rules/resolve/port_entries.h"
#include "rules/resolve/port_spelling.h"

namespace zaudit {
namespace {

std::optional<Mac> mac_in_port_id(const Neighbor& neighbor) {
  // NVUE calls every port ID a name.
  if (neighbor.port_subtype == IdSubtype::interface_name && !contains(neighbor.port_id, ":")) {
    return std::nullopt;
  }
  return parse_mac(neighbor.port_id);
}

/// What is known of one device's ports.
struct DevicePorts {
  std::vector<std::pair<uint32_t, PortId>> planned;  // by key, sorted
  std::vector<uint32_t> shapes;                      // of the planned names
  std::unordered_map<uint32_t, PortId> others;       // by key: ports that the device itself lists
  std::unordered_map<uint32_t, PortId> guessed;      // by key: those that only neighbours name
  Owners<uint32_t> aliases;
  Owners<Mac> macs;
  Owners<uint32_t> if_indexes;
  std::unordered_set<Mac> logical_macs;
  bool whole_table = false;
  bool uses_planned_scheme = false;
  bool uses_other_scheme = false;

  PortId find(uint32_t key) const {
    const auto at = std::ranges::lower_bound(planned, key, {}, &std::pair<uint32_t, PortId>::first);
    if (at != planned.end() && at->first == key) return at->second;
    const auto other = others.find(key);
    return other == others.end() ? kNone : other->second;
  }
  bool has_shape(const Spelling& name) const {
    return std::ranges::find(shapes, name.shape) != shapes.end();
  }
};

class PortIdentifier {
 public:
  PortIdentifier(const Plan& plan, Fabric& fabric)
      : plan_(plan), fabric_(fabric), spellings_(plan, fabric), devices_(fabric.devices.size()) {}

  void run(const std::vector<FiledReport>& reports) {
    add_planned_ports();
    place_listed_macs();
    for (const auto& [device, report] : reports) add_port_table(device, report->ports);
    auto match = fabric_.matches.begin();
    for (const auto& [device, report] : reports) {
      for (const Neighbor& neighbor : report->neighbors.rows) {
        (match++)->from = local_port(device, neighbor.port);
      }
    }
    for (Match& each : fabric_.matches) {
      if (each.device != kNone) identify_far_port(each);
    }
    fabric_.entries = place_entries(
        reports, [&](DeviceId device, const Text& name) { return local_port(device, name); });
    note_schemes();
    for (DeviceId device = 0; device < plan_.devices.size(); ++device) settle_identity(device);
  }

 private:
  PortId add_port(DeviceId device, const Spelling& name, PortIdentity identity) {
    fabric_.ports.push_back({.name = name.name,
                             .device = device,
                             .identity = name.logical ? PortIdentity::logical : identity});
    spelled_.push_back(&name);
    return fabric_.ports.size() - 1;
  }

  void add_planned_ports() {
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

  bool is_planned(PortId port) const { return port < plan_.ports.size(); }

  /// A port of the inventory that the plan lacks is a spare one, if it is named like the planned.
  void place_listed_macs() {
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

  PortId listed_port(DeviceId device, const Text& listed) {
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

  PortId port_of_listed_mac(DeviceId device, std::optional<Mac> mac) const {
    const auto listed = mac ? fabric_.listed_macs.find(*mac) : fabric_.listed_macs.end();
    return listed != fabric_.listed_macs.end() && listed->second.device == device
               ? listed->second.port
               : kNone;
  }

  void add_port_table(DeviceId device, const Table<PortFacts>& table) {
    DevicePorts& known = devices_[device];
    known.whole_table |= table.status.state == TableState::complete && !table.rows.empty();
    const auto named_in_plan = [&](const PortFacts& row) {
      return !row.alias.empty() &&
             is_planned(known.find(spellings_.reported(device, row.name).key));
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
      if (port == kNone && !known.has_shape(name) && !name.logical &&
          row.kind != PortKind::logical) {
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

  PortId sole_planned_bmc_port(DeviceId device) const {
    Owners<int> ports;
    for (const auto& [key, port] : devices_[device].planned) {
      if (is_bmc_port_name(plan_.ports[port].name)) ports.add(0, port);
    }
    return ports.find(0);
  }

  /// A port that nothing ties to a name of the plan or of the host may be any of them.
  void add_port_of_bmc(DeviceId device, const PortFacts& row) {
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

  bool has_habit(DeviceId device, bool Platform::* habit) const {
    const Platform* platform = fabric_.devices[device].platform;
    return platform != nullptr && platform->*habit;
  }
  bool sends_alias(DeviceId device) const { return has_habit(device, &Platform::sends_alias); }

  /// Whether a name that the device's port table lacks can be taken for a port of its own.
  bool is_familiar(DeviceId device, const Spelling& name) const {
    return device >= plan_.devices.size() || devices_[device].has_shape(name) ||
           is_management_port(fabric_.devices[device].platform, name.name);
  }

  PortId local_port(DeviceId device, const Text& reported) {
    DevicePorts& known = devices_[device];
    const Spelling& name = spellings_.reported(device, reported);
    PortId port = known.find(name.key);
    if (port == kNone) port = known.aliases.find(name.key);
    if (port != kNone) return port;
    port =
        add_port(device, name,
                 is_familiar(device, name) ? PortIdentity::identified : PortIdentity::unfamiliar);
    known.others.emplace(name.key, port);
    return port;
  }

  bool take(Match& match, PortId port, PortBasis basis) const {
    if (port == kNone || fabric_.ports[port].identity == PortIdentity::logical) return false;
    match.to = port;
    match.port_basis = basis;
    return true;
  }

  bool take_description(Match& match, const Text& description) {
    if (description.empty()) return false;
    const uint32_t key = spellings_.described(match.device, description).key;
    return take(match, devices_[match.device].find(key), PortBasis::description);
  }

  bool take_mac(Match& match, Mac mac) {
    const DevicePorts& known = devices_[match.device];
    const PortId port = known.macs.find(mac);
    const bool untied = port != kNone && fabric_.ports[port].identity == PortIdentity::unfamiliar;
    // A bond gives all its members the MAC of one.
    if ((untied || known.logical_macs.contains(mac)) &&
        take_description(match, match.neighbor->port_description)) {
      return true;
    }
    return take(match, port, PortBasis::mac);
  }

  bool take_number(Match& match, int64_t number) {
    const DevicePorts& known = devices_[match.device];
    const PortId named = known.find(spellings_.reported(match.device, match.neighbor->port_id).key);
    const PortId indexed =
        number == static_cast<uint32_t>(number) ? known.if_indexes.find(number) : kNone;
    if (named != kNone && indexed != kNone && named != indexed) return false;
    return take(match, named, PortBasis::id) || take(match, indexed, PortBasis::if_index);
  }

  bool take_cut_id(Match& match) {
    const Platform* platform = fabric_.devices[match.device].platform;
    std::string start = canonical_port(platform, match.neighbor->port_id);
    // With no whole port table, the start may as well be that of a port that the plan lacks.
    const bool all_known = devices_[match.device].whole_table;
    if (!all_known && start.ends_with('.')) return false;
    while (start.ends_with('.')) start.pop_back();
    const auto [entry, added] = cut_ids_.try_emplace({match.device, start}, kNone);
    if (added) {
      Owners<int> fitting;
      const auto consider = [&](PortId port) {
        const std::string name = canonical_port(platform, fabric_.ports[port].name);
        if (name.starts_with(start)) fitting.add(0, all_known || name == start ? port : kNone);
      };
      for (const auto& [key, port] : devices_[match.device].planned) consider(port);
      for (const auto& [key, port] : devices_[match.device].others) consider(port);
      entry->second = fitting.find(0);
    }
    return take(match, entry->second, PortBasis::cut_id);
  }

  bool take_unlisted(Match& match, const Spelling& name, PortBasis basis) {
    if (name.logical) return false;
    const auto [entry, added] = devices_[match.device].guessed.try_emplace(name.key, kNone);
    if (added) entry->second = add_port(match.device, name, PortIdentity::identified);
    return take(match, entry->second, basis);
  }

  /// A switch lists Eth1/2 and sends Ethernet1/2. The long form is the one that plans use, and
  /// keeps a finding's id the same whichever end was collected.
  void prefer_long_name(PortId port, const Text& sent) {
    Text& name = fabric_.ports[port].name;
    if (std::ranges::count_if(sent.view(), is_letter) >
        std::ranges::count_if(name.view(), is_letter)) {
      name = sent;
    }
  }

  bool take_name(Match& match) {
    const DevicePorts& known = devices_[match.device];
    const Spelling& name = spellings_.reported(match.device, match.neighbor->port_id);
    const PortId aliased = known.aliases.find(name.key);
    if (sends_alias(match.device) && take(match, aliased, PortBasis::alias)) return true;
    if (take(match, known.find(name.key), PortBasis::id)) {
      if (!is_planned(match.to)) prefer_long_name(match.to, name.name);
      return true;
    }
    if (take(match, aliased, PortBasis::alias)) return true;
    return !sends_alias(match.device) && match.device < plan_.devices.size() &&
           is_familiar(match.device, name) && take_unlisted(match, name, PortBasis::id);
  }

  bool take_id(Match& match) {
    const Neighbor& neighbor = *match.neighbor;
    if (neighbor.port_id.empty()) return false;
    if (neighbor.port_subtype == IdSubtype::mac && devices_[match.device].macs.empty())
      return false;
    if (const auto mac = mac_in_port_id(neighbor)) return take_mac(match, *mac);
    if (neighbor.port_id_cut) {
      return take_description(match, neighbor.port_description) || take_cut_id(match);
    }
    if (const auto number = parse_integer(neighbor.port_id)) return take_number(match, *number);
    if (neighbor.port_subtype == IdSubtype::id_or_description) {
      return take_description(match, neighbor.port_id);
    }
    return take_name(match);
  }

  /// Places a port that is neither planned nor listed, by a field that is its name by default.
  /// lldpd sends a MAC as the ID just when the description is the port's own name.
  void take_spare_port(Match& match) {
    const Neighbor& neighbor = *match.neighbor;
    const DeviceId device = match.device;
    if (devices_[device].whole_table) return;
    const auto take_if_familiar = [&](const Text& sent) {
      const Spelling& name = spellings_.described(device, sent);
      return is_familiar(device, name) && take_unlisted(match, name, PortBasis::description);
    };
    const bool describes_itself = neighbor.port_id.empty() || mac_in_port_id(neighbor) ||
                                  has_habit(device, &Platform::describes_by_name);
    if (describes_itself && take_if_familiar(neighbor.port_description)) return;
    const bool may_be_name =
        neighbor.port_subtype == IdSubtype::id_or_description || sends_alias(device);
    if (may_be_name && !neighbor.port_id_cut && !parse_integer(neighbor.port_id)) {
      take_if_familiar(neighbor.port_id);
    }
  }

  /// Whether ports of several IDs send this chassis ID, which then stands for their device.
  bool is_shared_chassis_id(const Match& match) {
    if (ports_of_chassis_.empty()) {
      for (const Match& other : fabric_.matches) {
        const Neighbor& row = *other.neighbor;
        if (other.device == kNone || parse_mac(row.chassis_id)) continue;
        ports_of_chassis_[{other.device, row.chassis_id}].insert(row.port_id);
      }
    }
    return ports_of_chassis_[{match.device, match.neighbor->chassis_id}].size() > 1;
  }

  /// ESXi sends each port's name as the chassis ID, and a MAC as the port ID.
  bool take_chassis_id(Match& match) {
    const Neighbor& neighbor = *match.neighbor;
    if (neighbor.chassis_subtype == IdSubtype::mac || neighbor.chassis_id.empty() ||
        !mac_in_port_id(neighbor) || parse_mac(neighbor.chassis_id) ||
        parse_integer(neighbor.chassis_id)) {
      return false;
    }
    const Spelling& name = spellings_.described(match.device, neighbor.chassis_id);
    const PortId listed = devices_[match.device].find(name.key);
    const bool is_spare = listed == kNone && devices_[match.device].has_shape(name) &&
                          !devices_[match.device].whole_table;
    if ((listed == kNone && !is_spare) || is_shared_chassis_id(match)) return false;
    return is_spare ? take_unlisted(match, name, PortBasis::chassis_id)
                    : take(match, listed, PortBasis::chassis_id);
  }

  void identify_far_port(Match& match) {
    const Neighbor& neighbor = *match.neighbor;
    if (take_id(match) || take_description(match, neighbor.port_description)) return;
    if (take_chassis_id(match)) return;
    if (match.device < plan_.devices.size()) {
      take_spare_port(match);
      // A sheet can be wrong, so it comes after all that the neighbour says of itself.
      if (match.to != kNone || fabric_.listed_macs.empty()) return;
      take(match, port_of_listed_mac(match.device, mac_in_port_id(neighbor)), PortBasis::inventory);
      return;
    }
    // Any port of a foreign device is an unplanned one, so its name need not be exact.
    const Text& sent = sent_port_name(neighbor);
    if (!parse_mac(sent) && !parse_integer(sent) && !contains(sent, " ")) {
      take_unlisted(match, spellings_.reported(match.device, sent), PortBasis::description);
    }
  }

  /// Only names on fabric links count against a device: a host whose fabric cables are all out
  /// still has its management port, under a name unlike the planned ones.
  void note_schemes() {
    const auto note = [&](DeviceId device, const Spelling& name, bool faces_plan) {
      DevicePorts& known = devices_[device];
      if (known.uses_planned_scheme || name.logical) return;
      const auto same_cage = [&](const auto& port) {
        return spelled_[port.second]->cage == name.cage;
      };
      known.uses_planned_scheme =
          known.has_shape(name) ||
          (name.cage != kNone && std::ranges::any_of(known.planned, same_cage));
      known.uses_other_scheme |=
          faces_plan && !is_management_port(fabric_.devices[device].platform, name.name);
    };
    for (PortId port = 0; port < fabric_.ports.size(); ++port) {
      const DeviceId device = fabric_.ports[port].device;
      if (fabric_.ports[port].facts != nullptr)
        note(device, *spelled_[port], devices_[device].whole_table);
    }
    for (const Match& match : fabric_.matches) {
      const bool sees_plan =
          is_planned(match.to) || (match.to == kNone && match.device < plan_.devices.size());
      note(fabric_.ports[match.from].device, *spelled_[match.from], sees_plan);
      if (match.to != kNone) {
        note(match.device, *spelled_[match.to], is_planned(match.from));
      } else if (match.device != kNone && sends_a_name(match)) {
        note(match.device, spellings_.reported(match.device, sent_port_name(*match.neighbor)),
             is_planned(match.from));
      }
    }
  }

  bool sends_a_name(const Match& match) const {
    const Neighbor& neighbor = *match.neighbor;
    const Text& sent = sent_port_name(neighbor);
    return !sends_alias(match.device) && !neighbor.port_id_cut &&
           !parse_integer(neighbor.port_id) &&
           neighbor.port_subtype != IdSubtype::id_or_description && !parse_mac(sent) &&
           !contains(sent, " ");
  }

  void settle_identity(DeviceId id) {
    const DevicePorts& known = devices_[id];
    FabricDevice& device = fabric_.devices[id];
    device.other_naming =
        !known.planned.empty() && known.uses_other_scheme && !known.uses_planned_scheme;
    if (known.others.empty() && known.guessed.empty()) return;
    for (const auto& [key, port] : known.planned) {
      FabricPort& entry = fabric_.ports[port];
      if (known.whole_table && entry.facts == nullptr && !device.other_naming && !entry.silent) {
        entry.identity = PortIdentity::not_configured;
      }
    }
    std::vector<PortId> present;
    for (const auto* listed : {&known.others, &known.guessed}) {
      for (const auto& [key, port] : *listed) {
        FabricPort& entry = fabric_.ports[port];
        if (entry.identity == PortIdentity::logical) continue;
        if (device.other_naming) entry.identity = PortIdentity::unfamiliar;
        present.push_back(port);
      }
    }
    mark_other_breakouts(plan_, id, present, spelled_, fabric_);
  }

  const Plan& plan_;
  Fabric& fabric_;
  PortSpellings spellings_;
  std::vector<DevicePorts> devices_;
  std::vector<const Spelling*> spelled_;  // by PortId
  std::map<std::pair<DeviceId, std::string>, PortId> cut_ids_;
  std::map<std::pair<DeviceId, Text>, std::set<Text>> ports_of_chassis_;
};

}  // namespace

void identify_ports(const Plan& plan, const std::vector<FiledReport>& reports, Fabric& fabric) {
  PortIdentifier(plan, fabric).run(reports);
}

const Text& sent_port_name(const Neighbor& neighbor) {
  const bool no_name =
      neighbor.port_id.empty() || mac_in_port_id(neighbor) || parse_integer(neighbor.port_id);
  return no_name && !neighbor.port_description.empty() ? neighbor.port_description
                                                       : neighbor.port_id;
}

}  // namespace zaudit
