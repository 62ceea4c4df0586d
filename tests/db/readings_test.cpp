#include <fmt/format.h>

#include <limits>

#include "base/error.h"
#include "db/readings.h"
#include "tests/db/samples.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

/// One switch, whose readings fill more than three bundles and have gaps in them.
struct StoredReadings {
  StoredReadings() {
    report.ports.status.state = TableState::complete;
    for (uint64_t i = 0; i < 100; ++i) {
      PortReadings& readings = report.ports.rows.emplace_back().readings;
      report.ports.rows.back().name = fmt::format("swp{}", 100 + i);
      if (i / kRowsPerBundle == 1) continue;
      if (i % 3 == 0) readings.crc_errors = i;
      if (i % 5 == 0) readings.rx_power_dbm = {-0.25 * static_cast<double>(i) - 1, 1.5};
      if (i % 7 == 0) readings.pre_fec_ber = 1e-9 / static_cast<double>(i + 3);
      if (i == 99) readings.temperature_c = 48;
    }
    store_reports(database, {report});
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "test.db";
  Database database{path, Database::Access::write};
  DeviceReport report{.device = "leaf1"};
};

TEST_CASE_FIXTURE(StoredReadings, "each reading returns to its own port, in the view too") {
  CHECK(database.load().devices.at(0) == report);
  CHECK(query(path, "SELECT bundle FROM readings_of_ports") == "0;2;3");
  CHECK(query(path,
              "SELECT port, crc_errors, rx_power_dbm FROM ports "
              "WHERE port IN ('swp130', 'swp131', 'swp145', 'swp165', 'swp166') ORDER BY 1") ==
        "swp130|30|[-8.5,1.5];swp131||;swp145||;swp165||[-17.25,1.5];swp166|66|");
  CHECK(query(path, "SELECT port, typeof(temperature_c) FROM ports WHERE temperature_c = '48'") ==
        "swp199|real");
  CHECK(query(path, "SELECT port FROM ports WHERE crc_errors > '96'") == "swp199");
}

TEST_CASE_FIXTURE(StoredReadings, "a number that JSON lacks does not spoil its bundle") {
  report.ports.rows[1].readings.pre_fec_ber = std::numeric_limits<double>::quiet_NaN();
  report.ports.rows[1].readings.rx_power_dbm = {std::numeric_limits<double>::infinity()};
  store_reports(database, {report});
  CHECK(
      query(path, "SELECT count(pre_fec_ber), count(rx_power_dbm) FROM ports GROUP BY snapshot") ==
      "10|14;10|15");
}

TEST_CASE_FIXTURE(StoredReadings, "readings for ports that are not there are refused") {
  query(path, "UPDATE readings_of_ports SET crc_errors = '[1,2,3,4,5]' WHERE bundle = 3");
  CHECK_HAS(error_of([&] { database.load(); }), "is damaged");
}

TEST_CASE_FIXTURE(StoredReadings, "an array that is cut short is read no further than its end") {
  for (const char* array : {"[", "[[", "[[1,", "[1,[", "]", ","}) {
    query(path, fmt::format("UPDATE readings_of_ports SET rx_power_dbm = '{}'", array));
    CHECK(database.load().devices.at(0).ports.rows.at(3).readings.crc_errors == 3);
  }
}

TEST_CASE_FIXTURE(StoredReadings, "an older file's row for each port is bundled, to the last bit") {
  query(path, "DROP TABLE readings_of_ports");
  query(path,
        "CREATE TABLE ports_readings (snapshot, report, position, crc_errors INTEGER, "
        "pre_fec_ber REAL, rx_power_dbm TEXT)");
  query(path,
        "INSERT INTO ports_readings VALUES (1, 0, 70, NULL, 1.0 / 3, '[-1.25,0.5]'), "
        "(1, 0, 2, -1, NULL, NULL), (1, 0, 64, 5, NULL, NULL)");
  for (PortFacts& row : report.ports.rows) row.readings = {};
  report.ports.rows[2].readings = {.crc_errors = UINT64_MAX};
  report.ports.rows[64].readings = {.crc_errors = 5};
  report.ports.rows[70].readings = {.pre_fec_ber = 1.0 / 3, .rx_power_dbm = {-1.25, 0.5}};
  CHECK(Database(path, Database::Access::write).load().devices.at(0) == report);
  CHECK(query(path, "SELECT name FROM sqlite_schema WHERE name = 'ports_readings'") == "");
}

}  // namespace
}  // namespace zaudit::testing
