#include "collectors/fleet/pseudonyms.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <arpa/inet.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "collectors/parse/words.h"
#include "model/mac.h"

namespace zaudit {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";
/// They name nobody, and parsers need some of them.
constexpr std::string_view kCommonNames =
    "localhost sonic cumulus switch router linux ubuntu debian huawei h3c hpe os10 admin root "
    "none null unknown n/a na not";

bool is_in_word(char c) {
  return is_letter(c) || is_digit(c);
}

size_t word_length(std::string_view text) {
  return std::ranges::find_if_not(text, is_in_word) - text.begin();
}

bool is_ip_address(int family, std::string_view text) {
  in6_addr address{};
  return inet_pton(family, std::string(text).c_str(), &address) == 1;
}

/// Zeros, broadcast and the groups of IEEE 802.1.
bool is_common_hex(std::string_view digits) {
  return digits.find_first_not_of('0') == std::string_view::npos ||
         digits.find_first_not_of('f') == std::string_view::npos || digits.starts_with("0180c2");
}

bool is_common_ipv4(std::string_view address) {
  const int64_t first = parse_integer(between(address, "", ".")).value_or(0);
  return first == 0 || first == 127 || first >= 224 || address.starts_with("169.254.");
}

std::string mac_octets(Mac mac) {
  return from_hex(fmt::format("{:012x}", mac)).value_or("");
}

std::string hex_of(std::string_view octets, std::string_view separator = "") {
  const std::vector<unsigned char> bytes(octets.begin(), octets.end());
  return fmt::format("{:02x}", fmt::join(bytes, separator));
}

/// Writes `digits` over the letters and digits of `layout`, in its letter case.
std::string laid_out(std::string_view layout, std::string_view digits) {
  const bool is_upper = std::ranges::none_of(layout, [](char c) { return c >= 'a' && c <= 'z'; }) &&
                        std::ranges::any_of(layout, is_letter);
  std::string text(layout);
  size_t next = 0;
  for (char& c : text) {
    if (!is_in_word(c)) continue;
    const char digit = digits[next++];
    c = is_letter(digit) && (is_upper || c != lower(c)) ? static_cast<char>(digit - 'a' + 'A')
                                                        : digit;
  }
  return text;
}

enum class Identity { none, name, description, serial, address };

Identity identity_in(std::string_view field, const Text& value) {
  static const RE2 kPortName(
      R"((?i)(e[nt]|[xg]e-|swp|ib|p\d|mgmt|ma|bond|rail|gpu\d+p|\d*ge|gi|te|tw|fo|hu)[\w/:.|-]*)");
  const std::string_view text = value.view();
  if (text.empty() || is_among(lower(text), kCommonNames)) return Identity::none;
  if (field.ends_with("serial")) return Identity::serial;
  if (const auto mac = parse_mac(text)) {
    return is_common_hex(fmt::format("{:012x}", *mac)) ? Identity::none : Identity::address;
  }
  if (is_ip_address(AF_INET, text)) {
    return is_common_ipv4(text) ? Identity::none : Identity::address;
  }
  if (is_ip_address(AF_INET6, text)) return Identity::none;
  if (is_among(field, "device own_name system_name chassis_id peer_name hostname")) {
    return RE2::FullMatch(text, kPortName) && field == "chassis_id" ? Identity::none
                                                                    : Identity::name;
  }
  if (!is_among(field, "description port_description")) return Identity::none;
  // A plain word, such as "management", is as likely a key of the reply's own format.
  const bool is_plain = std::ranges::all_of(text, is_letter);
  return is_plain || RE2::FullMatch(text, kPortName) ? Identity::none : Identity::description;
}

template <class Visit>
void for_each_identity(const DeviceReport& report, const Visit& visit) {
  const auto visit_field = [&]<class Value>(std::string_view field, const Value& value) {
    if constexpr (std::is_same_v<Value, Text>) {
      if (const Identity kind = identity_in(field, value); kind != Identity::none) {
        visit(kind, value.view());
      }
    }
  };
  kLastingFields(report, visit_field);
  for_each_table([&](TableKind /*kind*/, const auto& /*spec*/, auto member) {
    for (const auto& row : (report.*member).rows) kLastingFields(row, visit_field);
  });
}

}  // namespace

void Pseudonyms::learn_phrase(std::string_view phrase) {
  while (!phrase.empty() && !is_in_word(phrase.front())) phrase.remove_prefix(1);
  while (!phrase.empty() && !is_in_word(phrase.back())) phrase.remove_suffix(1);
  const std::string text = lower(phrase);
  // A short number would be found in every counter.
  if (text.empty() || is_among(text, kCommonNames) || (parse_integer(text) && text.size() < 6))
    return;
  phrases_[text.substr(0, word_length(text))].insert(text);
}

void Pseudonyms::learn_name(std::string_view name) {
  if (parse_mac(name) || is_ip_address(AF_INET, name) || is_ip_address(AF_INET6, name)) return;
  learn_phrase(name);
  learn_phrase(name.substr(0, name.find_first_of(".(")));
  const std::string_view domain = between(name, ".", "(");
  if (contains(domain, ".")) learn_phrase(domain);
}

void Pseudonyms::learn(const DeviceReport& report) {
  for_each_identity(report, [&](Identity kind, std::string_view value) {
    originals_.emplace(value);
    if (kind == Identity::name) {
      learn_name(value);
    } else if (kind != Identity::address) {
      // Reading has rewritten bytes that are not UTF-8, so the pieces between them are learned.
      static const RE2 kEscapes(R"((\\x[0-9a-fA-F]{2})+)");
      std::string pieces(value);
      RE2::GlobalReplace(&pieces, kEscapes, "\n");
      for (const std::string_view piece : split_lines(pieces)) learn_phrase(piece);
    } else if (const auto mac = parse_mac(value)) {
      macs_.insert(mac_octets(*mac));
    }
  });
}

void Pseudonyms::learn_serials(std::string_view reply) {
  static const RE2 kLabelled(
      R"re((?i)(?:serial[\w -]{0,12}|\bs/?n|vendor_?sn|board[_ ]id|service tag|asset[\w -]{0,4}))re"
      R"re((?:"?\s*[:=>]\s*(?:\[\s*\{\s*"value"\s*:\s*)?| is | )"?([\w.-]*\d[\w.-]*))re",
      RE2::Latin1);
  re2::StringPiece rest(reply.data(), reply.size());
  for (std::string serial; RE2::FindAndConsume(&rest, kLabelled, &serial);) {
    if (serial.size() >= 4) learn_phrase(serial);
  }
}

bool Pseudonyms::shows_original(const DeviceReport& report) const {
  bool shows = false;
  for_each_identity(report, [&](Identity /*kind*/, std::string_view value) {
    shows = shows || (value.size() >= kMacOctets && originals_.contains(std::string(value)));
  });
  return shows;
}

char Pseudonyms::random_of(std::string_view characters) {
  return characters[random_() % characters.size()];
}

const std::string& Pseudonyms::stand_in(const std::string& scope, const std::string& original,
                                        const std::function<std::string()>& draw) {
  constexpr int kMostDraws = 4000;  // short words may have used up all of their length
  const auto [entry, fresh] = stand_ins_.try_emplace({scope, original});
  for (int i = 0; fresh && i < kMostDraws; ++i) {
    entry->second = draw();
    const bool is_last_free = i >= kMostDraws / 2;
    if ((entry->second != original || is_last_free) &&
        taken_.emplace(scope, entry->second).second) {
      break;
    }
  }
  return entry->second;
}

std::string Pseudonyms::replaced_word(std::string_view word) {
  return laid_out(word, stand_in("word", lower(word), [&] {
                    std::string drawn = lower(word);
                    for (char& c : drawn) {
                      c = random_of(is_digit(c) ? "0123456789" : "abcdefghijklmnopqrstuvwxyz");
                    }
                    // Lest it be the name of another, and seem to have been missed.
                    return phrases_.contains(drawn) && word.size() > 2 ? lower(word) : drawn;
                  }));
}

std::string Pseudonyms::replaced_hex(std::string_view id) {
  std::string digits = lower(id);
  std::erase_if(digits, [](char c) { return !is_in_word(c); });
  if (is_common_hex(digits)) return std::string(id);
  return laid_out(id, stand_in("hex", digits, [&] {
                    std::string drawn = digits.size() == 2 * kMacOctets ? "0a" : "";
                    while (drawn.size() < digits.size()) drawn += random_of(kHexDigits);
                    return drawn;
                  }));
}

/// Addresses of one subnet stay in one, and keep their last octets.
std::string Pseudonyms::replaced_ipv4(std::string_view address) {
  if (is_common_ipv4(address)) return std::string(address);
  const std::vector<std::string_view> octets = split(address, '.');
  std::string text;
  for (size_t i = 0; i < 3; ++i) {
    const size_t digits = octets[i].size();
    const unsigned least = digits == 3 ? (i == 0 ? 170 : 100) : digits == 2 ? 10 : i == 0 ? 1 : 0;
    const unsigned most = digits == 3 ? (i == 0 ? 223 : 255) : digits == 2 ? 99 : 9;
    const std::string scope = "ipv4 " + text;
    text += stand_in(scope, std::string(octets[i]),
                     [&] { return std::to_string(least + random_() % (most - least + 1)); });
    text += '.';
  }
  return text.append(octets[3]);
}

std::string Pseudonyms::replaced_ipv6(std::string_view address) {
  std::vector<std::string> groups;
  for (const std::string_view group : split(address, ':')) {
    const bool stays = group.size() <= 1 || (groups.empty() && lower(group[0]) == 'f' &&
                                             is_among(lower(group), "fe80 ff02"));
    groups.push_back(stays ? std::string(group) : replaced_hex(group));
  }
  return fmt::format("{}", fmt::join(groups, ":"));
}

std::string Pseudonyms::replaced_address(std::string_view text) {
  if (is_ip_address(AF_INET, text)) return replaced_ipv4(text);
  // Eight octets are a GUID, though they spell an IPv6 address too.
  static const RE2 kHexId(R"((?i)\w\w([:-]\w\w){5,}|\w{4}([.:-]\w{4}){2,3}|\w{6}-\w{6}|\w{12,})");
  if (!RE2::FullMatch(text, kHexId)) {
    return is_ip_address(AF_INET6, text) ? replaced_ipv6(text) : std::string(text);
  }
  const bool is_count = std::ranges::all_of(text, is_digit) && !text.starts_with('0') &&
                        !macs_.contains(from_hex(text).value_or(""));
  // The digits of a fraction may run on into an exponent.
  static const RE2 kNumber(R"((?i)\d{12,}e\d*)");
  return is_count || RE2::FullMatch(text, kNumber) ? std::string(text) : replaced_hex(text);
}

std::string Pseudonyms::with_addresses_replaced(std::string_view text) {
  static const RE2 kCandidate(
      R"((?i)\b[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5,}\b)"
      R"(|\b[0-9a-f]{4}(?:[.-][0-9a-f]{4}){2}\b|\b[0-9a-f]{6}-[0-9a-f]{6}\b)"
      R"(|\b[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){2,7}|\d+(?:\.\d+){3,})"
      R"(|\d\.\d{12,}|[0-9a-f]{12,})",
      RE2::Latin1);
  const re2::StringPiece whole(text.data(), text.size());
  std::string out;
  re2::StringPiece found;
  while (kCandidate.Match(whole, out.size(), whole.size(), RE2::UNANCHORED, &found, 1)) {
    out += text.substr(out.size(), found.data() - text.data() - out.size());
    std::string_view candidate(found.data(), found.size());
    if (candidate.ends_with(':') && !candidate.ends_with("::")) candidate.remove_suffix(1);
    out += replaced_address(candidate);
  }
  return out.append(text.substr(out.size()));
}

/// Of the longest learned phrase that starts the text, with any domain after it; else 0.
size_t Pseudonyms::phrase_length_at(std::string_view text) const {
  const auto known = phrases_.find(lower(text.substr(0, word_length(text))));
  if (known == phrases_.end()) return 0;
  size_t length = 0;
  for (const std::string& phrase : known->second) {
    if (equal_ignoring_case(text.substr(0, phrase.size()), phrase) &&
        word_length(text.substr(phrase.size())) == 0) {
      length = std::max(length, phrase.size());
    }
  }
  static const RE2 kDomain(R"((\.[A-Za-z][A-Za-z0-9-]*)+)", RE2::Latin1);
  re2::StringPiece rest(text.data() + length, text.size() - length);
  return length > 0 && RE2::Consume(&rest, kDomain) ? text.size() - rest.size() : length;
}

std::string Pseudonyms::replaced_octets(const std::string& octets) {
  return from_hex(replaced_hex(hex_of(octets))).value_or("");
}

std::string Pseudonyms::replaced(std::string_view text) {
  // Each step keeps the length, so the two are laid over the same original.
  std::string out = with_addresses_replaced(text);
  size_t phrase_end = 0;
  for (size_t at = 0; at < text.size();) {
    // JSON's "\n" is no start of a word.
    const bool is_escape = text[at] == '\\' && contains("nrt", text.substr(at + 1, 1));
    const size_t length = is_escape ? 0 : word_length(text.substr(at));
    if (length > 0) phrase_end = std::max(phrase_end, at + phrase_length_at(text.substr(at)));
    const std::string_view word = text.substr(at, length);
    if (length > 0 && at < phrase_end && out.compare(at, length, word) == 0) {
      out.replace(at, length, replaced_word(word));
    }
    at += is_escape ? 2 : std::max<size_t>(length, 1);
  }
  // Only people write other than ASCII.
  std::ranges::replace_if(out, [](char c) { return (c & 0x80) != 0; }, '?');
  // These spellings are too common to be known by their form.
  std::vector<std::pair<std::string, std::string>> spellings;
  for (const std::string& mac : macs_) {
    const std::string other = replaced_octets(mac);
    spellings.emplace_back(absl::Base64Escape(mac), absl::Base64Escape(other));
    for (const std::string_view separator : {" ", ","}) {
      const std::string from = hex_of(mac, separator);
      const std::string to = hex_of(other, separator);
      spellings.emplace_back(from, to);
      spellings.emplace_back(absl::AsciiStrToUpper(from), absl::AsciiStrToUpper(to));
    }
  }
  return absl::StrReplaceAll(out, spellings);
}

}  // namespace zaudit
