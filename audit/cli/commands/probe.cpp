#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "audit/cli/interrupts.h"
#include "audit/cli/plan_file.h"
#include "audit/cli/poll_options.h"
#include "audit/cli/terminal.h"
#include "audit/pipeline/poll.h"
#include "audit/version.h"
#include "base/error.h"
#include "base/strings.h"
#include "collectors/fleet/bundle_writer.h"
#include "collectors/fleet/planned_subnets.h"
#include "io/file.h"
#include "io/json_output.h"

namespace zaudit {
namespace {

struct ProbedCommand {
  std::string text;
  double seconds = 0;
  ReplyOutcome outcome;
};

struct Probe {
  DeviceReport report;
  Via via = Via::ssh;
  std::vector<ProbedCommand> commands;
};

DeviceId device_to_probe(const Plan& plan, const std::string& name) {
  DeviceId device = plan.find_device(name);
  for (DeviceId id = 0; device == kNone && id < plan.devices.size(); ++id) {
    if (equal_ignoring_case(plan.devices[id].name, name)) device = id;
  }
  if (device == kNone) {
    throw Error(plan.source, "",
                fmt::format("it has no device called \"{}\"{}", printable(name),
                            did_you_mean(name, plan.device_names())));
  }
  if (collect_entry_for(plan, device) == nullptr && !PlannedSubnets(plan).can_walk(device)) {
    throw Error(plan.source, "",
                plan.devices[device].absent
                    ? fmt::format("it marks {} absent, so it is never contacted", name)
                    : fmt::format("no entry of its `collect` list says how to reach {}", name));
  }
  return device;
}

/// An InfiniBand switch is not asked itself, so its probe is one walk of its subnet.
SubnetWalker whom_to_probe(const Plan& plan, DeviceId device) {
  if (const CollectEntry* own = collect_entry_for(plan, device)) return {device, own};
  const PlannedSubnets subnets(plan);
  SubnetWalker chosen;
  for (const uint32_t id : subnets.of(device)) {
    const PlannedSubnet& subnet = subnets.all()[id];
    if (!subnet.walkers.empty()) {
      chosen = {subnet.walkers[0].device, subnet.walkers[0].entry, subnet.name};
    }
  }
  return chosen;
}

std::vector<ProbedCommand> probed_commands(const Fetched& fetched, const ReadReplies& read) {
  std::vector<ProbedCommand> commands;
  for (size_t i = 0; i < fetched.replies.size(); ++i) {
    const Reply& reply = fetched.replies[i];
    const std::string_view text = reply.command.shown();
    commands.push_back({std::string(text.empty() ? "log in" : text), reply.seconds,
                        i < read.outcomes.size() ? read.outcomes[i] : ReplyOutcome()});
  }
  // A device under a wrong name, or a reply with other tables only, fails as a whole.
  const TableStatus& status = main_status(read.report);
  if (!status.has_rows() && !commands.front().outcome.failure) {
    commands.front().outcome.failure = {status.cause, status.reason};
  }
  return commands;
}

Exit exit_of_probe(const Probe& probe) {
  const bool is_whole =
      main_status(probe.report).state == TableState::complete &&
      std::ranges::none_of(probe.report.failed_commands.rows, &FailedCommand::is_lost);
  return is_whole ? Exit::pass : Exit::incomplete;
}

void print_probed_tables(const DeviceReport& report, std::ostream& out) {
  for (const TableKind table : kTableKinds) {
    const TableStatus& status = status_of(report, table);
    if (status.state == TableState::absent || table == TableKind::failed_commands) continue;
    out << fmt::format("{:>8} {}, {}{}\n", with_commas(row_count(report, table)), noun_of(table),
                       name_of(status.state),
                       status.state == TableState::partial ? ": " + printable(status.reason) : "");
  }
}

void print_probe(const Probe& probe, std::ostream& out) {
  const DeviceReport& report = probe.report;
  out << printable(
             fmt::format("{} by {}{}{}", report.device.view(), name_of(probe.via),
                         report.own_name.empty() ? "" : ", calls itself " + report.own_name.str(),
                         report.platform.empty() ? "" : ", runs " + report.platform.str()))
      << "\n\n    Time     Rows  Command\n";
  FailureCause advised = FailureCause::none;
  for (const auto& [text, seconds, outcome] : probe.commands) {
    const bool gave_none = outcome.failure && outcome.rows == 0;
    out << fmt::format("{:6.2f} s {:>8}  {}\n", seconds,
                       gave_none ? "failed" : with_commas(outcome.rows), text);
    if (!outcome.failure) continue;
    const FailureCause cause = outcome.failure->cause;
    out << fmt::format("{:19}{}: {}\n", "", name_of(cause), printable(outcome.failure->reason));
    if (std::exchange(advised, cause) != cause) {
      out << fmt::format("{:19}-> {}\n", "", advice_for(cause));
    }
  }
  out << '\n';
  print_probed_tables(report, out);
}

Json probe_json(const Probe& probe) {
  const DeviceReport& report = probe.report;
  Json commands = Json::array();
  for (const auto& [text, seconds, outcome] : probe.commands) {
    const std::optional<Failure>& failure = outcome.failure;
    commands.push_back({{"command", text},
                        {"seconds", std::round(seconds * 1000) / 1000},
                        {"rows", outcome.rows},
                        {"cause", failure ? Json(name_of(failure->cause)) : Json()},
                        {"reason", failure ? Json(failure->reason) : Json()},
                        {"advice", failure ? Json(advice_for(failure->cause)) : Json()}});
  }
  Json tables = Json::object();
  for (const TableKind table : kTableKinds) {
    const TableStatus& status = status_of(report, table);
    if (status.state == TableState::absent || table == TableKind::failed_commands) continue;
    tables[std::string(name_of(table))] = {{"state", name_of(status.state)},
                                           {"rows", row_count(report, table)}};
  }
  return {{"device", report.device},     {"via", name_of(probe.via)}, {"own_name", report.own_name},
          {"platform", report.platform}, {"commands", commands},      {"tables", tables}};
}

void write_bundle(const std::string& path, const ProbeBundle& bundle) {
  replace_file(path, bundle.text);
  print_note(
      fmt::format("Wrote {}, where the device is called {}. Read it before you send it: "
                  "free text may hold names that zaudit does not know",
                  path, bundle.device));
  if (bundle.withheld == 0) return;
  print_warning(
      fmt::format("the bundle leaves out the replies to {}, in which a name or an "
                  "address could not be replaced",
                  count_of(bundle.withheld, "command")));
}

Exit run_probe(const Arguments& arguments) {
  PollOptions options = read_poll_options(arguments, {.retries = 0});
  const std::string bundle_path = arguments.text("--bundle");
  if (arguments.has("--bundle") && bundle_path.empty()) throw Error("--bundle needs a file name");
  const Plan plan = load_plan_and_warn(arguments);
  std::error_code absent;
  if (std::filesystem::equivalent(bundle_path, arguments.text("--plan"), absent)) {
    throw Error(bundle_path, "", "--bundle would replace the plan");
  }
  const DeviceId device = device_to_probe(plan, arguments.text("DEVICE"));
  const SubnetWalker asked = whom_to_probe(plan, device);
  const CollectEntry& entry = *asked.entry;

  // One poll tries them all, though a later night may need them and this one does not.
  options.on_demand.assign(kTablesWhereOpen.begin(), kTablesWhereOpen.end());
  Probe probe{.via = entry.via};
  ProbeBundle bundle;
  options.inspect = [&](const Fetched& fetched, const ReadReplies& read, const Secrets& secrets) {
    probe.commands = probed_commands(fetched, read);
    if (!bundle_path.empty()) bundle = make_bundle(plan, entry, fetched, read, secrets, version());
  };
  options.walk_subnets = false;
  if (asked.walk.empty()) {
    probe.report = poll_with_progress(plan, {device}, options, true).front();
  } else {
    const Interrupts interrupts;
    options.cancelled = &interrupts.flag();
    probe.report = poll_walkers(plan, {asked}, options).front();
  }
  if (arguments.text("--format") == "json") {
    std::cout << indented_json(probe_json(probe)) << '\n';
  } else {
    print_probe(probe, std::cout);
  }
  if (!bundle_path.empty()) write_bundle(bundle_path, bundle);
  return exit_of_probe(probe);
}

}  // namespace

Command probe_command() {
  std::vector<Option> polling = poll_options({.retries = 0});
  std::erase_if(polling, [](const Option& option) { return option.name == "--jobs"; });
  return {"probe", "Ask one device, and show how each command fares",
          joined_options({{{.name = "DEVICE", .help = "Its name in the plan", .required = true},
                           plan_option(),
                           {.name = "--bundle",
                            .value = "FILE",
                            .help = "Save the replies for a bug report, with names, addresses, "
                                    "MACs and serials replaced"}},
                          polling,
                          {format_option({"text", "json"})}}),
          run_probe};
}

}  // namespace zaudit
