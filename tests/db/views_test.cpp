#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "io/file.h"
#include "tests/db/samples.h"
#include "tests/support/testing.h"

namespace zaudit::testing {

TEST_CASE_FIXTURE(NewDatabase, "a view has a row for each holder of a shared table") {
  DeviceReport twin = full_report("a");
  twin.device = "b";
  DeviceReport nameless = twin;
  nameless.device = "";
  store_reports(database, {full_report("a"), twin, twin});
  store_reports(database, {nameless, full_report("a")});
  CHECK(query(path, "SELECT snapshot, device, count(*) FROM neighbors GROUP BY 1, 2") ==
        "1|a|2;1|b|4;2||2;2|a|2");
}

TEST_CASE_FIXTURE(NewDatabase, "a join of views looks each row up by both of its names") {
  for (const std::string view : {"neighbors", "ports"}) {
    for (const std::string join : {"JOIN", "LEFT JOIN"}) {
      const std::string steps =
          query(path, fmt::format("EXPLAIN QUERY PLAN SELECT * FROM planned_cables p {} {} n "
                                  "ON n.device = p.a_device AND n.port = p.a_port",
                                  join, view));
      CHECK_MESSAGE(matches_pattern("*AUTOMATIC COVERING INDEX (*=? AND *=?)*", steps), steps);
    }
  }
}

TEST_CASE_FIXTURE(NewDatabase, "in a join of three views, none is read through for each row") {
  struct View {
    const char* name;
    const char* device;
    const char* snapshot;
  };
  const std::vector<View> views = {{"findings", "a_device", "snapshot"},
                                   {"planned_cables", "a_device", "plan"},
                                   {"devices", "device", "snapshot"},
                                   {"device_tables", "device", "snapshot"},
                                   {"ports", "device", "snapshot"}};
  for (const View& first : views) {
    for (const View& last : views) {
      const std::string steps = query(
          path, fmt::format("EXPLAIN QUERY PLAN SELECT * FROM {0} a "
                            "JOIN neighbors n ON n.device = a.{1} AND n.snapshot = 1 "
                            "JOIN {3} b ON b.{4} = n.device AND b.{5} = n.snapshot WHERE a.{2} = 1",
                            first.name, first.device, first.snapshot, last.name, last.device,
                            last.snapshot));
      for (const char* slow : {"*SCAN r;*SCAN r;*", "*(snapshot=?)*", "*(plan=?)*"}) {
        CHECK_MESSAGE(!matches_pattern(slow, steps + ";"), steps);
      }
    }
  }
}

TEST_CASE_FIXTURE(NewDatabase, "the views give plain rows") {
  store_reports(database, {full_report("a")});
  const Plan plan = two_cable_plan();
  database.record({.plan_digest = plan_digest(plan), .snapshot = 1}, plan,
                  finding_rows({a_finding("f1")}));
  CHECK(query(path, "SELECT device, port, remote_system, age_seconds FROM neighbors") ==
        "a|a 1 port|a 1 system_name|;a|a 2 port|a 2 system_name|77");
  CHECK(query(path, "SELECT port, module_serial, rx_power_dbm FROM ports") ==
        "a 1 name|a 1 module_serial|;a 2 name|a 2 module_serial|[-1.25,-40,2.5]");
  CHECK(query(path, "SELECT address FROM pci_devices") == "a 1 address;a 2 address");
  CHECK(query(path, "SELECT state, cause, row_count FROM device_tables WHERE kind = 'ports'") ==
        "partial|login|2");
  CHECK(query(path, "SELECT a_port, b_port, label FROM planned_cables") ==
        "eth0|swp1|C-1;eth1|swp2|");
  CHECK(query(path, "SELECT run, id, severity, b_port FROM findings") == "1|f1|warning|swp1");
}

TEST_CASE_FIXTURE(NewDatabase, "the manual names every column of every view, and its queries run") {
  const std::string manual = read_file(source_path("docs/reference/results/database.md")).bytes;
  const std::string columns = query(path, R"(
    SELECT v.name, c.name FROM sqlite_schema v, pragma_table_info(v.name) c
    WHERE v.type = 'view' OR v.name IN ('snapshots', 'runs'))");
  const std::vector<std::string_view> lines = split_lines(manual);
  for (const std::string_view pair : split(columns, ';')) {
    const std::vector<std::string_view> names = split(pair, '|');
    const auto row = std::ranges::find_if(lines, [&](std::string_view line) {
      return line.starts_with(fmt::format("| `{}` |", names[0]));
    });
    CHECK_MESSAGE((row != lines.end() && contains(*row, fmt::format("`{}`", names[1]))), pair);
  }
  int examples = 0;
  for (size_t at = 0; (at = manual.find("```sql\n", at)) != std::string::npos; ++examples) {
    at += 7;
    CHECK(error_of([&] { query(path, manual.substr(at, manual.find("```", at) - at)); }) == "");
  }
  CHECK(examples > 0);
}

}  // namespace zaudit::testing
