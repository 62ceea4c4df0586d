#include "collectors/parse/bundle.h"

#include "base/error.h"
#include "base/strings.h"
#include "collectors/parse/dump.h"
#include "collectors/parse/output_limits.h"
#include "collectors/parse/read_output.h"

namespace zaudit {
namespace {

DeviceReport read_bundle_notes(std::string_view text) {
  const JsonDocument document(text);
  const Output dump{.bytes = text, .json = document.root()};
  if (!is_dump(dump)) throw Error("the bundle lacks its notes");
  DeviceReport notes;
  read_dump(dump, notes);
  return notes;
}

void read_bundle(const Output& output, DeviceReport& report) {
  if (output.json[kBundleKey].integer() != kBundleVersion) {
    throw Error("the bundle is from a newer zaudit");
  }
  std::vector<DeviceReport> parts = {read_bundle_notes(output.json["notes"].string())};
  const Timestamp captured_at = output.json["captured_at"].integer().value_or(0);
  check_time(captured_at);
  const Text device = parts.front().device;
  for (const JsonValue command : output.json["commands"].items()) {
    if (command["read"].boolean() != true) continue;
    std::string reply;
    for (const JsonValue line : command["reply"].items()) reply.append(line.string()) += '\n';
    if (contains(reply, kBundleKey)) throw Error("the bundle holds another bundle");
    const Origin origin{.command = std::string(command["asked"].string()),
                        .captured_at = captured_at};
    for (DeviceReport& part : read_output(std::move(reply), origin)) {
      // The notes tell of each failure.
      for (TableStatus* status : statuses_of(part)) {
        if (!status->has_rows()) *status = {};
      }
      parts.push_back(std::move(part));
    }
  }
  report = merge_reports(std::move(parts));
  report.device = device;
}

}  // namespace

const Format kBundle{
    "zaudit-bundle", Syntax::json,
    [](const Output& output) { return static_cast<bool>(output.json[kBundleKey]); }, read_bundle};

}  // namespace zaudit
