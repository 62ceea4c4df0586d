#pragma once

#include <vector>

#include "rules/topology/hops.h"

namespace zaudit {

/// The faulty cables whose hop is linked on other ports, and is known to carry nothing there: its
/// BGP sessions are down, or a GPU's port is in another subnet than the switch's. In rising order.
std::vector<CableId> cables_of_unrouted_hops(const Plan& plan, const Fabric& fabric,
                                             const Hops& hops);

}  // namespace zaudit
