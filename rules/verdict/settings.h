#pragma once

#include "rules/rule.h"

namespace zaudit {

/// Gives the findings the severities that the plan sets.
void apply_severities(const Plan& plan, AuditResult& result);

/// Whether the rule's findings are the states of cables.
bool is_state_rule(std::string_view rule);

}  // namespace zaudit
