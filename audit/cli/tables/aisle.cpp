#include "audit/cli/command.h"

namespace zaudit {

Command serve_command();

std::vector<Command> aisle_commands() {
  return {serve_command()};
}

}  // namespace zaudit
