#include "audit/cli/command.h"

namespace zaudit {

Command run_command();
Command collect_command();
Command watch_command();

std::vector<Command> collect_commands() {
  return {run_command(), collect_command(), watch_command()};
}

}  // namespace zaudit
