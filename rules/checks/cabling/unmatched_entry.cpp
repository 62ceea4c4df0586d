#include <fmt/format.h>

#include "base/name_matcher.h"
#include "base/strings.h"
#include "model/plan/collect_settings.h"
#include "rules/rule.h"

namespace zaudit {
namespace {

template <class Entry>
void report_unmatched(const Plan& plan, std::string_view section, const std::vector<Entry>& entries,
                      Findings& findings) {
  if (entries.empty()) return;
  const std::vector<std::string_view> names = plan.device_names();
  std::vector<std::string_view> selectors;
  for (const Entry& entry : entries) selectors.push_back(entry.match);
  StringMap<size_t> repeats;
  for (const auto& [entry, term] : NameMatcher(selectors, names).unmatched_terms(names)) {
    // Each search reads every name.
    constexpr size_t kMostSuggestions = 10;
    const std::string hint = repeats.size() < kMostSuggestions ? did_you_mean(term, names) : "";
    findings
        .on({},
            fmt::format("\"{}\" in the plan's {} ({}) matches no device{}", term, section,
                        entries[entry].place, hint),
            fmt::format("{}\n{}\n{}", section, term, repeats[term]++))
        .advice =
        "Correct the entry, or take it out. It takes a name, a host list or a shell pattern.";
  }
}

void report_unmatched_entries(const Evidence& evidence, Findings& findings) {
  const Plan& plan = evidence.plan;
  report_unmatched(plan, "expect", plan.policy.expect, findings);
  if (plan.collect) report_unmatched(plan, "collect", plan.collect->entries, findings);
}

}  // namespace

Rule unmatched_entry_rule() {
  return {.name = "unmatched-entry",
          .severity = Severity::warning,
          .purpose =
              "A `match` in the plan's `expect` or `collect` takes no device. It bars acceptance",
          .needs = "Nothing",
          .traits = {.bars_acceptance = true},
          .run = report_unmatched_entries};
}

}  // namespace zaudit
