#include "audit/cli/command.h"

namespace zaudit {

Command plan_show_command();
Command plan_size_zcube_command();
Command plan_size_compare_command();
Command simulate_command();

std::vector<Command> design_commands() {
  return {plan_show_command(), plan_size_zcube_command(), plan_size_compare_command(),
          simulate_command()};
}

}  // namespace zaudit
