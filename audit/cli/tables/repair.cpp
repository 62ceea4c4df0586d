#include "audit/cli/command.h"

namespace zaudit {

Command infer_command();
Command path_command();

std::vector<Command> repair_commands() {
  return {infer_command(), path_command()};
}

}  // namespace zaudit
