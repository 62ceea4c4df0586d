#include "audit/cli/command.h"

namespace zaudit {

Command import_command();
Command neighbors_command();

std::vector<Command> history_commands() {
  return {import_command(), neighbors_command()};
}

}  // namespace zaudit
