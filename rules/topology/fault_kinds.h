#pragma once

#include "rules/topology/hops.h"

namespace zaudit {

/// Gives each miscabled and extra finding its kind, and adds to its message, and to a missing
/// cable's, what the fault does to the design.
void name_fault_kinds(const Plan& plan, const Fabric& fabric, const Hops& hops,
                      std::vector<Finding>& findings);

}  // namespace zaudit
