#include "rules/checks/families.h"
#include "rules/checks/health/checks.h"

namespace zaudit {

std::vector<Rule> health_rules() {
  return {speed_rule(),    fec_rule(),   mtu_rule(), ber_rule(),       link_errors_rule(),
          rx_power_rule(), flaps_rule(), pfc_rule(), optic_part_rule()};
}

}  // namespace zaudit
