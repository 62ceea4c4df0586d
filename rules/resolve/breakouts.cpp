#include "rules/resolve/breakouts.h"

#include <unordered_map>

namespace zaudit {
namespace {

bool is_listed_as_down(const FabricPort& port) {
  return port.facts != nullptr && port.facts->link_up == false;
}

}  // namespace

void mark_other_breakouts(const Plan& plan, DeviceId device, std::span<const PortId> present,
                          std::span<const Spelling* const> spelled, Fabric& fabric) {
  std::unordered_multimap<uint32_t, PortId> planned_in_cage;
  for (const PortId port : plan.devices[device].ports) {
    // Some platforms list a broken-out cage's own name beside its lanes.
    if (fabric.ports[port].facts != nullptr) continue;
    if (spelled[port]->cage != kNone) planned_in_cage.emplace(spelled[port]->cage, port);
  }
  if (planned_in_cage.empty()) return;
  std::vector<PortId> marked;
  for (const PortId port : present) {
    const FabricPort& found = fabric.ports[port];
    const auto [first, last] = planned_in_cage.equal_range(spelled[port]->cage);
    for (auto sibling = first; sibling != last; ++sibling) {
      const FabricPort& wanted = fabric.ports[sibling->second];
      if (sibling->second == port) continue;
      const bool lacking = wanted.identity == PortIdentity::not_configured;
      const bool unlike = spelled[port]->lane != spelled[sibling->second]->lane;
      // A list that may be a selection still shows it: a wrong breakout takes the whole cage down.
      if (!lacking && !unlike && !is_listed_as_down(found)) continue;
      marked.push_back(sibling->second);
      if (port >= plan.ports.size() || is_listed_as_down(found)) marked.push_back(port);
    }
  }
  for (const PortId port : marked) fabric.ports[port].identity = PortIdentity::other_breakout;
}

}  // namespace zaudit
