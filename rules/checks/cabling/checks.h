#pragma once

#include "rules/rule.h"

namespace zaudit {

// The state of each cable.
Rule miscabled_rule();
Rule wrong_port_rule();
Rule missing_rule();
Rule extra_rule();
Rule unverified_rule();

// What weakens the evidence.
Rule unknown_neighbor_rule();
Rule one_sided_rule();
Rule not_collected_rule();
Rule port_config_rule();
Rule port_naming_rule();
Rule device_name_rule();
Rule unplanned_output_rule();

}  // namespace zaudit
