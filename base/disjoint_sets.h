#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace zaudit {

/// The numbers from 0, in sets that can be joined. Each starts in a set of its own.
class DisjointSets {
 public:
  explicit DisjointSets(size_t count = 0) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// Adds the next number, and returns it.
  uint32_t add() { return parents_.emplace_back(static_cast<uint32_t>(parents_.size())); }
  /// The member that stands for the whole set.
  uint32_t root(uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  /// The root of `into` becomes that of both.
  void join(uint32_t member, uint32_t into) { parents_[root(member)] = root(into); }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace zaudit
