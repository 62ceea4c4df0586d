#include "rules/repair/repairs.h"

#include <algorithm>
#include <tuple>

#include "base/sort_unique.h"
#include "base/strings.h"
#include "rules/repair/draft.h"
#include "rules/topology/impact.h"
#include "rules/topology/unrouted_hops.h"

namespace zaudit {
namespace {

/// For each device, where its rack and unit come on a walk through the hall, and where the device
/// itself does. Those with no rack come last.
std::vector<std::pair<uint32_t, uint32_t>> walking_order(const Rewiring& rewiring,
                                                         const std::vector<Draft>& drafts) {
  std::vector<DeviceId> devices;
  for (const Draft& draft : drafts) devices.push_back(draft.place);
  sort_unique(devices);
  const auto comes_before = [&](DeviceId a, DeviceId b) {
    const Text& first = rewiring.rack_of(a);
    const Text& second = rewiring.rack_of(b);
    if (first.empty() || second.empty()) return second.empty() && !first.empty();
    if (first != second) return natural_less(first, second);
    return rewiring.plan.devices[a].unit < rewiring.plan.devices[b].unit;
  };
  std::ranges::sort(devices, natural_less,
                    [&](DeviceId id) { return rewiring.fabric.devices[id].name.view(); });
  std::ranges::stable_sort(devices, comes_before);
  std::vector<std::pair<uint32_t, uint32_t>> order(rewiring.fabric.devices.size());
  uint32_t spot = 0;
  for (uint32_t index = 0; index < devices.size(); ++index) {
    if (index > 0 && comes_before(devices[index - 1], devices[index])) ++spot;
    order[devices[index]] = {spot, index};
  }
  return order;
}

/// Repairs that others build on keep their order, ahead of the rest.
std::vector<Draft> in_order_of_work(const Rewiring& rewiring, std::vector<Draft> drafts) {
  const auto order = walking_order(rewiring, drafts);
  std::vector<std::tuple<bool, uint32_t, bool, uint32_t, uint32_t>> keys;
  for (uint32_t index = 0; index < drafts.size(); ++index) {
    const Draft& draft = drafts[index];
    const auto [spot, device] = order[draft.place];
    keys.push_back(draft.prepares ? std::tuple(false, 0U, false, 0U, index)
                                  : std::tuple(true, spot, draft.resolves_port, device, index));
  }
  std::ranges::sort(keys);
  std::vector<Draft> ordered;
  ordered.reserve(drafts.size());
  std::vector<uint32_t> places(drafts.size());
  for (const auto& key : keys) {
    places[std::get<4>(key)] = ordered.size();
    Draft& draft = ordered.emplace_back(std::move(drafts[std::get<4>(key)]));
    for (uint32_t& earlier : draft.repair.after) earlier = places[earlier];
  }
  return ordered;
}

}  // namespace

void plan_repairs(const Plan& plan, const Fabric& fabric, const Hops& hops, AuditResult& result) {
  const auto asks_for_work = [](const Finding& finding) {
    return finding.needs_remedy() || needs_routing_repair(finding) ||
           (finding.is_cabling_fault() && finding.waiver == nullptr);
  };
  if (std::ranges::none_of(result.findings, asks_for_work)) return;
  Rewiring rewiring(plan, fabric, result.findings);
  std::vector<Draft> drafts;
  draft_exchanges(rewiring, drafts);
  draft_dark_racks(rewiring, result.findings, drafts);
  // A few dead modules can make a small device look dark. A large one is dark for its own reasons.
  constexpr size_t kMostPortsOfSmallDevice = 8;
  draft_dark_devices(rewiring, kMostPortsOfSmallDevice, drafts);
  draft_dead_modules(rewiring, drafts);
  draft_dark_devices(rewiring, 0, drafts);
  draft_unlinked_switches(rewiring, drafts);
  draft_dark_cages(rewiring, drafts);
  draft_stranded_cables(rewiring, drafts);
  draft_plug_steps(rewiring, drafts);
  draft_extra_cables(rewiring, drafts);
  warn_of_last_uplinks(rewiring, drafts);
  draft_signal_repairs(rewiring, result.findings, drafts);
  draft_part_repairs(rewiring, result.findings, drafts);
  draft_inspections(rewiring, result.findings, drafts);
  draft_routing_repairs(rewiring, result.findings, drafts);
  if (drafts.empty()) return;
  drafts = in_order_of_work(rewiring, join_dependent_drafts(std::move(drafts)));

  Impact impact(plan, hops);
  const std::vector<CableId> unrouted = cables_of_unrouted_hops(plan, fabric, hops);
  for (Draft& draft : drafts) {
    if (draft.repair.rack.empty()) draft.repair.rack = rewiring.rack_of(draft.place);
    // Only now, since its racks have told which repairs must be joined to it.
    if (draft.moves_nothing) draft.repair.racks.clear();
    std::ranges::sort(draft.repair.findings);
    // A fault in routes has counted its own pairs.
    if (draft.repair.gpu_pairs == 0) impact.measure(draft.cables, draft.repair, unrouted);
  }
  result.patterns = find_patterns(rewiring, drafts);
  result.repairs.reserve(drafts.size());
  for (Draft& draft : drafts) result.repairs.push_back(std::move(draft.repair));
}

}  // namespace zaudit
