#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "audit/cli/database_options.h"
#include "audit/cli/plan_file.h"
#include "audit/cli/until_exit.h"
#include "audit/pipeline/port_history.h"
#include "audit/report/history/changes.h"
#include "audit/report/print/aligned_table.h"
#include "base/strings.h"

namespace zaudit {
namespace {

struct ListedSnapshot {
  SnapshotInfo info;
  SnapshotSummary summary;
  std::optional<Run> run;  // the last that judged it
};

std::vector<ListedSnapshot> list_snapshots(const Database& database) {
  std::map<int64_t, Run> last_runs;
  for (const Run& run : database.runs()) last_runs[run.snapshot] = run;
  std::vector<ListedSnapshot> listed;
  for (const SnapshotInfo& info : database.snapshots()) {
    listed.push_back({info, database.summary(info.id)});
    if (const auto run = last_runs.find(info.id); run != last_runs.end()) {
      listed.back().run = run->second;
    }
  }
  return listed;
}

Json snapshots_json(const std::vector<ListedSnapshot>& listed) {
  Json all = Json::array();
  for (const auto& [info, summary, run] : listed) {
    Json& json = all.emplace_back();
    json["id"] = info.id;
    json["captured_at"] = format_time(summary.taken_at);
    json["stored_at"] = format_time(info.stored_at);
    json["source"] = info.source;
    json["whole"] = info.whole();
    json["scope"] = info.scope;
    json["devices"] = summary.devices;
    json["not_collected"] = summary.not_collected;
    json["sightings"] = summary.neighbors;
    json["verdict"] = run ? Json(name_of(run->verdict)) : Json();
    json["errors"] = run ? Json(run->errors) : Json();
    json["warnings"] = run ? Json(run->warnings) : Json();
    json["plan"] = run ? Json(run->plan_source) : Json();
    json["plan_digest"] = run ? Json(run->plan_digest) : Json();
  }
  return all;
}

std::string scope_in_words(const SnapshotInfo& info) {
  if (info.whole()) return "whole";
  return info.scope_text.empty() ? list_of(info.scope, 2) : info.scope_text;
}

Sheet snapshots_sheet(const std::vector<ListedSnapshot>& listed) {
  return {"Snapshots",
          {"Snapshot", "Captured", "Source", "Scope", "Devices", "Not collected", "Neighbours",
           "Verdict", "Errors", "Warnings"},
          [&](const RowSink& add_row) {
            for (const auto& [info, summary, run] : listed) {
              add_row({std::to_string(info.id), format_time(summary.taken_at), info.source,
                       scope_in_words(info), with_commas(summary.devices),
                       with_commas(summary.not_collected), with_commas(summary.neighbors),
                       run ? name_of(run->verdict) : "not checked",
                       run ? with_commas(run->errors) : "", run ? with_commas(run->warnings) : ""});
            }
          }};
}

Json periods_json(const std::vector<PortPeriod>& periods) {
  Json all = Json::array();
  for (const PortPeriod& period : periods) {
    Json& json = all.emplace_back();
    json["first_snapshot"] = period.first_snapshot;
    json["last_snapshot"] = period.last_snapshot;
    json["from"] = format_time(period.from);
    json["to"] = format_time(period.to);
    json["state"] = name_of(period.state);
    json["peer"] = period.peer.device.empty() ? Json() : endpoint_json(period.peer);
    json["module_serial"] = period.module_serial;
    json["replaced"] = Json::array();
    for (const Replacement& it : period.replaced) json["replaced"].push_back(replacement_json(it));
  }
  return all;
}

std::string peer_in_words(const PortPeriod& period) {
  switch (period.state) {
    case PortState::linked:
      return to_string(period.peer);
    case PortState::unidentified:
      return period.peer.device.empty() ? "(neighbours that conflict)"
                                        : to_string(period.peer) + " (not identified)";
    case PortState::down:
      return "(link down)";
    case PortState::empty:
      return "(nothing seen)";
    case PortState::unheard:
      break;
  }
  return "(not heard)";
}

Sheet periods_sheet(const std::vector<PortPeriod>& periods) {
  return {"History", {"Snapshots", "From", "To", "Joined to", "Module"}, [&](const RowSink& add) {
            for (const PortPeriod& period : periods) {
              add({period.first_snapshot == period.last_snapshot
                       ? std::to_string(period.first_snapshot)
                       : fmt::format("{}-{}", period.first_snapshot, period.last_snapshot),
                   format_time(period.from), format_time(period.to), peer_in_words(period),
                   period.module_serial});
            }
          }};
}

void write_periods(std::ostream& out, const std::vector<PortPeriod>& periods) {
  write_aligned_table(out, periods_sheet(periods));
  const char* gap = "\n";
  for (const PortPeriod& period : periods) {
    for (const Replacement& it : period.replaced) {
      // The table shows the port's own module.
      if (it.part >= Part::module && it.after == period.module_serial) continue;
      out << fmt::format("{}Snapshot {}: {}\n", std::exchange(gap, ""), period.first_snapshot,
                         printable(describe_replacement(it)));
    }
  }
}

Json replacements_json(const std::vector<DatedReplacement>& replaced) {
  Json all = Json::array();
  for (const auto& [snapshot, at, replacement] : replaced) {
    Json& json = all.emplace_back(replacement_json(replacement));
    json["snapshot"] = snapshot;
    json["captured_at"] = format_time(at);
  }
  return all;
}

void write_replacements(std::ostream& out, const std::vector<DatedReplacement>& replaced) {
  if (replaced.empty()) {
    out << "No snapshot shows that it, or a NIC or module of it, was replaced.\n";
    return;
  }
  write_aligned_table(
      out, {"Parts", {"Snapshot", "Captured", "Change"}, [&](const RowSink& add) {
              for (const auto& [snapshot, at, replacement] : replaced) {
                add({std::to_string(snapshot), format_time(at), describe_replacement(replacement)});
              }
            }});
}

Plan plan_for_names(const Arguments& arguments, const Database& database) {
  if (arguments.has("--plan")) return load_plan_and_warn(arguments);
  const std::vector<Run> runs = database.runs();
  return runs.empty() ? Plan() : database.plan(runs.back());
}

Exit run_history(const Arguments& arguments) {
  Database database = open_database(arguments, Database::Access::read);
  const std::string subject = arguments.text("DEVICE:PORT");
  const bool of_port = contains(subject, ":");
  const bool of_device = arguments.has("DEVICE:PORT") && !of_port;
  std::vector<DatedReplacement> replaced;
  std::vector<ListedSnapshot> listed;
  std::vector<PortPeriod> periods;
  database.with_write_lock([&] {
    if (of_port) {
      periods = port_history(database, until_exit(plan_for_names(arguments, database)), subject);
    } else if (of_device) {
      replaced = device_history(database, plan_for_names(arguments, database), subject);
    } else {
      listed = list_snapshots(database);
    }
  });
  write_output(arguments, [&](std::ostream& out) {
    if (arguments.text("--format") == "json") {
      out << indented_json(of_port     ? periods_json(periods)
                           : of_device ? replacements_json(replaced)
                                       : snapshots_json(listed))
          << '\n';
    } else if (of_port) {
      write_periods(out, periods);
    } else if (of_device) {
      write_replacements(out, replaced);
    } else {
      write_aligned_table(out, snapshots_sheet(listed));
    }
  });
  return Exit::pass;
}

}  // namespace

Command history_command() {
  return {"history",
          "List the snapshots, what one port was joined to, or the parts replaced in one device",
          {{.name = "DEVICE:PORT", .help = "The port to follow, or a device alone"},
           {.name = "--plan",
            .value = "FILE",
            .help = "The plan that names devices and ports (default: that of the last check)"},
           db_option(),
           format_option({"text", "json"}),
           output_option()},
          run_history};
}

}  // namespace zaudit
