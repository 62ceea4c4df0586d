#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/media.h"
#include "rules/checks/health/cable_case.h"

namespace zaudit {
namespace {

/// Only where both are known. A module may not say which kind of one-piece cable it ends.
bool is_other_kind(std::string_view planned, std::string_view found) {
  const Media wanted = media_in(planned);
  const Media there = media_in(found);
  if (wanted == Media::unknown || there == Media::unknown) return false;
  if (wanted == Media::attached || there == Media::attached) {
    return is_one_piece(wanted) != is_one_piece(there);
  }
  if (wanted != there || wanted != Media::fibre) return wanted != there;
  const FibreMode wanted_mode = fibre_mode_in(planned);
  const FibreMode mode = fibre_mode_in(found);
  if (wanted_mode != FibreMode::unknown && mode != FibreMode::unknown && wanted_mode != mode)
    return true;
  const std::string wanted_reach = optic_reach_in(planned);
  const std::string reach = optic_reach_in(found);
  return !wanted_reach.empty() && !reach.empty() && wanted_reach != reach;
}

/// Older modules round their length to whole metres.
bool is_other_length(double planned, double found) {
  return std::abs(planned - found) >= (found == std::round(found) ? 1 : 0.25);
}

void check_module_types(const Evidence& evidence, Findings& findings) {
  const auto is_described = [](const Cable& cable) {
    return cable.notes && (!cable.notes->media.empty() || cable.notes->length_m > 0);
  };
  if (std::ranges::none_of(evidence.plan.cables, is_described)) return;
  const Text advice = "Fit what the plan has, or correct the plan's media and length.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    const Cable& planned = cable.planned();
    if (!is_described(planned) || evidence.fabric.states[cable.id()] == CableState::miscabled)
      return false;
    const CableNotes& notes = *planned.notes;
    bool measured = false;
    for (const CableEnd& end : cable.ends()) {
      const Text& type = end.facts.module_type;
      const std::optional<double> length = end.facts.module_length_m;
      const bool has_kind =
          media_in(type) != Media::unknown && media_in(notes.media) != Media::unknown;
      const bool has_length = length && notes.length_m > 0 && notes.panels.empty();
      measured = measured || has_kind || has_length;
      cable.measured(end, (has_kind ? 1 : 0) | (has_length ? 2 : 0));
      if (is_other_kind(notes.media, type)) {
        cable.complain(end, Severity::error,
                       fmt::format("{} holds a module of the type \"{}\", where the plan has {}",
                                   cable.name(end), type.view(), notes.media.view()));
      } else if (has_length && is_other_length(notes.length_m, *length)) {
        cable.complain(
            end, Severity::warning,
            fmt::format("{} holds a cable with a length of {}, where the plan has {}",
                        cable.name(end), format_length(*length), format_length(notes.length_m)));
      }
    }
    return measured;
  });
}

}  // namespace

Rule module_type_rule() {
  return {
      .name = "module-type",
      .purpose =
          "A module is of another kind than the plan's media. A DAC or AOC of another length "
          "gets a warning",
      .needs =
          "The cable's media or length in the plan, and what either end's module says of itself",
      .reads = {TableKind::ports},
      .traits = {.remedy = Remedy::module},
      .run = check_module_types};
}

}  // namespace zaudit
