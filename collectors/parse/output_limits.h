#pragma once

#include <cstddef>
#include <string_view>

#include "model/observed/device_report.h"

// Limits on one device's output, far above what real ones give. io/file.h has that on its size,
// and each TableSpec those on its rows.
// Each check throws Error with the cause alone, which names the limit.
namespace zaudit {

constexpr int kMostLevels = 1024;  // of XML, as the JSON parser allows of JSON
/// LLDP allows 255 octets, and one that is not UTF-8 is written as four.
constexpr size_t kLongestName = 1024;
constexpr size_t kLongestDescription = 16384;
constexpr size_t kMostOutputLines = 8'000'000;
/// Of text that is not JSON or XML. The longest description fits, even in hexadecimal.
constexpr size_t kLongestLine = 65536;
constexpr size_t kMostBracketsAndCommas = 8'000'000;

/// `field` names the text in the message, and chooses between the two limits.
void check_text_length(Field field, std::string_view text);
/// Times are added and subtracted, which must not overflow.
void check_time(Timestamp time);
void check_line_count(std::string_view text);
void check_line_length(size_t bytes);
/// Bounds the tree that JSON or XML would be parsed into, which takes many times their size.
void check_tree_size(std::string_view text);
/// `rows` says what they are: "neighbours".
void check_row_count(size_t count, std::string_view rows, size_t most = kMostRows);

/// Checks the names, the descriptions, the times, the rows of each table and the neighbours of each
/// port.
void check_limits(const DeviceReport& report);

}  // namespace zaudit
