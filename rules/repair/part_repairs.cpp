#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/sort_unique.h"
#include "base/strings.h"
#include "rules/repair/draft.h"
#include "rules/repair/modules.h"
#include "rules/repair/wording.h"

namespace zaudit {
namespace {

struct LikeFindings {
  std::vector<uint32_t> findings;
  std::vector<PortId> ports;
};

std::vector<PortId> ends_that_show(const Plan& plan, const Finding& finding) {
  std::vector<PortId> ends;
  for (const size_t side : {0, 1}) {
    if (finding.shown_at[side] || !finding.shown_at[1 - side]) {
      ends.push_back(plan.cables[finding.planned].ends[side]);
    }
  }
  return ends;
}

Draft draft_for(const Rewiring& rewiring, const std::vector<Finding>& findings,
                const LikeFindings& group, const char* cause) {
  Draft draft{.place = rewiring.device_of(group.ports[0])};
  draft.repair.cause = cause;
  draft.repair.findings = group.findings;
  draft.repair.summary = capitalised(message_by_seats(rewiring, findings[group.findings[0]]));
  if (group.findings.size() > 1) {
    draft.repair.summary +=
        fmt::format(" (and {} like it)", with_commas(group.findings.size() - 1));
  }
  return draft;
}

Draft wrong_module_draft(const Rewiring& rewiring, const std::vector<Finding>& findings,
                         const LikeFindings& group) {
  Draft draft = draft_for(rewiring, findings, group, "wrong-module");
  std::map<PortId, std::vector<PortId>> cages;
  for (const PortId port : group.ports) cages[rewiring.cage_mates(port)[0]].push_back(port);
  for (auto& [first, legs] : cages) {
    sort_unique(legs);
    const bool whole_cable = is_one_piece(rewiring.media(legs[0])) ||
                             is_one_piece(media_in(rewiring.notes(legs[0]).media));
    Step step =
        whole_cable ? cable_replacement(rewiring, legs) : module_replacement(rewiring, legs);
    // The part that is there is the wrong one, so only the plan can name the right one.
    const Text planned = planned_module_part(rewiring, legs[0]);
    if (planned.empty() && rewiring.notes(legs[0]).part != step.part) {
      step.part = {};
      step.text = fmt::format("Replace what is in {} with what the plan has there{}.{}",
                              located_seat(rewiring, legs[0], Handled::module),
                              cable_details(rewiring, legs[0]),
                              links_taken_down(rewiring, legs, Handled::module));
    }
    step.text += " If what is there will do, change the plan instead.";
    draft.needs_hands_at(rewiring, first);
    draft.repair.steps.push_back(std::move(step));
    if (!whole_cable) continue;
    draft.needs_hands_at(rewiring, rewiring.plan.planned_peer(legs[0]));
    break;
  }
  return draft;
}

Draft wrong_setting_draft(const Rewiring& rewiring, const std::vector<Finding>& findings,
                          const LikeFindings& group) {
  Draft draft = draft_for(rewiring, findings, group, "wrong-setting");
  const Finding& first = findings[group.findings[0]];
  const std::string text =
      fmt::format("Correct the {} setting of {} on {}, or of the far {}. {}", first.rule,
                  port_names(rewiring, group.ports, 8), located_device(rewiring, draft.place),
                  group.ports.size() == 1 ? "end" : "ends", first.advice.view());
  Step step = inspection_of(rewiring, group.ports[0], Handled::port, InspectTask::configure, text);
  if (group.ports.size() > 1) step = {.a = {step.a.device}, .text = text, .task = step.task};
  draft.repair.steps.push_back(std::move(step));
  draft.needs_hands_in(rewiring.rack_of(draft.place));
  return draft;
}

}  // namespace

void draft_part_repairs(const Rewiring& rewiring, const std::vector<Finding>& findings,
                        std::vector<Draft>& drafts) {
  const Plan& plan = rewiring.plan;
  const auto is_setting = [&](const Finding& finding) {
    return finding.traits.remedy == Remedy::setting && rewiring.is_remedied(finding);
  };
  // Of two ends that differ, the one whose device has more such links is likelier to be wrong.
  std::map<std::pair<DeviceId, std::string_view>, size_t> counts;
  for (const Finding& finding : findings) {
    if (!is_setting(finding)) continue;
    for (const PortId end : ends_that_show(plan, finding))
      ++counts[{plan.ports[end].device, finding.rule}];
  }
  std::map<PortId, LikeFindings> modules;
  std::map<std::pair<DeviceId, std::string_view>, LikeFindings> settings;
  for (uint32_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    if (finding.traits.remedy == Remedy::signal || !rewiring.is_remedied(finding)) continue;
    const std::vector<PortId> ends = ends_that_show(plan, finding);
    if (is_setting(finding)) {
      const PortId end = std::ranges::max(
          ends, {}, [&](PortId port) { return counts[{plan.ports[port].device, finding.rule}]; });
      LikeFindings& group = settings[{plan.ports[end].device, finding.rule}];
      group.findings.push_back(index);
      group.ports.push_back(end);
      continue;
    }
    const PortId widest =
        std::ranges::max(ends, {}, [&](PortId port) { return rewiring.cage_mates(port).size(); });
    LikeFindings& group = modules[rewiring.cage_mates(widest)[0]];
    group.findings.push_back(index);
    group.ports.insert(group.ports.end(), ends.begin(), ends.end());
  }
  for (const auto& [cage, group] : modules)
    drafts.push_back(wrong_module_draft(rewiring, findings, group));
  for (const auto& [key, group] : settings)
    drafts.push_back(wrong_setting_draft(rewiring, findings, group));
}

}  // namespace zaudit
