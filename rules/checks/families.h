#pragma once

#include <vector>

#include "rules/rule.h"

// The tables of rules. A new rule is one file, and one row in one of these.
namespace zaudit {

std::vector<Rule> cabling_rules();
std::vector<Rule> health_rules();
std::vector<Rule> host_rules();

}  // namespace zaudit
