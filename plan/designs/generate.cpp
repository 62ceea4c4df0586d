#include "plan/designs/generate.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/strings.h"
#include "model/plan/faceplate.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

/// How many ports of each kind a switch uses.
struct SwitchLoad {
  uint32_t gpu_ports = 0;
  uint32_t fabric_ports = 0;
};

std::vector<SwitchLoad> switch_loads(const Layout& layout) {
  std::vector<SwitchLoad> loads(layout.switches.size());
  for (const uint32_t index : layout.gpu_switches) ++loads[index].gpu_ports;
  for (const Bundle& bundle : layout.bundles) {
    loads[bundle.lower].fabric_ports += bundle.links;
    loads[bundle.upper].fabric_ports += bundle.links;
  }
  return loads;
}

/// The first `count` ports of the allocation. Where it lists no cages, it gets the lowest that are
/// not `taken`, and takes them.
std::vector<PortPosition> allocate_positions(const PortAllocation& allocation, uint32_t count,
                                             std::string_view key, std::set<uint32_t>& taken) {
  const uint64_t needed = divide_up(count, allocation.breakout);
  std::vector<uint32_t> cages = allocation.cages;
  if (!cages.empty() && cages.size() < needed) {
    throw Error(fmt::format("{} has {} of {} each, but a switch needs {} there, which takes {}",
                            key, count_of(cages.size(), "cage"),
                            count_of(allocation.breakout, "port"), count_of(count, "port"),
                            count_of(needed, "cage")));
  }
  for (uint32_t cage = 1; cages.size() < needed; ++cage) {
    if (taken.insert(cage).second) cages.push_back(cage);
  }
  std::vector<PortPosition> positions;
  for (uint32_t port = 0; port < count; ++port) {
    positions.push_back({cages[port / allocation.breakout], port % allocation.breakout,
                         allocation.breakout, allocation.speed_mbps});
  }
  return positions;
}

/// A switch's ports for GPUs, then those for other switches.
std::vector<PortPosition> switch_positions(const Naming& naming, SwitchLoad load) {
  const PortAllocation& down = naming.gpu_ports;
  PortAllocation across = naming.fabric_ports;
  if (load.gpu_ports == 0) across.cages.clear();
  std::set<uint32_t> taken(across.cages.begin(), across.cages.end());
  if (load.gpu_ports > 0) taken.insert(down.cages.begin(), down.cages.end());
  // Ports that are all alike run on without a gap, even in the middle of a cage.
  if (taken.empty() && down.breakout == across.breakout && down.speed_mbps == across.speed_mbps) {
    return allocate_positions(down, load.gpu_ports + load.fabric_ports, "", taken);
  }
  auto positions = allocate_positions(down, load.gpu_ports, "gpu_ports", taken);
  const auto rest = allocate_positions(across, load.fabric_ports, "fabric_ports", taken);
  positions.insert(positions.end(), rest.begin(), rest.end());
  return positions;
}

/// Ports with only their name, cage and lane.
std::vector<Port> name_faceplate(const Platform* platform, uint32_t lanes, const Naming& naming,
                                 SwitchLoad load) {
  if (platform == nullptr || platform->port_name == nullptr) platform = usual_switch_platform();
  std::vector<Port> ports;
  for (PortPosition position : switch_positions(naming, load)) {
    if (position.breakout > lanes) {
      throw Error(fmt::format("a cage of {} cannot be split into {} ports", count_of(lanes, "lane"),
                              position.breakout));
    }
    position.lanes = lanes;
    Port port{.name = platform->port_name(position),
              .lane = static_cast<uint8_t>(position.lane),
              .legs = static_cast<uint8_t>(position.breakout)};
    if (position.lane > 0) {
      port.cage = ports.back().cage;
    } else if (position.breakout > 1) {
      port.cage = platform->numbers_lanes ? port.name : Text(cage_slot(platform, port.name)->cage);
    }
    ports.push_back(std::move(port));
  }
  return ports;
}

/// Hands out each switch's ports in order. Switches that are alike share the names.
class SwitchPorts {
 public:
  SwitchPorts(const Layout& layout, const Naming& naming, Plan& plan) {
    std::vector<SwitchLoad> loads = switch_loads(layout);
    // A leaf that is not full keeps its uplinks where the others have them.
    uint32_t most_gpus = 0;
    for (const SwitchLoad& load : loads) most_gpus = std::max(most_gpus, load.gpu_ports);
    for (size_t id = layout.hosts(); id < plan.devices.size(); ++id) {
      SwitchLoad load = loads[next_.size() % loads.size()];
      if (load.gpu_ports > 0) load.gpu_ports = most_gpus;
      const Platform* platform = plan.devices[id].platform;
      const std::string_view kind = platform == nullptr ? "" : platform->name;
      const auto& style = plan.devices[id].faceplate;
      const uint32_t lanes = style && style->lanes != 0 ? style->lanes : kLanesInCage;
      std::vector<Port>& ports = faceplates_[{kind, lanes, load.gpu_ports, load.fabric_ports}];
      if (ports.empty()) ports = name_faceplate(platform, lanes, naming, load);
      plan.devices[id].ports.reserve(ports.size());
      next_.push_back({ports.data(), ports.data() + load.gpu_ports});
    }
  }

  const Port& take_gpu_port(uint32_t index) { return *next_[index].first++; }
  const Port& take_fabric_port(uint32_t index) { return *next_[index].second++; }

 private:
  std::map<std::tuple<std::string_view, uint32_t, uint32_t, uint32_t>, std::vector<Port>>
      faceplates_;
  std::vector<std::pair<const Port*, const Port*>> next_;
};

void add_generated_cable(Plan& plan, DeviceId a, const Port& a_port, DeviceId b, const Port& b_port,
                         uint32_t speed_mbps) {
  Cable& cable = plan.cables[plan.add_cable(a, a_port.name, b, b_port.name)];
  cable.speed_mbps = speed_mbps;
  for (const size_t end : {0, 1}) {
    const Port& pattern = end == 0 ? a_port : b_port;
    Port& port = plan.ports[cable.ends[end]];
    port.cage = pattern.cage;
    port.lane = pattern.lane;
    port.legs = pattern.legs;
    port.gpu = pattern.gpu;
    port.nic_port = pattern.nic_port;
  }
}

}  // namespace

std::vector<uint32_t> numbers_in_groups(const Layout& layout) {
  std::map<SwitchGroup, uint32_t> counts;
  std::vector<uint32_t> numbers;
  for (const SwitchGroup group : layout.switches) numbers.push_back(counts[group]++);
  return numbers;
}

void add_design_devices(const Layout& layout, const Naming& naming, Plan& plan) {
  for (uint32_t number = 0; number < layout.hosts(); ++number) {
    Device& host = plan.devices[plan.add_device(naming.hosts[number])];
    host.role = Role::host;
    host.number = number;
    host.ports.reserve(naming.host_ports.size());
  }
  const std::vector<uint32_t> numbers = numbers_in_groups(layout);
  for (size_t index = 0; index < naming.switches.size(); ++index) {
    Device& device = plan.devices[plan.add_device(naming.switches[index])];
    device.role = Role::network_switch;
    device.plane = index / numbers.size();
    device.group = layout.switches[index % numbers.size()];
    device.number = numbers[index % numbers.size()];
  }
}

void add_design_cables(const Layout& layout, const Naming& naming, Plan& plan) {
  size_t per_plane = layout.gpu_switches.size();
  for (const Bundle& bundle : layout.bundles) per_plane += bundle.links;
  plan.cables.reserve(per_plane * layout.planes);
  plan.ports.reserve(2 * per_plane * layout.planes);

  SwitchPorts free_ports(layout, naming, plan);
  const DeviceId first_switch = layout.hosts();
  const auto plane_switches = static_cast<uint32_t>(layout.switches.size());
  const std::vector<Text> host_ports(naming.host_ports.begin(), naming.host_ports.end());
  for (uint32_t gpu = 0; gpu < layout.gpus; ++gpu) {
    for (uint32_t nic_port = 0; nic_port < layout.nic_ports(); ++nic_port) {
      const uint32_t index =
          nic_port / layout.ports_per_plane * plane_switches +
          layout.gpu_switches[gpu * layout.ports_per_plane + nic_port % layout.ports_per_plane];
      const Port port{
          .name = host_ports[gpu % layout.gpus_per_host * layout.nic_ports() + nic_port],
          .gpu = gpu,
          .nic_port = static_cast<uint8_t>(nic_port)};
      add_generated_cable(plan, gpu / layout.gpus_per_host, port, first_switch + index,
                          free_ports.take_gpu_port(index), naming.gpu_ports.speed_mbps);
    }
  }
  for (uint32_t plane = 0; plane < layout.planes; ++plane) {
    for (const Bundle& bundle : layout.bundles) {
      const uint32_t lower = plane * plane_switches + bundle.lower;
      const uint32_t upper = plane * plane_switches + bundle.upper;
      for (uint32_t link = 0; link < bundle.links; ++link) {
        add_generated_cable(plan, first_switch + lower, free_ports.take_fabric_port(lower),
                            first_switch + upper, free_ports.take_fabric_port(upper),
                            naming.fabric_ports.speed_mbps);
      }
    }
  }
}

}  // namespace zaudit
