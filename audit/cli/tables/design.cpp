#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> design_commands() {
  return {};
}

}  // namespace zaudit
