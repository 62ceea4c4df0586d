#include "base/strings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace zaudit {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

std::string_view take_number(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && is_digit(text[length])) ++length;
  std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (lower(from) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool steers_terminal(UChar32 c) {
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

std::string escape(std::string_view bytes, bool controls_too) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (std::ranges::all_of(bytes, is_plain)) return std::string(bytes);
  std::string result;
  while (!bytes.empty()) {
    UChar32 point = 0;
    size_t length = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): in ICU's macro
    U8_NEXT(bytes, length, bytes.size(), point);  // a macro, so ICU is not linked
    const std::string_view taken = bytes.substr(0, length);
    if (point < 0 || (controls_too && steers_terminal(point))) {
      for (const char c : taken) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    } else {
      result += taken;
    }
    bytes.remove_prefix(taken.size());
  }
  return result;
}

}  // namespace

std::string lower(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase({a.data(), a.size()}, {b.data(), b.size()});
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trim(text)).empty()) {
    const size_t length = std::ranges::find_if(text, is_space) - text.begin();
    words.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return words;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    while (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::string_view without_domain(std::string_view name) {
  return name.substr(0, name.find('.'));
}

std::string first_label(std::string_view name) {
  return lower(without_domain(name));
}

std::string_view trailing_digits(std::string_view text) {
  return text.substr(text.find_last_not_of("0123456789") + 1);
}

std::optional<int64_t> parse_integer(std::string_view text) {
  return parse_number<int64_t>(text);
}

std::optional<double> parse_decimal(std::string_view text) {
  const std::optional<double> value = parse_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool natural_less(std::string_view a, std::string_view b) {
  std::string_view x = a;
  std::string_view y = b;
  while (!x.empty() && !y.empty()) {
    if (is_digit(x[0]) && is_digit(y[0])) {
      const std::string_view m = take_number(x);
      const std::string_view n = take_number(y);
      if (m != n) return m.size() != n.size() ? m.size() < n.size() : m < n;
    } else {
      if (x[0] != y[0]) return x[0] < y[0];
      x.remove_prefix(1);
      y.remove_prefix(1);
    }
  }
  return x.empty() && y.empty() ? a < b : x.empty();
}

bool matches_pattern(std::string_view pattern, std::string_view name) {
  return fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), FNM_CASEFOLD) == 0;
}

std::string_view nearest_word(std::string_view word, const std::vector<std::string_view>& known) {
  std::string_view nearest;
  size_t least = std::max<size_t>(2, word.size() / 3) + 1;
  for (const std::string_view candidate : known) {
    const size_t distance = edit_distance(word, candidate);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& known,
                         std::string_view otherwise) {
  const std::string_view nearest = nearest_word(word, known);
  if (!nearest.empty()) return fmt::format("; did you mean \"{}\"?", nearest);
  return otherwise.empty() ? "" : fmt::format("; {}", otherwise);
}

std::string valid_utf8(std::string_view bytes) {
  return escape(bytes, false);
}

std::string printable(std::string_view bytes) {
  return escape(bytes, true);
}

std::string with_commas(int64_t number) {
  return fmt::format("{}{}", number < 0 ? "-" : "",
                     fmt::group_digits(number < 0 ? -static_cast<uint64_t>(number) : number));
}

std::string count_of(int64_t number, std::string_view noun) {
  const bool hisses = noun.ends_with("ch") || noun.ends_with('s') || noun.ends_with('x');
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : hisses ? "es" : "s");
}

std::string list_of(const std::vector<std::string>& items, size_t most) {
  if (items.size() <= 1) return items.empty() ? "" : items[0];
  const auto head = static_cast<ptrdiff_t>(std::min(most, items.size() - 1));
  const std::string tail =
      items.size() > most + 1 ? with_commas(std::ssize(items) - head) + " more" : items.back();
  return fmt::format("{} and {}", fmt::join(items.begin(), items.begin() + head, ", "), tail);
}

}  // namespace zaudit
