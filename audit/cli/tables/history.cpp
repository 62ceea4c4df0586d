#include "audit/cli/command.h"

namespace zaudit {

Command import_command();
Command check_command();
Command neighbors_command();
Command history_command();
Command diff_command();
Command prune_command();

std::vector<Command> history_commands() {
  return {import_command(),  check_command(), neighbors_command(),
          history_command(), diff_command(),  prune_command()};
}

}  // namespace zaudit
