#pragma once

#include <unordered_map>
#include <vector>

#include "model/ip_prefix.h"
#include "rules/resolve/fabric.h"
#include "rules/resolve/port_spelling.h"

namespace zaudit {

constexpr std::string_view kAddressRule = "address";
constexpr std::string_view kBgpSessionRule = "bgp-session";
constexpr std::string_view kRouteRule = "route";

/// Whether the plan names the rule under `rules` or `acceptance`, or has `addresses`.
bool asks_for_rule(const Plan& plan, std::string_view rule);
/// The tables that a poll must ask for, beyond the usual ones.
std::vector<TableKind> routing_tables_asked_by(const Plan& plan);

bool has_session_rows(const FabricDevice& device);

enum class AddressState : uint8_t { unknown, right, wrong };

enum class SessionState : uint8_t { unknown, up, down, not_configured, wrong_peer };

struct LinkSession {
  SessionState state = SessionState::unknown;
  PortId port = kNone;              // the end that shows the fault
  const BgpSession* row = nullptr;  // that end's, unless it is not configured

  bool is_faulty() const { return state > SessionState::up; }
};

/// Puts each device's addresses and BGP sessions on its planned ports, as they are asked for.
class RoutedLinks {
 public:
  RoutedLinks(const Plan& plan, const Fabric& fabric);

  /// The planned port that a device calls so; kNone where there is none.
  PortId find_port(DeviceId device, std::string_view name);
  /// Whether the cable is known to carry nothing as planned, which a cabling rule reports.
  bool is_down(CableId cable) const;

  /// But for link-local ones.
  const std::vector<IpPrefix>& addresses_at(PortId port);
  /// Against the planned address.
  AddressState address_state(PortId port);
  LinkSession session_on(CableId cable);
  /// Whether the port has sessions and none is up, wherever its cable goes.
  bool has_only_down_sessions(PortId port);
  /// Whether a port of the device that shows no session is known to have none.
  bool lists_all_sessions(DeviceId device) const;

 private:
  struct PortRows {
    std::vector<IpPrefix> addresses;
    std::vector<const BgpSession*> sessions;
  };
  struct DeviceRows {
    std::unordered_map<uint32_t, PortId> ports;  // by the key of a spelling
    std::unordered_map<PortId, PortRows> rows;
    std::array<bool, 3> has_family{};  // by IpFamily: it lists an address of it
    bool addresses_read = false;
    bool sessions_read = false;
  };

  const DeviceRows& with_addresses(DeviceId device);
  const std::vector<const BgpSession*>& sessions_at(PortId port);
  void place_sessions(DeviceId device);
  bool has_wrong_peer(PortId port, const BgpSession& row);
  DeviceId owner_of_router_id(const Text& router_id);

  const Plan& plan_;
  const Fabric& fabric_;
  PortSpellings spellings_;
  TextPool names_;  // PortSpellings keeps views of the names that it is given
  std::vector<DeviceRows> devices_;
  std::optional<StringMap<DeviceId>> router_ids_;
};

}  // namespace zaudit
