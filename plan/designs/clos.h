#pragma once

#include "plan/designs/layout.h"

namespace zaudit {

/// The fewest tiers that hold the design's GPUs; 0 where three do not.
uint32_t fewest_tiers(const ClosDesign& design);

/// The most GPUs that three tiers of the design's switches hold, in whole hosts.
uint64_t largest_clos(const ClosDesign& design);

/// Throws Error, with the reason and the nearest sizes that work, where it cannot be built.
void require_buildable(const ClosDesign& design);

// These take a design that can be built, with its `tiers` set.
DesignCounts count_design(const ClosDesign& design);
Layout lay_out(const ClosDesign& design);

}  // namespace zaudit
