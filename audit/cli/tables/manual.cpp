#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> manual_commands() {
  return {};
}

}  // namespace zaudit
