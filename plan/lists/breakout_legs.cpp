#include "plan/lists/breakout_legs.h"

#include <algorithm>
#include <optional>

namespace zaudit {
namespace {

constexpr uint32_t kMostBreakoutCages = 256;

std::optional<uint32_t> cage_named(const Platform& platform, std::string_view whole) {
  if (platform.port_name == nullptr) return std::nullopt;
  const std::string key = canonical_port(&platform, whole);
  for (uint32_t cage = 1; cage <= kMostBreakoutCages; ++cage) {
    const std::string name = platform.port_name({.cage = cage});
    const std::optional<CageSlot> slot = cage_slot(&platform, name);
    if (canonical_port(&platform, name) == key ||
        (slot && canonical_port(&platform, slot->cage) == key)) {
      return cage;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string leg_name(const Platform* platform, std::string_view whole, uint32_t leg,
                     uint32_t legs) {
  if (legs > kLanesInCage || leg >= legs) return "";
  std::string agreed;
  for (const Platform& candidate : platforms()) {
    if (platform != nullptr ? platform != &candidate : candidate.is_host) continue;
    const std::optional<uint32_t> cage = cage_named(candidate, whole);
    if (!cage) continue;
    const std::string name = candidate.port_name({*cage, leg, legs});
    if (!agreed.empty() && name != agreed) return "";
    agreed = name;
  }
  return agreed;
}

}  // namespace zaudit
