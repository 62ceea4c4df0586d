#pragma once

#include <atomic>

namespace zaudit::testing {

/// A test sets up a mock, runs a child that calls it, and then reads the mock. Those steps are in
/// order only through the child, which the thread sanitizer cannot see. So both the test and the
/// mock call this before and after their part.
inline void order_through_child() {
  static std::atomic<unsigned> turns = 0;
  ++turns;
}

}  // namespace zaudit::testing
