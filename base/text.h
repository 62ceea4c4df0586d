#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace zaudit {

/// An immutable string whose copies share one buffer. A large fabric repeats a few thousand names
/// millions of times, and pays for each once. Empty means absent.
///
/// Rows, ports and findings are mostly Texts, so it counts its owners itself, as shared_ptr would
/// at twice the size.
class Text {
 public:
  Text() = default;
  Text(std::string text);
  Text(std::string_view text);
  Text(const char* text) : Text(std::string(text)) {}
  Text(const Text& other) noexcept : shared_(other.shared_) {
    if (shared_ != nullptr) shared_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Text(Text&& other) noexcept : shared_(std::exchange(other.shared_, nullptr)) {}
  Text& operator=(Text other) noexcept {
    std::swap(shared_, other.shared_);
    return *this;
  }
  ~Text() {
    if (shared_ != nullptr) release();
  }

  const std::string& str() const { return shared_ != nullptr ? shared_->text : kEmpty; }
  std::string_view view() const { return str(); }
  operator std::string_view() const { return str(); }
  bool empty() const { return shared_ == nullptr; }
  /// A hash of so many bits that is equal for copies, for a cache that never reads the buffer.
  size_t address_hash(int bits) const {
    return (reinterpret_cast<uintptr_t>(shared_) * uint64_t{0x9e3779b97f4a7c15}) >> (64 - bits);
  }

  bool operator==(const Text& other) const {
    return shared_ == other.shared_ || view() == other.view();
  }
  bool operator==(std::string_view other) const { return view() == other; }
  bool operator==(const std::string& other) const { return view() == other; }
  bool operator==(const char* other) const { return view() == other; }
  std::strong_ordering operator<=>(const Text& other) const { return view() <=> other.view(); }

 private:
  struct Shared {
    const std::string text;
    std::atomic<unsigned> owners = 1;
  };

  void release() noexcept;

  static const std::string kEmpty;
  Shared* shared_ = nullptr;
};

struct StringHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// A hash map with string keys that a string_view can search without a copy.
template <class Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

/// Hands out one shared Text for each distinct string. Copies of a pool are one pool.
class TextPool {
 public:
  TextPool();
  Text intern(std::string_view text);
  size_t size() const;

 private:
  struct Texts;  // keeps Abseil's headers out of this one
  std::shared_ptr<Texts> texts_;
};

}  // namespace zaudit
