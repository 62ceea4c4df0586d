#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include "base/text.h"

namespace zaudit {
namespace {

struct PooledTextHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const {
    return absl::HashOf(absl::string_view(text.data(), text.size()));
  }
};

}  // namespace

struct TextPool::Texts : absl::flat_hash_set<Text, PooledTextHash, std::equal_to<>> {};

TextPool::TextPool() : texts_(std::make_shared<Texts>()) {}

size_t TextPool::size() const {
  return texts_->size();
}

Text TextPool::intern(std::string_view text) {
  if (text.empty()) return {};
  return *texts_->lazy_emplace(text, [&](const auto& construct) { construct(text); });
}

}  // namespace zaudit
