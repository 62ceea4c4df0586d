#pragma once

#include <compare>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

namespace zaudit {

/// An immutable string whose copies share one buffer. A large fabric repeats a few thousand names
/// millions of times, and pays for each once. Empty means absent.
class Text {
 public:
  Text() = default;
  Text(std::string text);
  Text(std::string_view text) : Text(std::string(text)) {}
  Text(const char* text) : Text(std::string(text)) {}

  const std::string& str() const { return shared_ ? *shared_ : kEmpty; }
  std::string_view view() const { return str(); }
  operator std::string_view() const { return str(); }
  bool empty() const { return !shared_; }

  bool operator==(const Text& other) const {
    return shared_ == other.shared_ || view() == other.view();
  }
  bool operator==(std::string_view other) const { return view() == other; }
  bool operator==(const std::string& other) const { return view() == other; }
  bool operator==(const char* other) const { return view() == other; }
  std::strong_ordering operator<=>(const Text& other) const { return view() <=> other.view(); }

 private:
  static const std::string kEmpty;
  std::shared_ptr<const std::string> shared_;
};

struct StringHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// A hash map with string keys that a string_view can search without a copy.
template <class Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

/// Hands out one shared Text for each distinct string.
class TextPool {
 public:
  const Text& intern(std::string_view text);

 private:
  std::unordered_map<std::string_view, Text> texts_;
};

}  // namespace zaudit
