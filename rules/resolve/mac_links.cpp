#include <algorithm>
#include <map>

#include "base/strings.h"
#include "model/platforms/platform.h"
#include "rules/resolve/device_names.h"
#include "rules/resolve/indirect_links.h"

namespace zaudit {
namespace {

// A switch confirms a live ARP entry within 25 minutes. Linux calls one stale after about 30 s.
constexpr uint32_t kOldestLearnedSeconds = 1800;
constexpr uint32_t kOldestStaleSeconds = 120;
constexpr Timestamp kClockSlackSeconds = 60;

struct MacOwner {
  DeviceId device = kNone;  // none where two claim it
  PortId port = kNone;
  bool any_port = false;  // several of its ports have it, or a bond or bridge does
  bool own_word = false;  // the device itself lists it

  PortId sure_port() const { return any_port ? kNone : port; }
};

class MacMatcher {
 public:
  MacMatcher(const Plan& plan, Fabric& fabric)
      : plan_(plan), fabric_(fabric), ports_(fabric.ports) {}

  std::vector<Match> run() {
    std::map<PortId, std::vector<PortEntry*>> by_port;
    for (PortEntry& entry : fabric_.entries) {
      if (ports_[entry.port].peer != kNone) continue;
      entry.doubt = first_doubt(entry);
      if (entry.doubt == EntryDoubt::none) by_port[entry.port].push_back(&entry);
    }
    if (by_port.empty()) return {};
    learn_owners();
    std::vector<Match> matches;
    for (const auto& [port, entries] : by_port) {
      Match match{.from = port};
      const EntryDoubt doubt = read_port(entries, match);
      for (PortEntry* entry : entries) entry->doubt = doubt;
      if (doubt != EntryDoubt::none) continue;
      const PortEntry& entry = *entries.front();
      const Text id = entry.mac == 0 ? Text() : format_mac(entry.mac);
      match.neighbor = &fabric_.indirect_rows.emplace_back(Neighbor{
          .port = ports_[port].facts != nullptr ? ports_[port].facts->name : ports_[port].name,
          .port_id = id,
          .system_name = entry.peer_name,
          .port_subtype = IdSubtype::mac,
          .protocol = entry.protocol,
          .age_seconds = entry.age_seconds});
      matches.push_back(match);
    }
    pair_sole_ports(matches);
    return matches;
  }

 private:
  bool is_planned(PortId port) const { return port < plan_.ports.size(); }
  const FabricDevice& device_of(PortId port) const { return fabric_.devices[ports_[port].device]; }

  bool has_later_tables(DeviceId device, Timestamp time) const {
    const DeviceReport* report = fabric_.devices[device].report;
    const auto is_later = [&](const TableStatus& table) {
      return table.has_rows() && table.captured_at - time > kSameRoundSeconds;
    };
    return report != nullptr && time != 0 &&
           (is_later(report->neighbors.status) || is_later(report->ports.status));
  }

  /// Whether the port's link came up after the entry was last confirmed.
  bool changed_since(PortId port, const PortEntry& entry) const {
    const PortFacts* facts = ports_[port].facts;
    if (facts == nullptr || !facts->readings.seconds_since_change || entry.captured_at == 0) {
      return false;
    }
    const Timestamp sampled =
        facts->readings.sampled_at.value_or(device_of(port).report->ports.status.captured_at);
    const auto steady = static_cast<Timestamp>(
        std::min<uint64_t>(*facts->readings.seconds_since_change, INT32_MAX));
    return sampled - steady >
           entry.captured_at - entry.age_seconds.value_or(0) + kClockSlackSeconds;
  }

  EntryDoubt first_doubt(const PortEntry& entry) const {
    const FabricPort& port = ports_[entry.port];
    const FabricDevice& device = device_of(entry.port);
    const bool management = is_management_port(device.platform, port.name) ||
                            (port.facts != nullptr && port.facts->kind == PortKind::management);
    if (port.identity != PortIdentity::identified ||
        (!is_planned(entry.port) && (management || device.host))) {
      return EntryDoubt::no_cable_end;
    }
    if (entry.state == EntryState::fixed) return EntryDoubt::fixed;
    const bool old = entry.state == EntryState::stale
                         ? entry.age_seconds.value_or(UINT32_MAX) > kOldestStaleSeconds
                         : entry.age_seconds.value_or(0) > kOldestLearnedSeconds;
    return old || has_later_tables(port.device, entry.captured_at) ||
                   changed_since(entry.port, entry)
               ? EntryDoubt::stale
               : EntryDoubt::none;
  }

  void add_owner(Mac mac, const MacOwner& claim) {
    MacOwner& owner = owners_.try_emplace(mac, claim).first->second;
    if (owner.device != claim.device) owner.device = kNone;
    if (owner.port == kNone) owner.port = claim.port;
    owner.any_port |= claim.any_port || (claim.port != kNone && claim.port != owner.port);
    owner.own_word |= claim.own_word;
  }
  void add_owner(std::string_view text, const MacOwner& claim) {
    if (const auto mac = parse_mac(text)) add_owner(*mac, claim);
  }

  DeviceId named_peer(const PortEntry& entry) const {
    const std::string_view name = bare_name(entry.peer_name);
    if (is_factory_name(name)) return kNone;
    const std::vector<DeviceId> found = names_.find(name).devices;
    return found.size() == 1 ? found[0] : kNone;
  }

  void learn_owners() {
    for (DeviceId id = 0; id < fabric_.devices.size(); ++id) {
      const FabricDevice& device = fabric_.devices[id];
      names_.add(device.name, id);
      if (device.report != nullptr) add_owner(device.report->chassis_id, {id});
      if (id >= plan_.devices.size()) continue;
      for (const Text& alias : plan_.devices[id].aliases) names_.add(alias, id);
      for (const Mac mac : plan_.devices[id].macs) add_owner(mac, {id});
    }
    for (PortId id = 0; id < ports_.size(); ++id) {
      const FabricPort& port = ports_[id];
      if (port.facts == nullptr) continue;
      if (port.identity != PortIdentity::logical) {
        add_owner(port.facts->mac, {port.device, id, false, true});
      } else if (!contains(port.name, ".")) {
        // A subinterface has its port's MAC, and sends through no other.
        add_owner(port.facts->mac, {port.device, kNone, true});
      }
    }
    for (const auto& [mac, listed] : fabric_.listed_macs) {
      if (listed.device != kNone) add_owner(mac, {listed.device, listed.port});
    }
    for (const Match& match : fabric_.matches) {
      if (match.device == kNone || !match.accepted()) continue;
      add_owner(match.neighbor->chassis_id, {match.device});
      add_owner(match.neighbor->port_id, {match.device});
    }
    for (const PortEntry& entry : fabric_.entries) {
      if (entry.mac == 0 || entry.peer_name.empty()) continue;
      if (const DeviceId peer = named_peer(entry); peer != kNone) add_owner(entry.mac, {peer});
    }
  }

  /// Fills in the one far end that all of a port's fresh entries show.
  EntryDoubt read_port(const std::vector<PortEntry*>& entries, Match& match) const {
    const bool several = std::ranges::any_of(
        entries, [&](const PortEntry* entry) { return entry->mac != entries.front()->mac; });
    bool routed = false;
    for (const PortEntry* entry : entries) {
      const auto known = owners_.find(entry->mac);
      const MacOwner owner = entry->mac == 0          ? MacOwner{named_peer(*entry)}
                             : known != owners_.end() ? known->second
                                                      : MacOwner();
      if (owner.device == kNone) {
        if (several) return EntryDoubt::several;
        return known != owners_.end() ? EntryDoubt::two_owners : EntryDoubt::no_owner;
      }
      const PortId port = owner.sure_port();
      if ((match.device != kNone && match.device != owner.device) ||
          (match.to != kNone && port != kNone && match.to != port)) {
        return EntryDoubt::several;
      }
      if (has_later_tables(owner.device, entry->captured_at) ||
          (port != kNone && changed_since(port, *entry))) {
        return EntryDoubt::stale;
      }
      match.device = owner.device;
      match.device_basis = entry->peer_name.empty() ? DeviceBasis::mac : DeviceBasis::name;
      routed |= entry->protocol != Protocol::mac_table;
      if (port == kNone) continue;
      match.to = port;
      match.port_basis = owner.own_word ? PortBasis::mac : PortBasis::inventory;
    }
    return doubt_of_link(match, routed);
  }

  EntryDoubt doubt_of_link(const Match& match, bool routed) const {
    const DeviceId near = ports_[match.from].device;
    if (match.device == near) return EntryDoubt::no_cable_end;
    if (!is_planned(match.from) && !is_planned(match.to)) return EntryDoubt::no_cable_end;
    if (is_planned(match.from) && may_be_bridged(match, routed)) return EntryDoubt::bridged;
    return is_open_to(fabric_, match.from, match.device) && !hears_stranger(match) &&
                   (match.to == kNone || is_open_to(fabric_, match.to, near))
               ? EntryDoubt::none
               : EntryDoubt::outranked;
  }

  /// Whether LLDP hears an unknown device whose port is not the one that the entry shows.
  bool hears_stranger(const Match& entry) const {
    if (entry.to == kNone) return false;
    const FabricPort& far = ports_[entry.to];
    const Platform* platform = device_of(entry.to).platform;
    const auto is_far_port = [&](const Text& sent) {
      if (const auto mac = parse_mac(sent)) {
        const auto owner = owners_.find(*mac);
        return owner != owners_.end() && owner->second.sure_port() == entry.to;
      }
      if (canonical_port(platform, sent) == canonical_port(platform, far.name)) return true;
      return far.facts != nullptr && !sent.empty() &&
             (sent == far.facts->name || sent == far.facts->alias ||
              (far.facts->if_index && sent == std::to_string(*far.facts->if_index)));
    };
    return std::ranges::any_of(fabric_.matches_at(entry.from), [&](const Match& heard) {
      return heard.accepted() && heard.device == kNone && !is_far_port(heard.neighbor->port_id);
    });
  }

  /// Whether the planned cable would show this too, if the device at its far end bridges. Only the
  /// routed port of another switch is not looked for behind that one.
  bool may_be_bridged(const Match& match, bool routed) const {
    const PortId planned = plan_.planned_peer(match.from);
    if (device_of(planned).host || ports_[planned].silent) return false;
    if (match.device == ports_[planned].device) {
      // A bridge sends with the MAC of one of its ports, on all of them.
      return match.to != kNone && match.to != planned && !routed;
    }
    if (!routed || fabric_.devices[match.device].host) return true;
    return match.to == kNone && device_of(match.from).host;
  }

  /// Many switches send one MAC from all ports. Two that see each other on one open port each are
  /// linked there, unless the plan has a second cable that either entry could be of.
  void pair_sole_ports(std::vector<Match>& matches) const {
    std::map<std::pair<DeviceId, DeviceId>, Match*> views;  // null where there are several
    for (Match& match : matches) {
      const auto [view, added] =
          views.try_emplace({ports_[match.from].device, match.device}, &match);
      if (!added) view->second = nullptr;
    }
    for (const auto& [devices, match] : views) {
      const auto back = views.find({devices.second, devices.first});
      if (match == nullptr || match->to != kNone || back == views.end()) continue;
      if (back->second == nullptr || devices.first >= plan_.devices.size()) continue;
      if (back->second->to != kNone && back->second->to != match->from) continue;
      const auto open_cables =
          std::ranges::count_if(plan_.devices[devices.first].ports, [&](PortId port) {
            return ports_[port].peer == kNone &&
                   ports_[plan_.planned_peer(port)].device == match->device;
          });
      if (open_cables > 1) continue;
      match->to = back->second->from;
      match->port_basis = PortBasis::far_end;
    }
  }

  const Plan& plan_;
  Fabric& fabric_;
  const std::vector<FabricPort>& ports_;
  DeviceNames names_;
  std::unordered_map<Mac, MacOwner> owners_;
};

}  // namespace

bool is_open_to(const Fabric& fabric, PortId port, DeviceId device) {
  const FabricPort& end = fabric.ports[port];
  if (end.peer != kNone || end.unresolved > UnresolvedReason::unknown_port) return false;
  return std::ranges::all_of(fabric.matches_at(port), [&](const Match& match) {
    return !match.accepted() || could_be(fabric, match, device);
  });
}

std::vector<Match> match_mac_entries(const Plan& plan, Fabric& fabric) {
  return MacMatcher(plan, fabric).run();
}

}  // namespace zaudit
