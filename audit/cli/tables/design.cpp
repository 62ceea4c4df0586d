#include "audit/cli/command.h"

namespace zaudit {

Command simulate_command();

std::vector<Command> design_commands() {
  return {simulate_command()};
}

}  // namespace zaudit
