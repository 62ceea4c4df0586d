#include "audit/cli/commands.h"

namespace zaudit {

std::vector<Command> design_commands();
std::vector<Command> list_commands();
std::vector<Command> collect_commands();
std::vector<Command> repair_commands();
std::vector<Command> host_commands();
std::vector<Command> history_commands();
std::vector<Command> aisle_commands();
std::vector<Command> manual_commands();

std::vector<Command> commands() {
  std::vector<Command> all = {};
  for (const auto& family : {
           design_commands(),
           list_commands(),
           collect_commands(),
           repair_commands(),
           host_commands(),
           history_commands(),
           aisle_commands(),
           manual_commands(),
       }) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

}  // namespace zaudit
