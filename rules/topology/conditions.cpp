#include "rules/topology/conditions.h"

namespace zaudit {

void judge_topology(const Plan& /*plan*/, const Fabric& /*fabric*/, AuditResult& /*result*/) {}

}  // namespace zaudit
