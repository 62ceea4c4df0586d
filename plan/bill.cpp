#include "plan/bill.h"

#include <fmt/format.h>

#include <set>
#include <unordered_set>

#include "model/platforms/platform.h"
#include "plan/assemblies.h"

namespace zaudit {
namespace {

void bill_device(const Plan& plan, const Device& device, Bill& bill) {
  std::unordered_set<std::string_view> split_cages;
  size_t cages = 0;
  for (const PortId id : device.ports) {
    const Port& port = plan.ports[id];
    if (!port.cage.empty() && !split_cages.insert(port.cage).second) continue;
    ++cages;
    const Cable& cable = plan.cables[port.cable];
    if (!cable.notes) continue;
    const Text& module = cable.notes->module_parts[cable.ends[0] == id ? 0 : 1];
    if (!module.empty()) ++bill.modules[module.str()];
  }
  if (device.absent) ++bill.absent_devices;
  if (device.role != Role::network_switch) {
    ++(device.role == Role::host ? bill.hosts : bill.other_devices);
    return;
  }
  ++bill.switches;
  const std::string_view platform = device.platform == nullptr ? "" : device.platform->name;
  ++bill.switch_kinds[{device.group, platform, device.ports.size(), cages}];
}

void bill_cables(const Plan& plan, Bill& bill) {
  const std::vector<PortId> starts = assembly_starts(plan);
  std::vector<uint8_t> lanes(plan.ports.size());
  for (const PortId start : starts) ++lanes[start];
  for (CableId id = 0; id < plan.cables.size(); ++id) {
    const Cable& cable = plan.cables[id];
    const Device& a = plan.device_of(cable.ends[0]);
    const Device& b = plan.device_of(cable.ends[1]);
    if (a.absent || b.absent) ++bill.pending_cables;
    if (plan.ports[starts[id]].cable != id) continue;
    const Role lower = std::min(a.role, b.role);
    ++bill.cable_kinds[{{lower, lower == Role::unknown ? lower : std::max(a.role, b.role)},
                        cable.speed_mbps,
                        cable.notes ? cable.notes->part.str() : "",
                        lanes[starts[id]]}];
  }
}

}  // namespace

Bill bill_of(const Plan& plan) {
  Bill bill;
  std::set<std::string_view> racks;
  for (const Device& device : plan.devices) {
    bill_device(plan, device, bill);
    if (!device.rack.empty()) racks.insert(device.rack);
  }
  bill.racks = racks.size();
  bill_cables(plan, bill);
  return bill;
}

std::string ends_of(const Bill::CableKind& kind) {
  if (kind.between[0] == Role::unknown) return "other";
  return fmt::format("{}-{}", name_of(kind.between[0]), name_of(kind.between[1]));
}

}  // namespace zaudit
