// `json0` wraps every value in an array and an object. `json` drops the wrapping where it can, and
// turns the name of an interface or a chassis into a key. One walk reads both.
#include <algorithm>

#include "collectors/lldp/formats.h"
#include "collectors/lldp/lldpd/entry.h"
#include "collectors/parse/output_limits.h"

namespace zaudit {
namespace {

JsonValue lldpd_leaf(const JsonValue& element) {
  const JsonValue value = element.first();
  return value.is_object() ? value["value"] : value;
}

LldpdChassis lldpd_json_chassis(const JsonValue& element) {
  JsonValue body = element.first();
  LldpdChassis chassis;
  if (const auto [id, name] = body.pick("id", "name");
      id.first()["type"].is_string() || name.is_array()) {
    chassis.name = lldpd_leaf(name).string();
  } else if (const JsonMember named = body.only_member(); named.value) {
    chassis.name = named.key;
    body = named.value;
  }
  const auto [id, description, address] = body.pick("id", "descr", "mgmt-ip");
  chassis.id_type = id.first()["type"].string();
  chassis.id = lldpd_leaf(id.first()).string();
  chassis.description = lldpd_leaf(description).string();
  chassis.address = lldpd_leaf(address).string();
  return chassis;
}

std::optional<int64_t> lldpd_json_chassis_ttl(const JsonValue& element) {
  const JsonValue body = element.first();
  if (const JsonValue ttl = body["ttl"]) return lldpd_leaf(ttl).integer();
  return lldpd_leaf(body.only_member().value["ttl"]).integer();
}

LldpdEntry lldpd_json_entry(std::string_view name, const JsonValue& body) {
  const auto [via, status, age, chassis, port, own_ttl, vlans, tlvs] =
      body.pick("via", "status", "age", "chassis", "port", "ttl", "vlan", "unknown-tlvs");
  const auto [id, desc, descr, ttl, frame_size] =
      port.first().pick("id", "desc", "descr", "ttl", "mfs");
  LldpdEntry entry{.interface = name,
                   .via = via.string(),
                   .status = lldpd_leaf(status).string(),
                   .age = age.string(),
                   .chassis = lldpd_json_chassis(chassis),
                   .port_id_type = id.first()["type"].string(),
                   .port_id = lldpd_leaf(id.first()).string(),
                   .port_description = lldpd_leaf(desc ? desc : descr).string(),
                   .ttl = lldpd_leaf(ttl).integer(),
                   .max_frame_size = lldpd_leaf(frame_size).integer()};
  entry.own = entry.via.empty() && own_ttl;
  // Older versions keep the TTL with the chassis.
  if (!entry.ttl) entry.ttl = lldpd_json_chassis_ttl(chassis);
  for (const JsonValue& vlan : vlans.items()) {
    if (vlan["pvid"].boolean() == true || vlan["pvid"].string() == "yes") {
      entry.port_vlan = vlan["vlan-id"].integer();
    }
  }
  for (const JsonValue& tlv : tlvs.first()["unknown-tlv"].items()) {
    entry.tlvs.push_back({tlv["oui"].string(), tlv["subtype"].integer(), tlv["value"].string()});
  }
  return entry;
}

/// The interfaces in one item of the list, by name.
std::vector<JsonMember> lldpd_json_interfaces(const JsonValue& item) {
  if (const JsonValue name = item["name"]; name.is_string()) return {{name.string(), item}};
  return item.members();
}

/// SONiC files the output of `show chassis` beside the neighbours.
JsonValue lldpd_json_local_chassis(const JsonValue& root) {
  const JsonValue merged = root["lldp_loc_chassis"];
  return (merged ? merged : root)["local-chassis"].first()["chassis"];
}

bool has_lldpd_json_table(const JsonValue& root) {
  const JsonValue table = root["lldp"].first();
  if (!table.is_object()) return false;
  const JsonValue list = table["interface"];
  if (!list) return table.members().empty();
  if (!list.first()) return list.is_array();
  return std::ranges::any_of(lldpd_json_interfaces(list.first()), [](const JsonMember& member) {
    return member.value["chassis"] || member.value["via"];
  });
}

bool is_lldpd_json(const Output& output) {
  return has_lldpd_json_table(output.json) || lldpd_json_local_chassis(output.json);
}

void read_lldpd_json(const Output& output, DeviceReport& report) {
  if (const JsonValue chassis = lldpd_json_local_chassis(output.json)) {
    add_lldpd_chassis(lldpd_json_chassis(chassis), report);
  }
  if (!has_lldpd_json_table(output.json)) return;
  for (const JsonValue& table : output.json["lldp"].items()) {
    const std::vector<JsonValue> items = table["interface"].items();
    report.neighbors.rows.reserve(std::min(items.size(), kMostRows));
    for (const JsonValue& item : items) {
      // The usual case, which needs no list.
      if (const auto [name, body] = item.only_member(); body.is_object()) {
        add_lldpd_entry(lldpd_json_entry(name, body), report);
        continue;
      }
      const std::vector<JsonMember> interfaces = lldpd_json_interfaces(item);
      if (interfaces.empty()) add_lldpd_entry({}, report);
      for (const auto& [name, body] : interfaces) {
        add_lldpd_entry(lldpd_json_entry(name, body), report);
      }
    }
  }
  finish_lldpd_neighbors(output, "", report);
}

}  // namespace

const Format kLldpdJson{"lldpd-json", Syntax::json, is_lldpd_json, read_lldpd_json};

}  // namespace zaudit
