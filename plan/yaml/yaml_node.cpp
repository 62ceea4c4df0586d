#include "plan/yaml/yaml_node.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/strings.h"
#include "base/units.h"
#include "plan/yaml/yaml_value.h"

namespace zaudit {
namespace {

std::string quoted_excerpt(std::string_view text) {
  constexpr size_t kMost = 60;
  return fmt::format("\"{}{}\"", printable(text.substr(0, kMost)),
                     text.size() > kMost ? "..." : "");
}

}  // namespace

YamlNode::operator bool() const {
  return value_ && value_->kind != YamlValue::Kind::null;
}

bool YamlNode::is_map() const {
  return value_ && value_->kind == YamlValue::Kind::map;
}

bool YamlNode::is_list() const {
  return value_ && value_->kind == YamlValue::Kind::list;
}

bool YamlNode::is_scalar() const {
  return value_ && value_->kind == YamlValue::Kind::scalar;
}

YamlNode YamlNode::child(std::shared_ptr<const YamlValue> value, std::string_view key,
                         int line) const {
  YamlNode node;
  node.value_ = std::move(value);
  node.file_ = file_;
  node.keys_ = fmt::format("{}{}{}", keys_, keys_.empty() || key.empty() ? "" : ".", key);
  node.line_ = line;
  return node;
}

void YamlNode::require_map() const {
  if (*this && !is_map()) fail_expecting("keys with values");
}

YamlNode YamlNode::operator[](std::string_view key) const {
  require_map();
  if (is_map()) {
    const auto entry = std::ranges::find(value_->entries, key, &YamlValue::Entry::key);
    if (entry != value_->entries.end()) return child(entry->value, key, entry->line);
  }
  return child(nullptr, key, line_);
}

bool YamlNode::has(std::string_view key) const {
  return is_map() && (*this)[key].value_;
}

void YamlNode::allow_keys(const std::vector<std::string_view>& keys) const {
  require_map();
  if (!is_map()) return;
  for (const YamlValue::Entry& entry : value_->entries) {
    if (std::ranges::find(keys, entry.key) != keys.end()) continue;
    const std::string advice =
        did_you_mean(lower(entry.key.substr(0, 100)), keys,
                     fmt::format("the keys here are {}", fmt::join(keys, ", ")));
    child(nullptr, "", entry.line)
        .fail(fmt::format("unknown key {}{}", quoted_excerpt(entry.key), advice));
  }
}

std::vector<YamlMember> YamlNode::members() const {
  require_map();
  std::vector<YamlMember> all;
  if (!is_map()) return all;
  for (const YamlValue::Entry& entry : value_->entries) {
    all.push_back({entry.key, child(entry.value, entry.key, entry.line)});
  }
  return all;
}

std::vector<YamlNode> YamlNode::items() const {
  if (!*this) return {};
  if (!is_list()) return {*this};
  std::vector<YamlNode> all;
  for (const YamlValue::Entry& entry : value_->entries) {
    all.push_back(child(entry.value, "", entry.line));
  }
  return all;
}

std::string YamlNode::text() const {
  if (!is_scalar()) fail_expecting("text");
  return value_->scalar;
}

std::string YamlNode::text_or(std::string_view fallback) const {
  return *this ? text() : std::string(fallback);
}

std::vector<std::string> YamlNode::texts() const {
  std::vector<std::string> all;
  for (const YamlNode& item : items()) all.push_back(item.text());
  return all;
}

int64_t YamlNode::integer(int64_t least, int64_t most) const {
  const auto number = is_scalar() ? parse_integer(value_->scalar) : std::nullopt;
  if (!number || *number < least || *number > most) {
    fail_expecting(
        fmt::format("a whole number from {} to {}", with_commas(least), with_commas(most)));
  }
  return *number;
}

int64_t YamlNode::integer_or(int64_t fallback, int64_t least, int64_t most) const {
  return *this ? integer(least, most) : fallback;
}

double YamlNode::decimal() const {
  const auto number = is_scalar() ? parse_decimal(value_->scalar) : std::nullopt;
  if (!number) fail_expecting("a number");
  return *number;
}

bool YamlNode::boolean() const {
  const std::string word = is_scalar() ? lower(value_->scalar) : "";
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  fail_expecting("true or false");
}

bool YamlNode::boolean_or(bool fallback) const {
  return *this ? boolean() : fallback;
}

uint32_t YamlNode::speed_mbps() const {
  const auto speed = is_scalar() ? parse_speed(value_->scalar) : std::nullopt;
  // A bare 400 would be read as Mb/s, which nobody means.
  if (!speed || (parse_decimal(value_->scalar) && *speed < 10'000)) {
    fail_expecting("a speed with its unit, such as 400G");
  }
  return *speed;
}

std::filesystem::path YamlNode::path() const {
  if (!is_scalar() || value_->scalar.empty()) fail_expecting("a file's path");
  return std::filesystem::path(file()).parent_path() / value_->scalar;
}

std::vector<std::string> YamlNode::hostlist() const {
  const std::string joined = fmt::format("{}", fmt::join(texts(), ","));
  return blame([&] { return expand_hostlist(joined); });
}

size_t YamlNode::choice(const std::vector<std::string_view>& words) const {
  if (is_scalar()) {
    const auto found = std::ranges::find(words, lower(value_->scalar));
    if (found != words.end()) return found - words.begin();
  }
  fail_expecting(fmt::format("one of {}", fmt::join(words, ", ")));
}

const std::string& YamlNode::file() const {
  static const std::string kNoFile;
  return file_ ? *file_ : kNoFile;
}

std::string YamlNode::place() const {
  return fmt::format("{}: line {}", file(), line_);
}

void YamlNode::fail(std::string_view cause) const {
  throw Error(file(), fmt::format("line {}", line_),
              keys_.empty() ? std::string(cause) : fmt::format("{}: {}", keys_, cause));
}

void YamlNode::fail_expecting(std::string_view expected) const {
  if (!*this) fail(fmt::format("missing; expected {}", expected));
  const std::string found = is_map()    ? "keys with values (text that starts with { needs quotes)"
                            : is_list() ? "a list"
                                        : quoted_excerpt(value_->scalar);
  fail(fmt::format("expected {}, found {}", expected, found));
}

}  // namespace zaudit
