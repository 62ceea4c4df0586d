#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> collect_commands() {
  return {};
}

}  // namespace zaudit
