#include "rules/checks/cabling/checks.h"
#include "rules/checks/families.h"

namespace zaudit {

std::vector<Rule> cabling_rules() {
  return {miscabled_rule(),   wrong_port_rule(),       missing_rule(),
          extra_rule(),       unverified_rule(),       not_collected_rule(),
          port_config_rule(), port_naming_rule(),      unknown_neighbor_rule(),
          device_name_rule(), unplanned_output_rule(), one_sided_rule()};
}

}  // namespace zaudit
