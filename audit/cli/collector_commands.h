#pragma once

#include <vector>

#include "audit/cli/command.h"

namespace zaudit {

constexpr const char* kCollectorSummary = "Collects a GPU host's cabling for zaudit to check";

/// The commands of zaudit-collect. They take the same arguments as zaudit's own.
std::vector<Command> collector_commands();

}  // namespace zaudit
