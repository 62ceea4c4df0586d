#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "rules/checks/health/transmitter.h"
#include "rules/repair/draft.h"
#include "rules/repair/modules.h"
#include "rules/repair/wording.h"

namespace zaudit {
namespace {

enum class ModuleFault : uint8_t { none, no_light, absent };

/// Only for a cable that is still missing, and whose ports are as the devices reported them.
bool is_down(const Rewiring& rewiring, PortId port) {
  if (!rewiring.is_planned(port)) return false;
  const CableId cable = rewiring.plan.ports[port].cable;
  return rewiring.is_open(cable) && rewiring.fabric.states[cable] == CableState::missing &&
         rewiring.content(port) != Content::plug &&
         rewiring.content(rewiring.plan.planned_peer(port)) != Content::plug;
}

ModuleFault fault_at(const Rewiring& rewiring, PortId port) {
  const std::span<const PortId> legs = rewiring.cage_mates(port);
  const auto is_absent = [&](PortId leg) { return rewiring.facts(leg).module_present == false; };
  const auto shows_module = [&](PortId leg) {
    return rewiring.facts(leg).module_present == true || rewiring.peer(leg) != kNone;
  };
  if (std::ranges::any_of(legs, is_absent) && std::ranges::none_of(legs, shows_module)) {
    return ModuleFault::absent;
  }
  return sends_no_light(rewiring.facts(port)) ? ModuleFault::no_light : ModuleFault::none;
}

Step fitting(const Rewiring& rewiring, const std::vector<PortId>& legs) {
  const PortId port = legs[0];
  const PortId far = rewiring.plan.planned_peer(port);
  const std::string where = located_seat(rewiring, port, Handled::module);
  const bool one_piece = is_one_piece(rewiring.media(port)) || is_one_piece(rewiring.media(far));
  const Text part = module_part_for(rewiring, port);
  const std::string far_end =
      legs.size() == 1 || rewiring.is_planned_plug_to_plug(port)
          ? "from " + located_seat(rewiring, far, legs.size() == 1 ? Handled::port : Handled::plug)
          : "whose first leg is at " + located_seat(rewiring, far);
  std::string text =
      one_piece ? fmt::format("Plug the cable {}{} into {}. The module is part of the cable.",
                              far_end, cable_details(rewiring, port), where)
                : fmt::format("Fit a {}module in {}, and plug in the cable {}{}.",
                              part.empty() ? "" : part.str() + " ", where, far_end,
                              cable_details(rewiring, port));
  const std::string panels = panels_on_run(rewiring, port);
  if (!panels.empty()) text += " It runs through " + panels + ".";
  Step step = inspection_of(rewiring, port, Handled::module, InspectTask::fit_module, text);
  step.part = part;
  return step;
}

/// It says at which end the light is lost, and nothing of why.
bool is_one_way(const Rewiring& rewiring, PortId sender) {
  const PortFacts& here = rewiring.facts(sender);
  return here.readings.tx_power_dbm.empty() && !here.readings.rx_power_dbm.empty() &&
         !gets_no_light(here) && gets_no_light(rewiring.facts(rewiring.plan.planned_peer(sender)));
}

Draft dead_module_draft(Rewiring& rewiring, PortId port, ModuleFault fault) {
  std::vector<PortId> legs;
  for (const PortId leg : rewiring.cage_mates(port)) {
    if (is_down(rewiring, leg) && fault_at(rewiring, leg) == fault) legs.push_back(leg);
  }
  Draft draft{.place = rewiring.device_of(port)};
  const std::string seat = seat_of_device(rewiring, port, Handled::module);
  const PortFacts& facts = rewiring.facts(port);
  if (fault == ModuleFault::absent) {
    draft.repair.cause = "empty-cage";
    draft.repair.summary = capitalised(seat) + " has no module";
    draft.repair.steps.push_back(fitting(rewiring, legs));
  } else {
    draft.repair.cause = "dead-module";
    draft.repair.summary = fmt::format("The module in {} sends no light", seat);
    if (!facts.readings.tx_bias_ma.empty()) {
      draft.repair.summary +=
          fmt::format(", at a laser bias of {:g} mA", std::ranges::min(facts.readings.tx_bias_ma));
    }
    Step& step = draft.repair.steps.emplace_back(module_replacement(
        rewiring, legs,
        facts.enabled ? ""
                      : "See that the port is not shut, which also turns its laser off. Then "));
    if (is_too_hot(facts)) {
      step.text += fmt::format(" It is at {:g} C, over its alarm, so check the airflow too.",
                               *facts.readings.temperature_c);
    }
  }
  draft.repair.steps[0].text +=
      legs.size() == 1 ? " The link then comes up."
                       : fmt::format(" Its {} then come up.", count_of(legs.size(), "link"));
  draft.needs_hands_in(rewiring.rack_of(draft.place));
  for (const PortId leg : legs) {
    const PortId far = rewiring.plan.planned_peer(leg);
    const bool whole_cable = draft.repair.steps[0].task == InspectTask::replace_cable;
    if (whole_cable || fault_at(rewiring, far) == ModuleFault::absent) {
      draft.needs_hands_at(rewiring, far);
    }
    if (fault_at(rewiring, far) == ModuleFault::absent && rewiring.plug_mates(far)[0] == far) {
      draft.repair.steps.push_back(fitting(rewiring, {far}));
    }
    draft.take(rewiring, rewiring.plan.ports[leg].cable);
  }
  return draft;
}

Draft one_way_draft(Rewiring& rewiring, PortId sender) {
  const PortId receiver = rewiring.plan.planned_peer(sender);
  Draft draft{.place = rewiring.device_of(sender)};
  draft.repair.cause = "one-way";
  draft.repair.summary =
      fmt::format("No light gets from {} to {}, though it does the other way",
                  seat_of_device(rewiring, sender), seat_of_device(rewiring, receiver));
  draft.repair.steps = {
      inspection_of(rewiring, sender, Handled::port, InspectTask::clean,
                    fmt::format("Clean and reseat the plugs in {} and {}. The link then comes up.",
                                located_seat(rewiring, sender), located_seat(rewiring, receiver))),
      module_replacement(rewiring, {sender}, "If it stays down, "),
      cable_replacement(rewiring, {sender}, "If it is still down, ")};
  for (const PortId end : {sender, receiver}) {
    draft.needs_hands_at(rewiring, end);
  }
  draft.take(rewiring, rewiring.plan.ports[sender].cable);
  return draft;
}

}  // namespace

void draft_dead_modules(Rewiring& rewiring, std::vector<Draft>& drafts) {
  for (const CableId cable : rewiring.faulty_cables()) {
    auto [a, b] = rewiring.plan.cables[cable].ends;
    if (!is_down(rewiring, a) ||
        (rewiring.fabric.ports[a].facts == nullptr && rewiring.fabric.ports[b].facts == nullptr)) {
      continue;
    }
    const auto rank = [&](PortId port) {
      return std::pair(fault_at(rewiring, port), rewiring.shares_plug(port));
    };
    if (rank(b) > rank(a)) std::swap(a, b);
    const ModuleFault fault = fault_at(rewiring, a);
    // With the same at both ends, the cable was never laid, or nothing tells the ends apart.
    const bool alike = fault == fault_at(rewiring, b);
    if (fault != ModuleFault::none &&
        (!alike || (fault == ModuleFault::absent && rewiring.shares_plug(a)))) {
      drafts.push_back(dead_module_draft(rewiring, a, fault));
    } else if (!rewiring.shares_plug(a) && !is_one_piece(rewiring.media(a)) &&
               (is_one_way(rewiring, a) || is_one_way(rewiring, b))) {
      drafts.push_back(one_way_draft(rewiring, is_one_way(rewiring, a) ? a : b));
    }
  }
}

}  // namespace zaudit
