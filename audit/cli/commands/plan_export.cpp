#include <fmt/format.h>

#include <map>

#include "audit/cli/database_options.h"
#include "audit/cli/drain_choice.h"
#include "audit/cli/plan_file.h"
#include "audit/cli/terminal.h"
#include "base/error.h"
#include "base/strings.h"
#include "plan/lists/export.h"
#include "plan/scheduler/exports.h"

namespace zaudit {
namespace {

using SchedulerWriter = void (*)(std::ostream&, const SchedulerExport&);

SchedulerWriter scheduler_writer(std::string_view format) {
  const std::map<std::string_view, SchedulerWriter> writers{{"slurm", write_slurm_tree},
                                                            {"slurm-block", write_slurm_blocks},
                                                            {"kubernetes", write_kubernetes_labels},
                                                            {"nccl", write_nccl_adapters}};
  return writers.contains(format) ? writers.at(format) : nullptr;
}

/// Returns why no host was left out, where --skip-cut-off asks and `drain` would hold back.
std::string read_collected_hosts(const Arguments& arguments, SchedulerExport& job) {
  const Database database = open_database(arguments, Database::Access::read);
  const Snapshot snapshot = database.load(arguments.integer("--snapshot", 1));
  const CheckResult checked = check_snapshot(job.plan, snapshot, database, {.repairs = false});
  for (PortId port = 0; port < job.plan.ports.size(); ++port) {
    const PortFacts* facts = checked.fabric.ports[port].facts;
    job.rdma_names.push_back(facts != nullptr ? facts->rdma_name : Text());
  }
  if (!arguments.has("--skip-cut-off")) return "";
  const DrainChoice choice = choose_hosts_to_drain(arguments, checked);
  std::vector<std::string> names;
  for (const DeviceId host : choice.hosts) {
    job.listed[host] = false;
    names.push_back(job.plan.devices[host].name.str());
  }
  if (!names.empty()) {
    print_note(fmt::format("left out {}: {}", count_of(names.size(), "host"), list_of(names)));
  }
  return choice.hold;
}

Exit run_plan_export(const Arguments& arguments) {
  const std::string format = format_by_ending(arguments, {"xlsx", "dot", "json"});
  const SchedulerWriter writer = scheduler_writer(format);
  const std::string beside = "--format " + format;
  if (format != "kubernetes") refuse_options(arguments, {"--label-key"}, beside);
  if (writer == nullptr) refuse_options(arguments, {"--skip-cut-off", "--snapshot"}, beside);
  if (!arguments.has("--skip-cut-off")) {
    for (const char* option : {"--degraded", "--max", "--max-age"}) {
      if (arguments.has(option)) throw Error(fmt::format("{} needs --skip-cut-off", option));
    }
  }
  const Plan plan = load_plan_and_warn(arguments, "PLAN");
  if (writer == nullptr) {
    write_output(arguments, [&](std::ostream& out) { write_cable_list(out, plan, format); });
    return Exit::pass;
  }
  SchedulerExport job{.plan = plan, .label_keys = arguments.list("--label-key")};
  if (job.label_keys.empty()) job.label_keys = {arguments.text("--label-key")};
  for (const Device& device : plan.devices) {
    job.listed.push_back(device.role == Role::host && !device.absent);
  }
  std::string hold;
  if (arguments.has("--skip-cut-off") ||
      (format == "nccl" && (arguments.has("--db") || arguments.has("--snapshot")))) {
    hold = read_collected_hosts(arguments, job);
  }
  write_output(arguments, [&](std::ostream& out) { writer(out, job); });
  if (hold.empty()) return Exit::pass;
  print_warning("no host was left out: " + hold);
  return Exit::incomplete;
}

}  // namespace

Command plan_export_command() {
  const std::vector<Option> own{
      plan_argument(),
      format_option({"csv", "xlsx", "dot", "netbox", "json", "ports", "addresses", "slurm",
                     "slurm-block", "kubernetes", "nccl"}),
      typed_output_option(),
      {.name = "--label-key",
       .value = "KEY",
       .help = "For kubernetes: a key with {tier} in it, or one for each tier, nearest first",
       .fallback = "fabric.topograph.run/tier-{tier}",
       .many = true},
      {.name = "--skip-cut-off",
       .help = "For a scheduler: leave out the hosts that `zaudit drain` lists"}};
  return {"plan export",
          "Write a plan's cables as a list, its ports or addresses, or a scheduler's topology",
          joined_options({own, drain_options(), {snapshot_option(), db_option()}}),
          run_plan_export};
}

}  // namespace zaudit
