#include "rules/repair/draft.h"

#include <algorithm>
#include <iterator>

#include "base/strings.h"

namespace zaudit {

void Draft::take(Rewiring& rewiring, CableId cable) {
  const uint32_t finding = rewiring.take_finding(cable);
  if (finding == kNone) return;
  repair.findings.push_back(finding);
  if (rewiring.fabric.states[cable] != CableState::unverified) cables.push_back(cable);
}

void Draft::take_extra(Rewiring& rewiring, PortId port) {
  const uint32_t finding = rewiring.take_extra_finding(port);
  if (finding != kNone) repair.findings.push_back(finding);
}

void Draft::needs_hands_in(const Text& rack) {
  if (rack.empty()) return;
  const auto at = std::ranges::lower_bound(repair.racks, rack, natural_less);
  if (at == repair.racks.end() || *at != rack) repair.racks.insert(at, rack);
}

void Draft::needs_hands_at(const Rewiring& rewiring, PortId port) {
  if (place == kNone) place = rewiring.device_of(port);
  needs_hands_in(rewiring.rack_of(rewiring.device_of(port)));
}

void Draft::append(Draft other) {
  const auto take_over = [](auto& own, auto& theirs) {
    std::ranges::move(theirs, std::back_inserter(own));
  };
  take_over(repair.findings, other.repair.findings);
  take_over(repair.steps, other.repair.steps);
  take_over(cables, other.cables);
  take_over(touched, other.touched);
  for (const Text& rack : other.repair.racks) needs_hands_in(rack);
  prepares = prepares || other.prepares;
  moves_nothing = false;
  views.clear();
}

}  // namespace zaudit
