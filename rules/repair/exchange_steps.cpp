#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "rules/repair/exchanges.h"
#include "rules/repair/instructions.h"
#include "rules/repair/modules.h"

namespace zaudit {
namespace {

Step device_step(const Rewiring& rewiring, DeviceId a, DeviceId b, bool ring) {
  Step step{
      Action::swap_devices, {rewiring.fabric.devices[a].name}, {rewiring.fabric.devices[b].name}};
  const std::string first = located_device(rewiring, a);
  const std::string second = located_device(rewiring, b);
  step.text =
      ring ? fmt::format("Exchange the names of {} and {}, or else their places", first, second)
           : fmt::format("Rename {} to {}, or put {} in its place", step.a.device.view(), second,
                         step.b.device.view());
  step.text += ". Leave the cables where they are.";
  return step;
}

/// "1 and 2 of cage 13", for two plugs of one module; else "".
std::string twin_plugs(const Rewiring& rewiring, PortId a, PortId b) {
  if (rewiring.cage_mates(a)[0] != rewiring.cage_mates(b)[0]) return "";
  const auto [first, second] = std::minmax({rewiring.position(a).plug, rewiring.position(b).plug});
  return fmt::format("{} and {} of {}", first, second, seat_in_words(rewiring, a, Handled::module));
}

/// "cages 1 to 16 and 49", for the first `count` modules of a chain on one device.
std::string cages_of(const Rewiring& rewiring, const Chain& chain, size_t count) {
  std::vector<PortId> ports;
  for (size_t i = 0; i < count; ++i) ports.push_back(chain.members[i]->port());
  std::ranges::sort(ports, natural_less,
                    [&](PortId port) { return rewiring.position(port).cage.str(); });
  return cage_ranges(rewiring, ports);
}

std::string unit_instruction(const Rewiring& rewiring, const Chain& chain, PortId a, PortId b) {
  const Handled what = chain.handled();
  const bool only_fibres = what == Handled::plug || modules_are_in_place(rewiring, a, b);
  const bool one_device = rewiring.device_of(a) == rewiring.device_of(b);
  const auto seat = one_device ? seat_in_words : located_seat;
  const char* noun = what == Handled::plug ? "plug" : only_fibres ? "fibre" : "module";
  std::string words = chain.ring ? fmt::format("exchange the {}s in {} and {}.", noun,
                                               seat(rewiring, a, what), seat(rewiring, b, what))
                                 : fmt::format("move the {} in {} to {}.", noun,
                                               seat(rewiring, a, what), seat(rewiring, b, what));
  if (const std::string twins = twin_plugs(rewiring, a, b); chain.ring && !twins.empty()) {
    words = "exchange plugs " + twins + ".";
  }
  if (one_device) {
    words = fmt::format("On {}, {}", located_device(rewiring, rewiring.device_of(a)), words);
  } else {
    words[0] = chain.ring ? 'E' : 'M';
  }
  if (only_fibres) {
    const Text part = module_part_for(rewiring, b);
    if (rewiring.facts(b).module_present == false) {
      return words + fmt::format(" That cage has no module: fit {} first.",
                                 part.empty() ? "one" : "a " + part.str());
    }
    return words + (rewiring.cage_mates(a).data() == rewiring.cage_mates(b).data()
                        ? " Leave the module in its cage."
                        : " Leave the modules in their cages.");
  }
  if (!chain.ring && rewiring.facts(b).module_present == true) {
    words += " Take out the module that is there, and put it into the cage that you free.";
  }
  return words + what_goes_with_modules(rewiring, a);
}

}  // namespace

std::vector<PortId> Assembly::ports() const {
  std::vector<PortId> all;
  for (const auto& [slot, id] : slots) all.push_back(id);
  return all;
}

PortId Assembly::port_in(uint32_t slot) const {
  const auto at = std::ranges::lower_bound(slots, std::pair(slot, PortId{0}));
  return at != slots.end() && at->first == slot ? at->second : kNone;
}

std::string summary_of(const Rewiring& rewiring, const Chain& chain) {
  const bool devices = chain.action == Action::swap_devices;
  const DeviceId device = chain.members[0]->device;
  const bool one_device = !devices && std::ranges::all_of(chain.members, [&](const Assembly* it) {
    return it->device == device;
  });
  const Handled what = chain.handled();
  std::vector<std::string> names;
  for (const Assembly* member : chain.members) {
    names.push_back(devices      ? rewiring.fabric.devices[member->device].name.str()
                    : one_device ? seat_in_words(rewiring, member->port(), what)
                                 : seat_of_device(rewiring, member->port(), what));
  }
  const std::string of = one_device ? " of " + rewiring.fabric.devices[device].name.str() : "";
  const char* noun = what == Handled::module ? "module" : "plug";
  const size_t misplaced = names.size() - (chain.ring ? 0 : 1);
  if (one_device && what == Handled::module && misplaced > 2) {
    return fmt::format("The modules in {}{} {}", cages_of(rewiring, chain, misplaced), of,
                       chain.ring ? "are in each other's places" : "each belong in another cage");
  }
  if (one_device && chain.ring && misplaced == 2) {
    const std::string twins =
        twin_plugs(rewiring, chain.members[0]->port(), chain.members[1]->port());
    if (!twins.empty()) return fmt::format("Plugs {}{} are in each other's places", twins, of);
  }
  if (chain.ring) {
    std::ranges::sort(names, natural_less);
    return devices ? list_of(names) + " are in each other's places, or have each other's names"
                   : fmt::format("The {}s in {}{} are in each other's places", noun, list_of(names),
                                 of);
  }
  if (names.size() == 2) {
    return devices ? fmt::format("{} has the cables that are planned for {}", names[0], names[1])
                   : fmt::format("The {} in {}{} belongs in {}", noun, names[0], of, names[1]);
  }
  names.pop_back();
  return devices ? list_of(names) + " each have the cables that are planned for the next device"
                 : fmt::format("The {}s in {}{} each belong in another place", noun, list_of(names),
                               of);
}

Draft draft_of_half_seen(Rewiring& rewiring, const Chain& chain) {
  const Handled what = chain.handled();
  const Assembly& last = *chain.members.back();
  const Text& device = rewiring.fabric.devices[last.device].name;
  const size_t others = chain.members.size() - 2;
  Draft draft{.place = last.device, .resolves_port = true};
  draft.repair.cause = name_of(EvidenceGap::not_collected);
  draft.repair.summary =
      fmt::format("The {} in {} belongs in {}, but {} was not collected{}",
                  what == Handled::plug ? "plug" : "module",
                  seat_of_device(rewiring, chain.members[others]->port(), what),
                  seat_of_device(rewiring, last.port(), what), device.view(),
                  others == 0 ? ""
                              : fmt::format(". {} more {} for its place", with_commas(others),
                                            others == 1 ? "waits" : "wait"));
  Step& step = draft.repair.steps.emplace_back(Step{.a = {device}});
  step.task = InspectTask::collect;
  step.text = fmt::format(
      "Move nothing yet. Collect the LLDP neighbours of {}, and check again to get the steps.",
      located_device(rewiring, last.device));
  draft.needs_hands_in(rewiring.rack_of(last.device));
  for (const Assembly* member : chain.members) {
    for (const PortId leg : member->ports()) {
      if (rewiring.is_planned(leg)) draft.take(rewiring, rewiring.plan.ports[leg].cable);
    }
  }
  return draft;
}

Draft draft_of_doubtful(Rewiring& rewiring, const Chain& chain) {
  Draft draft{.resolves_port = true};
  std::vector<std::string> seats;
  std::vector<std::string> unverified;
  for (const Assembly* member : chain.members) {
    seats.push_back(seat_of_device(rewiring, member->port(), chain.handled()));
    for (const PortId leg : member->ports()) {
      if (rewiring.is_unverified(leg)) {
        unverified.push_back(seat_of_device(rewiring, leg));
      } else if (rewiring.is_planned(leg)) {
        draft.take(rewiring, rewiring.plan.ports[leg].cable);
      }
    }
  }
  draft.needs_hands_at(rewiring, chain.members[0]->port());
  draft.repair.cause = name_of(EvidenceGap::unverified);
  draft.repair.summary =
      fmt::format("The {} in {} may be mixed up, or only some of their legs: {} cannot be verified",
                  chain.handled() == Handled::plug ? "plugs" : "modules", list_of(seats),
                  count_of(unverified.size(), "leg"));
  draft.repair.steps.push_back(
      {.a = {rewiring.fabric.devices[draft.place].name},
       .text = fmt::format("Move nothing yet. First do the repairs for the unverified cables in "
                           "{}. Then check again to get the steps.",
                           list_of(unverified, 4)),
       .task = InspectTask::collect});
  return draft;
}

void exchange_assemblies(Rewiring& rewiring, const Chain& chain, const Assembly& a,
                         const Assembly& b, Draft& draft) {
  const bool devices = chain.action == Action::swap_devices;
  Step step = devices ? device_step(rewiring, a.device, b.device, chain.ring)
                      : step_on(rewiring, chain.action, a.port(), b.port(), chain.handled());
  if (!devices) step.text = unit_instruction(rewiring, chain, a.port(), b.port());
  for (const auto& [slot, port] : a.slots) {
    const PortId other = b.port_in(slot);
    if (other == kNone) continue;
    if (chain.action == Action::swap_plugs) {
      step.moves.push_back({rewiring.endpoint(port), rewiring.endpoint(other)});
      step.moves.push_back({rewiring.endpoint(other), rewiring.endpoint(port)});
    }
    rewiring.exchange(port, other);
  }
  std::vector<PortId> witnesses;
  for (const Assembly* assembly : {&a, &b}) {
    const std::vector<PortId> ports = assembly->ports();
    draft.touched.insert(draft.touched.end(), ports.begin(), ports.end());
    draft.needs_hands_in(rewiring.rack_of(assembly->device));
    const auto right =
        std::ranges::find_if(ports, [&](PortId port) { return rewiring.is_right(port); });
    if (right != ports.end()) witnesses.push_back(*right);
  }
  if (!devices) step.text += what_to_expect(rewiring, witnesses, a.device != b.device);
  draft.repair.steps.push_back(std::move(step));
}

}  // namespace zaudit
