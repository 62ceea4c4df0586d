#include "collectors/readers/port_values.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "base/strings.h"
#include "model/mac.h"

namespace zaudit {
namespace {

constexpr size_t kMostLanes = 64;

bool is_any_word(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return equal_ignoring_case(text, word); });
}

std::string_view leading_run(std::string_view text, std::string_view characters) {
  text = trim(text);
  return text.substr(0, text.find_first_not_of(characters));
}

void add_lane(std::vector<double>& lanes, std::optional<double> value) {
  if (value && lanes.size() < kMostLanes) lanes.push_back(*value);
}

}  // namespace

Text stated_text(std::string_view text) {
  text = trim(text);
  return is_any_word(text, {"n/a", "na", "-", "--", "none", "unknown"}) ? Text() : Text(text);
}

Text stated_mac(std::string_view text) {
  const std::optional<Mac> mac = parse_mac(trim(text));
  return mac.value_or(0) != 0 ? format_mac(*mac) : "";
}

std::optional<uint64_t> stated_count(std::string_view text) {
  text = trim(text);
  std::string digits(text.substr(0, text.find(' ')));
  std::erase(digits, ',');
  const std::optional<int64_t> count = parse_integer(digits);
  return count >= 0 ? std::optional<uint64_t>(*count) : std::nullopt;
}

std::optional<uint32_t> stated_size(std::string_view text) {
  const uint64_t size = stated_count(text).value_or(0);
  return size > 0 && size <= UINT32_MAX ? std::optional<uint32_t>(size) : std::nullopt;
}

std::optional<uint32_t> stated_speed(std::string_view text) {
  text = trim(text);
  if (text.starts_with("a-")) text.remove_prefix(2);
  const std::optional<uint32_t> speed = parse_speed(text.substr(0, text.find('(')));
  // Old drivers print an unknown speed as -1 in 16 bits.
  return speed == UINT16_MAX ? std::nullopt : speed;
}

std::optional<uint32_t> speed_from_bits(std::optional<uint64_t> bits) {
  return stated_speed(std::to_string(bits.value_or(0) / 1'000'000));
}

std::optional<double> stated_rate(std::string_view text) {
  const std::optional<double> rate = parse_decimal(leading_run(text, "0123456789.eE+-"));
  return rate >= 0.0 && rate <= 1.0 ? rate : std::nullopt;
}

std::optional<double> stated_dbm(std::string_view text) {
  if (const size_t at = text.find("mW /"); at != std::string_view::npos) text.remove_prefix(at + 4);
  std::string word = lower(text);
  std::erase(word, ' ');
  if (word.starts_with("-inf")) return kNoLightDbm;
  const std::optional<double> power = parse_decimal(leading_run(text, "0123456789.e+-"));
  if (!power || *power > 100) return std::nullopt;
  return std::round(std::max(*power, kNoLightDbm) * 100) / 100;
}

std::optional<bool> stated_flag(std::string_view text) {
  const std::string_view word = trim(text).substr(0, trim(text).find_first_of(" ("));
  if (is_any_word(word, {"up", "enable", "enabled", "yes", "y", "true"})) return true;
  if (is_any_word(word, {"down", "disable", "disabled", "no", "n", "false"})) return false;
  return std::nullopt;
}

std::optional<uint64_t> stated_period(std::string_view text) {
  std::string plain(text);
  for (size_t at = 0; (at = plain.find("(s)", at)) != std::string::npos;) plain.erase(at, 3);
  std::erase(plain, ',');
  return parse_duration(plain);
}

void read_link_status(PortFacts& port, std::string_view status) {
  const std::string word = lower(status);
  // A port that the switch has shut says nothing of its cable.
  if (contains(word, "disabl") || word.starts_with("admin") || word.starts_with("linkflap")) {
    port.enabled = port.link_up = false;
  } else if (word.starts_with("connected") || word == "up") {
    port.enabled = port.link_up = true;
  } else if (word.starts_with("notconn") || word == "down" || contains(word, "not connected")) {
    port.enabled = true;
    port.link_up = false;
  } else if (contains(word, "absen") || contains(word, "not inserted")) {
    port.link_up = port.module_present = false;
  }
}

void add_rx_lane(PortFacts& port, std::string_view power) {
  add_lane(port.readings.rx_power_dbm, stated_dbm(power));
}

void add_tx_lane(PortFacts& port, std::string_view power) {
  add_lane(port.readings.tx_power_dbm, stated_dbm(power));
}

void add_bias_lane(PortFacts& port, std::string_view current) {
  const std::optional<double> ma = parse_decimal(leading_run(current, "0123456789."));
  if (ma && *ma < 10'000) add_lane(port.readings.tx_bias_ma, std::round(*ma * 100) / 100);
}

std::optional<double> stated_celsius(std::string_view text) {
  const std::optional<double> degrees = parse_decimal(leading_run(text, "0123456789.+-"));
  if (!degrees || std::abs(*degrees) > 128) return std::nullopt;
  return std::round(*degrees * 10) / 10;
}

void add_module_type(PortFacts& port, std::string_view words) {
  constexpr size_t kLongestType = 200;
  // ethtool gives a code, and then its meaning: "0x07 (LC)".
  if (words.starts_with("0x") && contains(words, " (") && words.ends_with(')')) {
    words = words.substr(words.find('(') + 1);
    words.remove_suffix(1);
  }
  const Text stated = stated_text(words);
  const std::string& held = port.module_type.str();
  if (stated.empty() || lower(stated).starts_with("unknown") || contains(held, stated) ||
      held.size() + stated.view().size() > kLongestType) {
    return;
  }
  port.module_type = held.empty() ? stated : Text(held + ", " + stated.str());
}

}  // namespace zaudit
