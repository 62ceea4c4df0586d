#include "audit/cli/plan_file.h"
#include "audit/cli/until_exit.h"
#include "audit/judging.h"
#include "audit/recording.h"

namespace zaudit {
namespace {

Exit run_check(const Arguments& arguments) {
  const std::optional<int64_t> id = arguments.integer("--snapshot", 1);
  const Plan& plan = until_exit(load_plan_to_judge(arguments));
  const Judging judging = read_judging(arguments, plan);
  Database database = open_database(arguments, Database::Access::update);
  return judge(judging, plan, until_exit(database.load(id)), database);
}

}  // namespace

Command check_command() {
  return {"check", "Judge a snapshot against the plan",
          joined_options({{plan_option(), snapshot_option(), db_option()}, judging_options()}),
          run_check};
}

}  // namespace zaudit
