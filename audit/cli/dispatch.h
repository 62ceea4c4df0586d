#pragma once

#include <vector>

#include "audit/cli/command.h"

namespace zaudit {

/// Parses the command line, runs the command that it names, and reports any error.
/// Returns the exit status.
int dispatch(const char* program, const char* summary, const std::vector<Command>& commands,
             int argc, char** argv);

}  // namespace zaudit
