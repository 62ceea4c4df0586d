#pragma once

#include <string>
#include <vector>

#include "rules/repair/draft.h"
#include "rules/repair/wording.h"

// Steps that move plugs: where, what to touch, and what to expect.
namespace zaudit {

/// Does a swap, move, connect or remove on the rewiring, and adds it to the draft as a step.
void carry_out(Rewiring& rewiring, Action action, PortId a, PortId b, Draft& draft);
/// The same for a swap that is done at a panel which both ports' runs pass through.
void swap_at_panel(Rewiring& rewiring, PortId a, PortId b, const Text& panel, Draft& draft);

/// The last panel that all these ports' runs pass through, each on a port of its own; else "".
Text shared_panel(const Rewiring& rewiring, const std::vector<PortId>& ports);

/// " Then cage 3 (swp3) goes to gpu0001:gpu0p0.", for those of the ports that are now right.
std::string what_to_expect(const Rewiring& rewiring, const std::vector<PortId>& ports,
                           bool name_devices);

/// One instruction for a row of plugs or modules on one device that are each one place off, or ""
/// where they are no such row. Each seat holds what belongs in the next. The last holds what
/// belongs in the first, or nothing. The steps have been carried out.
std::string shift_instruction(const Rewiring& rewiring, std::vector<PortId> seats, bool ring,
                              Handled what);

}  // namespace zaudit
