#include "audit/cli/command.h"

namespace zaudit {

Command announce_command();

std::vector<Command> host_commands() {
  return {announce_command()};
}

}  // namespace zaudit
