#include "db/plans.h"

#include <fmt/format.h>

#include "base/digest.h"
#include "base/strings.h"
#include "db/contents.h"
#include "db/database.h"
#include "model/plan/host_profile.h"
#include "model/plan/inventory.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

struct PlannedDeviceRow {
  Text name;
  Role role = Role::unknown;
  Text platform;
  bool absent = false;
  Text rack;
  std::optional<uint32_t> unit;
  Text aliases;  // one a line
  Text macs;

  template <class Self, class Visitor>
  static void fields(Self& self, Visitor&& visit) {
    visit("name", self.name);
    visit("role", self.role);
    visit("platform", self.platform);
    visit("absent", self.absent);
    visit("rack", self.rack);
    visit("unit", self.unit);
    visit("aliases", self.aliases);
    visit("macs", self.macs);
  }
};

PlannedDeviceRow planned_device_row(const Device& device) {
  std::string aliases;
  for (const Text& alias : device.aliases) aliases += alias.str() + '\n';
  std::string macs;
  for (const Mac mac : device.macs) macs += format_mac(mac) + '\n';
  return {device.name,   device.role, device.platform != nullptr ? device.platform->name : "",
          device.absent, device.rack, device.unit,
          aliases,       macs};
}

template <class Number>
std::string setting_text(const std::optional<Number>& value) {
  return value ? std::to_string(*value) : "-";
}

/// The design, the host profile and the policy, a setting a line.
std::string plan_settings(const Plan& plan) {
  std::string text;
  const auto line = [&](const auto&... words) {
    ((text += fmt::format("{}\t", words)), ...);
    text.back() = '\n';
  };
  if (const auto& z = plan.zcube) {
    line("zcube", z->gpus, z->gpus_per_switch, z->gpus_per_host, z->planes, z->links_per_pair,
         z->levels, z->partial, name_of(z->first_port));
  }
  if (const auto& c = plan.clos) {
    line("clos", c->gpus, c->radix, c->gpus_per_host, c->planes, c->tiers, c->rails);
  }
  if (plan.host_profile) {
    for (const ProfileGpu& gpu : plan.host_profile->gpus) {
      line("gpu", gpu.address.view());
      for (const ProfilePort& port : gpu.ports) line("nic", port.function.view());
    }
  }
  const Policy& policy = plan.policy;
  for (const IgnoreRule& rule : policy.ignore) line("ignore", rule.device, rule.port);
  for (const IgnoreRule& rule : policy.no_lldp) line("no_lldp", rule.device, rule.port);
  for (const Rewrite& r : policy.device_rewrites) line("device", r.pattern, r.replacement);
  for (const Rewrite& r : policy.port_rewrites) line("port", r.pattern, r.replacement, r.device);
  for (const auto& [name, rule] : policy.rules) {
    line("rule", name, rule.enabled, rule.severity ? name_of(*rule.severity) : "-");
    for (const auto& [limit, value] : rule.limits) line("limit", name, limit, value);
  }
  for (const Expectation& e : policy.expect) {
    line("expect", e.match, setting_text(e.speed_mbps), setting_text(e.mtu),
         setting_text(e.pfc_priorities), e.fec);
    for (const std::string& part : e.optic_parts) line("optic", e.match, part);
  }
  for (const Waiver& w : policy.waivers) {
    line("waiver", w.finding, w.rule, w.device, w.port, setting_text(w.until), w.reason);
  }
  if (policy.acceptance_require) {
    line("require", fmt::to_string(fmt::join(*policy.acceptance_require, "\t")));
  }
  return text;
}

}  // namespace

std::string plan_digest(const Plan& plan) {
  constexpr size_t kChunkBytes = 1 << 16;
  std::string text = plan_settings(plan);
  const auto add = [&](std::string_view word) { text.append(word).push_back('\0'); };
  for (const Device& device : plan.devices) {
    const PlannedDeviceRow row = planned_device_row(device);
    for (const Text& word : {row.name, row.platform, row.rack, row.aliases, row.macs}) add(word);
    add(fmt::format("{} {} {}", name_of(row.role), row.absent, setting_text(row.unit)));
    if (!device.serial.empty()) add(device.serial);
    for (const uint64_t guid : device.guids) add(fmt::format_int(guid).c_str());
  }
  for (const Machine& machine : machines_of(plan)) {
    add(fmt::format("{} {}", machine.device, machine.serial.view()));
    for (const HardwareAddress& address : machine.addresses) {
      add(fmt::format("{} {}", address.value, address.port.view()));
    }
  }
  for (const Cable& cable : plan.cables) {
    for (const PortId end : cable.ends) {
      add(plan.device_of(end).name);
      add(plan.ports[end].name);
    }
    add(fmt::format_int(cable.speed_mbps).c_str());
    if (cable.unlaid) add("unlaid");
    if (const auto& n = cable.notes) {
      for (const Text& word : {n->label, n->part, n->module_parts[0], n->module_parts[1]})
        add(word);
    }
    text += '\n';
    // Folding as it goes keeps a million cables out of memory.
    if (text.size() > kChunkBytes) text.assign(std::string_view(sha256(text)));
  }
  return sha256(text);
}

int64_t store_plan(const Connection& connection, StringWriter& strings, const Plan& plan,
                   std::string_view digest) {
  Statement find(connection, "SELECT id FROM plans WHERE digest = ?");
  if (find.with(digest).next()) return find.integer(0);

  ContentWriter devices(connection, columns_of<PlannedDeviceRow>());
  for (const Device& device : plan.devices) devices.add_row(planned_device_row(device), strings);
  ContentWriter cables(connection, columns_of<PlannedCableRow>());
  for (CableId id = 0; id < plan.cables.size(); ++id) {
    const Cable& cable = plan.cables[id];
    cables.add_row(PlannedCableRow{link_of(plan, id), cable.speed_mbps, cable.label()}, strings);
  }
  Statement(connection, "INSERT INTO plans (digest, settings, devices, cables) VALUES (?, ?, ?, ?)")
      .with(digest, plan_settings(plan), devices.finish(), cables.finish())
      .run();
  return connection.last_id();
}

Plan restore_plan(StringReader& strings, std::string_view digest) {
  Statement find(strings.connection(), "SELECT devices, cables FROM plans WHERE digest = ?");
  Plan plan;
  if (!find.with(digest).next() || find.is_null(0)) return plan;

  ContentReader devices(strings, columns_of<PlannedDeviceRow>());
  for (const PlannedDeviceRow& row : devices.load<PlannedDeviceRow>(find.integer(0))) {
    const DeviceId id = plan.add_device(row.name);
    Device& device = plan.devices[id];
    device.role = row.role;
    device.platform = find_platform(row.platform);
    device.absent = row.absent;
    device.rack = row.rack;
    device.unit = row.unit;
    for (const std::string_view alias : split_lines(row.aliases))
      device.aliases.emplace_back(alias);
    for (const std::string_view text : split_lines(row.macs)) {
      if (const std::optional<Mac> mac = parse_mac(text)) device.macs.push_back(*mac);
    }
  }
  if (find.is_null(1)) return plan;
  ContentReader cables(strings, columns_of<PlannedCableRow>());
  const std::vector<PlannedCableRow> rows = cables.load<PlannedCableRow>(find.integer(1));
  plan.cables.reserve(rows.size());
  plan.ports.reserve(2 * rows.size());
  for (const PlannedCableRow& row : rows) {
    const auto& [a, b] = row.ends;
    const CableId id =
        plan.add_cable(plan.add_device(a.device), a.port, plan.add_device(b.device), b.port);
    plan.cables[id].speed_mbps = row.speed_mbps;
    if (!row.label.empty()) {
      plan.cables[id].notes = std::make_shared<CableNotes>(CableNotes{.label = row.label});
    }
  }
  return plan;
}

}  // namespace zaudit
