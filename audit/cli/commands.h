#pragma once

#include <vector>

#include "audit/cli/command.h"

namespace zaudit {

/// Every command, in the order of the help.
std::vector<Command> commands();

}  // namespace zaudit
