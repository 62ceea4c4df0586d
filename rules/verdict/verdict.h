#pragma once

#include "rules/audit.h"

namespace zaudit {

/// Counts the cables, lists what bars a pass, and gives the verdict.
void give_verdict(const Evidence& evidence, const AuditOptions& options, AuditResult& result);

}  // namespace zaudit
