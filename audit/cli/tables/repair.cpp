#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> repair_commands() {
  return {};
}

}  // namespace zaudit
