#include "audit/cli/check_report.h"
#include "audit/cli/database_options.h"
#include "audit/cli/plan_file.h"
#include "audit/cli/until_exit.h"

namespace zaudit {
namespace {

Exit run_check(const Arguments& arguments) {
  const std::optional<int64_t> id = arguments.integer("--snapshot", 1);
  const Plan& plan = until_exit(load_plan_to_check(arguments));
  const CheckOptions check = read_check_options(arguments, plan);
  Database database = open_database(arguments, Database::Access::update);
  const Snapshot& snapshot = until_exit(database.load(id));
  return report_check(check, until_exit(check_snapshot(plan, snapshot, database, check.audit)),
                      database);
}

}  // namespace

Command check_command() {
  return {"check", "Judge a snapshot against the plan",
          joined_options({{plan_option(), snapshot_option(), db_option()}, check_options()}),
          run_check};
}

}  // namespace zaudit
