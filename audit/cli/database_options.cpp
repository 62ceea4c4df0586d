#include "audit/cli/database_options.h"

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "audit/cli/terminal.h"
#include "base/error.h"
#include "base/strings.h"
#include "io/json_output.h"
#include "rules/resolve/device_names.h"

namespace zaudit {

Database open_database(const Arguments& arguments, Database::Access access) {
  const std::string path = arguments.text("--db");
  if (path.empty()) throw Error("--db needs a file name");
  if (arguments.takes("--quiet") && arguments.has("--quiet")) return {path, access};
  return {path, access, [path] { print_note("Waiting for another process to release " + path); }};
}

ImportRequest read_import_request(const Arguments& arguments, std::string_view paths,
                                  const Plan* plan) {
  ImportRequest request{
      .device = arguments.text("--device"),
      .jobs = static_cast<unsigned>(arguments.integer("--jobs", 1, 1024).value_or(0))};
  for (const std::string& path : arguments.list(paths)) {
    // A mistyped path should not leave a new database behind.
    std::error_code failure;
    if (!exists(std::filesystem::status(path, failure))) {
      throw Error(path, "", "cannot read: " + failure.message());
    }
    request.paths.emplace_back(path);
  }
  if (plan != nullptr) {
    request.planned = [plan, names = names_in_plan(*plan)](std::string_view text) -> std::string {
      // As it is written, since leaf1.east and leaf1.west must stay apart.
      if (!names.find(text).devices.empty()) return std::string(text);
      const DeviceId device = names.find_within(text);
      return device == kNone ? "" : plan->devices[device].name.str();
    };
  }
  if (!arguments.has("--quiet")) request.warn = print_warning;
  return request;
}

void note_stored(const Arguments& arguments, const StoredSnapshot& stored) {
  if (arguments.has("--quiet")) return;
  const CollectionTally& tally = stored.tally;
  for (const std::string& line : tally.complaints) print_warning(line);
  for (const std::string& line : tally.causes()) print_note(line);
  print_note(fmt::format("Stored snapshot {}: {}, {}", stored.snapshot.info.id,
                         count_of(tally.devices, "device"),
                         count_of(tally.neighbors, "neighbour")));
}

Exit report_stored(const Arguments& arguments, const Database& database,
                   const StoredSnapshot& stored) {
  note_stored(arguments, stored);
  if (arguments.text("--format") == "json") {
    const SnapshotSummary summary = database.summary(stored.snapshot.info.id);
    std::cout << compact_json({{"snapshot", stored.snapshot.info.id},
                               {"devices", summary.devices},
                               {"not_collected", summary.not_collected},
                               {"sightings", summary.neighbors}})
              << '\n';
  }
  return stored.tally.complaints.empty() && !stored.tally.has_lost_replies ? Exit::pass
                                                                           : Exit::incomplete;
}

}  // namespace zaudit
