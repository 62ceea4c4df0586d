#include "model/plan/policy.h"

#include <algorithm>

#include "base/strings.h"

namespace zaudit {

bool is_listed_end(const std::vector<IgnoreRule>& rules, std::string_view device,
                   std::string_view port) {
  return std::ranges::any_of(rules, [&](const IgnoreRule& rule) {
    return (matches_pattern(rule.device, device) ||
            matches_pattern(rule.device, without_domain(device))) &&
           matches_pattern(rule.port, port);
  });
}

}  // namespace zaudit
