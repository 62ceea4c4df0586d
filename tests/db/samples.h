#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "db/database.h"

namespace zaudit::testing {

/// A report in which every field of every table has a value of its own.
DeviceReport full_report(const std::string& device);

int64_t store_reports(Database& database, const std::vector<DeviceReport>& reports,
                      const SnapshotInfo& info = {.stored_at = 1'700'000'000, .source = "test"});

/// Runs SQL behind zaudit's back. Columns are joined by "|" and rows by ";".
std::string query(const std::filesystem::path& database, const std::string& sql);

}  // namespace zaudit::testing
