#pragma once

#include <span>

#include "rules/resolve/fabric.h"
#include "rules/resolve/port_spelling.h"

namespace zaudit {

/// Marks the ports in each cage that a device splits otherwise than planned. `present` are the
/// ports that it is known to have, planned or not, and `spelled` has every port's name by PortId.
void mark_other_breakouts(const Plan& plan, DeviceId device, std::span<const PortId> present,
                          std::span<const Spelling* const> spelled, Fabric& fabric);

}  // namespace zaudit
