#include "plan/assemblies.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_set>

#include "base/strings.h"
#include "model/media.h"
#include "model/plan/faceplate.h"

namespace zaudit {
namespace {

/// From 1; 0 where the module has one, or is part of its cable.
uint8_t plug_of(const Plan& plan, const Faceplates& faceplates, PortId id) {
  const auto& style = plan.device_of(id).faceplate;
  if (!plan.lane_plugs && (!style || std::max(style->gpu_plugs, style->fabric_plugs) == 1))
    return 0;
  const auto& notes = plan.cables[plan.ports[id].cable].notes;
  if (!plan.lane_plugs && notes && is_one_piece(media_in(notes->media))) return 0;
  return faceplates.at(id).plug;
}

/// For each port, the first planned port of its plug; itself where it has the plug alone.
std::vector<PortId> first_ports_of_plugs(const Plan& plan, const Faceplates& faceplates) {
  std::vector<PortId> firsts(plan.ports.size());
  for (const Device& device : plan.devices) {
    std::map<std::pair<std::string_view, uint8_t>, PortId> plugs;
    for (const PortId id : device.ports) {
      const Text& cage = plan.ports[id].cage;
      firsts[id] = cage.empty()
                       ? id
                       : plugs.try_emplace({cage, plug_of(plan, faceplates, id)}, id).first->second;
    }
  }
  return firsts;
}

/// FNV-1a, which is the same on every machine and in every release.
uint64_t lasting_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash ^ (hash >> 32);
}

/// The plugs of a plan, each known by its first planned port.
struct PlannedPlugs {
  std::vector<PortId> of_port;
  std::vector<bool> fans_out;  // by plug: its legs go to several plugs
};

PlannedPlugs planned_plugs(const Plan& plan, const Faceplates& faceplates) {
  PlannedPlugs plugs{first_ports_of_plugs(plan, faceplates), std::vector<bool>(plan.ports.size())};
  const auto far_plug = [&](PortId port) { return plugs.of_port[plan.planned_peer(port)]; };
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    const PortId plug = plugs.of_port[port];
    if (far_plug(port) != far_plug(plug)) plugs.fans_out[plug] = true;
  }
  return plugs;
}

std::vector<PortId> starts_of_pieces(const Plan& plan, const PlannedPlugs& plugs) {
  const auto& [plug_at, fans_out] = plugs;
  std::vector<bool> crosses(plan.ports.size());
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    if (fans_out[plug_at[plan.planned_peer(port)]]) crosses[plug_at[port]] = true;
  }
  std::vector<PortId> starts;
  starts.reserve(plan.cables.size());
  for (const Cable& cable : plan.cables) {
    const PortId a = plug_at[cable.ends[0]];
    const PortId b = plug_at[cable.ends[1]];
    const PortId plug = fans_out[a] ? a : fans_out[b] ? b : std::min(a, b);
    starts.push_back(crosses[plug] ? cable.ends[0] : plug);
  }
  return starts;
}

}  // namespace

std::vector<PortId> assembly_starts(const Plan& plan) {
  return starts_of_pieces(plan, planned_plugs(plan, Faceplates(plan)));
}

std::vector<uint32_t> piece_numbers(const Plan& plan) {
  constexpr uint32_t kLowestNumber = 100'000'000;
  const Faceplates faceplates(plan);
  const PlannedPlugs plugs = planned_plugs(plan, faceplates);
  const std::vector<PortId> starts = starts_of_pieces(plan, plugs);
  const std::vector<PortId>& plug_at = plugs.of_port;
  std::vector<bool> has_several_pieces(plan.ports.size());  // by plug
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    const PortId first = plug_at[port];
    if (starts[plan.ports[port].cable] != starts[plan.ports[first].cable])
      has_several_pieces[first] = true;
  }
  // The end that names a piece must not hang on the order of the rows, or of their columns.
  const auto precedence = [&](PortId port) {
    const PortId first = plug_at[port];
    return std::tuple(has_several_pieces[first], !plugs.fans_out[first],
                      plan.device_of(port).role == Role::host, plan.ports[port].cage.empty(),
                      plan.device_of(port).name.view(), plan.ports[first].name.view());
  };
  std::vector<std::pair<uint64_t, PortId>> hashes;
  for (CableId id = 0; id < plan.cables.size(); ++id) {
    if (plan.ports[starts[id]].cable != id) continue;
    const PortId end = std::ranges::min(plan.cables[id].ends, {}, precedence);
    const Port& port = plan.ports[end];
    const bool by_port = port.cage.empty() || has_several_pieces[plug_at[end]];
    const std::string cage = !by_port ? port.cage.str()
                             : port.cage.empty() && port.gpu == kNone
                                 ? faceplates.of(port.device).cage_name(port.name)
                                 : port.name.str();
    hashes.emplace_back(
        lasting_hash(lower(fmt::format("{}\n{}\n{}", plan.device_of(end).name.view(), cage,
                                       by_port ? 0 : plug_of(plan, faceplates, end)))),
        starts[id]);
  }
  std::ranges::sort(hashes);
  std::vector<uint32_t> by_start(plan.ports.size());
  std::unordered_set<uint32_t> taken(hashes.size());
  for (auto [hash, start] : hashes) {
    do {
      by_start[start] = kLowestNumber + hash++ % (9 * kLowestNumber);
    } while (!taken.insert(by_start[start]).second);
  }
  std::vector<uint32_t> numbers;
  numbers.reserve(starts.size());
  for (const PortId start : starts) numbers.push_back(by_start[start]);
  return numbers;
}

}  // namespace zaudit
