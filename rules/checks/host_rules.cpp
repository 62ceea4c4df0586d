#include "rules/checks/families.h"
#include "rules/checks/hosts/gpu_host.h"

namespace zaudit {

std::vector<Rule> host_rules() {
  return {gpu_affinity_rule(), pcie_link_rule()};
}

}  // namespace zaudit
