#pragma once

#include <string>
#include <vector>

#include "rules/repair/rewiring.h"

// The words that a technician reads.
namespace zaudit {

/// "leaf001 (rack R2, U40)", or as much of that as the plan says.
std::string located_device(const Rewiring& rewiring, DeviceId device);
/// "leaf001:swp7 (rack R2, U40)".
std::string located_port(const Rewiring& rewiring, PortId port);
/// The ports' own names in natural order: "swp1, swp2 and 6 more".
std::string port_names(const Rewiring& rewiring, const std::vector<PortId>& ports, size_t most = 5);

/// Does a swap, move, connect or remove on the rewiring, and returns it as a step.
Step carry_out(Rewiring& rewiring, Action action, PortId a, PortId b);

}  // namespace zaudit
