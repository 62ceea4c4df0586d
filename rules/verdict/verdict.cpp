#include "rules/verdict/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/strings.h"
#include "model/plan/addresses.h"
#include "rules/checks/routing/routed_links.h"
#include "rules/verdict/settings.h"

namespace zaudit {
namespace {

CableCounts count_cable_states(const Plan& plan, const Fabric& fabric) {
  CableCounts counts{.extra = fabric.extras.size(), .ignored = fabric.ignored_links};
  const std::array tallies = {&counts.ok, &counts.miscabled, &counts.pending, &counts.missing,
                              &counts.unverified};
  for (CableId cable = 0; cable < plan.cables.size(); ++cable) {
    const CableState state = fabric.states[cable];
    if (state == CableState::out_of_scope) continue;
    ++counts.planned;
    ++*tallies[static_cast<size_t>(state)];
    if (state != CableState::ok) continue;
    const PortId end = plan.cables[cable].ends[0];
    if (fabric.mutual(end)) ++counts.both_ends;
    ++counts.proofs.at(static_cast<size_t>(fabric.ports[end].proof));
  }
  return counts;
}

struct EvidenceTimes {
  Timestamp oldest = 0;
  Timestamp newest = 0;

  void add(Timestamp captured) {
    if (oldest == 0 || captured < oldest) oldest = captured;
    newest = std::max(newest, captured);
  }
};

/// The devices whose output bears on a cable in scope, or shows an extra one.
std::vector<bool> devices_judged(const Plan& plan, const Fabric& fabric) {
  std::vector<bool> used(fabric.devices.size());
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    used[id] = fabric.devices[id].in_scope && !plan.devices[id].absent;
  }
  const auto add = [&](PortId port) {
    if (port != kNone) used[fabric.ports[port].device] = true;
  };
  for (PortId port = 0; port < plan.ports.size(); ++port) {
    const CableState state = fabric.states[plan.ports[port].cable];
    if (state == CableState::out_of_scope || state == CableState::pending) continue;
    add(port);
    add(fabric.ports[port].peer);
  }
  for (const auto& ends : fabric.extras) std::ranges::for_each(ends, add);
  return used;
}

/// A PCI tree does not go stale from night to night.
EvidenceTimes evidence_times(const Evidence& evidence) {
  EvidenceTimes times;
  const std::vector<bool> used = devices_judged(evidence.plan, evidence.fabric);
  for (DeviceId id = 0; id < used.size(); ++id) {
    const DeviceReport* report = evidence.fabric.devices[id].report;
    if (report == nullptr || !used[id]) continue;
    for (const TableStatus* table : statuses_of(*report)) {
      if (!table->has_rows() || table == &report->pci.status) continue;
      times.add(table->captured_at != 0 ? table->captured_at : evidence.snapshot.info.stored_at);
    }
  }
  for (const PortEntry& entry : evidence.fabric.entries) {
    if (entry.doubt == EntryDoubt::none && entry.captured_at != 0) times.add(entry.captured_at);
  }
  return times;
}

void require_age(EvidenceTimes times, Timestamp now, int64_t max_age, AuditResult& result) {
  if (times.oldest != 0 && now - times.oldest > max_age) {
    result.obstacles.push_back(fmt::format("The evidence is {} old, and --max-age allows {}",
                                           format_duration(now - times.oldest),
                                           format_duration(max_age)));
  } else if (times.newest - now > max_age) {
    result.obstacles.push_back(
        fmt::format("Some evidence is dated {}, so a clock is wrong and its age is unknown",
                    format_time(times.newest)));
  }
}

/// Lowering a cable's state to a warning does not make the cable right. Only a wrong port that the
/// plan tolerates by name does no harm.
bool bars_a_pass(const Plan& plan, const Finding& finding) {
  if (finding.traits.gap == EvidenceGap::unknown_neighbor || finding.traits.may_hide_faults)
    return finding.severity != Severity::info;
  return finding.is_cabling_fault() && setting_for_kind(plan, finding) == nullptr;
}

void require_both_ends(const Evidence& evidence, AuditResult& result) {
  const Plan& plan = evidence.plan;
  std::vector<bool> excused(plan.cables.size());
  for (const Finding& finding : result.findings) {
    if (finding.waiver != nullptr && finding.traits.gap == EvidenceGap::one_sided)
      excused[finding.planned] = true;
  }
  size_t cables = 0;
  std::vector<bool> blind(plan.devices.size());
  for (PortId id = 0; id < plan.ports.size(); ++id) {
    const Port& port = plan.ports[id];
    if (evidence.fabric.states[port.cable] != CableState::ok || excused[port.cable]) continue;
    const FabricPort& end = evidence.fabric.ports[id];
    if (end.neighbor != nullptr || end.silent || evidence.fabric.ports[end.peer].silent) continue;
    ++cables;
    blind[port.device] = true;
  }
  if (cables == 0) return;
  std::vector<std::string> names;
  for (DeviceId id = 0; id < blind.size(); ++id) {
    if (blind[id]) names.push_back(plan.devices[id].name.str());
  }
  result.obstacles.push_back(
      fmt::format("Acceptance needs both ends of every cable, and lacks the view of {} for {}",
                  list_of(names), count_of(cables, "cable")));
}

/// What the plan lets pass every night, though the cable is not known to be right. Only a waiver,
/// which the record lists, signs off a cable, and only one whose fault is known.
void require_proof(const Plan& plan, AuditResult& result) {
  size_t unproven = 0;
  size_t tolerated = 0;
  for (const Finding& finding : result.findings) {
    if (finding.waiver != nullptr) {
      unproven += finding.traits.cabling == CablingFault::unverified ? 1 : 0;
    } else if (finding.traits.cabling == CablingFault::miscabled &&
               finding.severity != Severity::error) {
      tolerated += bars_a_pass(plan, finding) ? 0 : 1;
    }
  }
  if (unproven > 0) {
    result.obstacles.push_back(
        fmt::format("Acceptance needs evidence of {}, and a waiver cannot stand in for it",
                    count_of(unproven, "unverified cable")));
  }
  if (tolerated > 0) {
    result.obstacles.push_back(fmt::format("Acceptance needs {} in a wrong port moved or waived",
                                           count_of(tolerated, "cable")));
  }
}

void require_measurement(const Plan& plan, std::string_view who, std::string_view rule,
                         AuditResult& result) {
  const auto coverage = std::ranges::find(result.coverage, rule, &Coverage::rule);
  if (!is_enabled(plan, rule)) {
    result.obstacles.push_back(fmt::format("{} needs {}, which the plan turns off", who, rule));
  } else if (coverage == result.coverage.end()) {
    if (find_rule(rule)->traits.cabling != CablingFault::none) return;
    result.obstacles.push_back(fmt::format("{} needs {}, which was not measured", who, rule));
  } else if (coverage->not_measured > 0) {
    result.obstacles.push_back(
        fmt::format("{} needs {}, which was not measured for {} of {}", who, rule,
                    with_commas(coverage->not_measured),
                    with_commas(coverage->measured + coverage->not_measured)));
  }
}

void require_measurements(const Evidence& evidence, AuditResult& result) {
  const Plan& plan = evidence.plan;
  const bool has_ethernet = !std::ranges::all_of(
      evidence.fabric.ports | std::views::take(plan.ports.size()), &FabricPort::infiniband);
  const bool has_sessions =
      std::ranges::any_of(std::views::iota(size_t{0}, plan.cables.size()),
                          [&](size_t cable) { return plans_session(plan, cable); });
  std::vector<std::string> required;
  for (const Rule& rule : all_rules()) {
    if (rule.name == kBgpSessionRule && !has_sessions) continue;
    if (rule.traits.links == LinkKinds::ethernet && !has_ethernet) continue;
    const Required when = rule.traits.for_acceptance;
    if (when == Required::always || (when == Required::with_gpus && plan.gpus() > 0) ||
        (when == Required::with_addresses && plan.addresses)) {
      required.emplace_back(rule.name);
    }
  }
  for (const std::string& rule : plan.policy.acceptance_require.value_or(required)) {
    require_measurement(plan, "Acceptance", rule, result);
  }
}

/// "2 rx-power and 1 speed".
std::string counts_by_rule(const std::vector<const Finding*>& findings) {
  std::map<std::string_view, int64_t> counts;
  for (const Finding* finding : findings) ++counts[finding->rule];
  std::vector<std::string> parts;
  for (const auto& [rule, count] : counts) {
    parts.push_back(fmt::format("{} {}", with_commas(count), rule));
  }
  return list_of(parts);
}

void require_no_carried_error(AuditResult& result) {
  std::vector<const Finding*> carried;
  for (const Finding& finding : result.carried) carried.push_back(&finding);
  if (carried.empty()) return;
  result.obstacles.push_back(fmt::format(
      "{} found earlier {} not measured again ({})", count_of(std::ssize(carried), "error"),
      carried.size() == 1 ? "was" : "were", counts_by_rule(carried)));
}

void require_sound_plan(AuditResult& result) {
  std::vector<const Finding*> barring;
  for (const Finding& finding : result.findings) {
    if (finding.traits.bars_acceptance && finding.waiver == nullptr) barring.push_back(&finding);
  }
  if (barring.empty()) return;
  result.obstacles.push_back(fmt::format("Acceptance needs {} corrected or waived ({})",
                                         count_of(std::ssize(barring), "finding"),
                                         counts_by_rule(barring)));
}

void list_obstacles(const Evidence& evidence, const AuditOptions& options, EvidenceTimes times,
                    AuditResult& result) {
  require_no_carried_error(result);
  const CableCounts& cables = result.cables;
  if (cables.planned == cables.pending) result.obstacles.emplace_back("There is no cable to judge");
  if (options.max_age_seconds) {
    require_age(times, evidence.now, *options.max_age_seconds, result);
  }
  for (const Rule& rule : all_rules() | std::views::reverse) {
    if (evidence.soak && rule.traits.counters && is_enabled(evidence.plan, rule.name)) {
      require_measurement(evidence.plan, "The soak", rule.name, result);
    }
  }
  if (!options.acceptance) return;
  if (cables.pending > 0) {
    result.obstacles.push_back(
        fmt::format("Acceptance waits for {} to devices marked absent, or only planned",
                    count_of(cables.pending, "cable")));
  }
  require_sound_plan(result);
  require_proof(evidence.plan, result);
  require_both_ends(evidence, result);
  require_measurements(evidence, result);
}

}  // namespace

void give_verdict(const Evidence& evidence, const AuditOptions& options, AuditResult& result) {
  result.cables = count_cable_states(evidence.plan, evidence.fabric);
  result.cables.unhealthy = unhealthy_cables(result).size();
  const EvidenceTimes times = evidence_times(evidence);
  result.evidence_at = times.oldest;
  list_obstacles(evidence, options, times, result);
  result.verdict = result.obstacles.empty() ? Verdict::pass : Verdict::incomplete;
  for (const Finding& finding : result.findings) {
    if (finding.waiver != nullptr) continue;
    if (finding.severity == Severity::error) {
      result.verdict = Verdict::fail;
      return;
    }
    if (bars_a_pass(evidence.plan, finding)) result.verdict = Verdict::incomplete;
  }
}

}  // namespace zaudit
