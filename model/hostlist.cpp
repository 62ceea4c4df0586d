#include "model/hostlist.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "model/error.h"
#include "model/spelling.h"

namespace zaudit {
namespace {

constexpr size_t kMaxListedNames = 2'000'000;
constexpr size_t kMaxListedNameBytes = 255;
constexpr size_t kMaxRangeDigits = 18;

[[noreturn]] void refuse_long_hostlist() {
  throw Error(fmt::format("the list has more than {} names", with_commas(kMaxListedNames)));
}

int64_t range_bound(std::string_view digits, std::string_view range) {
  if (digits.empty() || digits.size() > kMaxRangeDigits || !std::ranges::all_of(digits, is_digit)) {
    throw Error(fmt::format("expected a number or a range such as 01-32, found \"{}\"", range));
  }
  return *parse_integer(digits);
}

/// "01-03,7" as 01, 02, 03 and 7. A range is as wide as its first number.
std::vector<std::string> expand_bracket(std::string_view ranges) {
  std::vector<std::string> numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const size_t dash = range.find('-');
    const std::string_view from = trim(range.substr(0, dash));
    const int64_t first = range_bound(from, range);
    const int64_t last =
        dash == std::string_view::npos ? first : range_bound(trim(range.substr(dash + 1)), range);
    if (last < first) throw Error(fmt::format("the range {} runs backwards", trim(range)));
    if (numbers.size() + (last - first) >= kMaxListedNames) refuse_long_hostlist();
    for (int64_t number = first; number <= last; ++number) {
      numbers.push_back(fmt::format("{:0{}}", number, from.size()));
    }
  }
  return numbers;
}

/// Each name with each ending.
void extend_names(std::vector<std::string>& names, const std::vector<std::string>& endings) {
  if (names.size() * endings.size() > kMaxListedNames) refuse_long_hostlist();
  std::vector<std::string> longer;
  longer.reserve(names.size() * endings.size());
  for (const std::string& name : names) {
    for (const std::string& ending : endings) {
      if (name.size() + ending.size() > kMaxListedNameBytes) {
        throw Error(fmt::format("a name is longer than {} characters", kMaxListedNameBytes));
      }
      longer.push_back(name + ending);
    }
  }
  names = std::move(longer);
}

/// Expands the item at the front of `list`, and takes it off.
std::vector<std::string> take_hostlist_item(std::string_view& list) {
  std::vector<std::string> names = {""};
  while (true) {
    const size_t stop = std::min(list.find_first_of("[], \t\r\n"), list.size());
    if (stop > 0) extend_names(names, {std::string(list.substr(0, stop))});
    list.remove_prefix(stop);
    if (list.starts_with(']')) throw Error("a \"]\" has no \"[\"");
    if (!list.starts_with('[')) return names;
    const size_t close = list.find(']');
    if (close == std::string_view::npos) throw Error("a \"[\" has no \"]\"");
    extend_names(names, expand_bracket(list.substr(1, close - 1)));
    list.remove_prefix(close + 1);
  }
}

/// Numbers in rising order as "01-03,07".
std::string compress_numbers(const std::vector<std::string_view>& numbers) {
  std::string ranges;
  for (size_t first = 0; first < numbers.size();) {
    const int64_t start = *parse_integer(numbers[first]);
    size_t end = first + 1;
    while (end < numbers.size() &&
           numbers[end] == fmt::format("{:0{}}", start + (end - first), numbers[first].size())) {
      ++end;
    }
    ranges += fmt::format("{}{}", first == 0 ? "" : ",", numbers[first]);
    if (end - first > 1) ranges += fmt::format("-{}", numbers[end - 1]);
    first = end;
  }
  return ranges;
}

/// A name cut round its last number. `digits` is empty where it has none that a range can hold.
struct NumberedName {
  std::string_view prefix;
  std::string_view digits;
  std::string_view suffix;
};

NumberedName cut_at_last_number(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t end = name.find_last_of(kDigits) + 1;
  const size_t start = end == 0 ? 0 : name.find_last_not_of(kDigits, end - 1) + 1;
  if (start == end || end - start > kMaxRangeDigits) return {.prefix = name};
  return {name.substr(0, start), name.substr(start, end - start), name.substr(end)};
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view list) {
  std::vector<std::string> names;
  while (!list.empty()) {
    if (list.front() == ',' || is_space(list.front())) {
      list.remove_prefix(1);
      continue;
    }
    std::vector<std::string> item = take_hostlist_item(list);
    if (names.size() + item.size() > kMaxListedNames) refuse_long_hostlist();
    std::ranges::move(item, std::back_inserter(names));
  }
  return names;
}

std::string compress_hostlist(std::vector<std::string> names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::ranges::stable_sort(names, natural_less);
  std::string list;
  for (size_t at = 0; at < names.size();) {
    const std::string& first = names[at++];
    const NumberedName head = cut_at_last_number(first);
    std::vector<std::string_view> numbers = {head.digits};
    for (; at < names.size() && !head.digits.empty(); ++at) {
      const NumberedName next = cut_at_last_number(names[at]);
      if (next.digits.empty() || next.prefix != head.prefix || next.suffix != head.suffix) break;
      numbers.push_back(next.digits);
    }
    if (!list.empty()) list += ',';
    list += numbers.size() == 1
                ? first
                : fmt::format("{}[{}]{}", head.prefix, compress_numbers(numbers), head.suffix);
  }
  return list;
}

}  // namespace zaudit
