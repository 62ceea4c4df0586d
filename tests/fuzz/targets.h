#pragma once

#include <span>
#include <string_view>

namespace zaudit::testing {

/// Gives any bytes to a family of parsers. An Error is a fair answer; anything else that escapes
/// is a fault.
struct FuzzTarget {
  std::string_view name;
  void (*read)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace zaudit::testing
