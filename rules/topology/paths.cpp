#include "rules/topology/paths.h"

#include <algorithm>
#include <map>
#include <set>

namespace zaudit {
namespace {

class PathFinder {
 public:
  PathFinder(const Plan& plan, uint32_t destination)
      : plan_(plan), hops_left_(plan.devices.size(), kNone) {
    std::vector<DeviceId> queue;
    for (const PortId port : ports_of(destination)) {
      const DeviceId last = far_device(port);
      last_hops_[last] = {last, plan.ports[port].device, {plan.ports[port].cable}};
      hops_left_[last] = 0;
      queue.push_back(last);
    }
    for (size_t next = 0; next < queue.size(); ++next) {
      for (const PortId port : plan.devices[queue[next]].ports) {
        const DeviceId far = far_device(port);
        if (plan.devices[far].group == SwitchGroup::none || hops_left_[far] != kNone) continue;
        hops_left_[far] = hops_left_[queue[next]] + 1;
        queue.push_back(far);
      }
    }
  }

  std::vector<Path> paths_from(uint32_t source) {
    const std::vector<PortId> ports = ports_of(source);
    std::set<uint32_t> planes_with_shared_switch;
    for (const PortId port : ports) {
      const DeviceId first = far_device(port);
      if (hops_left_[first] == 0) planes_with_shared_switch.insert(plan_.devices[first].plane);
    }
    for (const PortId port : ports) {
      const DeviceId first = far_device(port);
      const bool shared = planes_with_shared_switch.contains(plan_.devices[first].plane);
      if (hops_left_[first] == kNone || (shared && hops_left_[first] > 0)) continue;
      Path path = {{plan_.ports[port].device, first, {plan_.ports[port].cable}}};
      extend(path);
    }
    return std::move(paths_);
  }

 private:
  DeviceId far_device(PortId port) const { return plan_.ports[plan_.planned_peer(port)].device; }

  std::vector<PortId> ports_of(uint32_t gpu) const {
    std::vector<PortId> ports;
    for (PortId port = 0; port < plan_.ports.size(); ++port) {
      if (plan_.ports[port].gpu == gpu) ports.push_back(port);
    }
    std::ranges::sort(ports, {}, [&](PortId port) { return plan_.ports[port].nic_port; });
    return ports;
  }

  void extend(Path& path) {
    const DeviceId here = path.back().to;
    if (hops_left_[here] == 0) {
      paths_.emplace_back(path).push_back(last_hops_.at(here));
      return;
    }
    std::map<DeviceId, std::vector<CableId>> onward;
    for (const PortId port : plan_.devices[here].ports) {
      if (hops_left_[far_device(port)] == hops_left_[here] - 1) {
        onward[far_device(port)].push_back(plan_.ports[port].cable);
      }
    }
    for (auto& [next, cables] : onward) {
      path.push_back({here, next, std::move(cables)});
      extend(path);
      path.pop_back();
    }
  }

  const Plan& plan_;
  std::vector<uint32_t> hops_left_;        // by switch: to one of the destination's
  std::map<DeviceId, PathHop> last_hops_;  // by the destination's switches
  std::vector<Path> paths_;
};

}  // namespace

std::vector<Path> planned_paths(const Plan& plan, uint32_t source, uint32_t destination) {
  return PathFinder(plan, destination).paths_from(source);
}

}  // namespace zaudit
