#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> list_commands() {
  return {};
}

}  // namespace zaudit
