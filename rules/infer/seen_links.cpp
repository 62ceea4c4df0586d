#include "rules/infer/seen_links.h"

#include <algorithm>
#include <numeric>

#include "base/strings.h"
#include "model/platforms/platform.h"
#include "rules/infer/infer.h"

namespace zaudit {
namespace {

/// A port that is known only by the MAC or number that it sends has no name for a list.
bool is_nameable_link(const Fabric& fabric, const std::array<PortId, 2>& link) {
  return std::ranges::none_of(link, [&](PortId port) {
    const Match* match = fabric.sole_match(port);
    const PortId peer = fabric.ports[port].peer;
    return fabric.ports[port].name.empty() ||
           (match != nullptr && match->to == kNone && !fabric.ports[peer].heard);
  });
}

/// Splits the devices at the widest gap in their link counts.
std::vector<std::string> kinds_by_link_count(const SeenLinks& links) {
  std::vector<size_t> counts;
  for (const auto& ends : links.ends) counts.push_back(ends.size());
  std::ranges::sort(counts);
  size_t widest = 0;
  size_t limit = 0;
  for (size_t i = 1; i < counts.size(); ++i) {
    // A gap with few devices on one side is a fault, and no kind of device.
    const size_t width = (counts[i] - counts[i - 1]) * std::min(i, counts.size() - i);
    if (width > widest) limit = counts[i];
    widest = std::max(widest, width);
  }
  std::vector<std::string> kinds;
  for (const auto& ends : links.ends) kinds.emplace_back(ends.size() < limit ? "few" : "many");
  return kinds;
}

}  // namespace

std::string shape_of_name(std::string_view name) {
  std::string shape;
  for (const char c : without_domain(name)) {
    if (!is_digit(c) || !shape.ends_with('#')) shape += is_digit(c) ? '#' : lower(c);
  }
  return shape;
}

SeenLinks::SeenLinks(const Fabric& resolved)
    : fabric(resolved), devices(resolved.devices.size()), ends(resolved.devices.size()) {
  std::iota(devices.begin(), devices.end(), 0);
  std::ranges::sort(devices, natural_less, [&](DeviceId id) { return name_of_device(id).view(); });
  StringMap<NameRank> ranks;
  for (const auto& link : fabric.extras) {
    for (const PortId port : link) {
      const Text& name = fabric.ports[port].name;
      if (ranks.try_emplace(name.str()).second) port_names.push_back(name);
    }
  }
  std::ranges::sort(port_names, natural_less, &Text::view);
  std::vector<std::string> shapes;
  for (NameRank rank = 0; rank < port_names.size(); ++rank) {
    ranks[port_names[rank].str()] = rank;
    shapes.push_back(shape_of_name(port_names[rank]));
  }
  for (const auto& link : fabric.extras) {
    if (!is_nameable_link(fabric, link)) continue;
    const FabricPort& a = fabric.ports[link[0]];
    const FabricPort& b = fabric.ports[link[1]];
    ends[a.device].push_back({ranks[a.name.str()], b.device, ranks[b.name.str()]});
    ends[b.device].push_back({ranks[b.name.str()], a.device, ranks[a.name.str()]});
    ++count;
  }
  for (std::vector<End>& own : ends) {
    std::ranges::sort(own, {}, &End::port);
    std::map<std::string_view, size_t> votes = {{"", 0}};
    for (const End& end : own) ++votes[shapes[end.port]];
    port_shapes.emplace_back(most_voted(votes));
  }
}

const Platform* SeenLinks::platform_to_list(DeviceId device) const {
  const Platform* platform = fabric.devices[device].platform;
  return platform == infiniband_platform() ? platform : nullptr;
}

const SeenLinks::End* SeenLinks::end_at(DeviceId device, NameRank port) const {
  const auto at = std::ranges::lower_bound(ends[device], port, {}, &End::port);
  return at != ends[device].end() && at->port == port ? &*at : nullptr;
}

std::vector<std::vector<bool>> guess_hosts(const SeenLinks& links) {
  std::vector<std::string> name_shapes;
  for (const FabricDevice& device : links.fabric.devices) {
    name_shapes.push_back(shape_of_name(device.name));
  }
  std::vector<std::vector<bool>> guesses;
  std::vector<std::vector<bool>> complements;
  for (const auto& kinds : {name_shapes, links.port_shapes, kinds_by_link_count(links)}) {
    std::map<std::string_view, size_t> ends_of_kind;
    for (const DeviceId id : links.devices) ends_of_kind[kinds[id]] += links.ends[id].size();
    for (const auto& [kind, ends] : ends_of_kind) {
      if (ends * 8 < links.count) continue;
      std::vector<bool>& guess = guesses.emplace_back();
      for (const std::string& own : kinds) guess.push_back(own == kind);
      complements.emplace_back(guess).flip();
    }
  }
  std::ranges::stable_sort(guesses, std::greater(), [](const std::vector<bool>& guess) {
    return std::ranges::count(guess, true);
  });
  guesses.insert(guesses.end(), complements.begin(), complements.end());
  std::vector<std::vector<bool>> distinct;
  for (std::vector<bool>& guess : guesses) {
    size_t inside = 0;
    size_t all = 0;
    for (const DeviceId id : links.devices) {
      if (!guess[id]) continue;
      all += links.ends[id].size();
      for (const SeenLinks::End& end : links.ends[id]) inside += guess[end.far_device] ? 1 : 0;
    }
    if (inside * 8 < all && std::ranges::find(distinct, guess) == distinct.end()) {
      distinct.push_back(std::move(guess));
    }
  }
  return distinct;
}

Plan plan_as_built(const Fabric& fabric) {
  const SeenLinks links(fabric);
  Plan plan;
  std::vector<DeviceId> ids(links.devices.size(), kNone);
  for (const DeviceId id : links.devices) {
    if (links.ends[id].empty()) continue;
    ids[id] = plan.add_device(links.name_of_device(id));
    plan.devices.back().platform = links.platform_to_list(id);
  }
  for (const DeviceId id : links.devices) {
    for (const SeenLinks::End& end : links.ends[id]) {
      if (std::pair(ids[id], end.port) > std::pair(ids[end.far_device], end.far_port)) continue;
      plan.add_cable(ids[id], links.port_names[end.port], ids[end.far_device],
                     links.port_names[end.far_port]);
    }
  }
  return plan;
}

size_t count_unplaced_ports(const Fabric& fabric) {
  return fabric.strays.size() + std::ranges::count_if(fabric.extras, [&](const auto& link) {
           return !is_nameable_link(fabric, link);
         });
}

}  // namespace zaudit
