#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Cutting, comparing and showing names. Letter case is ASCII's, whatever the locale.
namespace zaudit {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string lower(std::string_view text);
std::string_view trim(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The runs of characters that are not white space.
std::vector<std::string_view> split_words(std::string_view text);
/// The lines, without their LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);

/// "leaf1" of "leaf1.example.com".
std::string_view without_domain(std::string_view name);
/// The same in lower case, by which two names are compared.
std::string first_label(std::string_view name);
/// "12" of "swp12"; "" where it ends otherwise.
std::string_view trailing_digits(std::string_view text);

/// The number that the whole of `text` spells, outer blanks aside.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_decimal(std::string_view text);

/// Orders runs of digits by value: swp2 comes before swp10.
bool natural_less(std::string_view a, std::string_view b);

/// Matches the whole name against a shell pattern (`*`, `?`, `[1-4]`), ignoring case.
bool matches_pattern(std::string_view pattern, std::string_view name);

/// The candidate that `word` is most likely a slip for, or "" when none is near.
std::string_view nearest_word(std::string_view word, const std::vector<std::string_view>& known);

/// That word, for the end of a message: `; did you mean "leaf1"?`. Else `; ` and `otherwise`, if
/// any.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& known,
                         std::string_view otherwise = "");

/// Writes each byte that is not part of valid UTF-8 as \xNN.
std::string valid_utf8(std::string_view bytes);
/// As valid_utf8, and also escapes control and direction characters, so that a terminal shows
/// the text and obeys none of it.
std::string printable(std::string_view bytes);

/// 49152 as "49,152".
std::string with_commas(int64_t number);
/// "1 cable", "3,072 cables", "2 switches".
std::string count_of(int64_t number, std::string_view noun);
/// "a, b and c"; past `most` items, "a, b and 7 more".
std::string list_of(const std::vector<std::string>& items, size_t most = 5);

}  // namespace zaudit
