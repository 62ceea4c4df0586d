#pragma once

#include "rules/resolve/fabric.h"

namespace zaudit {

/// Whether the plan gives the device a port such as swp1, Ethernet1 or et-0/0/1.
bool has_switch_port_names(const Plan& plan, DeviceId device);

/// Gives each device the platform and the role that the plan does not state. The fabric's matches
/// must have their devices.
void learn_device_kinds(const Plan& plan, Fabric& fabric);

}  // namespace zaudit
