#pragma once

#include <array>
#include <vector>

#include "rules/repair/draft.h"

namespace zaudit {

/// Wrong cables that depend on each other. Each port has at most one planned peer and one actual
/// peer, so following the two by turns gives a ring or a chain. Its ports fall by turns on two
/// sides, such as the host ends and the switch ends. Exchanging two plugs of one side splits the
/// tangle, and no step can do more: that is why the steps are the fewest.
struct Tangle {
  std::vector<PortId> ports;  // in the order of the walk; the even ones are one side
  bool ring = false;

  std::vector<PortId> side(size_t which) const;
};

/// The tangle that a port is in.
Tangle trace_tangle(const Rewiring& rewiring, PortId start);

/// Gives the draft its cause, summary and views, from the fabric as it is before any step.
/// `working_side` is where the steps would rather be.
void describe_tangle(const Rewiring& rewiring, const Tangle& tangle, size_t working_side,
                     Draft& draft);

}  // namespace zaudit
