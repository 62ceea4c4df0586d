#include "db/rows.h"

#include <fmt/format.h>

#include <array>

namespace zaudit {

std::string list_item(const Text& item) {
  std::string json = "\"";
  for (const char c : item.view()) {
    const bool plain = static_cast<uint8_t>(c) >= ' ' && c != '"' && c != '\\' && c != ',';
    json += plain ? std::string(1, c) : fmt::format("\\u{:04x}", static_cast<int>(c));
  }
  return json + '"';
}

std::string list_item(double item) {
  std::array<char, 16> text{};
  char* const first = text.data();
  constexpr int kDigits = 6;
  // Most readings are that short already, and rounding is slow.
  auto written = std::to_chars(first, first + kDigits, item, std::chars_format::fixed);
  if (written.ec != std::errc())
    written = std::to_chars(first, first + text.size(), item, std::chars_format::general, kDigits);
  return {first, written.ptr};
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
