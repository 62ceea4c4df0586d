#include "plan/config/device_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/name_matcher.h"
#include "base/strings.h"
#include "model/fec.h"
#include "model/plan/addresses.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

constexpr uint32_t kFirstGpuTable = 1000;  // clear of the kernel's 253 to 255
constexpr uint32_t kPlannedMetric = 100;
constexpr uint32_t kFallbackMetric = 1000;
constexpr uint32_t kUsualMostPaths = 64;

bool fits_in_config(char c) {
  return is_letter(c) || is_digit(c) || contains(".:/_-", {&c, 1});
}

/// A device's name is also its folder's and its host name.
std::string config_name(const Plan& plan, std::string_view name, bool is_device) {
  if (!std::ranges::all_of(name, fits_in_config) || !(is_letter(name[0]) || is_digit(name[0])) ||
      (is_device && name.find_first_of("/:") != std::string_view::npos)) {
    throw Error(
        plan.source, "",
        fmt::format(R"(the {} name "{}" cannot go into a configuration file; it must start )"
                    R"(with a letter or digit, and hold only those and "{}")",
                    is_device ? "device" : "port", printable(name), is_device ? "._-" : ".:/_-"));
  }
  return std::string(name);
}

std::string far_end_description(const Plan& plan, PortId port) {
  const PortId peer = plan.planned_peer(port);
  std::string text =
      fmt::format("to {} {}", plan.device_of(peer).name.view(), plan.ports[peer].name.view());
  std::ranges::replace_if(text, [](char c) { return c != ' ' && !fits_in_config(c); }, '_');
  return text;
}

/// A GPU's table holds the planned routes of all its ports. Behind those, and in the main table,
/// each port reaches its whole plane, for a sender that binds to a port or picks another pair.
void add_gpu_routes(const Plan& plan, PortId id, uint32_t place, PortConfig& port) {
  const PortId peer = plan.planned_peer(id);
  const SwitchAddresses& own = plan.addresses->switches[plan.ports[peer].device];
  port.gateway = planned_address(plan, peer);
  port.table = kFirstGpuTable + plan.ports[id].gpu % plan.gpus_per_host();
  if (!own.far_group.holds(own.prefix))
    port.routes.push_back({own.prefix, port.table, kPlannedMetric});
  port.routes.push_back({own.far_group, port.table, kPlannedMetric});
  if (own.plane != own.far_group) {
    port.routes.push_back({own.plane, port.table, kFallbackMetric + place});
  }
  port.routes.push_back({own.plane, 0, kFallbackMetric + place});
}

BgpConfig bgp_config(const Plan& plan, const Device& device, const SwitchAddresses& own) {
  // A ZCube's planned routes each use one bundle, and a Clos's all of a switch's uplinks.
  std::map<uint64_t, uint32_t> links;
  uint32_t paths = kUsualMostPaths;
  for (const PortId port : device.ports) {
    if (!plans_session(plan, plan.ports[port].cable)) continue;
    const PortId peer = plan.planned_peer(port);
    const bool up = plan.clos && plan.device_of(peer).group > device.group;
    paths = std::max(paths, ++links[up ? kNone : plan.ports[peer].device]);
  }
  return {own.asn, format_address({own.router_id, 32, IpFamily::ipv4}), own.prefix, paths};
}

}  // namespace

DeviceConfigs::DeviceConfigs(const Plan& plan) : plan_(plan) {
  std::vector<std::string_view> selectors;
  for (const Expectation& entry : plan.policy.expect) selectors.push_back(entry.match);
  const NameMatcher matcher(selectors, plan.device_names());
  for (const Device& device : plan.devices)
    expectations_.push_back(matcher.selectors_of(device.name));
}

/// Of the first entry that states the value and matches one of the ports' devices.
template <class Value>
Value DeviceConfigs::expected_value(Value Expectation::* value,
                                    std::initializer_list<PortId> ports) const {
  const std::vector<Expectation>& entries = plan_.policy.expect;
  uint32_t first = kNone;
  for (const PortId port : ports) {
    for (const uint32_t entry : expectations_[plan_.ports[port].device]) {
      if (entries[entry].*value != Value{}) first = std::min(first, entry);
    }
  }
  return first == kNone ? Value{} : entries[first].*value;
}

PortConfig DeviceConfigs::port_config(PortId id) const {
  const Port& port = plan_.ports[id];
  const PortId peer = plan_.planned_peer(id);
  const std::string fec = fec_mode(expected_value(&Expectation::fec, {id, peer}));
  PortConfig config{.name = config_name(plan_, port.name, false),
                    .description = far_end_description(plan_, id),
                    .cage = config_name(plan_, port.cage.empty() ? port.name : port.cage, false),
                    .lane = port.lane,
                    .breakout = port.legs,
                    .speed_mbps = plan_.cables[port.cable].speed_mbps,
                    .fec = is_standard_fec_mode(fec) ? fec : "",
                    .mtu = expected_value(&Expectation::mtu, {id}),
                    .address = planned_address(plan_, id)};
  if (config.speed_mbps == 0) {
    config.speed_mbps = expected_value(&Expectation::speed_mbps, {id, peer}).value_or(0);
  }
  if (plans_session(plan_, port.cable)) {
    config.peer_asn = plan_.addresses->switches[plan_.ports[peer].device].asn;
  }
  return config;
}

DeviceConfig DeviceConfigs::of(DeviceId device) const {
  const Device& planned = plan_.devices[device];
  DeviceConfig config{.name = config_name(plan_, planned.name, true),
                      .host = planned.role == Role::host};
  std::vector<PortId> ports = planned.ports;
  std::ranges::stable_sort(ports, natural_less,
                           [&](PortId id) { return plan_.ports[id].name.view(); });
  for (const PortId id : ports) {
    // The way in to the device is the site's to configure.
    const bool in_fabric = config.host
                               ? plan_.ports[id].gpu != kNone || listed_address(plan_, id)
                               : !is_management_port(planned.platform, plan_.ports[id].name);
    if (!in_fabric || plan_.cables[plan_.ports[id].cable].infiniband) continue;
    const auto place = static_cast<uint32_t>(config.ports.size());
    config.ports.push_back(port_config(id));
    if (plan_.addresses && plan_.ports[id].gpu != kNone) {
      add_gpu_routes(plan_, id, place, config.ports.back());
    }
  }
  if (const SwitchAddresses* own = switch_addresses(plan_, device)) {
    config.bgp = bgp_config(plan_, planned, *own);
  }
  return config;
}

}  // namespace zaudit
