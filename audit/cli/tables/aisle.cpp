#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> aisle_commands() {
  return {};
}

}  // namespace zaudit
