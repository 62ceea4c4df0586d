#include "audit/web/recheck_order.h"

#include <fmt/format.h>

#include <algorithm>

#include "audit/web/racks.h"
#include "base/error.h"
#include "base/sort_unique.h"
#include "collectors/fleet/poller.h"
#include "io/json_input.h"

namespace zaudit {
namespace {

/// Gathers an order from what a request names.
class OrderBuilder {
 public:
  explicit OrderBuilder(const LiveView& view) : view_(view), plan_(view.report.plan) {}

  void add_repair(const std::string& key) {
    if (std::ranges::none_of(view_.tasks, [&](const Task& task) { return task.answers_to(key); })) {
      throw Error(fmt::format("the work order has no repair \"{}\"", key));
    }
    if (std::ranges::count(order_.repairs, key) == 0) order_.repairs.push_back(key);
  }

  void add_rack(const std::string& rack) {
    if (std::ranges::count(order_.racks, rack) > 0) return;
    if (!racks_of(plan_).contains(rack)) {
      throw Error(fmt::format("the plan has no rack \"{}\"", rack));
    }
    order_.racks.push_back(rack);
    for (const Device& device : plan_.devices) {
      if (device.rack == rack) add_device(device.name.str());
    }
    for (CableId id = 0; id < plan_.cables.size(); ++id) {
      const auto is_here = [&](const PanelPort& stop) { return stop.rack == rack; };
      if (std::ranges::any_of(panels_of(plan_.cables[id]), is_here)) order_.cables.push_back(id);
    }
  }

  void add_device(const std::string& name) {
    const DeviceId device = plan_.find_device(name);
    if (device == kNone) throw Error(fmt::format("the plan has no device \"{}\"", name));
    if (!devices_.insert(device).second) return;
    for (const PortId port : plan_.devices[device].ports) {
      order_.cables.push_back(plan_.ports[port].cable);
    }
  }

  void add_port(const std::string& name) {
    // Either name may hold a colon.
    for (size_t colon = 0; (colon = name.find(':', colon + 1)) != std::string::npos;) {
      const DeviceId device = plan_.find_device(name.substr(0, colon));
      const PortId port = device == kNone ? kNone : plan_.find_port(device, name.substr(colon + 1));
      if (port != kNone) return order_.cables.push_back(plan_.ports[port].cable);
    }
    throw Error(fmt::format("the plan has no cable at \"{}\"", name));
  }

  RecheckOrder finish() {
    sort_unique(order_.cables);
    add_ends(order_.cables);
    for (const Task& task : view_.tasks) {
      order_.last_number = std::max(order_.last_number, task.number);
      if (order_.concerns(task)) add_task(task);
    }
    if (devices_.empty()) throw Error(R"(name some "repairs", "racks", "devices" or "ports")");
    for (const DeviceId device : devices_) note_device(device);
    if (order_.devices.empty()) {
      throw Error("the plan's collect list covers none of the devices concerned");
    }
    return std::move(order_);
  }

 private:
  void add_ends(const std::vector<CableId>& cables) {
    for (const CableId cable : cables) {
      for (const PortId end : plan_.cables[cable].ends) devices_.insert(plan_.ports[end].device);
    }
  }

  void add_task(const Task& task) {
    for (const TaskStep& item : task.steps) {
      if (!item.proven) order_.steps.insert(step_signature(item.step));
    }
    // A doubt about a whole switch must not turn the re-check of one cable into that of hundreds.
    if (order_.asks_for(task)) {
      devices_.insert(task.devices.begin(), task.devices.end());
      add_ends(task.cables);
    }
    if (task.routes && task.progress != Progress::proven) add_routing_switches();
  }

  /// A route that is mended changes the tables of others, and their old ones would show faults.
  void add_routing_switches() {
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      const FabricDevice& device = view_.report.fabric.devices[id];
      if (!device.host && device.report != nullptr && device.report->routes.status.has_rows()) {
        devices_.insert(id);
      }
    }
  }

  void note_device(DeviceId device) {
    const Fabric& fabric = view_.report.fabric;
    const DeviceReport* held = fabric.devices[device].report;
    if (collect_entry_for(plan_, device) != nullptr || fabric.devices[device].infiniband) {
      order_.devices.push_back(device);
    } else if (held != nullptr && held->neighbors.status.has_rows()) {
      order_.out_of_reach.push_back(device);
    }
    for (const PortId port : plan_.devices[device].ports) {
      const PortId peer = fabric.ports[port].peer;
      order_.peers[port] = peer == kNone ? Endpoint() : fabric.endpoint(peer);
    }
  }

  const LiveView& view_;
  const Plan& plan_;
  RecheckOrder order_;
  std::set<DeviceId> devices_;
};

}  // namespace

bool RecheckOrder::names(const Task& task) const {
  return std::ranges::any_of(repairs, [&](const std::string& key) { return task.answers_to(key); });
}

bool RecheckOrder::asks_for(const Task& task) const {
  const auto is_here = [&](const std::string& rack) { return task.is_in(rack); };
  return names(task) || std::ranges::any_of(racks, is_here);
}

bool RecheckOrder::concerns(const Task& task) const {
  const auto is_asked = [&](CableId cable) { return std::ranges::binary_search(cables, cable); };
  // A rack's repairs are those that need hands in it, and not all that touch its cables.
  return asks_for(task) || (racks.empty() && std::ranges::any_of(task.cables, is_asked));
}

std::string step_signature(const Step& step) {
  return fmt::format("{} {} {} {}", name_of(step.action), name_of(step.task), to_string(step.a),
                     to_string(step.b));
}

RecheckOrder read_recheck_order(std::string_view body, const LiveView& view) {
  using Add = void (OrderBuilder::*)(const std::string&);
  static const std::map<std::string_view, Add> lists{{"repairs", &OrderBuilder::add_repair},
                                                     {"racks", &OrderBuilder::add_rack},
                                                     {"devices", &OrderBuilder::add_device},
                                                     {"ports", &OrderBuilder::add_port}};
  const JsonDocument document(body);
  OrderBuilder builder(view);
  for (const JsonMember& member : document.root().members()) {
    const auto list = lists.find(member.key);
    if (list == lists.end()) {
      throw Error(fmt::format(R"(expected "repairs", "racks", "devices" or "ports", found "{}")",
                              member.key));
    }
    for (const JsonValue& item : member.value.items()) {
      if (!item.is_string()) throw Error(fmt::format("\"{}\" must be a list of names", member.key));
      (builder.*list->second)(std::string(item.string()));
    }
  }
  return builder.finish();
}

}  // namespace zaudit
