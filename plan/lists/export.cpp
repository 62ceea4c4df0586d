#include "plan/lists/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/strings.h"
#include "base/units.h"
#include "io/json_output.h"
#include "io/table.h"
#include "model/media.h"
#include "model/plan/addresses.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

std::string speed_text(const Cable& cable) {
  return cable.speed_mbps == 0 ? "" : format_speed(cable.speed_mbps);
}

constexpr std::array kCableNoteNames = {"speed",         "label",         "part",  "shuffle",
                                        "a_module_part", "b_module_part", "status"};

std::array<std::string, kCableNoteNames.size()> cable_notes(const Cable& cable) {
  static const CableNotes kNoNotes;
  const CableNotes& notes = cable.notes ? *cable.notes : kNoNotes;
  return {speed_text(cable),
          notes.label.str(),
          notes.part.str(),
          notes.shuffle.str(),
          notes.module_parts[0].str(),
          notes.module_parts[1].str(),
          cable.unlaid ? "planned" : ""};
}

// Their columns come last: scripts may count the others from the left.
constexpr std::array kRunNoteNames = {"media", "length", "panel"};

std::array<std::string, kRunNoteNames.size()> run_notes(const Cable& cable) {
  if (!cable.notes) return {};
  std::vector<std::string> panels;
  for (const PanelPort& stop : cable.notes->panels) {
    panels.push_back(stop.panel.str() + (stop.port.empty() ? "" : ":" + stop.port.str()));
  }
  return {cable.notes->media.str(), cable.notes->length.str(),
          fmt::format("{}", fmt::join(panels, "; "))};
}

/// NetBox's name for the cable's type, where the list's words tell it.
std::string_view netbox_type(const CableNotes& notes) {
  const Media media = media_in(notes.media);
  if (media == Media::aoc) return "aoc";
  if (media == Media::copper) {
    const std::string words = lower(notes.media);
    const bool active =
        contains(words, "active") || contains(words, "aec") || contains(words, "acc");
    return active ? "dac-active" : "dac-passive";
  }
  const FibreMode mode = media == Media::fibre ? fibre_mode_in(notes.media) : FibreMode::unknown;
  return mode == FibreMode::single ? "smf" : mode == FibreMode::multi ? "mmf" : "";
}

constexpr std::array kDeviceNoteNames = {"rack", "unit", "role", "platform"};

std::array<std::string, kDeviceNoteNames.size()> device_notes(const Device& device) {
  return {device.rack.str(), device.unit ? std::to_string(*device.unit) : "",
          std::string(device.role == Role::unknown ? "" : name_of(device.role)),
          std::string(device.platform == nullptr ? "" : device.platform->name)};
}

/// The indexes of the notes that at least one item has.
template <class Item, class Notes>
std::vector<size_t> notes_in_use(const std::vector<Item>& items, Notes notes_of) {
  std::vector<size_t> used;
  for (const Item& item : items) {
    const auto notes = notes_of(item);
    for (size_t i = 0; i < notes.size(); ++i) {
      if (!notes[i].empty() && std::ranges::count(used, i) == 0) used.push_back(i);
    }
  }
  std::ranges::sort(used);
  return used;
}

/// How many ports each broken-out cage of a device is split into. One that is not full is split
/// like those that have the same speed and the same kind of peer.
StringMap<uint32_t> breakouts_of(const Plan& plan, const Device& device) {
  StringMap<uint32_t> breakouts;
  std::map<std::pair<uint32_t, Role>, uint32_t> of_kinds;
  for (const bool settled : {false, true}) {
    for (const PortId id : device.ports) {
      const Port& port = plan.ports[id];
      if (port.cage.empty()) continue;
      uint32_t& ports = breakouts[port.cage.str()];
      ports = std::max({ports, 2U, std::bit_ceil(port.lane + 1U)});
      const uint32_t speed = plan.cables[port.cable].speed_mbps;
      if (speed == 0 && plan.gpus() == 0) continue;
      uint32_t& of_kind = of_kinds[{speed, plan.device_of(plan.planned_peer(id)).role}];
      (settled ? ports : of_kind) = std::max(ports, of_kind);
    }
  }
  return breakouts;
}

void add_switch_port_rows(const Plan& plan, const Device& device, const RowSink& add_row) {
  const StringMap<uint32_t> breakouts = breakouts_of(plan, device);
  std::vector<PortId> ports = device.ports;
  std::ranges::stable_sort(ports, natural_less,
                           [&](PortId id) { return plan.ports[id].name.view(); });
  for (const PortId id : ports) {
    const Port& port = plan.ports[id];
    const Port& peer = plan.ports[plan.planned_peer(id)];
    const Device& far = plan.devices[peer.device];
    const bool whole = port.cage.empty();
    add_row({device.name, port.name, whole ? port.name : port.cage, std::to_string(port.lane),
             std::to_string(whole ? 1 : breakouts.find(port.cage.view())->second),
             speed_text(plan.cables[port.cable]), far.name, peer.name,
             far.role == Role::unknown ? "" : name_of(far.role),
             peer.gpu == kNone ? "" : std::to_string(peer.gpu + 1),
             format_prefix(planned_address(plan, id)),
             format_prefix(planned_address(plan, plan.planned_peer(id)))});
  }
}

std::string dot_quoted(const Plan& plan, std::string_view name) {
  // DOT has no way to write a backslash before a quote.
  if (name.ends_with('\\') || contains(name, "\\\"")) {
    throw Error(plan.source, "", fmt::format("DOT cannot spell the name {}", name));
  }
  std::string quoted = "\"";
  for (const char c : printable(name)) quoted.append(c == '"' ? 1 : 0, '\\').push_back(c);
  return quoted + '"';
}

void append_json_member(std::string& line, std::string_view key, std::string_view text) {
  if (!text.empty()) line.append(", \"").append(key).append("\": ").append(json_string(text));
}

std::string device_json_line(const Device& device) {
  std::string line = "{\"name\": " + json_string(device.name);
  const auto notes = device_notes(device);
  for (size_t i = 0; i < notes.size(); ++i) {
    if (kDeviceNoteNames[i] != std::string_view("unit")) {
      append_json_member(line, kDeviceNoteNames[i], notes[i]);
    }
  }
  if (device.unit) line += fmt::format(", \"unit\": {}", *device.unit);
  append_json_member(line, "address", device.address);
  if (device.group != SwitchGroup::none) {
    line += fmt::format(R"(, "group": "{}", "plane": {})", name_of(device.group), device.plane + 1);
  }
  return line + (device.absent ? ", \"absent\": true}" : "}");
}

std::string cable_json_line(const Plan& plan, const Cable& cable) {
  const Port& a = plan.ports[cable.ends[0]];
  const Port& b = plan.ports[cable.ends[1]];
  std::string line = "{\"a_device\": " + json_string(plan.devices[a.device].name);
  append_json_member(line, "a_port", a.name);
  append_json_member(line, "b_device", plan.devices[b.device].name);
  append_json_member(line, "b_port", b.name);
  const auto notes = cable_notes(cable);
  for (size_t i = 0; i < notes.size(); ++i) append_json_member(line, kCableNoteNames[i], notes[i]);
  append_json_member(line, "a_address", format_prefix(planned_address(plan, cable.ends[0])));
  append_json_member(line, "b_address", format_prefix(planned_address(plan, cable.ends[1])));
  const auto of_run = run_notes(cable);
  for (size_t i = 0; i < of_run.size(); ++i) append_json_member(line, kRunNoteNames[i], of_run[i]);
  if (a.gpu != kNone) line += fmt::format(R"(, "gpu": {}, "nic_port": {})", a.gpu + 1, a.nic_port);
  return line + '}';
}

/// zaudit's own columns: the four that are needed, then those of which the plan says something.
Sheet cable_sheet(const Plan& plan) {
  const std::vector<size_t> of_cables = notes_in_use(plan.cables, cable_notes);
  const std::vector<size_t> of_devices = notes_in_use(plan.devices, device_notes);
  Sheet sheet{"Cables", {"a_device", "a_port", "b_device", "b_port"}};
  for (const size_t i : of_cables) sheet.header.emplace_back(kCableNoteNames[i]);
  for (const char side : {'a', 'b'}) {
    for (const size_t i : of_devices) {
      sheet.header.push_back(fmt::format("{}_{}", side, kDeviceNoteNames[i]));
    }
  }
  const bool addressed = plans_addresses(plan);
  if (addressed) sheet.header.insert(sheet.header.end(), {"a_address", "b_address"});
  const std::vector<size_t> of_runs = notes_in_use(plan.cables, run_notes);
  for (const size_t i : of_runs) sheet.header.emplace_back(kRunNoteNames[i]);
  sheet.rows = [&plan, of_cables, of_devices, addressed, of_runs](const RowSink& add_row) {
    std::vector<std::array<std::string, kDeviceNoteNames.size()>> devices;
    for (const Device& device : plan.devices) devices.push_back(device_notes(device));
    std::vector<std::string_view> cells;
    for (const Cable& cable : plan.cables) {
      const Port& a = plan.ports[cable.ends[0]];
      const Port& b = plan.ports[cable.ends[1]];
      const auto notes = cable_notes(cable);
      cells = {plan.devices[a.device].name, a.name, plan.devices[b.device].name, b.name};
      for (const size_t i : of_cables) cells.emplace_back(notes[i]);
      for (const DeviceId device : {a.device, b.device}) {
        for (const size_t i : of_devices) cells.emplace_back(devices[device][i]);
      }
      const std::array addresses{format_prefix(planned_address(plan, cable.ends[0])),
                                 format_prefix(planned_address(plan, cable.ends[1]))};
      if (addressed) cells.insert(cells.end(), addresses.begin(), addresses.end());
      const auto of_run = run_notes(cable);
      for (const size_t i : of_runs) cells.emplace_back(of_run[i]);
      add_row(cells);
    }
  };
  return sheet;
}

/// For NetBox's bulk import of cables.
Sheet netbox_sheet(const Plan& plan) {
  Sheet sheet{"Cables",
              {"side_a_device", "side_a_type", "side_a_name", "side_b_device", "side_b_type",
               "side_b_name", "label", "status"}};
  const bool described = std::ranges::any_of(plan.cables, [](const Cable& cable) {
    return cable.notes && (cable.notes->length_m > 0 || !netbox_type(*cable.notes).empty());
  });
  if (described) sheet.header.insert(sheet.header.end(), {"type", "length", "length_unit"});
  sheet.rows = [&plan, described](const RowSink& add_row) {
    for (const Cable& cable : plan.cables) {
      const auto [a, b] = cable.ends;
      const Text label = cable.label();
      std::vector<std::string_view> cells = {plan.device_of(a).name,
                                             "dcim.interface",
                                             plan.ports[a].name,
                                             plan.device_of(b).name,
                                             "dcim.interface",
                                             plan.ports[b].name,
                                             label,
                                             plan.may_wait(cable) ? "planned" : "connected"};
      const double metres = cable.notes ? cable.notes->length_m : 0;
      const std::string length = metres > 0 ? fmt::format("{:g}", metres) : "";
      if (described) {
        cells.insert(cells.end(),
                     {cable.notes ? netbox_type(*cable.notes) : "", length, metres > 0 ? "m" : ""});
      }
      add_row(cells);
    }
  };
  return sheet;
}

/// Each port that is not a host's, with its cage, breakout, speed and peer.
Sheet switch_port_sheet(const Plan& plan) {
  return {"Ports",
          {"device", "port", "cage", "lane", "breakout", "speed", "peer_device", "peer_port",
           "peer_role", "gpu", "address", "peer_address"},
          [&plan](const RowSink& add_row) {
            for (const Device& device : plan.devices) {
              if (device.role != Role::host) add_switch_port_rows(plan, device, add_row);
            }
          }};
}

/// Each GPU port, with the prefixes from which a library works out any pair's addresses.
Sheet gpu_address_sheet(const Plan& plan) {
  if (!plan.addresses) throw Error(plan.source, "", "--format addresses needs the key `addresses`");
  return {
      "Addresses",
      {"gpu", "host", "gpu_index", "nic_port", "port", "plane", "address", "gateway", "switch",
       "switch_prefix", "far_prefix"},
      [&plan](const RowSink& add_row) {
        std::vector<PortId> ports;
        for (PortId id = 0; id < plan.ports.size(); ++id) {
          if (plan.ports[id].gpu != kNone) ports.push_back(id);
        }
        std::ranges::sort(ports, {}, [&](PortId id) {
          return std::pair(plan.ports[id].gpu, plan.ports[id].nic_port);
        });
        for (const PortId id : ports) {
          const Port& port = plan.ports[id];
          const PortId peer = plan.planned_peer(id);
          const SwitchAddresses& own = plan.addresses->switches[plan.ports[peer].device];
          add_row({std::to_string(port.gpu + 1), plan.device_of(id).name,
                   std::to_string(port.gpu % plan.gpus_per_host()), std::to_string(port.nic_port),
                   port.name, std::to_string(plan.device_of(peer).plane + 1),
                   format_address(planned_address(plan, id)),
                   format_address(planned_address(plan, peer)), plan.device_of(peer).name,
                   format_prefix(own.prefix), format_prefix(own.far_group)});
        }
      }};
}

void write_json_list(std::ostream& out, const Plan& plan) {
  out << "{\n  \"version\": 1,\n  \"devices\": [";
  for (const Device& device : plan.devices) {
    out << (&device == plan.devices.data() ? "\n    " : ",\n    ") << device_json_line(device);
  }
  out << "\n  ],\n  \"cables\": [";
  for (const Cable& cable : plan.cables) {
    out << (&cable == plan.cables.data() ? "\n    " : ",\n    ") << cable_json_line(plan, cable);
  }
  out << "\n  ]\n}\n";
}

/// As Cumulus PTM reads it.
void write_dot_list(std::ostream& out, const Plan& plan) {
  const auto end = [&](PortId port) {
    return dot_quoted(plan, plan.device_of(port).name) + ':' +
           dot_quoted(plan, plan.ports[port].name);
  };
  out << "graph G {\n";
  for (const Cable& cable : plan.cables) {
    out << fmt::format("  {} -- {};\n", end(cable.ends[0]), end(cable.ends[1]));
  }
  out << "}\n";
}

}  // namespace

void write_cable_list(std::ostream& out, const Plan& plan, std::string_view format) {
  if (format == "json") {
    write_json_list(out, plan);
  } else if (format == "dot") {
    write_dot_list(out, plan);
  } else if (format == "addresses") {
    write_csv(out, gpu_address_sheet(plan));
  } else if (format == "xlsx") {
    write_xlsx(out, {cable_sheet(plan)});
  } else {
    write_csv(out, format == "netbox"  ? netbox_sheet(plan)
                   : format == "ports" ? switch_port_sheet(plan)
                                       : cable_sheet(plan));
  }
}

}  // namespace zaudit
