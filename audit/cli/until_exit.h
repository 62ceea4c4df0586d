#pragma once

#include <utility>
#include <vector>

namespace zaudit {

/// Keeps a value until the process ends, and never destroys it: freeing a large plan and snapshot
/// piece by piece would take a tenth of a check's time. For commands that judge once.
template <class Value>
Value& until_exit(Value value) {
  static auto* const kept = new std::vector<Value*>;  // reachable, so it is no leak
  return *kept->emplace_back(new Value(std::move(value)));
}

}  // namespace zaudit
