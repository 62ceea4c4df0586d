#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <tuple>

#include "base/strings.h"
#include "io/long_json.h"
#include "plan/lists/breakout_legs.h"
#include "plan/lists/formats.h"
#include "plan/lists/netbox_client.h"

namespace zaudit {
namespace {

/// An interface, as the list gave it or as another's far end. NetBox's ids are numbers, and
/// Nautobot's are UUIDs.
struct NetboxPort {
  Text id;
  Text name;
  Text device;  // its id
  Text module;  // in Nautobot, what stands between it and its device
  Text cable;
  Text label;
  std::vector<uint32_t> peers;  // indexes of ports
  uint32_t place = 0;           // 0 for a far end that the list lacks
  int64_t kbps = 0;
  bool reachable = true;
  bool infiniband = false;
  bool left_out = false;
  bool orders_peers = false;  // it listed several itself, and so in the order of its positions
  uint32_t connector = 0;     // of a breakout cable, from 1
  uint32_t positions = 0;
};

bool is_uuid(std::string_view id) {
  return contains(id, "-");
}

/// The ends of a cable in Nautobot 3.2, by side and connector. They are keyed "a1" and "b2", or
/// in its betas by side and then by number.
std::array<std::vector<JsonMember>, 2> connectors_of(JsonValue terminations) {
  std::array<std::vector<JsonMember>, 2> sides;
  for (const auto& [key, value] : terminations.members()) {
    if (key.empty()) continue;
    std::vector<JsonMember>& side = sides[lower(key[0]) == 'a' ? 0 : 1];
    if (key.size() == 1) {
      side = value.members();
    } else {
      side.push_back({trailing_digits(key), value});
    }
  }
  return sides;
}

struct NetboxDevice {
  Text name;
  Text role;
  Text platform;
  Text rack;
  Text unit;
  Text address;
};

/// Takes each interface's far end from the path that the server traced, through any patch panels.
class NetboxPaths {
 public:
  NetboxPaths(const ListSource& source, ListBuilder& builder)
      : source_(source), builder_(builder) {}

  void read_interface(JsonValue interface) {
    if (!interface["name"].is_string() ||
        !(interface["device"].is_object() || interface["module"].is_object())) {
      throw Error(builder_.file(), "", "expected NetBox's list of interfaces (dcim/interfaces)");
    }
    // Nautobot's interfaces have one endpoint, as NetBox's had before 3.3.
    const std::string key =
        interface["connected_endpoints"] ? "connected_endpoints" : "connected_endpoint";
    const std::vector<JsonValue> peers = interface[key].items();
    if (interface["cable"].items().empty() && peers.empty()) return;
    const uint32_t own = note_port(interface);
    const std::string_view peer_type = interface[key + "_type"].string();
    NetboxPort& port = ports_[own];
    port.place = interface["id"].integer().value_or(listed_.size() + 1);
    port.label = interface["cable"]["label"].text();
    port.kbps = interface["speed"].integer().value_or(0);
    port.reachable = interface[key + "_reachable"].boolean().value_or(true);
    listed_.push_back(own);
    builder_.move_to("interface ", port.place);
    port.left_out = true;
    if (peers.empty() || (!peer_type.empty() && peer_type != "dcim.interface")) {
      return builder_.leave_out("paths that stop at a patch panel or circuit");
    }
    port.infiniband = interface["type"]["value"].string().starts_with("infiniband");
    port.left_out = false;
    port.orders_peers = peers.size() > 1;
    if (port.orders_peers) port.peers.clear();
    for (const JsonValue peer : peers) {
      if (peer.is_object()) join(own, note_port(peer));
    }
  }

  /// What only the API can tell. None of it is needed for a plain, connected cable.
  void ask(NetboxClient& client) {
    const auto attempt = [&](std::string_view lacking, const char* kind, auto read) {
      try {
        (this->*read)(client);
      } catch (const Error& error) {
        builder_.report(Severity::warning, kind,
                        fmt::format("{} are lacking: {}", lacking, error.what()), "devices");
      }
    };
    attempt("the devices of modules", "devices-not-read", &NetboxPaths::read_modules);
    attempt("roles, racks and addresses", "devices-not-read", &NetboxPaths::read_devices);
    attempt("the status and legs of cables", "cables-not-read", &NetboxPaths::read_cables);
  }

  void add_cables(MemoryLimit* memory = nullptr) {
    for (const uint32_t own : listed_) {
      if (memory != nullptr) memory->count_input(sizeof(NetboxPort));
      const NetboxPort& port = ports_[own];
      if (port.left_out) continue;
      builder_.move_to("interface ", port.place);
      for (const uint32_t far : port.peers) add_cable(own, far);
    }
    for (const auto& [id, device] : devices_) {
      builder_.move_to("device ", parse_integer(id).value_or(0));
      builder_.describe_device(
          {device.name, device.role, device.platform, device.rack, device.unit, device.address});
    }
  }

 private:
  uint32_t note_port(JsonValue interface) {
    const Text id = interface["id"].text();
    const Text device = interface["device"]["id"].text();
    // An id alone is enough in Nautobot, which may give no more of a far end.
    const std::string key =
        is_uuid(id) ? id.str() : fmt::format("{} {}", device.view(), interface["name"].string());
    const auto [entry, added] = port_indexes_.try_emplace(key, ports_.size());
    if (added) ports_.push_back({id});
    NetboxPort& port = ports_[entry->second];
    const auto take = [&](Text& field, const Text& text) {
      if (!text.empty()) field = texts_.intern(text);
    };
    take(port.name, interface["name"].text());
    take(port.device, device);
    take(port.module, interface["module"]["id"].text());
    const JsonValue cable = interface["cable"];
    take(port.cable, cable.is_object() ? cable["id"].text() : cable.text());
    if (!device.empty()) take(devices_[device.str()].name, interface["device"]["name"].text());
    return entry->second;
  }

  void join(uint32_t a, uint32_t b) {
    constexpr size_t kMostPeersKept = 64;  // past any breakout, and so enough for the error
    for (const auto& [near, far] : {std::pair(a, b), std::pair(b, a)}) {
      std::vector<uint32_t>& peers = ports_[near].peers;
      if (std::ranges::count(peers, far) == 0 && peers.size() < kMostPeersKept)
        peers.push_back(far);
    }
  }

  void read_modules(NetboxClient& client) {
    constexpr int kDeepestModule = 8;
    for (int depth = 0; depth < kDeepestModule; ++depth) {
      std::set<std::string> ids;
      for (const NetboxPort& port : ports_) {
        if (port.device.empty() && !port.module.empty()) ids.insert(port.module.str());
      }
      StringMap<std::pair<Text, Text>> parents;
      client.each_with("dcim/modules", "id", ids, [&](JsonValue module) {
        const JsonValue bay = module["parent_module_bay"];
        parents[module["id"].text().str()] = {bay["parent_device"]["id"].text(),
                                              bay["parent_module"]["id"].text()};
      });
      for (NetboxPort& port : ports_) {
        if (!port.device.empty()) continue;
        std::tie(port.device, port.module) = parents[port.module.str()];
        if (!port.device.empty()) devices_.try_emplace(port.device.str());
      }
    }
  }

  void read_devices(NetboxClient& client) {
    std::set<std::string> ids;
    for (const auto& [id, device] : devices_) ids.insert(id);
    client.each_with("dcim/devices", "id", ids, [&](JsonValue device) {
      const auto either = [&](const char* key, const char* other) {
        return device[key].is_object() ? device[key] : device[other];
      };
      const auto known = devices_.find(device["id"].text().str());
      if (known == devices_.end()) return;
      known->second = {
          device["name"].is_string() ? device["name"].text() : known->second.name,
          either("role", "device_role")["name"].text(),
          device["platform"]["name"].text(),
          device["rack"]["name"].text(),
          device["position"].text(),
          (device["primary_ip"].is_object() ? device["primary_ip"]
                                            : either("primary_ip4", "primary_ip6"))["address"]
              .text()};
    });
  }

  void read_cables(NetboxClient& client) {
    std::set<std::string> inactive;
    std::set<std::string> breakouts;
    std::set<std::string> breakout_ends;
    StringMap<NetboxPort*> by_id;
    for (NetboxPort& port : ports_) {
      if (port.cable.empty() || port.left_out) continue;
      if (!port.reachable) inactive.insert(port.cable.str());
      by_id[port.id.str()] = &port;
      if (port.peers.size() < 2) continue;
      breakouts.insert(port.cable.str());
      breakout_ends.insert(port.id.str());
      for (const uint32_t leg : port.peers) breakout_ends.insert(ports_[leg].id.str());
    }
    const auto place = [&](JsonValue id, std::optional<int64_t> connector, size_t positions) {
      const auto port = by_id.find(id.text().view());
      if (port == by_id.end() || !connector || *connector > UINT8_MAX || *connector < 1) return;
      port->second->connector = *connector;
      port->second->positions = positions;
    };
    if (client.is_nautobot()) inactive.insert(breakouts.begin(), breakouts.end());
    client.each_with("dcim/cables", "id", inactive, [&](JsonValue cable) {
      const JsonValue status = cable["status"];
      if (listed_status((status["value"] ? status["value"] : status["name"]).string()) ==
          CableStatus::decommissioned) {
        decommissioned_.insert(cable["id"].text().str());
      }
      const auto sides = connectors_of(cable["terminations"]);
      for (size_t side = 0; side < 2; ++side) {
        for (const auto& [connector, end] : sides[side]) {
          place(end["id"], parse_integer(connector), sides[1 - side].size());
        }
      }
    });
    if (client.is_nautobot()) return;
    // Of several values for its filter `cable`, NetBox takes only the last.
    client.each_with(
        "dcim/cable-terminations", "termination_id", breakout_ends, [&](JsonValue end) {
          if (end["termination_type"].string() != "dcim.interface") return;
          place(end["termination_id"], end["connector"].integer(), end["positions"].items().size());
        });
  }

  const NetboxDevice& device_of(const NetboxPort& port) {
    const NetboxDevice& device = devices_[port.device.str()];
    if (device.name.empty()) return device;
    Text& owner = owners_.try_emplace(device.name.str(), port.device).first->second;
    if (owner != port.device && !owner.empty()) {
      owner = {};
      builder_.report(Severity::error, "shared-identity",
                      fmt::format("two devices are called {}; choose one site in `filters`",
                                  device.name.view()));
    }
    return device;
  }

  /// The leg of `trunk` that leads to `far`, and how many it has; nothing where that is not sure.
  std::optional<std::pair<uint32_t, uint32_t>> leg_to(const NetboxPort& trunk, uint32_t far) const {
    const NetboxPort& leg = ports_[far];
    if (leg.peers.size() > 1) return std::nullopt;
    if (leg.cable == trunk.cable && leg.connector != 0 && trunk.positions > 1) {
      return std::pair((leg.connector - 1) % trunk.positions, std::bit_ceil(trunk.positions));
    }
    if (!trunk.orders_peers || trunk.positions > trunk.peers.size()) return std::nullopt;
    return std::pair<uint32_t, uint32_t>(std::ranges::find(trunk.peers, far) - trunk.peers.begin(),
                                         std::bit_ceil(trunk.peers.size()));
  }

  /// Its own name, or that of its leg. "" where that cannot be told, which is reported.
  std::string name_towards(uint32_t own, uint32_t far) {
    const NetboxPort& port = ports_[own];
    if (port.peers.size() == 1) return port.name.str();
    const NetboxDevice& device = device_of(port);
    const Platform* platform = listed_platform(device.platform);
    const auto leg = leg_to(port, far);
    std::string name = leg ? leg_name(platform != nullptr ? platform : source_.switch_platform,
                                      port.name, leg->first, leg->second)
                           : "";
    const bool by_order = ports_[far].connector == 0 || port.positions == 0;
    if ((name.empty() || by_order) && trunks_told_.insert(own).second) {
      builder_.report(
          name.empty() ? Severity::error : Severity::warning,
          name.empty() ? "several-ports" : "breakout-order",
          fmt::format(
              "{}:{} leads to {}; {}", device.name.view(), port.name.view(),
              count_of(port.peers.size(), "interface"),
              !name.empty() ? "they are taken for its first legs, in the order of the list"
              : leg         ? "set the device's platform, or `switches.platform`, to name its legs"
                    : "give the cable a breakout profile, or each leg an interface and a cable"));
    }
    return name;
  }

  void add_cable(uint32_t own, uint32_t far) {
    const NetboxPort& a = ports_[own];
    const NetboxPort& b = ports_[far];
    if (decommissioned_.contains(a.cable.str()) || decommissioned_.contains(b.cable.str())) {
      if (b.place == 0 || own < far) builder_.leave_out("being decommissioned");
      return;
    }
    if (is_uuid(a.id) &&
        (b.name.empty() || device_of(a).name.empty() || device_of(b).name.empty()) &&
        source_.netbox_url.empty()) {
      throw Error(builder_.file(), "",
                  "this Nautobot reply lacks names; save it with ?depth=2, or read the API with "
                  "`cables: {nautobot: URL}` in a YAML plan");
    }
    const std::string a_port = name_towards(own, far);
    const std::string b_port = name_towards(far, own);
    if ((a_port.empty() && a.peers.size() > 1) || (b_port.empty() && b.peers.size() > 1)) return;
    // A split port's speed is that of all its legs together.
    const int64_t kbps = a.peers.size() == 1 ? a.kbps : 0;
    // A trunk is unreachable as soon as one leg is, so a leg that is listed speaks for itself.
    const bool reachable = a.peers.size() > 1 && b.place != 0 ? b.reachable : a.reachable;
    builder_.add_cable({.ends = {{{{device_of(a).name}, a_port}, {{device_of(b).name}, b_port}}},
                        .label = a.label,
                        .speed = kbps >= 1000 ? fmt::format("{}M", kbps / 1000) : "",
                        .status = reachable ? CableStatus::laid : CableStatus::planned,
                        .says_infiniband = a.infiniband});
  }

  const ListSource& source_;
  ListBuilder& builder_;
  TextPool texts_;
  std::vector<NetboxPort> ports_;
  StringMap<uint32_t> port_indexes_;
  std::vector<uint32_t> listed_;
  std::map<std::string, NetboxDevice> devices_;  // by id
  StringMap<Text> owners_;                       // a device's id by its name
  std::set<std::string> decommissioned_;
  std::set<uint32_t> trunks_told_;
};

}  // namespace

void read_netbox_api(const ListSource& source, ListBuilder& builder) {
  NetboxClient client(source);
  NetboxPaths paths(source, builder);
  client.each_cabled_interface([&](JsonValue item) { paths.read_interface(item); });
  paths.ask(client);
  paths.add_cables();
}

void read_netbox_reply(const ListSource& source, std::string_view content, ListBuilder& builder) {
  LongJson json(builder.file(), content);
  const JsonValue root = json.head();
  if (root["next"].is_string() || root["previous"].is_string()) {
    throw Error(builder.file(), "",
                "this is one page of a longer NetBox list; read them all with `cables: {netbox: "
                "URL}` in a YAML plan");
  }
  NetboxPaths paths(source, builder);
  json.for_each("results", [&](JsonValue interface) { paths.read_interface(interface); });
  paths.add_cables(&json.memory());
}

}  // namespace zaudit
