#include "audit/cli/command.h"

namespace zaudit {

std::vector<Command> host_commands() {
  return {};
}

}  // namespace zaudit
