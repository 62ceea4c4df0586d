#include "rules/checks/routing/routed_links.h"

#include <algorithm>
#include <map>

#include "base/sort_unique.h"
#include "base/strings.h"
#include "model/plan/addresses.h"
#include "rules/rule.h"

namespace zaudit {
namespace {

// Two ends that were read within this time speak of one state.
constexpr Timestamp kSameSessionSeconds = 120;

bool is_down_session(const BgpSession* row) {
  return row->state != BgpState::established && row->state != BgpState::unknown;
}

}  // namespace

bool asks_for_rule(const Plan& plan, std::string_view rule) {
  const auto& required = plan.policy.acceptance_require;
  return plan.addresses || setting_for(plan, rule) != nullptr ||
         (required && std::ranges::count(*required, rule) > 0) ||
         (rule == kAddressRule && plans_addresses(plan));
}

std::vector<TableKind> routing_tables_asked_by(const Plan& plan) {
  std::vector<TableKind> tables;
  for (const std::string_view name : {kAddressRule, kBgpSessionRule, kRouteRule}) {
    if (!is_enabled(plan, name) || !asks_for_rule(plan, name)) continue;
    std::ranges::copy(find_rule(name)->reads, std::back_inserter(tables));
  }
  sort_unique(tables);
  return tables;
}

bool has_session_rows(const FabricDevice& device) {
  return device.report != nullptr && device.report->bgp.status.has_rows();
}

RoutedLinks::RoutedLinks(const Plan& plan, const Fabric& fabric)
    : plan_(plan), fabric_(fabric), spellings_(plan, fabric), devices_(plan.devices.size()) {}

PortId RoutedLinks::find_port(DeviceId device, std::string_view name) {
  std::unordered_map<uint32_t, PortId>& ports = devices_[device].ports;
  if (ports.empty()) {
    for (const PortId port : plan_.devices[device].ports) {
      // The plan may use an alias, where the port table has the name that routing uses.
      const PortFacts* facts = fabric_.ports[port].facts;
      if (facts != nullptr) ports.emplace(spellings_.reported(device, facts->name).key, port);
      ports[spellings_.planned(device, plan_.ports[port].name).key] = port;
    }
  }
  const auto found = ports.find(spellings_.reported(device, names_.intern(name)).key);
  return found == ports.end() ? kNone : found->second;
}

bool RoutedLinks::is_down(CableId cable) const {
  const CableState state = fabric_.states[cable];
  if (state == CableState::ok) return false;
  if (state != CableState::unverified && state != CableState::out_of_scope) return true;
  return std::ranges::any_of(plan_.cables[cable].ends, [&](PortId port) {
    const FabricPort& end = fabric_.ports[port];
    return plan_.device_of(port).absent || end.identity == PortIdentity::not_configured ||
           end.identity == PortIdentity::other_breakout ||
           (end.facts != nullptr && end.facts->link_up == false);
  });
}

const RoutedLinks::DeviceRows& RoutedLinks::with_addresses(DeviceId device) {
  DeviceRows& known = devices_[device];
  const DeviceReport* report = fabric_.devices[device].report;
  if (std::exchange(known.addresses_read, true) || report == nullptr) return known;
  for (const PortAddress& row : report->addresses.rows) {
    const IpPrefix address = parse_prefix(row.address);
    known.has_family[static_cast<size_t>(address.family)] = true;
    if (!address || address.is_link_local()) continue;
    const PortId port = find_port(device, row.port);
    if (port != kNone) known.rows[port].addresses.push_back(address);
  }
  return known;
}

const std::vector<IpPrefix>& RoutedLinks::addresses_at(PortId port) {
  static const std::vector<IpPrefix> kNoAddresses;
  const auto& rows = with_addresses(plan_.ports[port].device).rows;
  const auto found = rows.find(port);
  return found == rows.end() ? kNoAddresses : found->second.addresses;
}

AddressState RoutedLinks::address_state(PortId port) {
  const IpPrefix planned = planned_address(plan_, port);
  const FabricDevice& device = fabric_.devices[plan_.ports[port].device];
  if (!planned || device.report == nullptr) return AddressState::unknown;
  const std::vector<IpPrefix>& found = addresses_at(port);
  if (std::ranges::count(found, planned) > 0) return AddressState::right;
  if (std::ranges::count(found, planned.family, &IpPrefix::family) > 0) return AddressState::wrong;
  // systemd-networkd takes the addresses off a port that has no link.
  const bool lack_counts =
      device.report->addresses.status.state == TableState::complete && !device.other_naming &&
      devices_[plan_.ports[port].device].has_family[static_cast<size_t>(planned.family)] &&
      !is_down(plan_.ports[port].cable);
  return lack_counts ? AddressState::wrong : AddressState::unknown;
}

/// A numbered session is on the port whose subnet holds its peer.
void RoutedLinks::place_sessions(DeviceId device) {
  const DeviceReport& report = *fabric_.devices[device].report;
  // A subinterface's session runs over its parent's cable.
  const auto cabled_port = [&](std::string_view name) {
    const PortId port = find_port(device, name);
    return port != kNone ? port : find_port(device, name.substr(0, name.rfind('.')));
  };
  std::map<std::pair<IpFamily, IpBits>, std::pair<IpPrefix, PortId>> subnets;
  const auto add_subnet = [&](const IpPrefix& subnet, PortId port) {
    if (!subnet || subnet.is_one_address() || subnet.is_link_local() || port == kNone) return;
    subnets.try_emplace({subnet.family, subnet.first()}, subnet, port);
  };
  if (std::ranges::any_of(report.bgp.rows, &Text::empty, &BgpSession::port)) {
    for (const PortAddress& row : report.addresses.rows) {
      add_subnet(parse_prefix(row.address), cabled_port(row.port));
    }
    for (const Route& row : report.routes.rows) {
      if (row.protocol == "connected") add_subnet(parse_prefix(row.prefix), cabled_port(row.ports));
    }
    for (const PortId port : plan_.devices[device].ports) {
      add_subnet(planned_address(plan_, port), port);
    }
  }
  for (const BgpSession& row : report.bgp.rows) {
    PortId port = row.port.empty() ? kNone : cabled_port(row.port);
    const IpPrefix peer = parse_prefix(row.peer_address);
    const auto after = subnets.upper_bound({peer.family, peer.bits});
    if (row.port.empty() && after != subnets.begin()) {
      const auto& [subnet, owner] = std::prev(after)->second;
      if (subnet.holds(peer)) port = owner;
    }
    if (port != kNone) devices_[device].rows[port].sessions.push_back(&row);
  }
}

const std::vector<const BgpSession*>& RoutedLinks::sessions_at(PortId port) {
  static const std::vector<const BgpSession*> kNoSessions;
  const DeviceId device = plan_.ports[port].device;
  DeviceRows& known = devices_[device];
  if (!std::exchange(known.sessions_read, true) && fabric_.devices[device].report != nullptr) {
    place_sessions(device);
  }
  const auto found = known.rows.find(port);
  return found == known.rows.end() ? kNoSessions : found->second.sessions;
}

/// kNone where no planned device, or more than one, says that it has the id.
DeviceId RoutedLinks::owner_of_router_id(const Text& router_id) {
  if (!router_ids_) {
    router_ids_.emplace();
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      const DeviceReport* report = fabric_.devices[id].report;
      if (report == nullptr) continue;
      for (const BgpSession& row : report->bgp.rows) {
        DeviceId& owner = router_ids_->try_emplace(row.local_router_id.str(), id).first->second;
        if (owner != id) owner = kNone;
      }
    }
  }
  const auto found = router_ids_->find(router_id.view());
  return router_id.empty() || found == router_ids_->end() ? kNone : found->second;
}

bool RoutedLinks::has_wrong_peer(PortId port, const BgpSession& row) {
  const DeviceId wanted = plan_.ports[plan_.planned_peer(port)].device;
  if (plans_session(plan_, plan_.ports[port].cable) && row.peer_asn) {
    return *row.peer_asn != plan_.addresses->switches[wanted].asn;
  }
  const DeviceId named = plan_.find_device(row.peer_name);
  const DeviceId by_id = owner_of_router_id(row.peer_router_id);
  // An uncollected peer may share its router id with another device, so an id alone is not enough.
  const DeviceReport* far = fabric_.devices[wanted].report;
  const bool id_differs = by_id != kNone && by_id != wanted && far != nullptr &&
                          !far->bgp.rows.empty() && !far->bgp.rows[0].local_router_id.empty();
  return id_differs || (named != kNone && named != wanted && by_id != wanted);
}

/// A session that could be put on no port, such as a numbered one, may be the one that is wanted.
bool RoutedLinks::lists_all_sessions(DeviceId device) const {
  const DeviceReport* report = fabric_.devices[device].report;
  return report != nullptr && report->bgp.status.state == TableState::complete &&
         !fabric_.devices[device].other_naming &&
         (report->addresses.status.has_rows() ||
          std::ranges::none_of(report->bgp.rows, &Text::empty, &BgpSession::port));
}

bool RoutedLinks::has_only_down_sessions(PortId port) {
  if (!has_session_rows(fabric_.devices[plan_.ports[port].device])) return false;
  const std::vector<const BgpSession*>& rows = sessions_at(port);
  return !rows.empty() && std::ranges::all_of(rows, is_down_session);
}

LinkSession RoutedLinks::session_on(CableId cable) {
  LinkSession worst;
  Timestamp fault_seen = 0;
  std::optional<Timestamp> up_seen;
  // What one end did says more than what the other suffers.
  const auto weight = [](const LinkSession& session) {
    return session.row != nullptr && session.row->state == BgpState::shut_down ? 3
           : session.state == SessionState::not_configured                     ? 2
                                                           : int{session.is_faulty()};
  };
  for (const PortId port : plan_.cables[cable].ends) {
    const FabricDevice& device = fabric_.devices[plan_.ports[port].device];
    if (!has_session_rows(device)) continue;
    const TableStatus& status = device.report->bgp.status;
    const std::vector<const BgpSession*>& rows = sessions_at(port);
    LinkSession own;
    for (const BgpSession* row : rows) {
      LinkSession shown{SessionState::unknown, port, row};
      if (is_down_session(row)) shown.state = SessionState::down;
      if (row->state == BgpState::established) {
        shown.state = has_wrong_peer(port, *row) ? SessionState::wrong_peer : SessionState::up;
      }
      if (own.state == SessionState::unknown || weight(shown) > weight(own)) own = shown;
    }
    if (rows.empty() && plans_session(plan_, cable) &&
        lists_all_sessions(plan_.ports[port].device)) {
      own = {SessionState::not_configured, port};
    }
    if (own.state == SessionState::up) up_seen = std::max(up_seen.value_or(0), status.captured_at);
    if (own.is_faulty()) fault_seen = std::max(fault_seen, status.captured_at);
    if (weight(own) > weight(worst)) worst = own;
  }
  const bool outdated = up_seen && worst.state != SessionState::wrong_peer &&
                        *up_seen > fault_seen + kSameSessionSeconds;
  return up_seen && (!worst.is_faulty() || outdated) ? LinkSession{SessionState::up} : worst;
}

}  // namespace zaudit
