#pragma once

#include "rules/rule.h"

// The rules on the health of cables that are in the right ports.
namespace zaudit {

// settings.cpp: how the two ends are set up, against each other and the plan.
Rule speed_rule();
Rule fec_rule();
Rule mtu_rule();
Rule pfc_rule();

// signal.cpp: the modules, and what they receive.
Rule ber_rule();
Rule rx_power_rule();
Rule optic_part_rule();

// counters.cpp: what has happened since an earlier snapshot.
Rule link_errors_rule();
Rule flaps_rule();
/// By CableId, whether every counter that its ends have now could be compared with the earlier
/// snapshot's. Where not, the silence of those two rules says nothing.
std::vector<bool> compared_counters(const Evidence& evidence);

}  // namespace zaudit
