#pragma once

#include <vector>

#include "audit/cli/command.h"

namespace zaudit {

constexpr const char* kProgramSummary = "Checks a GPU cluster's cabling against its plan";

/// Every command, in the order of the help.
std::vector<Command> commands();

}  // namespace zaudit
