#include "model/infiniband/guid.h"

#include <fmt/format.h>

#include <charconv>

#include "base/strings.h"
#include "model/mac.h"

namespace zaudit {
namespace {

std::optional<Guid> guid_of_digits(std::string_view digits) {
  Guid guid = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, guid, 16);
  return error == std::errc() && stop == end && guid != 0 ? std::optional(guid) : std::nullopt;
}

}  // namespace

std::optional<Guid> parse_guid(std::string_view text) {
  constexpr size_t kDigits = 16;
  constexpr size_t kMacDigits = 2 * kMacOctets;
  text = trim(text);
  if (text.starts_with("0x") || text.starts_with("0X")) return guid_of_digits(text.substr(2));
  if (text.size() > kMacDigits && text.size() <= kDigits) return guid_of_digits(text);
  std::string digits(text);
  const size_t colons = std::erase(digits, ':');
  return (colons == 3 || colons == 7) && digits.size() == kDigits ? guid_of_digits(digits)
                                                                  : std::nullopt;
}

std::string format_guid(Guid guid) {
  return fmt::format("0x{:016x}", guid);
}

}  // namespace zaudit
