#pragma once

#include <algorithm>
#include <string_view>

namespace zaudit {

/// Whether `word` is one of the words of `list`, which has single blanks between them.
constexpr bool is_among(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const size_t end = std::min(list.find(' '), list.size());
    if (list.substr(0, end) == word) return true;
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return false;
}

}  // namespace zaudit
