#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/mutations.h"
#include "tests/fuzz/targets.h"

// libFuzzer's entry points, whose names it sets.
// NOLINTBEGIN(readability-identifier-naming)
namespace {

/// The one that ZAUDIT_FUZZ_TARGET names. Without that, they are listed with their fixtures.
zaudit::testing::FuzzTarget chosen_target() {
  const char* name = std::getenv("ZAUDIT_FUZZ_TARGET");
  for (const zaudit::testing::FuzzTarget& target : zaudit::testing::ZAUDIT_FUZZ_FAMILY()) {
    if (name == nullptr) std::cout << target.name << ' ' << target.fixtures << '\n';
    if (name != nullptr && target.name == name) return target;
  }
  if (name != nullptr) std::cerr << "There is no fuzz target " << name << '\n';
  std::exit(name == nullptr ? 0 : 2);
}

const zaudit::testing::FuzzTarget& target() {
  static const zaudit::testing::FuzzTarget chosen = chosen_target();
  return chosen;
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  target();
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(reinterpret_cast<const char*>(data), size);
  zaudit::testing::mutate_structure(text, seed / 2);
  return text.copy(reinterpret_cast<char*>(data), most);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const bool taken = target().read({reinterpret_cast<const char*>(data), size});
  // Most fixtures are of other formats, and are not worth changing.
  return taken || target().fixtures.empty() ? 0 : -1;
}
// NOLINTEND(readability-identifier-naming)
