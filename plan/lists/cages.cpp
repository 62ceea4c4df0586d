#include <algorithm>
#include <numeric>

#include "model/platforms/platform.h"
#include "plan/lists/cable_list.h"

namespace zaudit {
namespace {

constexpr uint32_t kMostLanes = 8;

/// How a platform numbers the ports of a broken-out cage.
struct LaneNumbering {
  uint32_t first = 0;
  bool by_first_lane = false;  // two ports are lanes 1 and 5, and a whole cage is its lane 1
};

struct PortLane {
  PortId port = kNone;
  uint32_t number = 0;  // the platform's own
};

LaneNumbering lane_numbering(const Platform* platform, uint32_t lowest_seen) {
  if (platform == nullptr || platform->port_name == nullptr) return {std::min(lowest_seen, 1U)};
  const std::string first_half = platform->port_name({.breakout = 2});
  return {platform->cage_slot(first_half)->lane.value_or(0), first_half == platform->port_name({})};
}

void mark_cage(Plan& plan, const Text& cage, const std::vector<PortLane>& lanes,
               LaneNumbering numbering) {
  uint32_t stride = numbering.by_first_lane ? kMostLanes : 1;
  for (const PortLane& lane : lanes) {
    // Such numbers are a line card's ports: Ethernet3/24 on a chassis.
    if (lane.number < numbering.first || lane.number - numbering.first >= kMostLanes) return;
    stride = std::gcd(stride, lane.number - numbering.first);
  }
  if (stride == kMostLanes) return;
  for (const PortLane& lane : lanes) {
    plan.ports[lane.port].cage = cage;
    plan.ports[lane.port].lane = static_cast<uint8_t>((lane.number - numbering.first) / stride);
  }
}

}  // namespace

void mark_cages(Plan& plan) {
  TextPool names;
  for (const Device& device : plan.devices) {
    std::unordered_map<std::string, std::vector<PortLane>> cages;
    uint32_t lowest = UINT32_MAX;
    for (const PortId id : device.ports) {
      Port& port = plan.ports[id];
      port.cage = {};
      port.lane = 0;
      const std::optional<CageSlot> slot = cage_slot(device.platform, port.name);
      if (!slot || !slot->lane) continue;
      cages[slot->cage].push_back({id, *slot->lane});
      lowest = std::min(lowest, port.name.view().starts_with("swp") ? 0 : *slot->lane);
    }
    if (cages.empty()) continue;
    const LaneNumbering numbering = lane_numbering(device.platform, lowest);
    for (const auto& [cage, lanes] : cages) mark_cage(plan, names.intern(cage), lanes, numbering);
  }
}

}  // namespace zaudit
