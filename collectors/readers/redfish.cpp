// What a BMC knows of its server: DMTF's Redfish schemas, and Dell's switch connections.
#include "collectors/readers/redfish.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "collectors/parse/words.h"
#include "collectors/readers/neighbor_table.h"
#include "collectors/readers/own_identity.h"
#include "collectors/readers/port_values.h"

namespace zaudit {
namespace {

constexpr std::string_view kOwnPort = "bmc";

/// Dell counts the partitions of NIC.Slot.2-1 as NIC.Slot.2-1-1 and so on.
std::string dell_port_name(std::string_view id) {
  if (id.starts_with("iDRAC.")) return std::string(kOwnPort);
  return std::string(std::ranges::count(id, '-') > 1 ? id.substr(0, id.rfind('-')) : id);
}

bool is_dell_port_id(std::string_view id) {
  return id.starts_with("NIC.") || id.starts_with("InfiniBand.");
}

/// "ADAPTER/PORT". Empty for the ports of GPUs, storage and the like.
std::string adapter_port_name(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  if (parts.size() < 4 || parts[parts.size() - 4] != "NetworkAdapters") return "";
  if (is_dell_port_id(parts.back())) return dell_port_name(parts.back());
  return fmt::format("{}/{}", parts[parts.size() - 3], parts.back());
}

/// An HGX tray has a system and a manager of its own, which are not the server's.
bool is_of_gpu_tray(std::string_view path) {
  return contains(path, "/HGX_");
}

/// "31:2F:31" as "1/1". What does not spell printable text is kept as it is.
Text text_of_octets(std::string_view octets) {
  std::string text;
  for (const std::string_view octet : split(octets, ':')) {
    uint8_t value = 0;
    const char* const end = octet.data() + octet.size();
    if (octet.size() != 2 || std::from_chars(octet.data(), end, value, 16).ptr != end)
      return octets;
    text += static_cast<char>(value);
  }
  while (text.ends_with('\0')) text.pop_back();
  const bool readable = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  return readable ? Text(text) : Text(octets);
}

Text mac_or_text(std::string_view id) {
  const Text mac = stated_mac(id);
  return mac.empty() ? stated_text(id) : mac;
}

std::optional<bool> redfish_link_state(JsonValue resource) {
  const std::string_view status = resource["LinkStatus"].string();
  if (is_among(status, "LinkUp Up")) return true;
  if (is_among(status, "LinkDown Down NoLink")) return false;
  return std::nullopt;
}

Text permanent_mac(JsonValue resource) {
  const Text permanent = stated_mac(resource["PermanentMACAddress"].string());
  return permanent.empty() ? stated_mac(resource["MACAddress"].string()) : permanent;
}

/// The USB link between a BMC and its host is no cable.
bool is_inner_interface(JsonValue resource) {
  const std::string id = lower(resource["Id"].string());
  return resource["Links"]["HostInterface"] || contains(id, "usb") || id.starts_with("tohost") ||
         id.starts_with("tomanager") || resource["EthernetInterfaceType"].string() == "Virtual";
}

class RedfishReader {
 public:
  explicit RedfishReader(JsonValue root) {
    if (root.is_object() && !root["@odata.id"]) {
      for (const JsonMember& member : root.members()) add(member.value);
    } else {
      for (const JsonValue resource : root.items()) add(resource);
    }
  }

  void read(DeviceReport& report) {
    read_system(report);
    for (const char* type : {"NetworkPort", "Port"}) {
      for (const auto& [path, port] : by_type_[type]) read_port(path, port);
    }
    drop_shared_macs();
    read_functions();
    read_system_interfaces();
    read_own_interface();
    for (const auto& [path, service] : by_type_["LldpService"]) {
      read_received(std::string(kOwnPort), service["LLDPReceive"]);
    }
    for (const auto& [path, row] : by_type_["DellSwitchConnection"]) read_dell_connection(row);
    hand_over(report);
  }

 private:
  void add(JsonValue resource) {
    const std::string_view path = redfish_path(resource);
    if (!path.empty() && !is_of_gpu_tray(path)) by_type_[redfish_type(resource)][path] = resource;
    for (const JsonValue member : resource["Members"].items()) {
      if (!redfish_type(member).empty()) add(member);
    }
  }

  PortFacts& port_named(const std::string& name) {
    const PortKind kind = name == kOwnPort ? PortKind::management : PortKind::physical;
    return ports_.try_emplace(name, PortFacts{.name = name, .kind = kind, .from_bmc = true})
        .first->second;
  }

  void read_system(DeviceReport& report) {
    std::vector<JsonValue> systems;
    for (const auto& [path, system] : by_type_["ComputerSystem"]) {
      if (!is_among(system["SystemType"].string(), "DPU Virtual OS")) systems.push_back(system);
    }
    // A BMC of several servers does not say which one was meant.
    if (systems.size() != 1) return;
    const JsonValue system = systems.front();
    // Dell's labels and packing lists have the service tag.
    if (system["Manufacturer"].string().starts_with("Dell")) {
      set_serial(report, system["SKU"].string());
    }
    if (report.serial.empty()) set_serial(report, system["SerialNumber"].string());
    report.own_name = stated_text(system["HostName"].string());
    is_off_ = system["PowerState"].string() == "Off";
  }

  void read_port(std::string_view path, JsonValue resource) {
    const bool own = contains(path, "/DedicatedNetworkPorts/");
    const std::string name = own ? std::string(kOwnPort) : adapter_port_name(path);
    for (const char* key : {"PortProtocol", "LinkNetworkTechnology", "ActiveLinkTechnology"}) {
      const std::string_view kind = resource[key].string();
      if (!kind.empty() && !is_among(kind, "Ethernet TCP RoCE RoCEv2")) return;
    }
    if (name.empty() || (own && ports_.contains(name) && redfish_link_state(resource) != true)) {
      return;
    }
    PortFacts& port = port_named(name);
    set_if_stated(port.link_up, redfish_link_state(resource));
    constexpr double kFastestGbps = 6400;
    const double gbps = resource["CurrentSpeedGbps"].decimal().value_or(0);
    if (port.link_up == true && gbps >= 0.01 && gbps <= kFastestGbps) {
      port.speed_mbps = static_cast<uint32_t>(std::lround(gbps * 1000));
    }
    const JsonValue ethernet = resource["Ethernet"];
    set_if_stated(port.mac, stated_mac(resource["AssociatedNetworkAddresses"].first().string()));
    set_if_stated(port.mac, stated_mac(ethernet["AssociatedMACAddresses"].first().string()));
    if (ethernet["LLDPTransmit"]["PortIdSubtype"].string() == "MacAddr") {
      set_if_stated(port.mac, stated_mac(ethernet["LLDPTransmit"]["PortId"].string()));
    }
    if (port.link_up != false && ethernet["LLDPEnabled"].boolean() != false) {
      read_received(name, ethernet["LLDPReceive"]);
    }
  }

  /// Some cards list their first port's address on every port.
  void drop_shared_macs() {
    std::map<Text, size_t> uses;
    for (const auto& [name, port] : ports_) ++uses[port.mac];
    for (auto& [name, port] : ports_) {
      if (uses[port.mac] > 1) port.mac = {};
    }
  }

  void read_functions() {
    for (const auto& [path, function] : by_type_["NetworkDeviceFunction"]) {
      const Text mac = permanent_mac(function["Ethernet"]);
      if (mac.empty() || function["NetDevFuncType"].string() == "InfiniBand") continue;
      for (const JsonValue holder : {function["Links"], function}) {
        for (const char* key : {"PhysicalNetworkPortAssignment", "PhysicalPortAssignment"}) {
          const std::string name = adapter_port_name(redfish_path(holder[key]));
          if (name.empty()) continue;
          if (port_named(name).mac.empty()) port_named(name).mac = mac;
          known_macs_.insert(mac);
        }
      }
    }
  }

  /// Those that no adapter has shown, such as ports on the main board.
  void read_system_interfaces() {
    for (const auto& [name, port] : ports_) known_macs_.insert(port.mac);
    for (const auto& [path, interface] : by_type_["EthernetInterface"]) {
      const Text mac = permanent_mac(interface);
      if (!contains(path, "/Systems/") || is_inner_interface(interface) || mac.empty()) continue;
      if (!known_macs_.insert(mac).second) continue;
      const std::string_view id = path.substr(path.rfind('/') + 1);
      PortFacts& port =
          port_named(is_dell_port_id(id) ? dell_port_name(id) : fmt::format("interface/{}", id));
      if (port.mac.empty()) port.mac = mac;
      if (!port.link_up) port.link_up = redfish_link_state(interface);
    }
  }

  void read_own_interface() {
    std::set<Text> macs;
    for (const auto& [path, interface] : by_type_["EthernetInterface"]) {
      if (contains(path, "/Managers/") && !is_inner_interface(interface) &&
          interface["InterfaceEnabled"].boolean() != false &&
          redfish_link_state(interface) != false) {
        macs.insert(permanent_mac(interface));
      }
    }
    macs.erase(Text());
    if (macs.size() == 1) port_named(std::string(kOwnPort)).mac = *macs.begin();
  }

  void read_received(const std::string& port, JsonValue received) {
    const std::string_view port_id = received["PortId"].string();
    Neighbor row{.port = port,
                 .chassis_id = mac_or_text(received["ChassisId"].string()),
                 .system_name = stated_text(received["SystemName"].string()),
                 .system_description = stated_text(received["SystemDescription"].string()),
                 .management_address = stated_text(received["ManagementAddressIPv4"].string()),
                 .chassis_subtype = subtype_named(received["ChassisIdSubtype"].string()),
                 .port_subtype = subtype_named(received["PortIdSubtype"].string())};
    // A name of six letters has as many octets as a MAC.
    row.port_id =
        row.port_subtype == IdSubtype::mac ? stated_mac(port_id) : text_of_octets(port_id);
    if (row.port_id.empty() || (row.chassis_id.empty() && row.system_name.empty())) return;
    port_named(port);
    neighbors_[port] = std::move(row);
  }

  /// In place of the IDs, an iDRAC writes "No Link", "Not Supported" and the like.
  void read_dell_connection(JsonValue row) {
    const std::string port = dell_port_name(row["FQDD"].string());
    const Text chassis = stated_mac(row["SwitchConnectionID"].string());
    const std::string_view port_id = row["SwitchPortConnectionID"].string();
    if (port.empty() || chassis.empty() || row["StaleData"].string() == "Stale") return;
    if (port_named(port).link_up == false) return;
    neighbors_.try_emplace(port, Neighbor{.port = port,
                                          .chassis_id = chassis,
                                          .port_id = port_id.starts_with("Not ") ? "" : port_id,
                                          .chassis_subtype = IdSubtype::mac});
  }

  void hand_over(DeviceReport& report) {
    const auto own = neighbors_.find(std::string(kOwnPort));
    const auto is_own_cable = [&](const auto& other) {
      return other.first != kOwnPort && other.second.chassis_id == own->second.chassis_id &&
             other.second.port_id == own->second.port_id;
    };
    // A BMC may share a port of its server.
    if (own != neighbors_.end() && std::ranges::any_of(neighbors_, is_own_cable)) {
      neighbors_.erase(own);
    }
    for (auto& [name, port] : ports_) {
      // What it last learned of a server that is now off may be any age.
      if (is_off_ && name != kOwnPort) {
        port.link_up.reset();
        port.speed_mbps.reset();
        neighbors_.erase(name);
      }
      report.ports.rows.push_back(std::move(port));
    }
    for (auto& [name, row] : neighbors_) report.neighbors.rows.push_back(std::move(row));
    report.neighbors.status = {
        .state = TableState::partial,
        .reason = is_off_ ? "its BMC says that it is powered off"
                          : "its BMC shows a neighbour only where the NIC passes one on",
        .scope = TableScope::bmc};
    report.ports.status = {.state = TableState::partial,
                           .reason = "a BMC may not know every port",
                           .scope = TableScope::bmc};
  }

  std::map<std::string_view, std::map<std::string_view, JsonValue>> by_type_;  // and by path
  std::map<std::string, PortFacts> ports_;
  std::map<std::string, Neighbor> neighbors_;  // by port
  std::set<Text> known_macs_;
  bool is_off_ = false;
};

bool is_redfish(const Output& output) {
  if (!redfish_path(output.json.first()).empty()) return true;
  return !redfish_path(output.json["/redfish/v1"]).empty() ||
         !redfish_path(output.json["/redfish/v1/"]).empty();
}

void read_redfish(const Output& output, DeviceReport& report) {
  RedfishReader(output.json).read(report);
}

}  // namespace

const Format kRedfish{"redfish", Syntax::json, is_redfish, read_redfish};

std::string_view redfish_path(JsonValue resource) {
  std::string_view path = resource["@odata.id"].string();
  if (!path.starts_with("/redfish/v1")) return "";
  if (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

std::string_view redfish_type(JsonValue resource) {
  const std::string_view type = resource["@odata.type"].string();
  return type.substr(type.rfind('.') + 1);
}

}  // namespace zaudit
