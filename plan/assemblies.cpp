#include "plan/assemblies.h"

namespace zaudit {
namespace {

/// For each port, the first planned port of its cage; itself where it has the cage alone.
std::vector<PortId> first_ports_of_cages(const Plan& plan) {
  std::vector<PortId> firsts(plan.ports.size());
  for (const Device& device : plan.devices) {
    std::unordered_map<std::string_view, PortId> cages;
    for (const PortId id : device.ports) {
      const Text& cage = plan.ports[id].cage;
      firsts[id] = cage.empty() || plan.lane_plugs ? id : cages.try_emplace(cage, id).first->second;
    }
  }
  return firsts;
}

}  // namespace

std::vector<PortId> assembly_starts(const Plan& plan) {
  const std::vector<PortId> cage_of = first_ports_of_cages(plan);
  const auto far_cage = [&](PortId port) { return cage_of[plan.planned_peer(port)]; };
  std::vector<bool> fans_out(plan.ports.size());
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    if (far_cage(port) != far_cage(cage_of[port])) fans_out[cage_of[port]] = true;
  }
  std::vector<bool> crosses(plan.ports.size());
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    if (fans_out[far_cage(port)]) crosses[cage_of[port]] = true;
  }
  std::vector<PortId> starts;
  starts.reserve(plan.cables.size());
  for (const Cable& cable : plan.cables) {
    const PortId a = cage_of[cable.ends[0]];
    const PortId b = cage_of[cable.ends[1]];
    const PortId cage = fans_out[a] ? a : fans_out[b] ? b : std::min(a, b);
    starts.push_back(crosses[cage] ? cable.ends[0] : cage);
  }
  return starts;
}

}  // namespace zaudit
