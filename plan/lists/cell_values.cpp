#include "plan/lists/cell_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "base/units.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

bool is_month(std::string_view word) {
  constexpr std::string_view kMonths =
      " jan feb mar apr may jun jul aug sep oct nov dec mrz mai okt dez ene abr ago dic ";
  return word.size() == 3 && contains(kMonths, " " + lower(word) + " ");
}

}  // namespace

bool looks_like_date(std::string_view text) {
  if (text.size() < 5 || (!is_digit(text[0]) && !(text[3] == '-' && is_month(text.substr(0, 3))))) {
    return false;
  }
  if (contains(text, "月") || (text.size() == 6 && text[2] == '.' && text[5] == '.')) return true;
  // A date's serial number shows once its cell is formatted as text again: 2000 to 2099.
  if (const auto day = parse_integer(text)) return *day >= 36526 && *day <= 73050;
  std::string spaced(text);
  std::ranges::replace_if(spaced, [](char c) { return c == '-' || c == '/' || c == '.'; }, ' ');
  const auto words = split_words(spaced);
  const auto is_year = [](std::string_view word) {
    const int64_t year = parse_integer(word).value_or(0);
    return year >= 1900 && year < 2100;
  };
  return std::ranges::any_of(words, is_month) ||
         (words.size() >= 3 && (is_year(words[0]) || is_year(words[2])));
}

bool is_failed_formula(std::string_view text) {
  return text.starts_with('=') ||
         (text.starts_with('#') && (text == "#N/A" || text.ends_with('!') || text.ends_with('?')));
}

std::string_view unless_placeholder(std::string_view text) {
  if (text.empty() || text.size() > 4 || is_digit(text.back())) return text;
  for (const std::string_view blank :
       {"-", "--", "---", "\u2013", "\u2014", "?", "n/a", "tbd", "none"}) {
    if (equal_ignoring_case(text, blank)) return {};
  }
  return text;
}

std::vector<std::string> cell_items(std::string_view cell) {
  std::string spaced(cell);
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == ';' || c == '|'; }, ' ');
  const std::vector<std::string_view> words = split_words(spaced);
  return {words.begin(), words.end()};
}

Role listed_role(std::string_view text) {
  const std::string word = lower(text);
  const auto mentions = [&](std::initializer_list<std::string_view> clues) {
    return std::ranges::any_of(clues, [&](std::string_view clue) { return contains(word, clue); });
  };
  if (word == "odf" || mentions({"panel", "frontport", "rearport", "front port", "rear port"}))
    return Role::panel;
  if (word == "tor" || mentions({"switch", "leaf", "spine", "core", "router", "mlag"})) {
    return Role::network_switch;
  }
  return mentions({"host", "server", "gpu", "compute", "dgx", "hgx"}) ? Role::host : Role::unknown;
}

std::string misspelt_role(std::string_view text) {
  if (listed_role(text) != Role::unknown) return "";
  std::string spaced = lower(text.substr(0, 60));
  std::ranges::replace_if(spaced, [](char c) { return !is_letter(c); }, ' ');
  for (const std::string_view word : split_words(spaced)) {
    const std::string_view near =
        nearest_word(word, {"switch", "leaf", "spine", "router", "host", "server", "compute"});
    // Short words are all near one another: "port" is no slip for "host", nor "lab" for "leaf".
    const auto shared =
        std::ranges::count_if(near, [&](char c) { return word.find(c) != word.npos; });
    if (near.empty() || near[0] != word[0] || shared + 1 < std::ssize(near) || word == "service") {
      continue;
    }
    return fmt::format("the role \"{}\" is not one that zaudit knows; did you mean \"{}\"?",
                       text.substr(0, 60), near);
  }
  return "";
}

CableStatus listed_status(std::string_view text) {
  const std::string word = lower(text);
  if (word.starts_with("decommission")) return CableStatus::decommissioned;
  return word == "planned" ? CableStatus::planned : CableStatus::laid;
}

std::optional<uint32_t> listed_unit(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("RrUu -"), text.size()));
  auto number = parse_decimal(text);
  if (!number) number = parse_decimal(text.substr(0, text.find_first_not_of("0123456789")));
  if (!number || !(*number >= 0 && *number <= 1000)) return std::nullopt;
  return static_cast<uint32_t>(*number);
}

std::optional<uint32_t> listed_speed(std::string_view text) {
  const std::optional<double> bare = parse_decimal(text);
  const bool gigabits = bare && (*bare < 1000 || *bare == 1600 || *bare == 3200);
  return gigabits ? parse_speed(fmt::format("{}G", *bare)) : parse_speed(text);
}

const Platform* listed_platform(std::string_view text) {
  const Platform* named = find_platform(text);
  return named != nullptr ? named : platform_from_description(text);
}

std::string unknown_platform(std::string_view text) {
  std::vector<std::string_view> names;
  for (const Platform& platform : platforms()) names.push_back(platform.name);
  text = text.substr(0, 60);
  const std::string all = fmt::format("the platforms are {}", fmt::join(names, ", "));
  return fmt::format("unknown platform \"{}\"{}", text, did_you_mean(lower(text), names, all));
}

std::string_view listed_address(std::string_view text) {
  const size_t slash = text.find('/');
  return parse_integer(text.substr(slash + 1)) ? text.substr(0, slash) : text;
}

}  // namespace zaudit
