#include "base/string_table.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <algorithm>

#include "base/prefetch.h"

namespace zaudit {

namespace {

/// It holds its string's hash, so the index grows without reading any string again.
struct StringSlot {
  uint32_t hash = 0;
  uint32_t number = 0;
};

struct SoughtString {
  std::string_view text;
  uint32_t hash = static_cast<uint32_t>(absl::HashOf(absl::string_view(text.data(), text.size())));
};

struct SlotHash {
  using is_transparent = void;
  size_t operator()(const auto& key) const { return key.hash; }
};

struct SlotEquality {
  using is_transparent = void;
  const StringTable* table;

  bool operator()(StringSlot a, StringSlot b) const { return a.number == b.number; }
  bool operator()(StringSlot slot, const SoughtString& sought) const {
    return slot.hash == sought.hash && (*table)[slot.number] == sought.text;
  }
};

}  // namespace

struct StringTable::Index : absl::flat_hash_set<StringSlot, SlotHash, SlotEquality> {
  explicit Index(const StringTable* table) : flat_hash_set(0, SlotHash(), SlotEquality{table}) {}
};

StringTable::StringTable() : index_(std::make_unique<Index>(this)) {}
StringTable::~StringTable() = default;

uint32_t StringTable::number_of(std::string_view text) {
  const SoughtString sought{text};
  const auto add = [&](const auto& construct) { construct(StringSlot{sought.hash, append(text)}); };
  return index_->lazy_emplace(sought, add)->number;
}

uint32_t StringTable::find(std::string_view text) const {
  const auto found = index_->find(SoughtString{text});
  return found != index_->end() ? found->number : size();
}

void StringTable::expect(std::string_view text) const {
  index_->prefetch(SoughtString{text});
}

uint32_t StringTable::append(std::string_view text) {
  constexpr size_t kBlockBytes = 1 << 16;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
    blocks_.emplace_back().reserve(std::max(kBlockBytes, text.size()));
  }
  std::vector<char>& block = blocks_.back();
  strings_.emplace_back(block.data() + block.size(), text.size());
  block.insert(block.end(), text.begin(), text.end());
  return size() - 1;
}

void StringTable::index_all() {
  index_->reserve(size());
  const auto fetch = [&](uint32_t number) { expect(strings_[number]); };
  for_each_prefetched(size(), fetch, [&](uint32_t number) {
    const SoughtString sought{strings_[number]};
    index_->lazy_emplace(
        sought, [&](const auto& construct) { construct(StringSlot{sought.hash, number}); });
  });
}

}  // namespace zaudit
