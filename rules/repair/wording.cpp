#include "rules/repair/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"

namespace zaudit {
namespace {

std::string whereabouts(const Rewiring& rewiring, DeviceId id) {
  if (rewiring.rack_of(id).empty()) return "";
  return " (" + location_of(rewiring.plan.devices[id]) + ")";
}

bool is_on_server(const Rewiring& rewiring, PortId port) {
  return rewiring.is_planned(port) && rewiring.plan.ports[port].gpu != kNone;
}

/// Whether the thing in hand carries more than this port.
bool is_several(const Rewiring& rewiring, PortId port, Handled what) {
  return what == Handled::module ? rewiring.position(port).leg != 0
                                 : what == Handled::plug && rewiring.shares_plug(port);
}

CagePosition position_of(const Rewiring& rewiring, PortId port, Handled what) {
  CagePosition position = rewiring.position(port);
  if (!is_several(rewiring, port, what)) return position;
  position.leg = 0;
  if (what == Handled::module || is_one_piece(rewiring.media(port))) position.plug = 0;
  return position;
}

}  // namespace

std::string seat_in_words(const Rewiring& rewiring, PortId port, Handled what) {
  const CagePosition position = position_of(rewiring, port, what);
  const Text& name = rewiring.name_of_port(port);
  if (position.cage.empty()) return name.str();
  if (is_on_server(rewiring, port))
    return fmt::format("{} [{}]", name.view(), position.cage.view());
  if (!is_several(rewiring, port, what)) return port_in_words(position, name);
  return cage_in_words(position) +
         (position.plug == 0 ? "" : fmt::format(", plug {}", position.plug));
}

std::string seat_of_device(const Rewiring& rewiring, PortId port, Handled what) {
  const std::string_view device = rewiring.fabric.devices[rewiring.device_of(port)].name;
  const std::string seat = seat_in_words(rewiring, port, what);
  return is_on_server(rewiring, port) || rewiring.position(port).cage.empty()
             ? fmt::format("{}:{}", device, seat)
             : fmt::format("{} of {}", seat, device);
}

std::string located_seat(const Rewiring& rewiring, PortId port, Handled what) {
  return seat_of_device(rewiring, port, what) + whereabouts(rewiring, rewiring.device_of(port));
}

std::string located_device(const Rewiring& rewiring, DeviceId device) {
  return rewiring.fabric.devices[device].name.str() + whereabouts(rewiring, device);
}

std::string located_panel(const PanelPort& at) {
  const std::string place = location_of({.rack = at.rack, .unit = at.unit});
  return fmt::format("panel {}{}", at.panel.view(), place.empty() ? "" : " (" + place + ")");
}

std::string panels_on_run(const Rewiring& rewiring, PortId port) {
  const CableNotes& notes = rewiring.notes(port);
  std::vector<std::string> stops;
  for (const PanelPort& at : notes.panels) {
    stops.push_back((at.port.empty() ? "" : "port " + at.port.str() + " of ") + located_panel(at));
  }
  if (stops.empty()) return notes.shuffle.str();
  if (rewiring.plan.cables[rewiring.plan.ports[port].cable].ends[0] != port) {
    std::ranges::reverse(stops);
  }
  return list_of(stops, stops.size());
}

std::string port_names(const Rewiring& rewiring, const std::vector<PortId>& ports, size_t most) {
  std::vector<std::string> names;
  for (const PortId port : ports) names.push_back(seat_in_words(rewiring, port));
  std::ranges::sort(names, natural_less);
  return list_of(names, most);
}

std::string cage_ranges(const Rewiring& rewiring, const std::vector<PortId>& ports) {
  std::vector<Text> cages;
  for (const PortId port : ports) cages.push_back(rewiring.position(port).cage);
  const auto step_after = [&](size_t index) -> int64_t {
    const auto a = parse_integer(cages[index]);
    const auto b = index + 1 < cages.size() ? parse_integer(cages[index + 1]) : std::nullopt;
    return a && b ? *b - *a : 0;
  };
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < cages.size(); first = ++last) {
    const int64_t step = step_after(first);
    while (std::abs(step) == 1 && step_after(last) == step) ++last;
    if (last == first + 1) last = first;
    runs.push_back(cages[first].str() + (last == first ? "" : " to " + cages[last].str()));
  }
  return (cages.size() == 1 ? "cage " : "cages ") + list_of(runs, runs.size());
}

std::string cable_details(const Rewiring& rewiring, PortId port) {
  const CableNotes& notes = rewiring.notes(port);
  std::vector<std::string> details;
  if (!notes.label.empty()) details.push_back("cable " + notes.label.str());
  if (!notes.length_and_media().empty()) details.push_back(notes.length_and_media());
  if (!notes.part.empty()) details.push_back("part " + notes.part.str());
  return details.empty() ? "" : fmt::format(" ({})", fmt::join(details, ", "));
}

std::string links_taken_down(const Rewiring& rewiring, const std::vector<PortId>& own,
                             Handled what) {
  const std::span<const PortId> cage = rewiring.cage_mates(own[0]);
  const std::vector<PortId> mates =
      what == Handled::module ? std::vector(cage.begin(), cage.end()) : rewiring.plug_mates(own[0]);
  const auto others = std::ranges::count_if(mates, [&](PortId port) {
    return rewiring.peer(port) != kNone && std::ranges::count(own, port) == 0;
  });
  return others == 0 ? "" : fmt::format(" This takes down {}.", count_of(others, "other link"));
}

std::string message_by_seats(const Rewiring& rewiring, const Finding& finding) {
  std::string words = finding.message;
  for (const PortId end : rewiring.plan.cables[finding.planned].ends) {
    const std::string name = to_string(rewiring.endpoint(end));
    const size_t at = words.find(name);
    if (at == std::string::npos || (at > 0 && words[at - 1] != ' ')) continue;
    const size_t after = at + name.size();
    if (after == words.size() || contains(" ,;", words.substr(after, 1))) {
      words.replace(at, name.size(), seat_of_device(rewiring, end));
    }
  }
  return words;
}

std::string capitalised(std::string words) {
  // A device's name keeps its case.
  if (words.starts_with("cage ") || words.starts_with("cages ")) words[0] = 'C';
  return words;
}

std::string opened_by(std::string_view lead, std::string words) {
  if (lead.empty()) words[0] = static_cast<char>(words[0] - 'a' + 'A');
  return std::string(lead) + words;
}

Step step_on(const Rewiring& rewiring, Action action, PortId a, PortId b, Handled what) {
  Step step{.action = action};
  for (const size_t side : {0, 1}) {
    const PortId port = side == 0 ? a : b;
    if (port == kNone) continue;
    Endpoint& end = side == 0 ? step.a : step.b;
    end = rewiring.endpoint(port);
    step.positions[side] = position_of(rewiring, port, what);
    if (is_several(rewiring, port, what)) {
      end.port = rewiring.faceplates.of(rewiring.device_of(port)).cage_name(end.port);
    } else if (action != Action::inspect && rewiring.is_planned(port)) {
      step.planned_ports[side] = port;
    }
  }
  return step;
}

Step inspection_of(const Rewiring& rewiring, PortId port, Handled what, InspectTask task,
                   std::string text) {
  Step step = step_on(rewiring, Action::inspect, port, kNone, what);
  step.task = task;
  step.text = std::move(text);
  return step;
}

}  // namespace zaudit
