#pragma once

#include <algorithm>
#include <cstddef>

// A large fabric's rows do not fit in the cache, and a walk in the plan's order jumps about in
// them.
namespace zaudit {

/// Starts to load an object, which may be null, into the cache.
template <class Object>
void prefetch(const Object* object) {
  constexpr size_t kLineBytes = 64;
  if (object == nullptr) return;
  for (size_t at = 0; at < sizeof(Object); at += kLineBytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(object) + at);
  }
  // GCC drops the calls to a function that only prefetches.
  asm volatile("");
}

/// Calls `visit` for each index below `count`, and `fetch` for the same some steps sooner.
void for_each_prefetched(size_t count, const auto& fetch, const auto& visit) {
  constexpr size_t kAhead = 8;
  for (size_t i = 0; i < std::min(kAhead, count); ++i) fetch(i);
  for (size_t i = 0; i < count; ++i) {
    if (i + kAhead < count) fetch(i + kAhead);
    visit(i);
  }
}

}  // namespace zaudit
