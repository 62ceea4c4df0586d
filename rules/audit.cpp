#include "rules/audit.h"

#include <algorithm>
#include <map>

#include "base/in_order.h"
#include "rules/repair/repairs.h"
#include "rules/topology/conditions.h"
#include "rules/verdict/settings.h"
#include "rules/verdict/verdict.h"
#include "rules/verdict/waivers.h"

namespace zaudit {
namespace {

/// Where the last sample shows the same fault, it tells of the whole soak, and is kept.
void add_soak_faults(std::span<const Finding> faults, AuditResult& result) {
  if (faults.empty()) return;
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < result.findings.size(); ++i) places[result.findings[i].id] = i;
  for (const Finding& fault : faults) {
    const auto place = places.find(fault.id);
    if (place == places.end()) {
      result.findings.push_back(fault);
    } else if (result.findings[place->second].severity != Severity::error) {
      result.findings[place->second] = fault;
    } else {
      result.findings[place->second].from_soak = fault.traits.counters;
    }
  }
}

void add_origins(const FaultOrigins& origins, AuditResult& result) {
  for (Finding& finding : result.findings) {
    if (finding.traits.remedy != Remedy::signal || !finding.cable) continue;
    const auto known = origins.find(origin_key(finding.id, *finding.cable));
    if (known != origins.end()) finding.origin = known->second;
  }
}

void run_rule(const Rule& rule, const Evidence& evidence, AuditResult& result) {
  if (rule.run == nullptr || !is_enabled(evidence.plan, rule.name)) return;
  Findings findings(rule, evidence, result);
  rule.run(evidence, findings);
}

/// Rules only read, so on a large fabric several run at once. The results keep the rules' order.
void run_rules(const Evidence& evidence, AuditResult& result) {
  constexpr size_t kFewPorts = 2000;
  constexpr unsigned kMostJobs = 4;
  const std::vector<Rule>& rules = all_rules();
  const bool is_small = evidence.fabric.ports.size() < kFewPorts;
  // Such a rule may fail every cable, and so adds to the result in place.
  const auto is_of_cabling = [&](size_t i) {
    return rules[i].traits.cabling != CablingFault::none;
  };
  map_in_order<AuditResult>(
      rules.size(), is_small ? 1 : std::min(kMostJobs, std::thread::hardware_concurrency()),
      [&](size_t i, unsigned /*worker*/) {
        AuditResult own;
        if (!is_of_cabling(i)) run_rule(rules[i], evidence, own);
        return own;
      },
      [&](size_t i, AuditResult&& own) {
        if (is_of_cabling(i)) run_rule(rules[i], evidence, result);
        std::ranges::move(own.findings, std::back_inserter(result.findings));
        std::ranges::move(own.coverage, std::back_inserter(result.coverage));
        std::ranges::move(own.measurements, std::back_inserter(result.measurements));
      });
}

}  // namespace

std::string origin_key(std::string_view finding, const Link& ends) {
  return std::string(finding) + " " + to_string(ends[0]);
}

AuditResult audit(const Evidence& evidence, const AuditOptions& options) {
  const Plan& plan = evidence.plan;
  check_rule_settings(plan);
  AuditResult result{.checked_at = evidence.now, .acceptance = options.acceptance};
  // Spares a fabric that is all wrong the copies of a growing vector. Unused room is never touched.
  const auto& states = evidence.fabric.states;
  result.findings.reserve(states.size() - std::ranges::count(states, CableState::ok) +
                          plan.devices.size());
  run_rules(evidence, result);
  add_soak_faults(options.soak_faults, result);
  const Hops hops(plan, evidence.fabric);
  check_topology(plan, evidence.fabric, hops, result);
  if (options.carry) result.carried = options.carry(result);
  apply_waivers(evidence, options.waived_faults, result);
  apply_severities(evidence, result);
  give_verdict(evidence, options, result);
  if (options.origins != nullptr) add_origins(*options.origins, result);
  if (options.repairs) plan_repairs(plan, evidence.fabric, hops, result);
  return result;
}

}  // namespace zaudit
