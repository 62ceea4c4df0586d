#include "rules/checks/families.h"

namespace zaudit {

std::vector<Rule> health_rules() {
  return {};
}

}  // namespace zaudit
