#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/json_input.h"
#include "model/observed/merge.h"

// From bytes to reports. Live replies and saved files both come this way.
namespace zaudit {

/// Where some bytes came from.
struct Origin {
  std::string source;   // the file or the transport
  std::string command;  // what was asked, where that is known
  Timestamp captured_at = 0;
};

/// Reads a reply or a file of any format: one report, or several for a log of several devices.
/// `device` is set only where a prompt or the output itself names it. What cannot be read comes
/// back as a failed table with its reason; this never throws Error.
std::vector<DeviceReport> read_output(std::string bytes, const Origin& origin);

/// The same, for a table that is already parsed. No report where the value is no table.
std::vector<DeviceReport> read_output(JsonValue table, const Origin& origin);

/// Whether the start of a long file has a prompt, a device's heading, or anything that is read.
bool may_open_output(std::string_view head);

/// How many devices' prompts the bytes show. Much quicker than reading them.
size_t count_prompted_devices(std::string bytes);

}  // namespace zaudit
