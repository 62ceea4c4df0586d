#pragma once

#include "rules/rule.h"

namespace zaudit {

/// It has no `run`: apply_waivers makes its findings, once every other rule has run.
Rule waiver_rule();

/// Marks the findings that a waiver holds for, and points out expired and idle waivers.
void apply_waivers(const Evidence& evidence, AuditResult& result);

}  // namespace zaudit
