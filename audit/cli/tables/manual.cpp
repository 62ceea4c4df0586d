#include "audit/cli/command.h"

namespace zaudit {

Command demo_command();
Command rules_command();

std::vector<Command> manual_commands() {
  return {demo_command(), rules_command()};
}

}  // namespace zaudit
