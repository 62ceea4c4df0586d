#pragma once

#include "model/results/audit_result.h"
#include "rules/resolve/fabric.h"
#include "rules/topology/hops.h"

namespace zaudit {

/// Holds the links seen against the plan's design: gives each miscabled and extra finding its
/// kind, adds to messages what a fault does to a bundle or a rail, and checks a ZCube's conditions.
void check_topology(const Plan& plan, const Fabric& fabric, const Hops& hops, AuditResult& result);

}  // namespace zaudit
