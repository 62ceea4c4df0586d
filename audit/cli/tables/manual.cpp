#include "audit/manual/manual.h"

#include "audit/cli/commands.h"

namespace zaudit {

Command demo_command();
Command rules_command();

std::vector<Command> manual_commands() {
  const auto print_own_manual = [](const Arguments& arguments) {
    return print_manual({"zaudit", kProgramSummary, commands()}, arguments);
  };
  return {demo_command(), rules_command(), manual_command(print_own_manual)};
}

}  // namespace zaudit
