#pragma once

#include <string_view>
#include <vector>

#include "io/json_input.h"
#include "model/observed/device_report.h"

namespace zaudit {

/// What each format that recognises some bytes made of them.
struct Recognised {
  std::vector<DeviceReport> reports;  // their tables have a format, but no source
  std::string damage;                 // why some of the bytes could not be parsed
};

Recognised read_binary_formats(std::string_view bytes, std::string_view command);
/// For text that may be one JSON value and nothing else. No report and no damage where it is not.
Recognised read_plain_json(std::string_view text, std::string_view command);
/// A value that is a table itself, and wraps no output.
Recognised read_json_table(JsonValue value, std::string_view command);
/// Text that one format fills from its first line to its last.
Recognised read_plain_text(std::string_view text, std::string_view command);
/// For what one command printed: text, YAML, or JSON or XML with a banner around it.
Recognised read_printed_formats(std::string_view text, std::string_view command);

}  // namespace zaudit
