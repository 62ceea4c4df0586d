#include <fmt/ranges.h>

#include "base/strings.h"
#include "db/connection.h"
#include "db/database.h"
#include "tests/cli/first_column.h"
#include "tests/support/testing.h"

// As for format 1, the record is frozen: a failure here calls for a migration.
namespace zaudit::testing {
namespace {

struct SecondFormatSite : Scratch {
  SecondFormatSite() {
    copy(source_path("tests/fixtures/format-2"), path());
    std::string dump;
    SUBCASE("readings by row") {
      dump = "zaudit.sql";
    }
    SUBCASE("readings in bundles") {
      dump = "bundled.sql";
    }
    Connection(path() / "zaudit.db", true).execute(read(dump));
    copy_file(path() / "zaudit.db", path() / "untouched.db");
  }

  /// Compares the recorded columns of a view, but for the snapshot's number.
  void check_view(const std::string& name, std::string_view view, std::string_view then,
                  std::string_view now) const {
    CAPTURE(view);
    const std::string columns = first_column(
        path() / "untouched.db",
        fmt::format("SELECT name FROM pragma_table_info('{}') WHERE name != 'snapshot'", view));
    const auto rows = [&](const std::string& file, std::string_view where) {
      return first_column(
          path() / file,
          fmt::format("SELECT quote([{}]) FROM {} WHERE {} ORDER BY 1",
                      fmt::join(split_lines(columns), "]) || '|' || quote(["), view, where));
    };
    CHECK(!rows("untouched.db", then).empty());
    CHECK(rows(name, now) == rows("untouched.db", then));
  }
};

TEST_CASE_FIXTURE(SecondFormatSite,
                  "format 2: each view keeps its rows, and each cell its meaning") {
  // Cells are stored by position, so they are read and stored anew under today's views.
  const Snapshot full = Database(path() / "zaudit.db", Database::Access::write).load(3);
  Database(path() / "new.db", Database::Access::write).store(full.info, [&](const auto& add) {
    for (const DeviceReport& report : full.devices) add(report);
  });
  for (const std::string_view view : split_words(
           "devices device_tables neighbors ports pci_devices addresses bgp_sessions routes "
           "route_rules arp_entries mac_entries failed_commands infiniband_ports "
           "infiniband_counters infiniband_adapters")) {
    check_view("new.db", view, "snapshot = 3", "snapshot = 1");
    check_view("zaudit.db", view, "true", "true");
  }
  for (const std::string_view view : split_words("snapshots runs findings planned_cables")) {
    check_view("zaudit.db", view, "true", "true");
  }
}

TEST_CASE_FIXTURE(SecondFormatSite, "format 2: check finds the old faults, and none is news") {
  const ProcessResult quiet = zaudit({"check", "--plan", "plan.yaml", "--quiet"});
  CHECK(quiet.status == 1);
  CHECK(quiet.out + quiet.err == "");
  // The counters' baseline is that of the pruned snapshot.
  const std::string report = zaudit({"check", "--plan", "plan.yaml"}).out;
  CHECK_HAS(report, "link-errors: 1 error");
  CHECK_HAS(report, "2 findings waived");
}

}  // namespace
}  // namespace zaudit::testing
