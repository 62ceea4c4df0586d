#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> history_commands() {
  return {};
}

}  // namespace zaudit
