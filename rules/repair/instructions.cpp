#include "rules/repair/instructions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/sort_unique.h"
#include "base/strings.h"
#include "rules/repair/modules.h"

namespace zaudit {
namespace {

const PanelPort* stop_at(const Rewiring& rewiring, PortId port, const Text& panel) {
  const std::vector<PanelPort>& stops = rewiring.notes(port).panels;
  const auto stop = std::ranges::find(stops, panel, &PanelPort::panel);
  return stop == stops.end() ? nullptr : &*stop;
}

/// A mistake at a panel is best undone there, so that the labels stay true.
std::string panel_hint(const Rewiring& rewiring, PortId a, PortId b) {
  if (rewiring.notes(a).panels.empty() && rewiring.notes(b).panels.empty()) return "";
  const Text panel = shared_panel(rewiring, {a, b});
  if (panel.empty()) {
    const PortId port = rewiring.notes(b).panels.empty() ? a : b;
    return fmt::format(" The run of {} passes through {}.", seat_of_device(rewiring, port),
                       panels_on_run(rewiring, port));
  }
  const PanelPort& first = *stop_at(rewiring, a, panel);
  std::string words =
      fmt::format(" These runs pass through ports {} and {} of {}", first.port.view(),
                  stop_at(rewiring, b, panel)->port.view(), located_panel(first));
  return words + ". If the labels show that the plugs are mixed up there, mend it there instead.";
}

/// For legs that share their plugs with others.
std::string fibre_instruction(const Rewiring& rewiring, Action action, PortId a, PortId b) {
  const std::string work = fmt::format(
      "{} the fibres of {} {} {}", action == Action::swap ? "exchange" : "move",
      located_seat(rewiring, a), action == Action::swap ? "and" : "to", located_seat(rewiring, b));
  const std::string box = panels_on_run(
      rewiring, rewiring.notes(a).shuffle.empty() && rewiring.notes(a).panels.empty() ? b : a);
  return fmt::format(
      "{}, {}. Leave the cages alone, since each plug there carries other legs too.",
      box.empty() ? "Follow the cables to where their legs part. There" : "At " + box, work);
}

std::string plug_instruction(const Rewiring& rewiring, Action action, PortId a, PortId b) {
  const bool swap = action == Action::swap;
  const std::string more = whether_modules_go(rewiring, a, b, !swap);
  if (rewiring.device_of(a) == rewiring.device_of(b)) {
    return fmt::format("On {}, {} {} {} {}.{}", located_device(rewiring, rewiring.device_of(a)),
                       swap ? "exchange the plugs in" : "move the plug in",
                       seat_in_words(rewiring, a), swap ? "and" : "to", seat_in_words(rewiring, b),
                       more);
  }
  return fmt::format("{} {} {} {}.{}", swap ? "Exchange the plugs in" : "Move the plug in",
                     located_seat(rewiring, a), swap ? "and" : "to", located_seat(rewiring, b),
                     more);
}

std::string modules_to_fit(const Rewiring& rewiring, PortId a, PortId b) {
  std::string words;
  for (const PortId port : {a, b}) {
    if (rewiring.facts(port).module_present != false || is_one_piece(rewiring.media(port)))
      continue;
    const Text part = module_part_for(rewiring, port);
    words += fmt::format(" {} has no module: fit {}.", capitalised(seat_of_device(rewiring, port)),
                         part.empty() ? "one" : "a " + part.str());
  }
  return words;
}

/// `a` is the end that has a plug of its own, if only one has.
std::string connect_instruction(const Rewiring& rewiring, PortId a, PortId b) {
  const std::string panels = panels_on_run(rewiring, a);
  const std::string route = panels.empty() ? "" : " It runs through " + panels + ".";
  const std::string first = located_seat(rewiring, a);
  const std::string second = located_seat(rewiring, b);
  if (rewiring.shares_plug(b) && !rewiring.shares_plug(a)) {
    return fmt::format(
        "At {}, plug in or reseat the breakout leg from {}{}.{}{} The link then comes up.", first,
        second, cable_details(rewiring, a), route, modules_to_fit(rewiring, a, b));
  }
  if (rewiring.shares_plug(a) && rewiring.is_planned_plug_to_plug(a) &&
      !links_taken_down(rewiring, {a}, Handled::plug).empty()) {
    return fmt::format(
        "One cable joins {} and {}{}, and only some of its legs work. Clean and reseat both plugs. "
        "If {} stays down, replace the cable.{}{}",
        located_seat(rewiring, a, Handled::plug), located_seat(rewiring, b, Handled::plug),
        cable_details(rewiring, a), seat_in_words(rewiring, a), route,
        links_taken_down(rewiring, {a}, Handled::plug));
  }
  return fmt::format(
      "Run, reseat or replace the cable between {} and {}{}.{}{} The link then comes up.", first,
      second, cable_details(rewiring, a), route, modules_to_fit(rewiring, a, b));
}

void add_cable_step(Rewiring& rewiring, Step step, PortId a, PortId b, Draft& draft) {
  // Work on a breakout leg is at its fan-out end, and a foreign device has no known place.
  if (rewiring.shares_plug(a) != rewiring.shares_plug(b)
          ? rewiring.shares_plug(a)
          : rewiring.device_of(a) >= rewiring.plan.devices.size()) {
    std::swap(a, b);
  }
  const bool leg = rewiring.shares_plug(b) && !rewiring.shares_plug(a);
  draft.needs_hands_at(rewiring, a);
  if (!leg) draft.needs_hands_at(rewiring, b);
  if (step.action == Action::connect) {
    step.text = connect_instruction(rewiring, a, b);
    step.part = rewiring.notes(a).part;
    for (const PanelPort& stop : rewiring.notes(a).panels) draft.needs_hands_in(stop.rack);
    rewiring.connect(a, b);
  } else {
    step.text = fmt::format(fmt::runtime(leg ? "At {}, unplug the breakout leg from {}."
                                             : "Take out the cable between {} and {}."),
                            located_seat(rewiring, a), located_seat(rewiring, b));
    rewiring.remove(a);
  }
  draft.repair.steps.push_back(std::move(step));
}

/// Whether each seat is the one after the last, among those that the device uses, or with `gaps`
/// among themselves. A ring may be turned for that.
bool put_in_a_row(const Rewiring& rewiring, std::vector<PortId>& seats, bool ring, Handled what,
                  bool gaps) {
  std::vector<std::string> row;
  for (const PortId port : rewiring.ports_of(rewiring.device_of(seats[0]))) {
    if ((!gaps && rewiring.is_planned(port)) || std::ranges::count(seats, port) > 0) {
      row.push_back(seat_in_words(rewiring, port, what));
    }
  }
  sort_unique(row);
  std::ranges::sort(row, natural_less);
  std::vector<int64_t> places;
  for (const PortId seat : seats) {
    places.push_back(
        std::ranges::lower_bound(row, seat_in_words(rewiring, seat, what), natural_less) -
        row.begin());
  }
  for (const int64_t step : {1, -1}) {
    const auto start =
        step == 1 ? std::ranges::min_element(places) : std::ranges::max_element(places);
    const size_t turn = ring ? start - places.begin() : 0;
    bool in_row = true;
    for (size_t i = 0; i < places.size(); ++i) {
      in_row = in_row && places[(turn + i) % places.size()] == places[turn] + step * int64_t(i);
    }
    if (!in_row) continue;
    std::ranges::rotate(seats, seats.begin() + turn);
    return true;
  }
  return false;
}

/// The whole of a row whose first three seats have been named.
std::string rest_of_row(const Rewiring& rewiring, const std::vector<PortId>& seats, Handled what,
                        bool gaps) {
  const auto is_whole_cage = [&](PortId port) {
    const CagePosition position = rewiring.position(port);
    return parse_integer(position.cage) && (what == Handled::module || position.leg == 0);
  };
  if (std::ranges::all_of(seats, is_whole_cage)) return cage_ranges(rewiring, seats);
  if (!gaps) return "every cabled port as far as " + seat_in_words(rewiring, seats.back(), what);
  std::vector<std::string> names;
  for (const PortId port : std::span(seats).subspan(3)) {
    names.push_back(seat_in_words(rewiring, port, what));
  }
  return fmt::format("{}", fmt::join(names, "; then "));
}

}  // namespace

std::string what_to_expect(const Rewiring& rewiring, const std::vector<PortId>& ports,
                           bool name_devices) {
  std::string words;
  for (const PortId port : ports) {
    if (!rewiring.is_right(port)) continue;
    const Text& label = rewiring.notes(port).label;
    const std::string seat =
        name_devices ? seat_of_device(rewiring, port) : seat_in_words(rewiring, port);
    words += fmt::format("{} {} goes to {}{}", words.empty() ? " Then" : ", and", seat,
                         seat_of_device(rewiring, rewiring.peer(port)),
                         label.empty() ? "" : fmt::format(" (cable {})", label.view()));
  }
  return words.empty() ? "" : words + ".";
}

Text shared_panel(const Rewiring& rewiring, const std::vector<PortId>& ports) {
  Text shared;
  for (const PanelPort& candidate : rewiring.notes(ports[0]).panels) {
    std::vector<Text> numbers;
    for (const PortId port : ports) {
      const PanelPort* stop = stop_at(rewiring, port, candidate.panel);
      if (stop == nullptr || stop->port.empty()) break;
      numbers.push_back(stop->port);
    }
    sort_unique(numbers);
    if (numbers.size() == ports.size()) shared = candidate.panel;
  }
  return shared;
}

void carry_out(Rewiring& rewiring, Action action, PortId a, PortId b, Draft& draft) {
  Step step = step_on(rewiring, action, a, b);
  draft.touched.insert(draft.touched.end(), {a, b});
  if (action == Action::connect || action == Action::remove) {
    return add_cable_step(rewiring, std::move(step), a, b, draft);
  }
  draft.needs_hands_at(rewiring, a);
  draft.needs_hands_at(rewiring, b);
  const bool fibres = rewiring.shares_plug(a) || rewiring.shares_plug(b);
  step.text = (fibres ? fibre_instruction : plug_instruction)(rewiring, action, a, b);
  rewiring.exchange(a, b);
  step.text += what_to_expect(rewiring, {a, b}, rewiring.device_of(a) != rewiring.device_of(b));
  if (!fibres) step.text += panel_hint(rewiring, a, b);
  step.text.shrink_to_fit();  // there may be one for every cable
  draft.repair.steps.push_back(std::move(step));
}

// Exchanging the plugs that face the far ends does what exchanging those at `a` and `b` would,
// whichever segment has the mistake.
void swap_at_panel(Rewiring& rewiring, PortId a, PortId b, const Text& panel, Draft& draft) {
  const PanelPort& first = *stop_at(rewiring, a, panel);
  Step step = step_on(rewiring, Action::swap, a, b);
  step.panel = panel;
  step.text = fmt::format(
      "At {}, exchange the plugs in ports {} and {}, on the side that leads away from {}.",
      located_panel(first), first.port.view(), stop_at(rewiring, b, panel)->port.view(),
      rewiring.endpoint(a).device.view());
  rewiring.exchange(a, b);
  step.text += what_to_expect(rewiring, {a, b}, true);
  draft.touched.insert(draft.touched.end(), {a, b});
  if (draft.place == kNone) draft.place = rewiring.device_of(a);
  const Text& rack = first.rack.empty() ? rewiring.rack_of(draft.place) : first.rack;
  draft.needs_hands_in(rack);
  draft.repair.rack = rack;
  draft.repair.steps.push_back(std::move(step));
}

std::string shift_instruction(const Rewiring& rewiring, std::vector<PortId> seats, bool ring,
                              Handled what) {
  const DeviceId device = rewiring.device_of(seats[0]);
  const auto is_elsewhere = [&](PortId seat) { return rewiring.device_of(seat) != device; };
  if (seats.size() < 3 || std::ranges::any_of(seats, is_elsewhere)) return "";
  // A bundle may skip cages, such as the uplinks in the middle. Any three seats would pass for one.
  const bool gaps = !put_in_a_row(rewiring, seats, ring, what, false);
  if (gaps && (seats.size() == 3 || !put_in_a_row(rewiring, seats, ring, what, true))) return "";
  std::ranges::reverse(seats);
  const auto seat = [&](size_t index) { return seat_in_words(rewiring, seats[index], what); };
  const char* noun = what == Handled::module ? "module" : "plug";
  std::string words = fmt::format("On {}, ", located_device(rewiring, device));
  words += ring ? fmt::format("pull the {} from {} and hold it. Move", noun, seat(0)) : "move";
  words += fmt::format(" the {} in {} to {}, then the one in {} to {}", noun, seat(1), seat(0),
                       seat(2), seat(1));
  if (seats.size() == 4) {
    words += fmt::format(", then the one in {} to {}", seat(3), seat(2));
  } else if (seats.size() > 4) {
    words += fmt::format(", and so on through {}, until {} is empty",
                         rest_of_row(rewiring, seats, what, gaps), seat(seats.size() - 1));
  }
  words +=
      ring ? fmt::format(". Refit the {} that you hold in {}.", noun, seat(seats.size() - 1)) : ".";
  words += what == Handled::module ? what_goes_with_modules(rewiring, seats[0])
                                   : whether_modules_go(rewiring, seats[1], seats[0], !ring);
  return words + what_to_expect(rewiring, {seats.front(), seats.back()}, false);
}

}  // namespace zaudit
