#include "base/prefetch.h"

#include <numeric>
#include <vector>

#include "tests/support/testing.h"

namespace zaudit::testing {

TEST_CASE("each index is fetched once and then visited once, in order, whatever the count") {
  for (size_t count = 0; count < 20; ++count) {
    std::vector<size_t> fetched;
    std::vector<size_t> visited;
    const auto fetch = [&](size_t index) { fetched.push_back(index); };
    for_each_prefetched(count, fetch, [&](size_t index) {
      CHECK(index < fetched.size());
      visited.push_back(index);
    });
    std::vector<size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    CHECK(fetched == all);
    CHECK(visited == all);
  }
}

}  // namespace zaudit::testing
