#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "db/database.h"
#include "tests/support/testing.h"

namespace zaudit::testing {

/// A report in which every field of every table has a value of its own.
DeviceReport full_report(const std::string& device);

Plan two_cable_plan(const Text& second_port = "swp2");
RecordedFinding a_finding(const Text& id);
FindingRows finding_rows(std::vector<RecordedFinding> findings);

int64_t store_reports(Database& database, const std::vector<DeviceReport>& reports,
                      const SnapshotInfo& info = {.stored_at = 1'700'000'000, .source = "test"});

/// Runs SQL behind zaudit's back. Columns are joined by "|" and rows by ";".
std::string query(const std::filesystem::path& database, const std::string& sql);

struct NewDatabase {
  Scratch scratch;
  std::filesystem::path path = scratch / "test.db";
  Database database{path, Database::Access::write};

  std::string rows_in(const std::string& table) const {
    return query(path, "SELECT count(*) FROM " + table);
  }
};

}  // namespace zaudit::testing
