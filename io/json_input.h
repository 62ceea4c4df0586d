#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace zaudit {

struct JsonMember;

/// A value in a JsonDocument, which must outlive it. A lookup that finds nothing gives a value
/// that is false and empty, so that lookups chain. It keeps simdjson's header in one file.
class JsonValue {
 public:
  JsonValue() = default;

  explicit operator bool() const { return element_[0] != 0; }
  bool is_object() const;
  bool is_array() const;
  bool is_string() const;
  bool is_null() const;

  /// The first member of that name.
  JsonValue operator[](std::string_view key) const;
  /// The same for several names, in one pass. It is quickest where they are in the object's order.
  void pick_into(std::span<const std::string_view> keys, std::span<JsonValue> values) const;
  template <class... Keys>
  std::array<JsonValue, sizeof...(Keys)> pick(const Keys&... keys) const {
    std::array<JsonValue, sizeof...(Keys)> values;
    pick_into(std::array{std::string_view(keys)...}, values);
    return values;
  }
  /// An object's members in order, repeated keys included.
  std::vector<JsonMember> members() const;
  /// The member of an object that has just one; else its value is false.
  JsonMember only_member() const;
  /// An array's items. Any other value but null is a list of itself, since devices print one row
  /// as an object and several as an array.
  std::vector<JsonValue> items() const;
  /// The first of items().
  JsonValue first() const;

  /// A string's content; "" for any other value.
  std::string_view string() const;
  /// A string, number or boolean as text; empty for any other value.
  Text text() const;
  /// The value as JSON, on one line.
  std::string json() const;
  /// A number, or a string that spells one.
  std::optional<int64_t> integer() const;
  std::optional<double> decimal() const;
  std::optional<bool> boolean() const;

 private:
  friend struct JsonAccess;
  std::array<uintptr_t, 2> element_{};  // its document's address, and its place there
};

struct JsonMember {
  std::string_view key;
  JsonValue value;
};

class JsonDocument {
 public:
  /// Bytes that are not UTF-8 are read as the text \xNN, and raw control characters in strings are
  /// let through. Infinity and NaN are read as strings. Throws Error with the cause alone where the
  /// text is not one whole JSON value.
  explicit JsonDocument(std::string_view text) : JsonDocument(text, text) {}
  /// Parses what was cut from `whole`, and tells a fault by its line there.
  JsonDocument(std::string_view text, std::string_view whole);
  JsonDocument(JsonDocument&&) noexcept;
  JsonDocument& operator=(JsonDocument&&) noexcept;
  ~JsonDocument();

  JsonValue root() const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

/// The length of the value that `text` opens, sound or not; all of it where it never closes.
size_t json_length(std::string_view text);

}  // namespace zaudit
