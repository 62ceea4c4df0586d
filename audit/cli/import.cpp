#include <iostream>
#include <nlohmann/json.hpp>

#include "audit/recording.h"
#include "io/json_output.h"
#include "model/error.h"

namespace zaudit {
namespace {

ImportRequest read_import_request(const Arguments& arguments) {
  ImportRequest request{
      .device = arguments.text("--device"),
      .jobs = static_cast<unsigned>(arguments.integer("--jobs", 1, 1024).value_or(0))};
  for (const std::string& path : arguments.list("PATH")) {
    // A mistyped path should not leave a new database behind.
    std::error_code failure;
    if (!exists(std::filesystem::status(path, failure))) {
      throw Error(path, "", "cannot read: " + failure.message());
    }
    request.paths.emplace_back(path);
  }
  return request;
}

Exit run_import(const Arguments& arguments) {
  ImportRequest request = read_import_request(arguments);
  Database database = open_database(arguments, Database::Access::write);
  const Recording recording =
      record_import(database, std::move(request), {}, {.quiet = arguments.has("--quiet")});
  if (arguments.text("--format") == "json") {
    const int64_t id = recording.snapshot.info.id;
    const SnapshotSummary summary = database.summary(id);
    std::cout << compact_json({{"snapshot", id},
                               {"devices", summary.devices},
                               {"not_collected", summary.not_collected},
                               {"sightings", summary.sightings}})
              << '\n';
  }
  return recording.exit;
}

}  // namespace

Command import_command() {
  return {"import",
          "Store a new snapshot from saved output",
          {{.name = "PATH",
            .value = "PATH",
            .help = "Files, or folders of them",
            .required = true,
            .many = true},
           {.name = "--device",
            .value = "NAME",
            .help = "Whose output it is (default: told from each file's name, folder or prompt)"},
           {.name = "--jobs", .value = "N", .help = "Files read at once (default: one a core)"},
           {.name = "--quiet", .help = "Print no warnings and no summary"},
           db_option(),
           format_option({"text", "json"})},
          run_import};
}

}  // namespace zaudit
