#pragma once

#include "plan/designs/layout.h"

namespace zaudit {

/// Enough links between each pair of switches to match the GPUs' ports.
uint32_t default_links_per_pair(const ZCubeDesign& design);

/// The size of a ZCube of three levels or more, which its switches fix. Throws Error, with the
/// cause alone, past kMaxDesignGpus.
uint32_t deep_zcube_gpus(const ZCubeDesign& design);

/// Throws Error, with the reason and the nearest sizes that work, where it cannot be built.
void require_buildable(const ZCubeDesign& design);

// These take a design that can be built.
DesignCounts count_design(const ZCubeDesign& design);
Layout lay_out(const ZCubeDesign& design);

}  // namespace zaudit
