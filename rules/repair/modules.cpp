#include "rules/repair/modules.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "rules/repair/wording.h"

namespace zaudit {
namespace {

Text listed_module_part(const Rewiring& rewiring, PortId port) {
  if (!rewiring.is_planned(port)) return {};
  const Cable& cable = rewiring.plan.cables[rewiring.plan.ports[port].cable];
  return rewiring.notes(port).module_parts[cable.ends[0] == port ? 0 : 1];
}

Text held_module_part(const Rewiring& rewiring, PortId port) {
  for (const PortId leg : rewiring.cage_mates(port)) {
    if (!rewiring.facts(leg).module_part.empty()) return rewiring.facts(leg).module_part;
  }
  return {};
}

/// Where the device's cages of the same speed, breakout and kind of peer all agree.
Text part_in_like_cages(const Rewiring& rewiring, PortId port) {
  const Plan& plan = rewiring.plan;
  const auto kind_of = [&](PortId id) {
    return std::tuple(plan.cables[plan.ports[id].cable].speed_mbps, plan.ports[id].legs,
                      plan.device_of(plan.planned_peer(id)).role, rewiring.notes(id).media);
  };
  Text part;
  for (const PortId other : plan.device_of(port).ports) {
    const Text& held = rewiring.facts(other).module_part;
    if (held.empty() || kind_of(other) != kind_of(port)) continue;
    if (!part.empty() && part != held) return {};
    part = held;
  }
  return part;
}

}  // namespace

Text planned_module_part(const Rewiring& rewiring, PortId port) {
  for (const PortId leg : rewiring.cage_mates(port)) {
    if (Text part = listed_module_part(rewiring, leg); !part.empty()) return part;
  }
  const CableNotes& notes = rewiring.notes(port);
  if (!notes.part.empty() && is_one_piece(media_in(notes.media))) return notes.part;
  if (!rewiring.is_planned(port)) return {};
  return fmt::format("{}", fmt::join(rewiring.expected_parts(port), " or "));
}

Text module_part_for(const Rewiring& rewiring, PortId port) {
  Text planned = planned_module_part(rewiring, port);
  if (!planned.empty() && planned.view().find_first_of("*?[ ") == std::string_view::npos) {
    return planned;
  }
  Text part = held_module_part(rewiring, port);
  if (part.empty() && rewiring.is_planned(port)) part = part_in_like_cages(rewiring, port);
  const auto allows = [&](std::string_view pattern) { return matches_pattern(pattern, part); };
  return planned.empty() || std::ranges::any_of(split_words(planned), allows) ? part : planned;
}

bool modules_are_in_place(const Rewiring& rewiring, PortId a, PortId b) {
  const auto holds_own = [&](PortId port) {
    const Text held = held_module_part(rewiring, port);
    return !held.empty() && matches_pattern(planned_module_part(rewiring, port), held);
  };
  return holds_own(a) && holds_own(b) && rewiring.media(a) == Media::fibre &&
         held_module_part(rewiring, a) != held_module_part(rewiring, b);
}

std::string whether_modules_go(const Rewiring& rewiring, PortId a, PortId b, bool into_free_port) {
  const Media here = rewiring.media(a);
  const Media there = rewiring.media(b);
  if (is_one_piece(here) || is_one_piece(there)) {
    return here == Media::fibre || there == Media::fibre
               ? " Take each module with its cable, and leave the fibre in its module."
               : " A module is part of its cable, and goes with it.";
  }
  if (here != Media::fibre && there != Media::fibre) return "";
  if (rewiring.position(a).plugs > 1 || rewiring.position(b).plugs > 1) {
    return " Leave the modules in their cages.";
  }
  if (rewiring.facts(a).module_present == false || rewiring.facts(b).module_present == false) {
    return " Take the module with its fibre.";
  }
  if (into_free_port && !rewiring.facts(b).module_present) {
    return fmt::format(
        " If {} has a module, move only the fibre. If not, take the module with its fibre.",
        seat_of_device(rewiring, b));
  }
  const Text held = held_module_part(rewiring, a);
  const Text wanted = planned_module_part(rewiring, b);
  const bool exchanged = !held.empty() && !wanted.empty() && matches_pattern(wanted, held) &&
                         !matches_pattern(planned_module_part(rewiring, a), held);
  return exchanged ? " Take each module with its fibre."
                   : " Leave the modules in their cages, and move only the fibres.";
}

std::string what_goes_with_modules(const Rewiring& rewiring, PortId port) {
  const Media media = rewiring.media(port);
  if (is_one_piece(media)) return " A module is part of its cable, and goes with it.";
  return fmt::format(" Leave the {} plugged into each module, so that they go with it.",
                     media == Media::fibre ? "fibres" : "fibres or cables");
}

Step module_replacement(const Rewiring& rewiring, const std::vector<PortId>& legs,
                        std::string_view lead) {
  const PortId port = legs[0];
  const Media media = rewiring.media(port);
  if (is_one_piece(media)) return cable_replacement(rewiring, legs, lead);
  const Text part = module_part_for(rewiring, port);
  const std::string text = fmt::format(
      "replace the module in {}{}. Keep the fibres, and plug them into the new module.{}{}",
      located_seat(rewiring, port, Handled::module), part.empty() ? "" : " with a " + part.str(),
      media == Media::fibre ? "" : " If the cable is fixed to the module, replace both.",
      links_taken_down(rewiring, legs, Handled::module));
  Step step = inspection_of(rewiring, port, Handled::module, InspectTask::replace_module,
                            opened_by(lead, text));
  step.part = part;
  return step;
}

Step cable_replacement(const Rewiring& rewiring, const std::vector<PortId>& legs,
                       std::string_view lead) {
  const PortId port = legs[0];
  const PortId far = rewiring.plan.planned_peer(port);
  const bool one_piece = is_one_piece(rewiring.media(port));
  const bool one_to_one = rewiring.is_planned_plug_to_plug(port);
  const bool fans_out = !one_to_one && rewiring.shares_plug(port) != rewiring.shares_plug(far);
  const PortId start = fans_out && rewiring.shares_plug(far) ? far : port;
  std::vector<PortId> own = legs;
  for (PortId& leg : own) leg = start == port ? leg : rewiring.plan.planned_peer(leg);
  const Handled what = one_to_one || legs.size() > 1 ? Handled::plug : Handled::port;
  const std::string panels = panels_on_run(rewiring, port);
  const std::string text = fmt::format(
      "replace the {}{}.{}{}{}",
      fans_out ? "breakout cable in " + located_seat(rewiring, start, Handled::plug)
               : fmt::format("cable between {} and {}", located_seat(rewiring, port, what),
                             located_seat(rewiring, far, what)),
      cable_details(rewiring, port),
      one_piece                              ? " Its modules are part of it."
      : rewiring.media(port) == Media::fibre ? " Leave the modules in their cages."
                                             : "",
      panels.empty() ? "" : " It runs through " + panels + ", so try one segment at a time.",
      links_taken_down(rewiring, own, Handled::plug));
  Step step =
      inspection_of(rewiring, port, what, InspectTask::replace_cable, opened_by(lead, text));
  step.part = rewiring.notes(port).part;
  if (step.part.empty() && one_piece) {
    step.part = module_part_for(rewiring, port);
    if (!step.part.empty()) step.text += " Its part number is " + step.part.str() + ".";
  }
  return step;
}

}  // namespace zaudit
