#pragma once

#include "model/results/audit_result.h"
#include "rules/resolve/fabric.h"
#include "rules/topology/hops.h"

namespace zaudit {

/// Fills in the result's repairs and patterns from its findings, which are in their final order.
void plan_repairs(const Plan& plan, const Fabric& fabric, const Hops& hops, AuditResult& result);

}  // namespace zaudit
