#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zaudit {

using Mac = uint64_t;
constexpr size_t kMacOctets = 6;

/// Reads a MAC address as any vendor spells one: aa:bb:cc:dd:ee:ff (leading zeros optional, or
/// with dashes or blanks), aabb.ccdd.eeff, aabb-ccdd-eeff, aabbcc-ddeeff or aabbccddeeff.
std::optional<Mac> parse_mac(std::string_view text);

/// "aa:bb:cc:dd:ee:ff".
std::string format_mac(Mac mac);

}  // namespace zaudit
