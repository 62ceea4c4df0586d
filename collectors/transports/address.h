#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zaudit {

struct Address {
  std::string host;  // a name or an IP address, without brackets
  std::optional<uint16_t> port;

  /// "host:443" or "[fd00::1]:443", with its own port if it has one.
  std::string with_port(uint16_t fallback) const;
};

/// Reads HOST, HOST:PORT, an IPv6 address, [IPv6]:PORT, or an address with its prefix length, as
/// inventories list them. Throws Error for anything that could be an option, a shell word or a
/// part of a URL other than its host.
Address parse_address(std::string_view text);

/// Whether no program would take it for an option, and no shell for more than one plain word.
bool is_plain_word(std::string_view text);

/// Replaces each {NAME} in `text`.
std::string fill_placeholder(std::string text, std::string_view name, std::string_view value);

}  // namespace zaudit
