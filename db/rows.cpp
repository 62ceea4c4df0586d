#include "db/rows.h"

#include <fmt/compile.h>

#include <array>

namespace zaudit {

void append_list_item(std::string& json, const Text& item) {
  json += '"';
  for (const char c : item.view()) {
    const bool plain = static_cast<uint8_t>(c) >= ' ' && c != '"' && c != '\\' && c != ',';
    json += plain ? std::string(1, c) : fmt::format("\\u{:04x}", static_cast<int>(c));
  }
  json += '"';
}

void append_list_item(std::string& json, double item) {
  constexpr int kDigits = 6;
  std::array<char, kMostBytesPerNumber> text{};
  char* const first = text.data();
  // Most readings are that short already, and rounding is slow.
  char* end = fmt::format_to(first, FMT_COMPILE("{}"), item);
  if (end - first > kDigits) end = fmt::format_to(first, "{:.{}g}", item, kDigits);
  json += std::isfinite(item) ? std::string_view(first, end) : kJsonNull;
}

void read_list_item(std::string_view json, Text& item) {
  constexpr size_t kEscapeSize = 6;
  std::string text;
  for (size_t at = 1; at + 1 < json.size(); ++at) {
    auto byte = static_cast<uint8_t>(json[at]);
    if (byte == '\\' && at + kEscapeSize < json.size()) {
      std::from_chars(&json[at + 2], &json[at + kEscapeSize], byte, 16);
      at += kEscapeSize - 1;
    }
    text += static_cast<char>(byte);
  }
  item = std::move(text);
}

}  // namespace zaudit
