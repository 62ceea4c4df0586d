#include "base/in_order.h"

#include <numeric>

#include "base/error.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

TEST_CASE("results come in order, whatever the number of threads and their lead") {
  for (const size_t count : {0, 1, 2, 7, 500}) {
    std::vector<size_t> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    for (const unsigned jobs : {1, 2, 5}) {
      for (const size_t lead : {1, 2, 16, 1000}) {
        std::vector<size_t> taken;
        map_in_order<size_t>(
            count, jobs,
            [](size_t index, unsigned /*worker*/) {
              if (index % 3 == 0) std::this_thread::yield();
              return index;
            },
            [&](size_t /*index*/, size_t&& result) { taken.push_back(result); }, lead);
        CHECK(taken == expected);
      }
    }
  }
}

TEST_CASE("a failure of one piece of work reaches the caller, and none after it is taken") {
  size_t taken = 0;
  const auto work = [](size_t index, unsigned /*worker*/) {
    if (index == 40) throw Error("no fortieth");
    return index;
  };
  const auto take = [&](size_t /*index*/, size_t&& /*result*/) { ++taken; };
  CHECK(error_of([&] { map_in_order<size_t>(500, 3, work, take); }) == "no fortieth");
  CHECK(taken <= 40);
}

}  // namespace
}  // namespace zaudit::testing
