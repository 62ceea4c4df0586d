#pragma once

#include "rules/resolve/fabric.h"

namespace zaudit {

/// Marks the planned ports that are down in a cage which is split into more lanes than planned.
/// Such a cage keeps every planned name, so only its further lanes give it away.
void mark_finer_breakouts(const Plan& plan, Fabric& fabric);

}  // namespace zaudit
