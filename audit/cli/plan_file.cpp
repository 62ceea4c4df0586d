#include "audit/cli/plan_file.h"

#include <fmt/format.h>

#include "audit/cli/terminal.h"
#include "model/error.h"
#include "model/spelling.h"
#include "plan/load.h"

namespace zaudit {

Option plan_argument(std::string name, std::string help) {
  return {.name = std::move(name), .value = "FILE", .help = std::move(help), .required = true};
}

Plan load_plan_and_warn(const std::string& path) {
  Mistakes mistakes;
  Plan plan = read_plan(path, mistakes);
  refuse_errors(path, mistakes);
  std::map<std::string_view, int> of_kind;
  int64_t unshown = 0;
  for (const Mistake& mistake : mistakes) {
    if (mistake.severity != Severity::warning) continue;
    if (++of_kind[mistake.kind] > 2) {
      ++unshown;
    } else {
      print_warning(to_string(mistake));
    }
  }
  if (unshown > 0) {
    print_note(fmt::format("`zaudit plan lint` lists {}", count_of(unshown, "more warning")));
  }
  return plan;
}

Plan load_plan_to_judge(const Arguments& arguments) {
  const std::string path = arguments.text("--plan");
  return arguments.has("--quiet") ? load_plan(path) : load_plan_and_warn(path);
}

}  // namespace zaudit
