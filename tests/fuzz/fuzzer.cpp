#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/targets.h"

// libFuzzer's entry point. ZAUDIT_FUZZ_TARGET names the target.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using zaudit::testing::FuzzTarget;
  static const FuzzTarget target = [] {
    const char* name = std::getenv("ZAUDIT_FUZZ_TARGET");
    const auto all = zaudit::testing::fuzz_targets();
    const auto found = std::ranges::find(all, name != nullptr ? name : "", &FuzzTarget::name);
    if (found == all.end()) throw std::invalid_argument("ZAUDIT_FUZZ_TARGET names no target");
    return *found;
  }();
  target.read({reinterpret_cast<const char*>(data), size});
  return 0;
}
