#include "rules/checks/families.h"

namespace zaudit {

std::vector<Rule> host_rules() {
  return {};
}

}  // namespace zaudit
