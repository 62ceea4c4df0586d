#include "rules/repair/repairs.h"

namespace zaudit {

void plan_repairs(const Plan& /*plan*/, const Fabric& /*fabric*/, AuditResult& /*result*/) {}

}  // namespace zaudit
