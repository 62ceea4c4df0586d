#include "rules/verdict/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "rules/audit.h"

namespace zaudit {
namespace {

const Rule& rule_named(std::string_view name, std::string_view place) {
  if (const Rule* rule = find_rule(name)) return *rule;
  std::vector<std::string_view> names;
  for (const Rule& rule : all_rules()) names.push_back(rule.name);
  const std::string hint = did_you_mean(name, names);
  throw Error(fmt::format("{}: no rule is called \"{}\"{}", place, name,
                          hint.empty() ? "; zaudit rules lists them" : hint));
}

}  // namespace

void check_rule_settings(const Plan& plan) {
  for (const auto& [name, setting] : plan.policy.rules) {
    const Rule& rule = rule_named(name, setting.place);
    if (!setting.enabled &&
        (rule.traits.cabling != CablingFault::none || rule.alias_of != FaultKind::none)) {
      throw Error(fmt::format("{}: the rule {} cannot be turned off; use waivers or ignore",
                              setting.place, name));
    }
    std::vector<std::string_view> limits;
    for (const Limit& limit : rule.limits) limits.push_back(limit.name);
    for (const auto& [limit, value] : setting.limits) {
      if (std::ranges::find(limits, limit) != limits.end()) continue;
      throw Error(fmt::format("{}: the rule {} has no limit \"{}\"{}", setting.place, name, limit,
                              did_you_mean(limit, limits)));
    }
  }
  for (const Waiver& waiver : plan.policy.waivers) {
    if (!waiver.rule.empty() && waiver.rule != "*") rule_named(waiver.rule, waiver.place);
  }
  if (plan.policy.acceptance_require) {
    for (const std::string& name : *plan.policy.acceptance_require) {
      rule_named(name, plan.source + ": acceptance.require");
    }
  }
}

std::optional<Severity> severity_in_plan(const Evidence& evidence, const Finding& finding) {
  if (finding.traits.counters && (evidence.soak || finding.from_soak)) return std::nullopt;
  for (const RuleSetting* setting :
       {setting_for_kind(evidence.plan, finding), setting_for(evidence.plan, finding.rule)}) {
    if (setting != nullptr && setting->severity) return setting->severity;
  }
  return std::nullopt;
}

void apply_severities(const Evidence& evidence, AuditResult& result) {
  if (evidence.plan.policy.rules.empty()) return;
  for (Finding& finding : result.findings) {
    finding.severity = severity_in_plan(evidence, finding).value_or(finding.severity);
  }
  std::erase_if(result.carried, [&](const Finding& finding) {
    return severity_in_plan(evidence, finding).value_or(Severity::error) != Severity::error;
  });
}

const RuleSetting* setting_for_kind(const Plan& plan, const Finding& finding) {
  const Rule* alias =
      finding.traits.cabling == CablingFault::miscabled ? alias_rule(finding.kind) : nullptr;
  return alias != nullptr ? setting_for(plan, alias->name) : nullptr;
}

}  // namespace zaudit
