#include "audit/cli/command.h"

namespace zaudit {

Command plan_lint_command();
Command plan_export_command();
Command plan_migrate_command();
Command labels_command();

std::vector<Command> list_commands() {
  return {plan_lint_command(), plan_export_command(), plan_migrate_command(), labels_command()};
}

}  // namespace zaudit
