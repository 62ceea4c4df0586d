#include "rules/repair/draft.h"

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

}  // namespace zaudit
