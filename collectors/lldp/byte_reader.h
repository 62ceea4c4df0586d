#pragma once

#include <cstdint>
#include <string_view>

namespace zaudit {

enum class ByteOrder : uint8_t { big, little };

/// Takes fields off the front of some bytes. A read past the end gives zeros or nothing, and is
/// remembered, so that a record is read first and checked once.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, ByteOrder order = ByteOrder::big)
      : rest_(bytes), order_(order) {}

  std::string_view take(size_t count) {
    if (count > rest_.size()) {
      overran_ = true;
      rest_ = {};
      return {};
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  /// An unsigned number of up to 8 bytes.
  uint64_t number(size_t width) {
    const std::string_view bytes = take(width);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
      const char byte = bytes[order_ == ByteOrder::big ? i : bytes.size() - 1 - i];
      value = value << 8 | static_cast<uint8_t>(byte);
    }
    return value;
  }
  uint8_t u8() { return static_cast<uint8_t>(number(1)); }
  uint16_t u16() { return static_cast<uint16_t>(number(2)); }
  uint32_t u32() { return static_cast<uint32_t>(number(4)); }

  std::string_view rest() const { return rest_; }
  bool overran() const { return overran_; }

 private:
  std::string_view rest_;
  ByteOrder order_;
  bool overran_ = false;
};

}  // namespace zaudit
