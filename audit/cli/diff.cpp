#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "audit/cli/plan_file.h"
#include "audit/cli/terminal.h"
#include "audit/history/link_changes.h"
#include "audit/recording.h"
#include "audit/report/changes.h"
#include "model/error.h"
#include "model/spelling.h"

namespace zaudit {
namespace {

struct DiffSide {
  Run run;
  Timestamp taken_at = 0;
};

struct Diff {
  DiffSide before;
  DiffSide after;
  Changes findings;
  LinkChanges fabric;
};

std::pair<int64_t, int64_t> snapshots_to_compare(const Arguments& arguments,
                                                 const Database& database) {
  const std::optional<int64_t> old_id = arguments.integer("OLD", 1);
  const std::optional<int64_t> new_id = arguments.integer("NEW", 1);
  if (old_id && new_id) return {*old_id, *new_id};
  std::vector<SnapshotInfo> snapshots = database.snapshots();
  if (std::ranges::any_of(snapshots, &SnapshotInfo::whole)) {
    std::erase_if(snapshots, [](const SnapshotInfo& info) { return !info.whole(); });
  }
  if (snapshots.size() < (old_id ? 1 : 2)) {
    throw Error(arguments.text("--db"), "",
                "has no two whole snapshots to compare; `zaudit history` lists what it has");
  }
  return {old_id ? *old_id : snapshots[snapshots.size() - 2].id, snapshots.back().id};
}

/// A snapshot's findings as its last check saw them, with the plan of that day. One that was never
/// checked is judged now.
Baseline baseline_of(const Plan& plan, const Snapshot& snapshot, const Database& database) {
  std::optional<Run> checked;
  for (const Run& run : database.runs()) {
    if (run.snapshot == snapshot.info.id && !run.acceptance) checked = run;
  }
  if (checked) return *load_baseline(database, checked);
  Judgement judgement = judge_snapshot(plan, snapshot, database, {.repairs = false});
  const Run run = run_of(judgement);
  const Changes changes = date_findings(judgement, run, database);
  return {run, {changes.open().begin(), changes.open().end()}};
}

Diff make_diff(const Plan& plan, const Snapshot& before, const Snapshot& after,
               const Database& database) {
  const std::optional<Baseline> baseline = baseline_of(plan, before, database);
  Judgement judgement = judge_snapshot(plan, after, database, {.repairs = false});
  const Run run = run_of(judgement);
  Diff diff{{baseline->run, taken_at(before)},
            {run, taken_at(after)},
            compare(baseline, judgement, run, database),
            link_changes(resolve(plan, before), judgement.fabric)};
  // The runs between the two know better when a finding came.
  const Changes dated = date_findings(judgement, run, database);
  for (size_t i = 0; i < judgement.result.findings.size(); ++i) {
    Timestamp& first_seen = diff.findings.findings[i].first_seen;
    first_seen = std::min(first_seen, dated.findings[i].first_seen);
  }
  return diff;
}

std::string optic_in_words(const std::optional<Optic>& optic) {
  if (!optic) return "no module";
  const std::string all =
      fmt::format("{} {} {}", optic->vendor.view(), optic->part.view(), optic->serial.view());
  return trim(all).empty() ? "a module" : fmt::to_string(fmt::join(split_words(all), " "));
}

template <class Item, class Describe>
void write_diff_list(std::string_view heading, const std::vector<Item>& items, size_t most,
                     std::ostream& out, Describe describe) {
  if (items.empty()) return;
  out << '\n' << heading << ":\n";
  for (const Item& item : std::span(items).first(std::min(most, items.size()))) {
    out << "  " << printable(describe(item)) << '\n';
  }
  if (items.size() > most) out << "  and " << with_commas(items.size() - most) << " more\n";
}

void write_diff_text(const Diff& diff, size_t most, std::ostream& out) {
  const auto side = [](const DiffSide& one) {
    return fmt::format("snapshot {} ({}, {})", one.run.snapshot, format_time(one.taken_at),
                       name_of(one.run.verdict));
  };
  const LinkChanges& fabric = diff.fabric;
  out << fmt::format(
      "From {} to {}\nFindings: {}\nLinks: {} removed, {} added\nOptics: {} changed\n",
      side(diff.before), side(diff.after), change_counts(diff.findings),
      with_commas(fabric.removed.size()), with_commas(fabric.added.size()),
      with_commas(fabric.optics.size()));
  if (diff.before.run.plan_digest != diff.after.run.plan_digest) out << "The plan was edited.\n";
  for (const Change change : {Change::appeared, Change::fixed, Change::superseded,
                              Change::plan_edited, Change::unheard, Change::standing}) {
    write_change_list(diff.findings, change, most, out);
  }
  const auto link_words = [](const Link& link) { return to_string(link); };
  write_diff_list("Links removed", fabric.removed, most, out, link_words);
  write_diff_list("Links added", fabric.added, most, out, link_words);
  write_diff_list("Optics changed", fabric.optics, most, out, [](const OpticChange& change) {
    return fmt::format("{}: was {}, is {}", to_string(change.port), optic_in_words(change.before),
                       optic_in_words(change.after));
  });
}

Json diff_side_json(const DiffSide& side) {
  Json json;
  json["snapshot"] = side.run.snapshot;
  json["captured_at"] = format_time(side.taken_at);
  json["verdict"] = name_of(side.run.verdict);
  json["plan_digest"] = side.run.plan_digest;
  return json;
}

Json optic_json(const std::optional<Optic>& optic) {
  Json json;
  if (!optic) return json;
  json["vendor"] = optic->vendor;
  json["part"] = optic->part;
  json["serial"] = optic->serial;
  return json;
}

/// An item a line, so that a million of them are never held together.
void write_diff_json(const Diff& diff, std::ostream& out) {
  out << "{\n  \"version\": 1,\n  \"from\": " << compact_json(diff_side_json(diff.before))
      << ",\n  \"to\": " << compact_json(diff_side_json(diff.after));
  bool first = true;
  const auto open = [&](std::string_view key) {
    out << ",\n  \"" << key << "\": [";
    first = true;
  };
  const auto add = [&](const Json& item) {
    out << (std::exchange(first, false) ? "\n    " : ",\n    ") << compact_json(item);
  };
  const auto close = [&] { out << (first ? "]" : "\n  ]"); };
  for (const std::string_view name : enum_names(Change{})) {
    open(name);
    for (const RecordedFinding* finding : findings_with(diff.findings, *parse_enum<Change>(name))) {
      add(recorded_finding_json(*finding));
    }
    close();
  }
  const auto add_links = [&](std::string_view change, const std::vector<Link>& links) {
    for (const Link& link : links) add({{"change", change}, {"link", link_json(link)}});
  };
  open("links");
  add_links("removed", diff.fabric.removed);
  add_links("added", diff.fabric.added);
  close();
  open("optics");
  for (const OpticChange& change : diff.fabric.optics) {
    Json item = endpoint_json(change.port);
    item["before"] = optic_json(change.before);
    item["after"] = optic_json(change.after);
    add(item);
  }
  close();
  out << "\n}\n";
}

Exit run_diff(const Arguments& arguments) {
  constexpr size_t kMostListed = 20;
  const Plan plan = load_plan_and_warn(arguments);
  Database database = open_database(arguments, Database::Access::read);
  Diff diff;
  database.in_turn([&] {
    const auto [old_id, new_id] = snapshots_to_compare(arguments, database);
    diff = make_diff(plan, database.load(old_id), database.load(new_id), database);
  });
  if (diff.before.run.snapshot > diff.after.run.snapshot &&
      diff.before.taken_at >= diff.after.taken_at) {
    print_warning(fmt::format(
        "snapshot {} is the later one, so what is listed as fixed has in fact gone wrong since",
        diff.before.run.snapshot));
  }
  write_output(arguments, [&](std::ostream& out) {
    if (arguments.text("--format") == "json") {
      write_diff_json(diff, out);
    } else {
      write_diff_text(diff, arguments.has("--all") ? SIZE_MAX : kMostListed, out);
    }
  });
  return Exit::pass;
}

}  // namespace

Command diff_command() {
  return {"diff",
          "Show the findings, links and optics that changed between two snapshots",
          {{.name = "OLD", .value = "ID", .help = "Default: the last whole snapshot but one"},
           {.name = "NEW", .value = "ID", .help = "Default: the last whole snapshot"},
           plan_option(),
           {.name = "--all", .help = "List every change, not the first 20 of each kind"},
           db_option(),
           format_option({"text", "json"}),
           output_option()},
          run_diff};
}

}  // namespace zaudit
