#include "plan/scheduler/host_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/disjoint_sets.h"
#include "base/error.h"
#include "base/strings.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

bool is_data_cable(const Plan& plan, CableId cable) {
  return std::ranges::none_of(plan.cables[cable].ends, [&](PortId port) {
    return is_management_port(plan.device_of(port).platform, plan.ports[port].name);
  });
}

/// Without a design, it is the switch of the host's first port.
DeviceId nearest_switch(const Plan& plan, const Device& host) {
  PortId best = kNone;
  for (const PortId id : host.ports) {
    const Port& port = plan.ports[id];
    const Device& far = plan.device_of(plan.planned_peer(id));
    if (plan.gpus() == 0 ? far.role == Role::host || !is_data_cable(plan, port.cable)
                         : far.plane != 0 || (far.group != SwitchGroup::single_rail &&
                                              far.group != SwitchGroup::leaf)) {
      continue;
    }
    if (best == kNone || port.gpu < plan.ports[best].gpu ||
        (port.gpu == plan.ports[best].gpu && natural_less(port.name, plan.ports[best].name))) {
      best = id;
    }
  }
  return best == kNone ? kNone : plan.ports[plan.planned_peer(best)].device;
}

/// The cables between switches, as pairs of devices, by how far up from the leaves they lead.
std::vector<std::vector<std::array<DeviceId, 2>>> cables_by_level(const Plan& plan,
                                                                  std::vector<DeviceId> level) {
  std::vector<std::vector<std::array<DeviceId, 2>>> cables;
  std::vector<uint32_t> heights(plan.devices.size(), kNone);
  for (const DeviceId leaf : level) heights[leaf] = 0;
  for (uint32_t height = 0; !level.empty(); ++height) {
    cables.emplace_back();
    for (const DeviceId device : std::exchange(level, {})) {
      for (const PortId port : plan.devices[device].ports) {
        const DeviceId far = plan.ports[plan.planned_peer(port)].device;
        if (plan.devices[far].role == Role::host || heights[far] < height ||
            !is_data_cable(plan, plan.ports[port].cable)) {
          continue;
        }
        cables.back().push_back({device, far});
        if (heights[far] != kNone) continue;
        heights[far] = height + 1;
        level.push_back(far);
      }
    }
  }
  return cables;
}

std::string unused_group_name(const Plan& plan, std::string name) {
  while (plan.find_device(name) != kNone) name += "-all";
  return name;
}

}  // namespace

HostTree host_tree(const Plan& plan) {
  std::map<DeviceId, std::vector<DeviceId>> hosts_of;
  std::vector<DeviceId> leaves;
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    const Device& device = plan.devices[id];
    if (device.plane == 0 &&
        (device.group == SwitchGroup::single_rail || device.group == SwitchGroup::leaf)) {
      leaves.push_back(id);
    }
    const DeviceId nearest = device.role == Role::host ? nearest_switch(plan, device) : kNone;
    if (nearest != kNone) hosts_of[nearest].push_back(id);
  }
  if (hosts_of.empty()) {
    throw Error(plan.source, "",
                "the plan has no host on a switch; give a cable list `hosts.names`, or roles");
  }
  HostTree tree(1);
  std::vector<DeviceId> members;  // one switch of each group of the last tier
  for (auto& [device, hosts] : hosts_of) {
    tree[0].push_back({plan.devices[device].name.str(), std::move(hosts)});
    members.push_back(device);
  }
  DisjointSets sets(plan.devices.size());
  for (const auto& cables : cables_by_level(plan, leaves.empty() ? members : leaves)) {
    for (const auto& [a, b] : cables) sets.join(a, b);
    std::map<DeviceId, uint32_t> places;
    std::vector<HostGroup> tier;
    std::vector<DeviceId> tier_members;
    for (uint32_t child = 0; child < members.size(); ++child) {
      const auto [place, added] = places.try_emplace(sets.root(members[child]), tier.size());
      if (added) {
        tier.push_back(
            {unused_group_name(plan, fmt::format("tier{}-{}", tree.size(), tier.size() + 1))});
        tier_members.push_back(members[child]);
      }
      tier[place->second].children.push_back(child);
    }
    if (tier.size() == members.size()) continue;
    if (tier.size() == 1) tier[0].name = unused_group_name(plan, "fabric");
    for (uint32_t parent = 0; parent < tier.size(); ++parent) {
      for (const uint32_t child : tier[parent].children) tree.back()[child].parent = parent;
    }
    tree.push_back(std::move(tier));
    members = std::move(tier_members);
  }
  return tree;
}

}  // namespace zaudit
