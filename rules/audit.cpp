#include "rules/audit.h"

#include "rules/checks/families.h"
#include "rules/repair/repairs.h"
#include "rules/topology/conditions.h"
#include "rules/verdict/settings.h"
#include "rules/verdict/verdict.h"
#include "rules/verdict/waivers.h"

namespace zaudit {

const std::vector<Rule>& all_rules() {
  static const std::vector<Rule> kRules = [] {
    std::vector<Rule> rules;
    for (const auto family : {cabling_rules, health_rules, host_rules}) {
      for (Rule& rule : family()) rules.push_back(std::move(rule));
    }
    rules.push_back(waiver_rule());
    return rules;
  }();
  return kRules;
}

AuditResult audit(const Evidence& evidence, const AuditOptions& options) {
  const Plan& plan = evidence.plan;
  check_rule_settings(plan);
  AuditResult result{.checked_at = evidence.now, .acceptance = options.acceptance};
  for (const Rule& rule : all_rules()) {
    if (rule.run == nullptr || !is_enabled(plan, rule.name)) continue;
    Findings findings(rule, plan, result);
    rule.run(evidence, findings);
  }
  judge_topology(plan, evidence.fabric, result);
  apply_waivers(evidence, result);
  apply_severities(plan, result);
  give_verdict(evidence, options, result);
  if (options.repairs) plan_repairs(plan, evidence.fabric, result);
  return result;
}

}  // namespace zaudit
