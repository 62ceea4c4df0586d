#include "model/text.h"

namespace zaudit {

const std::string Text::kEmpty;

Text::Text(std::string text) {
  if (!text.empty()) shared_ = std::make_shared<const std::string>(std::move(text));
}

const Text& TextPool::intern(std::string_view text) {
  if (const auto found = texts_.find(text); found != texts_.end()) return found->second;
  const Text owned(text);
  return texts_.emplace(owned.view(), owned).first->second;
}

}  // namespace zaudit
