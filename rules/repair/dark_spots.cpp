#include <fmt/format.h>

#include <algorithm>

#include "base/sort_unique.h"
#include "base/strings.h"
#include "model/platforms/platform.h"
#include "rules/repair/draft.h"
#include "rules/repair/wording.h"

namespace zaudit {
namespace {

/// The open cables of these ports, where no port shows life and most of the cables are dark.
/// One dark cable alone is a missing cable.
std::vector<CableId> dark_cables(const Rewiring& rewiring, std::span<const PortId> ports) {
  std::vector<CableId> cables;
  size_t due = 0;
  size_t dark = 0;
  size_t proven = 0;
  for (const PortId port : ports) {
    if (!rewiring.is_planned(port)) continue;
    const Content here = rewiring.content(port);
    if (here == Content::plug || here == Content::unknown) return {};
    const PortId far = rewiring.wanted_peer(port);
    if (far == kNone) continue;
    ++due;
    const Content there = rewiring.content(far);
    const CableId cable = rewiring.plan.ports[port].cable;
    if (there == Content::plug || there == Content::unknown) continue;
    ++dark;
    if (!rewiring.is_open(cable)) continue;
    cables.push_back(cable);
    proven += here == Content::empty || there == Content::empty ? 1 : 0;
  }
  if (proven < 2 || 2 * dark <= due) return {};
  return cables;
}

/// Those with two or more open cables that have no plug, the likeliest cause first.
std::vector<DeviceId> devices_with_dark_ports(const Rewiring& rewiring) {
  const Plan& plan = rewiring.plan;
  std::vector<uint32_t> open_ends(plan.devices.size());
  for (const CableId cable : rewiring.faulty_cables()) {
    for (const PortId end : plan.cables[cable].ends) {
      if (rewiring.content(end) != Content::plug) ++open_ends[plan.ports[end].device];
    }
  }
  std::vector<DeviceId> devices;
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    if (open_ends[id] >= 2) devices.push_back(id);
  }
  // One dark switch explains its dark hosts, and not the other way round.
  std::ranges::stable_sort(devices, {}, [&](DeviceId id) {
    return std::pair(plan.devices[id].role == Role::host, -int64_t{open_ends[id]});
  });
  return devices;
}

/// A port of the device that has a link in the fabric, or kNone.
PortId live_port_of(const Rewiring& rewiring, DeviceId device) {
  for (const PortId port : rewiring.ports_of(device)) {
    const bool ignored = port < rewiring.fabric.ports.size() && rewiring.fabric.ports[port].ignored;
    if (rewiring.peer(port) != kNone && !ignored) return port;
  }
  return kNone;
}

Draft& add_dark_draft(Rewiring& rewiring, DeviceId device, const std::vector<CableId>& cables,
                      std::vector<Draft>& drafts) {
  Draft& draft = drafts.emplace_back(Draft{.place = device});
  for (const CableId cable : cables) draft.take(rewiring, cable);
  draft.needs_hands_in(rewiring.rack_of(device));
  return draft;
}

void add_dark_device(Rewiring& rewiring, DeviceId id, std::vector<Draft>& drafts) {
  constexpr size_t kMostRunOneByOne = 4;
  const Device& device = rewiring.plan.devices[id];
  const std::vector<CableId> cables = dark_cables(rewiring, device.ports);
  if (cables.empty()) return;
  const PortId live = live_port_of(rewiring, id);
  if (live != kNone && cables.size() <= kMostRunOneByOne) return;
  Repair& repair = add_dark_draft(rewiring, id, cables, drafts).repair;
  const std::string none_seen =
      fmt::format("none of its {} is seen",
                  count_of(device.ports.size(), live == kNone ? "cable" : "planned cable"));
  const std::string where = located_device(rewiring, id);
  Step& step = repair.steps.emplace_back(Step{.a = {device.name}, .task = InspectTask::look});
  repair.cause = live == kNone ? "dark-device" : "no-planned-link";
  repair.summary = live == kNone ? fmt::format("{} is dark: {}", device.name.view(), none_seen)
                                 : fmt::format("{} has a link in {}, but {}", device.name.view(),
                                               seat_in_words(rewiring, live), none_seen);
  const bool lldp = !rewiring.fabric.devices[id].infiniband;
  step.text = live != kNone || rewiring.fabric.devices[id].is_collected()
                  ? fmt::format(
                        "{} is running. Check that its planned cables are plugged in, and "
                        "that their ports are enabled{}.",
                        where, lldp ? " and run LLDP" : "")
                  : fmt::format(
                        "Check that {} is racked, powered and cabled, that its ports are "
                        "enabled, and that {}.",
                        where, lldp ? "it sends LLDP" : "it has started");
}

/// The ports less those with a wrong plug. None where many ports have plugs.
std::vector<PortId> less_stray_plugs(const Rewiring& rewiring, std::vector<PortId> ports) {
  const size_t strays =
      std::erase_if(ports, [&](PortId port) { return rewiring.content(port) == Content::plug; });
  return 4 * strays > ports.size() ? std::vector<PortId>() : ports;
}

/// So many dead cables at one switch have one cause, and a step for each would hide it.
void add_unlinked_switch(Rewiring& rewiring, DeviceId id, bool only_uplinks,
                         std::vector<Draft>& drafts) {
  constexpr size_t kLeastCages = 8;
  const Plan& plan = rewiring.plan;
  std::vector<PortId> ports;
  for (const PortId port : plan.devices[id].ports) {
    if (only_uplinks && rewiring.fabric.devices[rewiring.device_of(plan.planned_peer(port))].host) {
      continue;
    }
    if (is_management_port(rewiring.fabric.devices[id].platform, plan.ports[port].name)) continue;
    if (rewiring.is_right(port)) return;
    ports.push_back(port);
  }
  const std::vector<CableId> cables = dark_cables(rewiring, less_stray_plugs(rewiring, ports));
  std::vector<PortId> cages;
  for (const CableId cable : cables) {
    const auto [a, b] = plan.cables[cable].ends;
    cages.push_back(rewiring.cage_mates(rewiring.device_of(a) == id ? a : b)[0]);
  }
  sort_unique(cages);
  const PortId live = live_port_of(rewiring, id);
  if (cages.size() < kLeastCages || live == kNone) return;
  const auto cage_of = [&](PortId port) { return rewiring.position(port).cage.str(); };
  std::ranges::sort(cages, natural_less, cage_of);
  const std::string seats = std::ranges::count(cages, "", cage_of) == 0
                                ? cage_ranges(rewiring, cages)
                                : port_names(rewiring, cages, kLeastCages);
  const Text& name = plan.devices[id].name;
  Repair& repair = add_dark_draft(rewiring, id, cables, drafts).repair;
  repair.cause = "no-planned-link";
  repair.summary = fmt::format(
      "{} has a link in {}, but none of its {}{} is up", name.view(), seat_in_words(rewiring, live),
      count_of(ports.size(), "planned link"), only_uplinks ? " to other switches" : "");
  repair.steps.push_back(
      {.a = {name},
       .text = fmt::format("On {}, check that cables are plugged into {}, and that these ports are "
                           "enabled{}. `zaudit labels --pull-list "
                           "--only {}` lists where each cable goes.",
                           located_device(rewiring, id), seats,
                           rewiring.fabric.devices[id].platform == infiniband_platform()
                               ? ""
                               : ", broken out as planned and run LLDP",
                           name.view()),
       .task = InspectTask::look});
}

void add_dark_unit(Rewiring& rewiring, PortId port, Handled what, std::span<const PortId> legs,
                   std::vector<Draft>& drafts) {
  const std::vector<CableId> cables = dark_cables(rewiring, legs);
  if (cables.empty()) return;
  Draft& draft = add_dark_draft(rewiring, rewiring.device_of(port), cables, drafts);
  draft.repair.cause = "dark-cage";
  const std::string where = located_seat(rewiring, port, what);
  const std::string panels = panels_on_run(rewiring, port);
  const PortId far = rewiring.plan.planned_peer(port);
  std::string text;
  if (rewiring.plug_mates(port).size() == legs.size() && rewiring.is_planned_plug_to_plug(port)) {
    draft.repair.summary =
        fmt::format("No link is seen on the cable between {} and {}",
                    seat_of_device(rewiring, port, what), seat_of_device(rewiring, far, what));
    text = fmt::format("Check that one cable joins {} and {}{}, and reseat both its ends.", where,
                       located_seat(rewiring, far, what), cable_details(rewiring, port));
    draft.needs_hands_at(rewiring, far);
  } else {
    draft.repair.summary = fmt::format("{} is dark: none of its {} is seen",
                                       capitalised(seat_of_device(rewiring, port, what)),
                                       count_of(cables.size(), "leg"));
    text = fmt::format("Check that {} holds its {}, and reseat {}.", where,
                       what == Handled::module ? "module and its cable" : "plug",
                       what == Handled::module ? "both" : "it");
  }
  if (!panels.empty()) text += " The run passes through " + panels + ".";
  text += fmt::format(" Its {} then come up.", count_of(cables.size(), "link"));
  if (what == Handled::module && rewiring.facts(port).link_up == std::nullopt) {
    text += " If they do not, check that the cage is broken out as planned.";
  }
  draft.repair.steps.push_back(inspection_of(rewiring, port, what, InspectTask::look, text));
}

}  // namespace

void draft_dark_devices(Rewiring& rewiring, size_t most_spared, std::vector<Draft>& drafts) {
  for (const DeviceId id : devices_with_dark_ports(rewiring)) {
    if (rewiring.plan.devices[id].ports.size() > most_spared) add_dark_device(rewiring, id, drafts);
  }
}

void draft_unlinked_switches(Rewiring& rewiring, std::vector<Draft>& drafts) {
  const std::vector<DeviceId> devices = devices_with_dark_ports(rewiring);
  for (const bool only_uplinks : {false, true}) {
    for (const DeviceId id : devices) {
      if (!rewiring.fabric.devices[id].host)
        add_unlinked_switch(rewiring, id, only_uplinks, drafts);
    }
  }
}

void draft_dark_cages(Rewiring& rewiring, std::vector<Draft>& drafts) {
  for (const DeviceId id : devices_with_dark_ports(rewiring)) {
    for (const PortId port : rewiring.plan.devices[id].ports) {
      if (!rewiring.is_open(rewiring.plan.ports[port].cable) || rewiring.position(port).leg == 0 ||
          rewiring.content(port) == Content::plug) {
        continue;
      }
      add_dark_unit(rewiring, port, Handled::module, rewiring.cage_mates(port), drafts);
      add_dark_unit(rewiring, port, Handled::plug, rewiring.plug_mates(port), drafts);
    }
  }
}

}  // namespace zaudit
