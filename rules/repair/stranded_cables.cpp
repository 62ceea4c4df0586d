#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "rules/repair/draft.h"
#include "rules/repair/instructions.h"
#include "rules/repair/reach.h"
#include "rules/repair/wording.h"

namespace zaudit {
namespace {

std::string racks_in_words(const std::vector<Text>& racks) {
  std::vector<std::string> names;
  for (const Text& rack : racks) names.push_back(rack.str());
  return (names.size() == 1 ? "rack " : "racks ") + list_of(names);
}

Draft lay_anew(Rewiring& rewiring, PortId port, const std::vector<PortId>& legs) {
  const std::vector<Text> planned = racks_planned(rewiring, legs);
  Draft draft{.prepares = true};
  draft.repair.cause = "wrong-rack";
  draft.repair.summary =
      fmt::format("The breakout cable in {} ends in {}, and belongs in {}",
                  seat_of_device(rewiring, port, Handled::plug),
                  racks_in_words(racks_reached(rewiring, legs)), racks_in_words(planned));
  for (const PortId leg : legs) {
    const PortId far = rewiring.peer(leg);
    if (far == kNone) continue;
    draft.take_extra(rewiring, leg);
    carry_out(rewiring, Action::remove, far, leg, draft);
  }
  draft.repair.steps.back().text +=
      fmt::format(" Then lay this breakout cable to {}. If it is too short, replace it{}.",
                  racks_in_words(planned), cable_details(rewiring, port));
  draft.needs_hands_at(rewiring, port);
  for (const Text& rack : planned) draft.needs_hands_in(rack);
  draft.touched.insert(draft.touched.end(), legs.begin(), legs.end());
  return draft;
}

}  // namespace

void draft_stranded_cables(Rewiring& rewiring, std::vector<Draft>& drafts) {
  std::set<PortId> seen;
  for (const CableId cable : rewiring.faulty_cables()) {
    if (!rewiring.is_open(cable)) continue;
    for (const PortId port : rewiring.plan.cables[cable].ends) {
      const PortId far = rewiring.peer(port);
      if (far == kNone || rewiring.rack_of(rewiring.device_of(far)).empty() ||
          !rewiring.shares_plug(port) || seen.contains(port)) {
        continue;
      }
      const std::vector<PortId> legs = rewiring.plug_mates(port);
      seen.insert(legs.begin(), legs.end());
      const auto is_plugged = [&](PortId leg) { return rewiring.peer(leg) != kNone; };
      // A leg is taken out only where it is sure to find a port.
      const auto has_known_port = [&](PortId leg) {
        const PortId wanted = rewiring.wanted_peer(leg);
        return wanted == kNone || rewiring.content(wanted) <= Content::empty;
      };
      if (std::ranges::count_if(legs, is_plugged) >= 2 && is_stranded(rewiring, legs) &&
          std::ranges::all_of(legs, has_known_port)) {
        drafts.push_back(lay_anew(rewiring, port, legs));
      }
    }
  }
}

}  // namespace zaudit
