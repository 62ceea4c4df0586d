#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "collectors/saved/file_names.h"
#include "model/observed/device_report.h"

namespace zaudit {

/// Takes each device's report once, on the caller's thread.
using ReportSink = std::function<void(DeviceReport&& report)>;

struct ImportRequest {
  std::vector<std::filesystem::path> paths;  // files or folders
  std::string device;                        // whose output it all is; empty to tell from names
  unsigned jobs = 0;                         // 0 for every core; the result is the same
  std::function<void(std::string_view)> warn = [](std::string_view) {};
  PlannedName planned;  // empty where there is no plan
  /// Told how many reports there will be, before the first.
  std::function<void(size_t)> on_count = [](size_t) {};
};

/// Makes a report share the strings that it has in common with the pool's other reports.
void intern_report(DeviceReport& report, TextPool& pool);

/// Reads saved output and hands it over device by device, in an order that depends on names alone.
/// `warn` hears of skipped files, and of unreadable ones that the neighbour table does not tell of.
/// Throws Error where a path does not exist or holds no file.
void import_outputs(const ImportRequest& request, const ReportSink& sink);

}  // namespace zaudit
