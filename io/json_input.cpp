#include "io/json_input.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <new>

#include "base/error.h"
#include "base/strings.h"

namespace zaudit {

namespace dom = simdjson::dom;

struct JsonAccess {
  static JsonValue wrap(dom::element element) {
    JsonValue value;
    value.element_ = std::bit_cast<decltype(value.element_)>(element);
    return value;
  }

  template <class Type>
  static std::optional<Type> as(const JsonValue& value) {
    Type result{};
    if (!value || std::bit_cast<dom::element>(value.element_).get(result) != simdjson::SUCCESS) {
      return std::nullopt;
    }
    return result;
  }

  static bool is_null(const JsonValue& value) {
    return value && std::bit_cast<dom::element>(value.element_).is_null();
  }
};

namespace {

/// Keys are so short that a call to memcmp costs more than comparing them.
bool is_same_key(std::string_view a, std::string_view b) {
  return a.size() == b.size() && std::mismatch(a.begin(), a.end(), b.begin()).first == a.end();
}

/// Python writes numbers that JSON lacks, and so EOS gives a dark lane's power as -Infinity.
std::string_view unbounded_number_at(std::string_view text) {
  for (const std::string_view word : {"-Infinity", "Infinity", "NaN"}) {
    if (text.starts_with(word)) return word;
  }
  return {};
}

/// Escapes what devices print inside strings though JSON forbids it, and quotes such numbers.
std::string with_legal_strings(std::string_view text) {
  std::string legal;
  bool in_string = false;
  for (size_t i = 0; i < text.size();) {
    const auto byte = static_cast<unsigned char>(text[i]);
    size_t length = 1;
    if (in_string && byte >= 0x80) {
      while (i + length < text.size() && static_cast<unsigned char>(text[i + length]) >= 0x80) {
        ++length;
      }
      for (const char c : valid_utf8(text.substr(i, length))) legal.append(c == '\\' ? 2 : 1, c);
    } else if (in_string && byte < 0x20) {
      legal += fmt::format("\\u{:04x}", byte);
    } else if (const auto word = in_string ? "" : unbounded_number_at(text.substr(i));
               !word.empty()) {
      legal += fmt::format("\"{}\"", word);
      length = word.size();
    } else {
      if (byte == '"') in_string = !in_string;
      if (byte == '\\') length = 2;
      legal += text.substr(i, length);
    }
    i += length;
  }
  return legal;
}

/// The usual slip in JSON that was edited by hand. A quote stands for a whole string.
bool is_comma_amiss(char last, char next) {
  if (last == ',') return next == ',' || next == '}' || next == ']';
  return (last == '"' || last == '}' || last == ']') && (next == '"' || next == '{' || next == '[');
}

/// What brackets and quotes tell of the first value. Parsers stop at the first fault, so they
/// cannot say where a damaged value ends, and simdjson does not say where the fault is.
struct JsonOutline {
  size_t length = 0;
  ptrdiff_t deepest = 0;
  bool unclosed = false;
  std::optional<size_t> comma_slip;
};

JsonOutline outline_of(std::string_view text) {
  JsonOutline outline;
  ptrdiff_t depth = 0;
  bool in_string = false;
  char last = '[';  // the last mark outside a string
  for (size_t& i = outline.length; i < text.size();) {
    const char c = text[i++];
    if (c == '\\' && in_string && i < text.size()) ++i;
    if (c == '"') in_string = !in_string;
    if (in_string || is_space(c)) continue;
    if (!outline.comma_slip && is_comma_amiss(last, c)) outline.comma_slip = i;
    last = c;
    if (c == '{' || c == '[') outline.deepest = std::max(outline.deepest, ++depth);
    if ((c == '}' || c == ']') && --depth == 0) break;
  }
  outline.unclosed = depth > 0 || in_string;
  return outline;
}

std::string describe_fault(std::string_view text, simdjson::error_code error) {
  constexpr ptrdiff_t kDeepest = simdjson::DEFAULT_MAX_DEPTH;
  const JsonOutline outline = outline_of(text);
  const auto line =
      std::ranges::count(text.substr(0, outline.comma_slip.value_or(outline.length)), '\n') + 1;
  // simdjson looks at the last bracket first, so it calls an unclosed nest cut off.
  if (error == simdjson::DEPTH_ERROR || outline.deepest > kDeepest) {
    return fmt::format("the JSON is nested past the limit of {} levels", with_commas(kDeepest));
  }
  if (outline.comma_slip) {
    return fmt::format("it is not valid JSON: a comma is missing or in excess at line {}", line);
  }
  if (outline.unclosed) return fmt::format("the JSON is cut off at line {}", line);
  if (!trim(text.substr(outline.length)).empty()) {
    return fmt::format("more text follows the JSON that ends on line {}", line);
  }
  return fmt::format("it is not valid JSON ({})", simdjson::error_message(error));
}

}  // namespace

size_t json_length(std::string_view text) {
  return outline_of(text).length;
}

/// Fresh memory costs as much as parsing does, so a few small ones are used again. Kept for each
/// thread, they would add up in a poll.
struct JsonDocument::Parsed {
  static constexpr size_t kLongestKept = size_t{1} << 20;
  static constexpr size_t kMostKept = 8;
  static inline std::mutex guard;
  static inline std::vector<std::unique_ptr<Parsed>> spares;

  dom::document document;
  dom::parser parser;

  static std::unique_ptr<Parsed> take() {
    const std::lock_guard lock(guard);
    spares.reserve(kMostKept);
    if (spares.empty()) return std::make_unique<Parsed>();
    std::unique_ptr<Parsed> spare = std::move(spares.back());
    spares.pop_back();
    return spare;
  }

  static void give_back(std::unique_ptr<Parsed> used) {
    if (!used || used->document.capacity() > kLongestKept) return;
    const std::lock_guard lock(guard);
    if (spares.size() < kMostKept) spares.push_back(std::move(used));
  }
};

JsonDocument::JsonDocument(std::string_view text, std::string_view whole)
    : parsed_(Parsed::take()) {
  const auto parse = [&](std::string_view json) {
    return parsed_->parser.parse_into_document(parsed_->document, json.data(), json.size()).error();
  };
  simdjson::error_code error = parse(text);
  if (error == simdjson::UTF8_ERROR || error == simdjson::UNESCAPED_CHARS ||
      (error != simdjson::SUCCESS && (contains(text, "Infinity") || contains(text, "NaN")))) {
    error = parse(with_legal_strings(text));
  }
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error != simdjson::SUCCESS) throw Error(describe_fault(whole, error));
  if (text.size() > Parsed::kLongestKept) parsed_->parser = dom::parser();
}

JsonDocument::JsonDocument(JsonDocument&&) noexcept = default;
JsonDocument& JsonDocument::operator=(JsonDocument&&) noexcept = default;
JsonDocument::~JsonDocument() {
  Parsed::give_back(std::move(parsed_));
}

JsonValue JsonDocument::root() const {
  return JsonAccess::wrap(parsed_->document.root());
}

bool JsonValue::is_object() const {
  return JsonAccess::as<dom::object>(*this).has_value();
}

bool JsonValue::is_array() const {
  return JsonAccess::as<dom::array>(*this).has_value();
}

bool JsonValue::is_string() const {
  return JsonAccess::as<std::string_view>(*this).has_value();
}

bool JsonValue::is_null() const {
  return JsonAccess::is_null(*this);
}

JsonValue JsonValue::operator[](std::string_view key) const {
  const auto object = JsonAccess::as<dom::object>(*this);
  if (!object) return {};
  for (const auto [name, value] : *object) {
    if (is_same_key(name, key)) return JsonAccess::wrap(value);
  }
  return {};
}

void JsonValue::pick_into(std::span<const std::string_view> keys,
                          std::span<JsonValue> values) const {
  std::ranges::fill(values, JsonValue());
  const auto object = JsonAccess::as<dom::object>(*this);
  if (!object) return;
  size_t at = 0;
  for (const auto [key, value] : *object) {
    for (size_t tries = 0; tries < keys.size(); ++tries, ++at) {
      if (at == keys.size()) at = 0;
      if (!is_same_key(keys[at], key)) continue;
      if (!values[at]) values[at] = JsonAccess::wrap(value);
      ++at;
      break;
    }
  }
}

JsonMember JsonValue::only_member() const {
  const auto object = JsonAccess::as<dom::object>(*this);
  if (!object || object->size() != 1) return {};
  return {object->begin().key(), JsonAccess::wrap(object->begin().value())};
}

std::vector<JsonMember> JsonValue::members() const {
  std::vector<JsonMember> found;
  if (const auto object = JsonAccess::as<dom::object>(*this)) {
    found.reserve(object->size());
    for (const auto [key, value] : *object) found.push_back({key, JsonAccess::wrap(value)});
  }
  return found;
}

std::vector<JsonValue> JsonValue::items() const {
  std::vector<JsonValue> found;
  if (const auto array = JsonAccess::as<dom::array>(*this)) {
    found.reserve(array->size());
    for (const dom::element item : *array) found.push_back(JsonAccess::wrap(item));
  } else if (*this && !is_null()) {
    found.push_back(*this);
  }
  return found;
}

JsonValue JsonValue::first() const {
  const auto array = JsonAccess::as<dom::array>(*this);
  if (!array) return is_null() ? JsonValue() : *this;
  return array->size() == 0 ? JsonValue() : JsonAccess::wrap(*array->begin());
}

std::string_view JsonValue::string() const {
  return JsonAccess::as<std::string_view>(*this).value_or("");
}

Text JsonValue::text() const {
  if (const auto value = JsonAccess::as<std::string_view>(*this)) return *value;
  if (const auto value = JsonAccess::as<int64_t>(*this)) return fmt::to_string(*value);
  if (const auto value = JsonAccess::as<double>(*this)) return fmt::to_string(*value);
  if (const auto value = JsonAccess::as<bool>(*this)) return *value ? "true" : "false";
  return {};
}

std::string JsonValue::json() const {
  return *this ? simdjson::minify(std::bit_cast<dom::element>(element_)) : "";
}

std::optional<int64_t> JsonValue::integer() const {
  return is_string() ? parse_integer(string()) : JsonAccess::as<int64_t>(*this);
}

std::optional<double> JsonValue::decimal() const {
  return is_string() ? parse_decimal(string()) : JsonAccess::as<double>(*this);
}

std::optional<bool> JsonValue::boolean() const {
  return JsonAccess::as<bool>(*this);
}

}  // namespace zaudit
