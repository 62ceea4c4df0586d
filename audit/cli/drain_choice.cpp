#include "audit/cli/drain_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"

namespace zaudit {
namespace {

std::string reason_to_hold(const Arguments& arguments, const HostSurvey& survey,
                           const AuditResult& result, size_t chosen) {
  constexpr size_t kLeastLimit = 4;
  const std::optional<int64_t> max_age = arguments.seconds("--max-age");
  const int64_t age = result.checked_at - result.evidence_at;
  if (max_age && result.evidence_at != 0 && age > *max_age) {
    return fmt::format("the evidence is {} old, and --max-age allows {}", format_duration(age),
                       format_duration(*max_age));
  }
  const size_t most = arguments.integer("--max").value_or(std::max(kLeastLimit, survey.hosts / 10));
  if (chosen <= most) return "";
  return fmt::format(
      "{} of {} would be drained, and --max allows {}. So many often have one cause, such as a "
      "switch or a wrong plan: see `zaudit check`",
      with_commas(chosen), count_of(survey.hosts, "host"), with_commas(most));
}

}  // namespace

std::vector<Option> drain_options() {
  Option max_age = max_age_option();
  max_age.help = "Drain no host if the evidence is older than this, such as 2h";
  return {
      {.name = "--degraded", .help = "Also drain hosts that have lost only some of a GPU's links"},
      {.name = "--max",
       .value = "N",
       .help =
           "Past N hosts, drain none and exit 3 (default: a tenth of the hosts, and at least 4)"},
      max_age};
}

DrainChoice choose_hosts_to_drain(const Arguments& arguments, const CheckResult& checked) {
  DrainChoice choice{.survey = survey_hosts(checked.plan, checked.fabric, checked.result)};
  if (choice.survey.hosts == 0) {
    throw Error(checked.plan.source, "",
                "it has no hosts; give them the role host, or name them under hosts.names");
  }
  for (const ImpairedHost& impaired : choice.survey.impaired) {
    if (impaired.state == HostState::cut_off || arguments.has("--degraded")) {
      choice.hosts.push_back(impaired.host);
    }
  }
  choice.hold = reason_to_hold(arguments, choice.survey, checked.result, choice.hosts.size());
  if (!choice.hold.empty()) choice.hosts.clear();
  return choice;
}

}  // namespace zaudit
