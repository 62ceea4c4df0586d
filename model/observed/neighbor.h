#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/observed/table.h"

namespace zaudit {

/// What a chassis ID or port ID holds: the subtypes of IEEE 802.1AB, which numbers the two apart.
enum class IdSubtype : uint8_t {
  unknown,  // the output does not say
  chassis_component,
  interface_alias,
  port_component,
  mac,
  network_address,
  interface_name,
  agent_circuit,
  local,
  id_or_description,  // a column that holds either, such as Junos's "Port info"
};
constexpr auto enum_names(IdSubtype) {
  return std::array{"unknown", "chassis-component", "ifalias", "port-component",   "mac", "address",
                    "ifname",  "agent-circuit",     "local",   "id-or-description"};
}

enum class Protocol : uint8_t {
  lldp,
  infiniband,
  // The rest is indirect: a check makes such neighbours from other tables, and none is stored.
  arp,
  mac_table,
  bgp,
  module_serial,
};
constexpr auto enum_names(Protocol) {
  return std::array{"lldp", "infiniband", "arp", "mac-table", "bgp", "module-serial"};
}

/// One neighbour on one port, spelled as the device reported it.
struct Neighbor {
  Text port;  // empty where the output names no local port
  Text chassis_id;
  Text port_id;
  Text system_name;
  Text system_description;
  Text port_description;
  Text management_address;  // the first, where there are several
  IdSubtype chassis_subtype = IdSubtype::unknown;
  IdSubtype port_subtype = IdSubtype::unknown;
  bool name_cut = false;         // the name fills its column or ends in "...": it may be a prefix
  bool port_id_cut = false;      // likewise for the port ID
  std::optional<bool> disputed;  // another complete table of the same age lacks the row
  Protocol protocol = Protocol::lldp;  // each has a table of its own, so it is not among `fields`
  std::optional<uint32_t> ttl;
  std::optional<uint32_t> max_frame_size;
  std::optional<uint32_t> vlan;            // the port VLAN
  std::optional<uint32_t> pfc_priorities;  // DCBX: bit n is set when priority n is lossless
  std::optional<uint32_t> age_seconds;

  bool is_indirect() const { return protocol >= Protocol::arp; }
  bool operator==(const Neighbor&) const = default;

  template <class Self, class Visitor>
  static void fields(Self& self, Visitor&& visit) {
    visit("port", self.port);
    visit(Field("chassis_id").in_view("remote_chassis_id"), self.chassis_id);
    visit(Field("chassis_subtype").in_view("remote_chassis_subtype"), self.chassis_subtype);
    visit(Field("port_id").in_view("remote_port_id").unique(self.port_subtype == IdSubtype::mac),
          self.port_id);
    visit(Field("port_subtype").in_view("remote_port_subtype"), self.port_subtype);
    visit(Field("system_name").in_view("remote_system"), self.system_name);
    visit(Field("system_description").in_view("remote_system_description").long_text(),
          self.system_description);
    visit(Field("port_description").in_view("remote_port_description").long_text(),
          self.port_description);
    visit(Field("management_address").in_view("remote_management_address"),
          self.management_address);
    visit("name_cut", self.name_cut);
    visit("port_id_cut", self.port_id_cut);
    visit("ttl", self.ttl);
    visit("max_frame_size", self.max_frame_size);
    visit("vlan", self.vlan);
    visit("pfc_priorities", self.pfc_priorities);
    visit("disputed", self.disputed);
  }
  template <class Self, class Visitor>
  static void changing_fields(Self& self, Visitor&& visit) {
    visit("age_seconds", self.age_seconds);
  }
};

/// Whether two rows can show one peer, as far as each is stated and not cut short.
bool can_be_one_peer(const Neighbor& a, const Neighbor& b);
std::string neighbor_key(const Neighbor& row, const Platform* platform);
/// Of one port's rows, drops each that says no more than another does.
void drop_repeated_neighbors(std::vector<Neighbor>& rows);

constexpr size_t kMostNeighborsOnPort = 1024;

inline constexpr TableSpec<Neighbor> kNeighborSpec{
    .view = "neighbors",
    .noun = "neighbours",
    .subject = &Neighbor::port,
    .key = neighbor_key,
    .most_on_port = kMostNeighborsOnPort,
    .drop_repeats = drop_repeated_neighbors,
    .first_columns =
        "port remote_chassis_id remote_chassis_subtype remote_port_id remote_port_subtype "
        "remote_system remote_system_description remote_port_description remote_management_address "
        "name_cut port_id_cut ttl max_frame_size vlan pfc_priorities age_seconds captured_at"};

}  // namespace zaudit
