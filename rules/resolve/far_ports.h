#pragma once

#include "rules/resolve/known_ports.h"

namespace zaudit {

/// Finds which of its ports each neighbour speaks from, where its device is known.
void identify_far_ports(const Plan& plan, KnownPorts& ports, Fabric& fabric);

}  // namespace zaudit
