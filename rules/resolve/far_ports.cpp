#include "rules/resolve/far_ports.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "rules/resolve/port_identity.h"

namespace zaudit {
namespace {

std::optional<Mac> mac_in_port_id(const Neighbor& neighbor) {
  // NVUE calls every port ID a name.
  if (neighbor.port_subtype == IdSubtype::interface_name && !contains(neighbor.port_id, ":")) {
    return std::nullopt;
  }
  return parse_mac(neighbor.port_id);
}

class FarPortFinder {
 public:
  FarPortFinder(const Plan& plan, KnownPorts& ports, Fabric& fabric)
      : plan_(plan), ports_(ports), fabric_(fabric) {}

  void identify(Match& match) {
    const Neighbor& neighbor = *match.neighbor;
    if (take_id(match) || take_description(match, neighbor.port_description)) return;
    if (take_chassis_id(match)) return;
    if (match.device < plan_.devices.size()) {
      take_spare_port(match);
      // A sheet can be wrong, so it comes after all that the neighbour says of itself.
      if (match.to != kNone || fabric_.listed_macs.empty()) return;
      take(match, ports_.port_of_listed_mac(match.device, mac_in_port_id(neighbor)),
           PortBasis::inventory);
      return;
    }
    // Any port of a foreign device is an unplanned one, so its name need not be exact.
    const Text& sent = sent_port_name(neighbor);
    if (!parse_mac(sent) && !parse_integer(sent) && !contains(sent, " ")) {
      take_unlisted(match, ports_.spellings().reported(match.device, sent), PortBasis::description);
    }
  }

 private:
  bool take(Match& match, PortId port, PortBasis basis) const {
    if (port == kNone || fabric_.ports[port].identity == PortIdentity::logical) return false;
    match.to = port;
    match.port_basis = basis;
    return true;
  }

  bool take_description(Match& match, const Text& description) {
    if (description.empty()) return false;
    const uint32_t key = ports_.spellings().described(match.device, description).key;
    return take(match, ports_.of(match.device).find(key), PortBasis::description);
  }

  bool take_mac(Match& match, Mac mac) {
    const DevicePorts& known = ports_.of(match.device);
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
    const DevicePorts& known = ports_.of(match.device);
    const PortId named =
        known.find(ports_.spellings().reported(match.device, match.neighbor->port_id).key);
    const PortId indexed =
        number == static_cast<uint32_t>(number) ? known.if_indexes.find(number) : kNone;
    if (named != kNone && indexed != kNone && named != indexed) return false;
    return take(match, named, PortBasis::id) || take(match, indexed, PortBasis::if_index);
  }

  bool take_cut_id(Match& match) {
    const Platform* platform = fabric_.devices[match.device].platform;
    std::string start = canonical_port(platform, match.neighbor->port_id);
    // With no whole port table, the start may as well be that of a port that the plan lacks.
    const bool all_known = ports_.of(match.device).whole_table;
    if (!all_known && start.ends_with('.')) return false;
    while (start.ends_with('.')) start.pop_back();
    const auto [entry, added] = cut_ids_.try_emplace({match.device, start}, kNone);
    if (added) {
      Owners<int> fitting;
      const auto consider = [&](PortId port) {
        const std::string name = canonical_port(platform, fabric_.ports[port].name);
        if (name.starts_with(start)) fitting.add(0, all_known || name == start ? port : kNone);
      };
      for (const auto& [key, port] : ports_.of(match.device).planned) consider(port);
      for (const auto& [key, port] : ports_.of(match.device).others) consider(port);
      entry->second = fitting.find(0);
    }
    return take(match, entry->second, PortBasis::cut_id);
  }

  bool take_unlisted(Match& match, const Spelling& name, PortBasis basis) {
    return !name.logical && take(match, ports_.guessed_port(match.device, name), basis);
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
    const DevicePorts& known = ports_.of(match.device);
    const Spelling& name = ports_.spellings().reported(match.device, match.neighbor->port_id);
    const PortId aliased = known.aliases.find(name.key);
    if (ports_.sends_alias(match.device) && take(match, aliased, PortBasis::alias)) return true;
    if (take(match, known.find(name.key), PortBasis::id)) {
      if (!ports_.is_planned(match.to)) prefer_long_name(match.to, name.name);
      return true;
    }
    if (take(match, aliased, PortBasis::alias)) return true;
    return !ports_.sends_alias(match.device) && match.device < plan_.devices.size() &&
           ports_.is_familiar(match.device, name) && take_unlisted(match, name, PortBasis::id);
  }

  bool take_id(Match& match) {
    const Neighbor& neighbor = *match.neighbor;
    if (neighbor.port_id.empty()) return false;
    if (neighbor.port_subtype == IdSubtype::mac && ports_.of(match.device).macs.empty())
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
    if (ports_.of(device).whole_table) return;
    const auto take_if_familiar = [&](const Text& sent) {
      const Spelling& name = ports_.spellings().described(device, sent);
      return ports_.is_familiar(device, name) && take_unlisted(match, name, PortBasis::description);
    };
    const bool describes_itself = neighbor.port_id.empty() || mac_in_port_id(neighbor) ||
                                  ports_.has_habit(device, &Platform::describes_by_name);
    if (describes_itself && take_if_familiar(neighbor.port_description)) return;
    const bool may_be_name =
        neighbor.port_subtype == IdSubtype::id_or_description || ports_.sends_alias(device);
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
    const Spelling& name = ports_.spellings().described(match.device, neighbor.chassis_id);
    const PortId listed = ports_.of(match.device).find(name.key);
    const bool is_spare = listed == kNone && ports_.of(match.device).has_shape(name) &&
                          !ports_.of(match.device).whole_table;
    if ((listed == kNone && !is_spare) || is_shared_chassis_id(match)) return false;
    return is_spare ? take_unlisted(match, name, PortBasis::chassis_id)
                    : take(match, listed, PortBasis::chassis_id);
  }

  const Plan& plan_;
  KnownPorts& ports_;
  Fabric& fabric_;
  std::map<std::pair<DeviceId, std::string>, PortId> cut_ids_;
  std::map<std::pair<DeviceId, Text>, std::set<Text>> ports_of_chassis_;
};

}  // namespace

void identify_far_ports(const Plan& plan, KnownPorts& ports, Fabric& fabric) {
  FarPortFinder finder(plan, ports, fabric);
  for (Match& match : fabric.matches) {
    if (match.device != kNone) finder.identify(match);
  }
}

const Text& sent_port_name(const Neighbor& neighbor) {
  const bool no_name =
      neighbor.port_id.empty() || mac_in_port_id(neighbor) || parse_integer(neighbor.port_id);
  return no_name && !neighbor.port_description.empty() ? neighbor.port_description
                                                       : neighbor.port_id;
}

}  // namespace zaudit
