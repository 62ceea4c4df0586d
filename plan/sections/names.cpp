#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "base/hostlist.h"
#include "base/strings.h"
#include "model/platforms/platform.h"
#include "plan/designs/name_template.h"
#include "plan/sections/sections.h"

namespace zaudit {
namespace {

constexpr uint32_t kMaxCage = 8192;

void refuse_both_keys(const YamlNode& section, std::string_view one, std::string_view other) {
  if (section[one] && section[other]) {
    section[other].fail(fmt::format("give {} or {}, not both", one, other));
  }
}

NameTemplate read_name_template(const YamlNode& node, std::string_view fallback,
                                const std::vector<std::string_view>& fields) {
  const std::string pattern = node.text_or(fallback);
  return node.blame([&] { return NameTemplate(pattern, fields); });
}

std::vector<std::string> read_name_list(const YamlNode& node, size_t needed,
                                        std::string_view noun) {
  std::vector<std::string> names = node.hostlist();
  if (names.size() != needed) {
    node.fail(fmt::format("found {}, but the design has {}", count_of(names.size(), "name"),
                          count_of(needed, noun)));
  }
  return names;
}

/// Letter case does not tell names apart, since neighbours are matched without it.
void claim_names(const std::vector<std::string>& names, const YamlNode& node,
                 std::string_view advice, std::unordered_set<std::string>& taken) {
  for (const std::string& name : names) {
    if (name.empty() || trim(name) != name || printable(name) != name) {
      node.fail(fmt::format("\"{}\" cannot be a name", printable(name)));
    }
    if (!taken.insert(lower(name)).second) {
      node.fail(fmt::format("the name \"{}\" is given twice{}", name, advice));
    }
  }
}

std::vector<std::string> read_host_names(const YamlNode& hosts, const Layout& layout) {
  if (hosts["names"]) return read_name_list(hosts["names"], layout.hosts(), "host");
  const NameTemplate pattern = read_name_template(hosts["name"], "gpu{host:04}", {"host"});
  std::vector<std::string> names;
  for (int64_t host = 1; host <= layout.hosts(); ++host) names.push_back(pattern.fill({host}));
  return names;
}

std::vector<std::string> read_host_port_names(const YamlNode& hosts, const Layout& layout,
                                              bool infiniband) {
  const int64_t per_gpu = layout.nic_ports();
  const int64_t count = layout.gpus_per_host * per_gpu;
  if (hosts["ports"]) {
    std::vector<std::string> names = hosts["ports"].hostlist();
    if (std::ssize(names) == count) return names;
    hosts["ports"].fail(fmt::format("found {}, but a host has {}: {} with {} each",
                                    count_of(names.size(), "name"), count_of(count, "port"),
                                    count_of(layout.gpus_per_host, "GPU"), per_gpu));
  }
  const NameTemplate pattern =
      read_name_template(hosts["port"], infiniband ? "mlx5_{port}" : "gpu{gpu}p{nic_port}",
                         {"gpu", "nic_port", "plane", "port"});
  std::vector<std::string> names;
  for (int64_t port = 0; port < count; ++port) {
    const int64_t nic_port = port % per_gpu;
    names.push_back(
        pattern.fill({port / per_gpu, nic_port, nic_port / layout.ports_per_plane + 1, port}));
  }
  return names;
}

/// `names` as a map with a host list for each group.
std::vector<std::string> read_group_names(const YamlNode& node, const Layout& layout) {
  std::map<SwitchGroup, std::string> keys;
  for (const SwitchGroup group : std::set(layout.switches.begin(), layout.switches.end())) {
    std::ranges::replace(keys[group] = name_of(group), '-', '_');
  }
  std::vector<std::string_view> allowed;
  for (const auto& [group, key] : keys) allowed.emplace_back(key);
  node.allow_keys(allowed);
  std::vector<std::string> names(layout.planes * layout.switches.size());
  for (const auto& [group, key] : keys) {
    const size_t needed = layout.planes * std::ranges::count(layout.switches, group);
    const auto listed = read_name_list(node[key], needed, fmt::format("{} switch", name_of(group)));
    auto next = listed.begin();
    for (size_t index = 0; index < names.size(); ++index) {
      if (layout.switches[index % layout.switches.size()] == group) names[index] = *next++;
    }
  }
  return names;
}

std::vector<std::string> read_switch_names(const YamlNode& switches, const Layout& layout) {
  const YamlNode listed = switches["names"];
  if (listed.is_map()) return read_group_names(listed, layout);
  if (listed) return read_name_list(listed, layout.planes * layout.switches.size(), "switch");
  const bool is_clos = layout.switches.front() == SwitchGroup::leaf;
  const NameTemplate pattern =
      read_name_template(switches["name"],
                         fmt::format("{}{}", layout.planes > 1 ? "p{plane}-" : "",
                                     is_clos ? "{group}{number:03}" : "leaf{switch:03}"),
                         {"plane", "switch", "group", "number"});
  const std::vector<uint32_t> numbers = numbers_in_groups(layout);
  std::vector<std::string> names;
  for (int64_t plane = 1; plane <= layout.planes; ++plane) {
    for (int64_t index = 0; index < std::ssize(numbers); ++index) {
      names.push_back(pattern.fill(
          {plane, index + 1, name_of(layout.switches[index]), int64_t{numbers[index]} + 1}));
    }
  }
  return names;
}

std::vector<uint32_t> read_cages(const YamlNode& node, std::set<uint32_t>& taken) {
  if (!node) return {};
  const std::string ranges = fmt::format("[{}]", fmt::join(node.texts(), ","));
  std::vector<uint32_t> cages;
  for (const std::string& text : node.blame([&] { return expand_hostlist(ranges); })) {
    const int64_t cage = parse_integer(text).value_or(0);
    if (cage < 1 || cage > kMaxCage) {
      node.fail(fmt::format("cages count from 1 to {}, found {}", kMaxCage, text));
    }
    if (!taken.insert(cage).second) node.fail(fmt::format("cage {} is allocated twice", cage));
    cages.push_back(cage);
  }
  return cages;
}

/// `breakout` and `speed`, where the node has them.
PortAllocation read_port_mode(const YamlNode& node, PortAllocation mode) {
  mode.breakout = read_count_in_cage(node["breakout"], mode.breakout);
  if (node["speed"]) mode.speed_mbps = node["speed"].speed_mbps();
  return mode;
}

PortAllocation read_port_allocation(const YamlNode& switches, std::string_view key,
                                    std::set<uint32_t>& taken) {
  const YamlNode node = switches[key];
  node.allow_keys({"cages", "breakout", "speed", "plugs"});
  PortAllocation allocation = read_port_mode(node, read_port_mode(switches, {}));
  allocation.cages = read_cages(node["cages"], taken);
  return allocation;
}

}  // namespace

Naming read_naming(const YamlNode& root, const Layout& layout) {
  const YamlNode hosts = root["hosts"];
  const YamlNode switches = root["switches"];
  refuse_both_keys(hosts, "name", "names");
  refuse_both_keys(hosts, "port", "ports");
  refuse_both_keys(switches, "name", "names");
  const bool infiniband = find_platform(switches["platform"].text_or("")) == infiniband_platform();
  std::set<uint32_t> cages;
  Naming naming{.hosts = read_host_names(hosts, layout),
                .host_ports = read_host_port_names(hosts, layout, infiniband),
                .switches = read_switch_names(switches, layout),
                .gpu_ports = read_port_allocation(switches, "gpu_ports", cages),
                .fabric_ports = read_port_allocation(switches, "fabric_ports", cages)};

  if (infiniband && std::max(naming.gpu_ports.breakout, naming.fabric_ports.breakout) > 4) {
    switches.fail("a cage of an InfiniBand switch has at most 4 ports");
  }

  const auto claim = [](const std::vector<std::string>& names, const YamlNode& section,
                        const std::string& key, std::string_view fields,
                        std::unordered_set<std::string>& taken) {
    const YamlNode listed = section[key + "s"];
    claim_names(names, listed ? listed : section[key],
                listed ? "" : fmt::format("; use {} to tell them apart", fields), taken);
  };
  std::unordered_set<std::string> devices;
  std::unordered_set<std::string> ports;
  claim(naming.hosts, hosts, "name", "{host}", devices);
  claim(naming.switches, switches, "name", layout.planes > 1 ? "{plane} and {switch}" : "{switch}",
        devices);
  claim(naming.host_ports, hosts, "port", "{gpu} and {nic_port}", ports);
  return naming;
}

}  // namespace zaudit
