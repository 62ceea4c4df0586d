#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "base/strings.h"

namespace zaudit {

/// Whether `word` is one of the words of `list`, which has single blanks between them.
constexpr bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

/// Whether a word could be a local port's name, which a stray line's first word seldom could.
inline bool is_port_word(std::string_view word) {
  const auto belongs = [](char c) {
    return is_letter(c) || is_digit(c) || contains("/-.:_|", {&c, 1});  // VRP: 50|100GE1/0/1
  };
  const bool numbered = std::ranges::any_of(word, is_digit) || is_among(word, "vme mgmt oobm");
  return numbered && std::ranges::all_of(word, belongs) && !word.ends_with(':') &&
         !word.starts_with('|');
}

/// As is_port_word, for platforms that put a blank after the type: "Te 1/1".
inline bool is_spaced_port(std::string_view name) {
  const size_t blank = name.find(' ');
  if (blank == std::string_view::npos) return is_port_word(name);
  const std::string_view number = name.substr(blank + 1);
  return std::ranges::all_of(name.substr(0, blank), is_letter) && contains(number, "/") &&
         is_digit(number[0]) && is_port_word(number);
}

/// Where a part, which points into the text, starts.
constexpr size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<size_t>(part.data() - text.data());
}

/// Whether a line, which points into the text, is its last and has no line end.
constexpr bool is_unended(std::string_view line, std::string_view text) {
  return !line.empty() && line.data() + line.size() == text.data() + text.size();
}

/// The lines but for a last one that has no line end, and so may hold half a value.
inline std::vector<std::string_view> ended_lines(std::string_view text) {
  return split_lines(text.substr(0, text.rfind('\n') + 1));
}

/// The bytes that "00ff" or "00 FF" spells.
inline std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes;
  for (text = trim(text); !text.empty(); text = trim(text.substr(2))) {
    unsigned char byte = 0;
    if (text.size() < 2 ||
        std::from_chars(text.data(), text.data() + 2, byte, 16).ptr != text.data() + 2) {
      return std::nullopt;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

/// What lies between `before` and the next `after`, or the end; empty where `before` is absent.
constexpr std::string_view between(std::string_view text, std::string_view before,
                                   std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

}  // namespace zaudit
