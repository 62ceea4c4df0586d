#include "rules/checks/families.h"

namespace zaudit {

std::vector<Rule> cabling_rules() {
  return {};
}

}  // namespace zaudit
