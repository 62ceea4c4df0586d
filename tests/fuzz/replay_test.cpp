#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

TEST_CASE("no seed or past crash makes a parser do more than refuse it") {
  for (const FuzzTarget& target : fuzz_targets()) {
    size_t inputs = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(source_path("tests/fuzz/inputs") / target.name)) {
      INFO(entry.path().string());
      CHECK_NOTHROW(target.read(read_file(entry.path()).bytes));
      ++inputs;
    }
    CHECK(inputs > 0);
  }
}

}  // namespace
}  // namespace zaudit::testing
