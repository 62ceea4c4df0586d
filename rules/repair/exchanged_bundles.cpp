#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/hostlist.h"
#include "base/sort_unique.h"
#include "base/strings.h"
#include "rules/repair/exchanges.h"
#include "rules/repair/wording.h"

namespace zaudit {
namespace {

using DevicePair = std::array<DeviceId, 2>;
using FarEnds = std::map<PortId, PortId>;

/// For the far end of each cable of a first host, the far end of the second's like cable. Nothing
/// unless these fill whole plugs, leg for leg.
std::optional<FarEnds> exchange_at_switches(const Rewiring& rewiring,
                                            const std::vector<DevicePair>& pairs) {
  const Plan& plan = rewiring.plan;
  FarEnds ends;
  for (const auto& [a, b] : pairs) {
    for (const PortId port : plan.devices[a].ports) {
      const PortId like = plan.find_port(b, plan.ports[port].name);
      if (like == kNone) return std::nullopt;
      ends[plan.planned_peer(port)] = plan.planned_peer(like);
    }
  }
  for (const auto& [first, second] : ends) {
    std::vector<PortId> moved;
    for (const PortId leg : rewiring.plug_mates(first)) {
      if (rewiring.is_planned(leg)) moved.push_back(ends.contains(leg) ? ends.at(leg) : kNone);
    }
    std::vector<PortId> there = rewiring.plug_mates(second);
    std::erase_if(there, [&](PortId leg) { return !rewiring.is_planned(leg); });
    if (moved != there) return std::nullopt;
  }
  return ends;
}

/// "mr[01-08] (racks n01 and n02)".
std::string located_switches(const Rewiring& rewiring, const std::vector<DeviceId>& switches) {
  if (switches.size() == 1) return located_device(rewiring, switches[0]);
  std::vector<std::string> names;
  std::vector<std::string> racks;
  for (const DeviceId id : switches) {
    names.push_back(rewiring.fabric.devices[id].name.str());
    if (!rewiring.rack_of(id).empty()) racks.push_back(rewiring.rack_of(id).str());
  }
  sort_unique(racks);
  if (racks.empty()) return compress_hostlist(names);
  return fmt::format("{} (rack{} {})", compress_hostlist(names), racks.size() == 1 ? "" : "s",
                     list_of(racks));
}

/// "cage 1 with cage 2 on mr[01-08]; cages 1 to 8 of sr01 with cages 1 to 8 of sr02".
std::string bundles_in_words(const Rewiring& rewiring, const FarEnds& ends) {
  constexpr size_t kMostPlaces = 24;
  std::map<DevicePair, std::array<std::vector<PortId>, 2>> by_switches;
  for (const auto& [first, second] : ends) {
    if (rewiring.plug_mates(first)[0] != first) continue;
    auto& sides = by_switches[{rewiring.device_of(first), rewiring.device_of(second)}];
    sides[0].push_back(first);
    sides[1].push_back(second);
  }
  const auto seats = [&](std::vector<PortId> ports) {
    const auto cage_of = [&](PortId port) { return rewiring.cage_mates(port)[0]; };
    const auto is_whole = [&](PortId port) {
      return !rewiring.position(port).cage.empty() &&
             std::ranges::count(ports, cage_of(port), cage_of) == rewiring.position(port).plugs;
    };
    if (std::ranges::all_of(ports, is_whole)) {
      std::erase_if(ports, [&](PortId port) { return cage_of(port) != port; });
      return cage_ranges(rewiring, ports);
    }
    std::vector<std::string> names;
    for (const PortId port : ports) names.push_back(seat_in_words(rewiring, port, Handled::plug));
    return list_of(names, names.size());
  };
  std::vector<std::string> places;
  std::map<std::string, std::vector<DeviceId>> alike;
  for (const auto& [switches, sides] : by_switches) {
    if (switches[0] == switches[1]) {
      alike[seats(sides[0]) + " with " + seats(sides[1])].push_back(switches[0]);
    } else {
      places.push_back(fmt::format("{} of {} with {} of {}", seats(sides[0]),
                                   located_device(rewiring, switches[0]), seats(sides[1]),
                                   located_device(rewiring, switches[1])));
    }
  }
  for (const auto& [cages, switches] : alike) {
    places.push_back(fmt::format("{} on {}", cages, located_switches(rewiring, switches)));
  }
  if (places.size() > kMostPlaces) {
    places.resize(kMostPlaces);
    places.emplace_back("and the rest as the racks' pull lists have them");
  }
  return fmt::format("{}", fmt::join(places, "; "));
}

void describe_bundles(const Rewiring& rewiring, const std::vector<DevicePair>& pairs,
                      const FarEnds& ends, Draft& draft) {
  std::array<std::vector<std::string>, 2> names;
  std::vector<std::string> couples;
  for (const DevicePair& pair : pairs) {
    for (const size_t side : {0, 1})
      names[side].push_back(rewiring.plan.devices[pair[side]].name.str());
    couples.push_back(names[0].back() + " with " + names[1].back());
  }
  const auto [first, second] = pairs[0];
  const auto place_of = [&](DeviceId host) {
    const Device& device = rewiring.plan.devices[host];
    return device.rack.empty() ? "the place of " + device.name.str() : location_of(device);
  };
  const auto group = [&](size_t side) {
    const Text& rack = rewiring.rack_of(pairs[0][side]);
    return compress_hostlist(names[side]) + (rack.empty() ? "" : " in rack " + rack.str());
  };
  Repair& repair = draft.repair;
  repair.cause = "swap-bundles";
  repair.summary = fmt::format(
      "{} and {} have each other's cables: their bundles are in each other's cages at the "
      "switches, or the hosts have each other's names",
      group(0), group(1));
  Step look{.a = {names[0][0]}, .task = InspectTask::look};
  look.text = fmt::format(
      "To tell which, log in to {} and blink its locator LED, or compare its serial number with "
      "the label. If it stands in {}, the bundles are wrong. Then keep the names, and exchange "
      "these at the switches, each module with its fibres: {}.",
      names[0][0], place_of(first), bundles_in_words(rewiring, ends));
  const std::string otherwise = fmt::format("If {} stands in {}", names[0][0], place_of(second));
  repair.instruction =
      fmt::format("{} {}, the names are wrong. Then move no cable, and exchange the names of {}.",
                  look.text, otherwise, list_of(couples, couples.size()));
  for (size_t i = 0; i < pairs.size(); ++i) {
    repair.steps[i].text =
        fmt::format("{}, exchange the names of {} and {}.", otherwise,
                    located_device(rewiring, pairs[i][0]), located_device(rewiring, pairs[i][1]));
  }
  repair.steps.insert(repair.steps.begin(), std::move(look));
  for (const auto& [one, other] : ends) {
    for (const PortId end : {one, other}) draft.needs_hands_at(rewiring, end);
  }
}

}  // namespace

void join_exchanged_bundles(const Rewiring& rewiring, const std::vector<DevicePair>& pairs,
                            std::vector<Draft>& drafts) {
  const Plan& plan = rewiring.plan;
  const auto is_planned_host = [&](DeviceId id) {
    return id < plan.devices.size() && plan.devices[id].role != Role::network_switch &&
           !plan.devices[id].ports.empty();
  };
  // By their two racks. Where there are none, by the plugs that their first cables go to.
  std::map<std::array<std::pair<Text, PortId>, 2>, std::vector<std::pair<size_t, DevicePair>>>
      groups;
  for (size_t index = 0; index < pairs.size(); ++index) {
    DevicePair pair = pairs[index];
    if (!is_planned_host(pair[0]) || !is_planned_host(pair[1])) continue;
    const bool racked = rewiring.distance(pair[0], pair[1]) == 2 &&
                        !rewiring.rack_of(pair[0]).empty() && !rewiring.rack_of(pair[1]).empty();
    const auto key_of = [&](DeviceId host) {
      const PortId far = plan.planned_peer(plan.devices[host].ports[0]);
      return racked ? std::pair(rewiring.rack_of(host), kNone)
                    : std::pair(Text(), rewiring.plug_mates(far)[0]);
    };
    if (key_of(pair[1]) < key_of(pair[0])) std::swap(pair[0], pair[1]);
    groups[{key_of(pair[0]), key_of(pair[1])}].emplace_back(index, pair);
  }
  for (const auto& [key, members] : groups) {
    std::vector<DevicePair> hosts;
    for (const auto& [index, pair] : members) hosts.push_back(pair);
    const auto ends = hosts.size() < 2 ? std::nullopt : exchange_at_switches(rewiring, hosts);
    if (!ends) continue;
    Draft& joined = drafts[members[0].first];
    for (size_t i = 1; i < members.size(); ++i)
      joined.append(std::exchange(drafts[members[i].first], {}));
    describe_bundles(rewiring, hosts, *ends, joined);
  }
  std::erase_if(drafts, [](const Draft& draft) { return draft.repair.steps.empty(); });
}

}  // namespace zaudit
