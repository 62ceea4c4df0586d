#pragma once

#include <span>

#include "rules/rule.h"

namespace zaudit {

/// Gives the findings the severities that the plan sets. Those are for every night, and do not
/// excuse a flap or growing errors in a soak.
void apply_severities(const Evidence& evidence, std::span<const Finding> soak_faults,
                      AuditResult& result);

/// Whether the rule's findings are the states of cables.
bool is_state_rule(std::string_view rule);
/// Whether the rule judges what has happened since an earlier snapshot.
bool is_counter_rule(std::string_view rule);

}  // namespace zaudit
