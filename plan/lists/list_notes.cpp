// What a list says of its cables and devices, beyond which ports are joined.
#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "base/units.h"
#include "model/ip_prefix.h"
#include "model/media.h"
#include "plan/lists/list_builder.h"

namespace zaudit {

bool ListBuilder::take_length(const ListedCable& listed, CableNotes& notes) {
  if (listed.length.empty() || !notes.length.empty()) return false;
  const bool takes_unit = !listed.length_unit.empty() && is_digit(listed.length.back());
  notes.length = texts_.intern(takes_unit ? fmt::format("{} {}", listed.length, listed.length_unit)
                                          : std::string(listed.length));
  notes.length_m = parse_length(notes.length).value_or(0);
  if (notes.length_m == 0 && is_news("length", "")) {
    report(Severity::warning, "bad-length",
           fmt::format("\"{}\" is not a length such as 3 or 2.5 m, so it and others like it are "
                       "printed, but not checked",
                       notes.length.view().substr(0, 60)));
  }
  return true;
}

std::vector<PanelPort> ListBuilder::panel_ports(const ListedCable& listed) {
  constexpr size_t kMostPanelsOnRun = 16;
  std::vector<PanelPort> stops;
  for (const ListedPanel& cells : listed.panels) {
    if (cells.panel.empty()) continue;
    for (const std::string_view item : split(cells.panel, ';')) {
      const size_t colon = cells.port.empty() ? item.find(':') : std::string_view::npos;
      const std::string_view name = trim(item.substr(0, colon));
      if (name.empty() || stops.size() == kMostPanelsOnRun) continue;
      // As a device, it can be given a rack. One that has cables of its own keeps its role.
      const bool is_new = !has_device(name);
      Device& panel = plan_.devices[device_named(name)];
      if (is_new) panel.role = Role::panel;
      stops.push_back({panel.name, texts_.intern(colon == std::string_view::npos
                                                     ? cells.port
                                                     : trim(item.substr(colon + 1)))});
    }
  }
  return stops;
}

void ListBuilder::take_speed(CableId cable, std::string_view text) {
  if (text.empty()) return;
  const std::optional<uint32_t> speed = listed_speed(text);
  uint32_t& planned = plan_.cables[cable].speed_mbps;
  if (!speed) {
    if (!is_news("speed", text)) return;
    report(Severity::warning, "bad-speed",
           fmt::format("\"{}\" is not a speed such as 400G, so it is not checked", text));
  } else if (planned == 0) {
    planned = *speed;
  } else if (planned != *speed) {
    report(Severity::warning, "details-differ",
           fmt::format("the speed is {} here and {} in {}, which is kept", format_speed(*speed),
                       format_speed(planned), place_of(cable)));
  }
}

std::string ListBuilder::port_address(std::string_view text) {
  if (text.empty()) return "";
  const IpPrefix address = parse_prefix(text);
  if (address && contains(text, "/")) return format_prefix(address);
  if (is_news("address", "")) {
    report(
        Severity::warning, "bad-address",
        fmt::format("\"{}\" is not a port's address with its prefix length, such as 10.0.0.1/31, "
                    "so it and others like it are not checked",
                    text));
  }
  return "";
}

void ListBuilder::take_notes(CableId cable, const ListedCable& listed, bool reversed) {
  std::shared_ptr<const CableNotes>& held = plan_.cables[cable].notes;
  CableNotes notes = held ? *held : CableNotes();
  bool changed = false;
  const auto take = [&](Text& field, std::string_view text) {
    if (text.empty() || !field.empty()) return;
    // Labels are all different, so that pooling them would only cost memory.
    field = &field == &notes.label ? Text(text) : texts_.intern(text);
    changed = true;
  };
  take(notes.label, listed.label);
  take(notes.part, listed.part);
  take(notes.shuffle, listed.shuffle);
  take(notes.media, listed.media);
  changed = take_length(listed, notes) || changed;
  if (notes.panels.empty()) {
    notes.panels = panel_ports(listed);
    if (reversed) std::ranges::reverse(notes.panels);
    changed = changed || !notes.panels.empty();
  }
  take(notes.module_parts[reversed ? 1 : 0], listed.ends[0].module_part);
  take(notes.module_parts[reversed ? 0 : 1], listed.ends[1].module_part);
  take(notes.addresses[reversed ? 1 : 0], port_address(listed.ends[0].address));
  take(notes.addresses[reversed ? 0 : 1], port_address(listed.ends[1].address));
  if (!changed) return;
  if (!last_notes_ || *last_notes_ != notes) {
    last_notes_ = std::make_shared<const CableNotes>(std::move(notes));
  }
  held = last_notes_;
}

void ListBuilder::take_details(CableId cable, const ListedCable& listed, bool reversed) {
  if (listed.status != CableStatus::planned) plan_.cables[cable].unlaid = false;
  plan_.cables[cable].infiniband |=
      listed.says_infiniband || listed.infiniband || (protocols_ && !protocols_->ethernet);
  take_speed(cable, listed.speed);
  take_notes(cable, listed, reversed);
}

void ListBuilder::describe_device(const ListedDevice& device) {
  const auto known = folded_devices_.find(lower(device.name));
  if (known != folded_devices_.end()) describe(known->second, device);
}

void ListBuilder::describe(DeviceId id, const ListedDevice& listed) {
  Device& device = plan_.devices[id];
  if (device.role == Role::unknown && !listed.role.empty()) {
    device.role = listed_role(listed.role);
    if (device.role == Role::unknown && is_news("role", listed.role)) {
      std::string slip = misspelt_role(listed.role);
      if (!slip.empty()) report(Severity::warning, "unknown-role", std::move(slip));
    }
  }
  if (device.platform == nullptr && !listed.platform.empty()) {
    device.platform = listed_platform(listed.platform);
  }
  if (device.address.empty() && !listed.address.empty()) {
    device.address = listed_address(listed.address);
  }
  if (!device.unit && !listed.unit.empty()) device.unit = listed_unit(listed.unit);
  if (listed.rack.empty()) return;
  if (device.rack.empty()) device.rack = texts_.intern(listed.rack);
  if (!equal_ignoring_case(device.rack, listed.rack) && is_news("rack", device.name)) {
    report(Severity::warning, "details-differ",
           fmt::format("{} is in rack {} here, and before in rack {}, which is kept",
                       device.name.view(), listed.rack, device.rack.view()));
  }
}

}  // namespace zaudit
