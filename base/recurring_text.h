#pragma once

#include "base/text.h"

namespace zaudit {

/// Port names, peers and cage numbers recur from row to row and from device to device. Each thread
/// shares them through a pool, which starts afresh rather than outgrow the largest fabric.
inline Text recurring_text(std::string_view text) {
  constexpr size_t kMostTexts = 1 << 18;
  thread_local TextPool texts;
  if (texts.size() == kMostTexts) texts = {};
  return texts.intern(text);
}

/// The same, but quicker where it equals `likely`, which came from recurring_text.
inline Text recurring_text(std::string_view text, const Text& likely) {
  return likely == text ? likely : recurring_text(text);
}

}  // namespace zaudit
