#include "audit/report/labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "audit/cli/plan_file.h"
#include "model/error.h"
#include "model/spelling.h"

namespace zaudit {
namespace {

/// Narrows `chosen` to the devices whose `field` matches a pattern of the option, if it is given.
void narrow_label_job(LabelJob& job, const Arguments& arguments, std::string_view option,
                      Text Device::* field) {
  if (!arguments.has(option)) return;
  std::vector<bool> matched(job.chosen.size());
  for (const std::string& pattern : arguments.list(option)) {
    bool found = false;
    for (size_t id = 0; id < matched.size(); ++id) {
      const Text& text = job.plan.devices[id].*field;
      if (text.empty() || !(text == pattern || matches_pattern(pattern, text))) continue;
      matched[id] = job.chosen[id];
      found = true;
    }
    if (!found) throw Error(fmt::format("{} {} matches nothing in the plan", option, pattern));
  }
  job.chosen = matched;
}

Exit run_labels(const Arguments& arguments) {
  const bool pull = arguments.has("--pull-list");
  std::string format = format_by_ending(arguments, {"csv", "xlsx", "html"});
  if (format.empty()) format = pull ? "text" : "csv";
  if (format == "text" && !pull) throw Error("--format text is for --pull-list only");
  const Plan plan = load_plan_and_warn(arguments);
  LabelJob job{plan, std::vector<bool>(plan.devices.size(), true)};
  narrow_label_job(job, arguments, "--rack", &Device::rack);
  narrow_label_job(job, arguments, "--only", &Device::name);
  if (std::count(job.chosen.begin(), job.chosen.end(), true) == 0) {
    throw Error("no device matches both --rack and --only");
  }
  const Sheet sheet = pull ? pull_sheet(job) : label_sheet(job);
  write_output(arguments, [&](std::ostream& out) {
    if (format == "csv") {
      write_csv(out, sheet);
    } else if (format == "xlsx") {
      write_xlsx(out, {sheet});
    } else if (!pull) {
      write_label_pages(out, job, arguments.text("--paper") == "a4" ? Paper::a4 : Paper::letter);
    } else {
      (format == "html" ? write_pull_pages : write_pull_text)(out, job);
    }
  });
  return Exit::pass;
}

}  // namespace

Command labels_command() {
  return {"labels",
          "Print a label for each end of each cable, or a pull list for each rack",
          {plan_option(),
           {.name = "--pull-list", .help = "List each rack's cables and breakout assemblies"},
           {.name = "--rack",
            .value = "PATTERN",
            .help = "Only the cables with an end in these racks",
            .many = true},
           {.name = "--only",
            .value = "PATTERN",
            .help = "Only the cables with an end on these devices",
            .many = true},
           {.name = "--format",
            .value = "FORMAT",
            .help = "The output's format, by default csv for labels and text for a pull list",
            .choices = {"csv", "xlsx", "html", "text"}},
           {.name = "--paper",
            .value = "SIZE",
            .help = "The label sheets that html is laid out for",
            .fallback = "a4",
            .choices = {"a4", "letter"}},
           output_option()},
          run_labels};
}

}  // namespace zaudit
