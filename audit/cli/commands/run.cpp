#include <fmt/format.h>

#include "audit/cli/check_report.h"
#include "audit/cli/database_options.h"
#include "audit/cli/local_collection.h"
#include "audit/cli/plan_file.h"
#include "audit/cli/poll_options.h"
#include "audit/cli/sign_off_options.h"
#include "audit/cli/until_exit.h"
#include "audit/pipeline/fresh_snapshot.h"
#include "collectors/host/links.h"
#include "model/plan/infiniband_marks.h"
#include "rules/resolve/device_names.h"

namespace zaudit {
namespace {

Exit store_and_report(const Arguments& arguments, const Plan& plan, const CheckOptions& check,
                      std::unique_ptr<FreshSnapshot> fresh, Database& database) {
  note_stored(arguments, fresh->store(database, plan, check.audit));
  CheckResult& checked = until_exit(fresh->take_check());
  until_exit(std::move(fresh));
  return report_check(check, checked, database);
}

Exit run_on_saved_output(const Arguments& arguments, const Plan& plan, const CheckOptions& check) {
  refuse_options(arguments, {"--local", "--infiniband", "--listen", "--port"}, "--from");
  const Scope scope = read_scope(arguments, plan);
  auto fresh = std::make_unique<FreshSnapshot>(scope.snapshot_info(plan, "run --from"),
                                               read_import_request(arguments, "--from", &plan));
  Database database = open_database(arguments, Database::Access::write);
  return store_and_report(arguments, plan, check, std::move(fresh), database);
}

DeviceId planned_device_named(const Plan& plan, const Text& name) {
  const std::vector<DeviceId> found = names_in_plan(plan).find(name).devices;
  if (found.size() == 1) return found.front();
  throw Error(plan.source, "",
              fmt::format("it has {} named {}; give this host's planned name with --device",
                          found.empty() ? "no device" : "several devices", name.view()));
}

Exit run_on_this_host(const Arguments& arguments, const Plan& plan, const CheckOptions& check) {
  refuse_options(arguments, {"--only", "--rack", "--jobs"}, "--local");
  const std::string named = arguments.text("--device");
  const DeviceId host = planned_device_named(plan, named.empty() ? own_host_name() : named);
  const size_t infiniband = count_infiniband_cables(plan, host);
  DeviceReport report = collect_locally(
      arguments, {.ethernet = infiniband == 0 || infiniband < plan.devices[host].ports.size(),
                  .infiniband = infiniband > 0});
  const Scope scope{{host}, "--local on " + plan.devices[host].name.str()};
  Database database = open_database(arguments, Database::Access::write);
  const StoredSnapshot stored =
      store_gathered(database, scope.snapshot_info(plan, "run --local"), Reports::keep,
                     [&](const ReportSink& sink) { sink(std::move(report)); });
  note_stored(arguments, stored);
  return check_and_report(check, plan, stored.snapshot, database);
}

Exit run_on_fleet(const Arguments& arguments, const Plan& plan, CheckOptions& check) {
  const PollOptions options = read_poll_options(arguments);
  const std::optional<SoakTimes> times = read_soak_times(arguments);
  const Scope scope = read_scope(arguments, plan);
  Soak soak(plan);
  ask_for_sign_off(arguments, times ? &soak : nullptr, check);
  const std::vector<DeviceId> devices = devices_to_poll(plan, scope, check.quiet);
  Database database = open_database(arguments, Database::Access::write);
  const auto poll = [&] {
    return poll_scope(plan, scope.snapshot_info(plan, times ? kSoakSource : "run"), devices,
                      options, check.quiet);
  };
  if (!times) {
    return store_and_report(arguments, plan, check, std::make_unique<FreshSnapshot>(poll()),
                            database);
  }
  take_soak_samples(soak, *times, poll, check.quiet);
  check.audit.soak_faults = soak.faults();
  const StoredSnapshot stored = store_polled(database, soak.latest());
  database.keep_samples(stored.snapshot.info.id, soak.first_counters());
  note_stored(arguments, stored);
  return check_and_report(check, plan, stored.snapshot, database);
}

Exit run_run(const Arguments& arguments) {
  const Plan& plan = until_exit(load_plan_to_check(arguments));
  CheckOptions check = read_check_options(arguments, plan);
  const bool saved = arguments.has("--from");
  if (!saved && !collects_locally(arguments)) return run_on_fleet(arguments, plan, check);
  refuse_options(
      arguments,
      {"--save", "--timeout", "--slow-timeout", "--retries", "--max-reply", "--soak", "--interval"},
      saved ? "--from" : "--local");
  ask_for_sign_off(arguments, nullptr, check);
  return saved ? run_on_saved_output(arguments, plan, check)
               : run_on_this_host(arguments, plan, check);
}

}  // namespace

Command run_command() {
  const Option from{.name = "--from",
                    .value = "PATH",
                    .help = "Import this saved output, and contact no device",
                    .many = true};
  std::vector<Option> options = joined_options({{plan_option(), from, db_option()},
                                                check_options(),
                                                scope_options(),
                                                poll_options(),
                                                {save_option()},
                                                sign_off_options(),
                                                local_options()});
  for (Option& option : options) {
    if (option.name == "--device") option.help += "; with --from, whose output it is";
    if (option.name == "--jobs") option.help += "; with --from, files read at once";
  }
  return {"run", "Collect or import a new snapshot, and check it", options, run_run};
}

}  // namespace zaudit
