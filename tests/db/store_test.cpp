#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "db/rows.h"
#include "io/file.h"
#include "model/plan/host_profile.h"
#include "model/platforms/platform.h"
#include "tests/db/samples.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

FindingRows finding_rows(std::vector<RecordedFinding> findings) {
  const size_t count = findings.size();
  return {count, [all = std::move(findings)](size_t i) { return all[i]; }};
}

struct NewDatabase {
  Scratch scratch;
  std::filesystem::path path = scratch / "test.db";
  Database database{path, Database::Access::write};

  std::string rows_in(const std::string& table) const {
    return query(path, "SELECT count(*) FROM " + table);
  }
};

Plan two_cable_plan(const Text& second_port = "swp2") {
  Plan plan;
  const DeviceId host = plan.add_device("gpu1");
  const DeviceId leaf = plan.add_device("leaf1");
  plan.devices[leaf].role = Role::network_switch;
  plan.devices[leaf].platform = find_platform("cumulus");
  plan.devices[leaf].rack = "R1";
  plan.devices[leaf].unit = 40;
  plan.devices[leaf].aliases = {"old-leaf", "tor1"};
  plan.devices[leaf].macs = {*parse_mac("02:00:00:00:00:09")};
  plan.add_cable(host, "eth0", leaf, "swp1");
  plan.cables[plan.add_cable(host, "eth1", leaf, second_port)].speed_mbps = 400'000;
  plan.cables[0].notes = std::make_shared<CableNotes>(CableNotes{.label = "C-1"});
  return plan;
}

RecordedFinding a_finding(const Text& id) {
  return {id,
          "missing",
          Severity::warning,
          {{{"gpu1", "eth0"}, {"leaf1", "swp1"}}},
          "message",
          true,
          true,
          false,
          123,
          7};
}

}  // namespace

TEST_CASE_FIXTURE(NewDatabase, "every field of a snapshot comes back") {
  DeviceReport failed{.device = "leaf3"};
  failed.neighbors.status = {TableState::failed, FailureCause::unreachable, "no route"};
  DeviceReport lonely{.device = "leaf4"};
  lonely.neighbors.status.state = TableState::complete;
  const std::vector reports{full_report("leaf2"), full_report("leaf1"), failed, lonely,
                            DeviceReport()};
  const int64_t id = store_reports(database, reports, {0, 55, "collect", {"b", "a"}, "--rack R1"});

  const Snapshot snapshot = Database(path, Database::Access::read).load(id);
  CHECK(snapshot.devices == reports);
  CHECK(snapshot.info.stored_at == 55);
  CHECK(snapshot.info.source == "collect");
  CHECK(snapshot.info.scope == std::vector<std::string>{"b", "a"});
  CHECK(snapshot.info.scope_text == "--rack R1");
  const SnapshotSummary summary = database.summary(id);
  CHECK(summary.devices == 5);
  CHECK(summary.not_collected == 1);
  CHECK(summary.neighbors == 4);
  CHECK(summary.taken_at == 1'600'000'000);
}

TEST_CASE_FIXTURE(NewDatabase, "odd text and extreme numbers come back") {
  DeviceReport report = full_report("x'); DROP TABLE strings; --");
  Neighbor& row = report.neighbors.rows[0];
  row.system_name = std::string("a\0b\xff\n", 5);
  row.port_id = "0012";
  row.system_description = std::string(100'000, 'x');
  row.ttl = UINT32_MAX;
  row.vlan = 0;
  report.ports.rows[0].link_up = false;
  report.ports.rows[0].rx_low_alarm_dbm = -0.0;
  report.ports.rows[0].rx_high_alarm_dbm = 3.0;
  report.ports.rows[0].readings.rx_bytes = UINT64_MAX;
  report.ports.rows[0].readings.pre_fec_ber = 1.5e-255;
  store_reports(database, {report});
  CHECK(database.load().devices.at(0) == report);
}

TEST_CASE_FIXTURE(NewDatabase, "a reading that only one port of many has comes back") {
  for (const size_t rare : {0, 31, 32, 70, 99}) {
    DeviceReport report{.device = "leaf1"};
    report.ports.status.state = TableState::complete;
    for (uint64_t i = 0; i < 100; ++i) {
      report.ports.rows.push_back(
          {.name = fmt::format("swp{}", 100 + i), .readings = {.rx_bytes = i}});
    }
    report.ports.rows[rare].readings.crc_errors = 7;
    report.ports.rows[99 - rare].readings.rx_power_dbm = {-12.34};
    store_reports(database, {report});
    CHECK(database.load().devices.at(0) == report);
  }
}

TEST_CASE("a lane's reading is stored with six digits") {
  CHECK(list_json(std::vector{-0.5, 60.0, -12.34, 0.0001, 100'000.0}) ==
        "[-0.5,60,-12.34,0.0001,100000]");
  CHECK(list_json(std::vector{-12.3456789, 0.1 + 0.2, 1e-9, 1'234'567.0}) ==
        "[-12.3457,0.3,1e-09,1.23457e+06]");
}

TEST_CASE_FIXTURE(NewDatabase,
                  "an unchanged table is shared, whatever its order, ages and counters") {
  const DeviceReport first = full_report("leaf1");
  store_reports(database, {first});
  const std::string strings = rows_in("strings");
  const int contents = std::stoi(rows_in("contents"));

  DeviceReport second = first;
  second.uptime_seconds = 172'800;
  second.neighbors.status.captured_at += 86'400;
  second.neighbors.rows[0].age_seconds = 5;
  second.ports.rows[1].readings.crc_errors = 999;
  DeviceReport shuffled = second;
  std::ranges::reverse(shuffled.neighbors.rows);
  std::ranges::reverse(shuffled.ports.rows);
  store_reports(database, {shuffled});
  CHECK(rows_in("contents") == std::to_string(contents));
  CHECK(rows_in("strings") == strings);
  CHECK(database.load(1).devices.at(0) == first);
  CHECK(database.load(2).devices.at(0) == second);
  CHECK(database.summary(1).fingerprint == database.summary(2).fingerprint);

  second.neighbors.rows[0].port_id = "swp9";
  store_reports(database, {second});
  CHECK(rows_in("contents") == std::to_string(contents + 1));
  CHECK(database.summary(2).fingerprint != database.summary(3).fingerprint);
}

TEST_CASE_FIXTURE(NewDatabase, "a snapshot is stored whole or not at all") {
  store_reports(database, {full_report("leaf1")});
  const std::string before = scratch.read("test.db");
  const auto stop_midway = [](const Database::AddReport& add) {
    for (int i = 0; i < 100; ++i) add(full_report(std::to_string(i)));
    throw Error("stopped");
  };
  CHECK(error_of([&] { database.store({}, stop_midway); }) == "stopped");
  CHECK((scratch.read("test.db") == before));
  CHECK(store_reports(database, {full_report("leaf2")}) == 2);
}

TEST_CASE_FIXTURE(NewDatabase, "the default snapshot is the newest whole one") {
  CHECK_HAS(error_of([&] { database.load(); }), "has no snapshot yet");
  const SnapshotInfo scoped{.scope = {"leaf1"}};
  store_reports(database, {full_report("leaf1")}, scoped);
  CHECK(database.load().info.id == 1);
  store_reports(database, {full_report("leaf1")});
  store_reports(database, {DeviceReport{.device = "leaf1"}});
  store_reports(database, {full_report("leaf1")}, scoped);
  CHECK(database.load().info.id == 3);
  CHECK(database.tables(2).at(0).device == "leaf1");
  CHECK(database.tables(3).empty());
  CHECK_HAS(error_of([&] { database.load(9); }), "has no snapshot 9");
}

TEST_CASE_FIXTURE(NewDatabase, "runs come back with their findings, and share their plan") {
  const Plan plan = two_cable_plan();
  const Run run{0,
                plan_digest(plan),
                4,
                "plan.yaml",
                10,
                9,
                false,
                "R1",
                true,
                Verdict::fail,
                Delivery::done,
                {1, 2, 3, 4, 5, 6, 7, 8, 9},
                11,
                12};
  const std::vector findings{a_finding("f1"), a_finding("f2")};
  database.record(run, plan, finding_rows(findings));
  database.record(run, plan, finding_rows(findings));
  CHECK(rows_in("plans") == "1");
  CHECK(rows_in("contents") == "3");

  const Run back = database.runs().at(1);
  const auto members = [](const Run& r) {
    const CableCounts& n = r.cables;
    return std::tie(r.plan_digest, r.snapshot, r.plan_source, r.checked_at, r.evidence_at, r.whole,
                    r.scope_text, r.acceptance, r.verdict, r.webhook, r.errors, r.warnings,
                    n.planned, n.ok, n.miscabled, n.missing, n.unverified, n.pending, n.extra,
                    n.ignored, n.both_ends);
  };
  CHECK(members(back) == members(run));
  CHECK(database.findings(back) == findings);
  CHECK(plan_digest(database.plan(back)) == run.plan_digest);
}

TEST_CASE("a snapshot of InfiniBand alone has the time of its dump") {
  NewDatabase made;
  DeviceReport walk{.device = "walk"};
  walk.infiniband.status = {.state = TableState::complete, .captured_at = 1'600'000'000};
  CHECK(made.database.summary(store_reports(made.database, {walk})).taken_at == 1'600'000'000);
}

TEST_CASE("the strings that a store remembers are forgotten once they may be wrong") {
  NewDatabase made;
  Database& database = made.database;
  store_reports(database, {full_report("a")});
  SUBCASE("another writer has added some") {
    Database other(made.path, Database::Access::write);
    store_reports(other, {full_report("b")});
  }
  SUBCASE("the store was undone") {
    CHECK_THROWS(database.with_write_lock([&] {
      store_reports(database, {full_report("c")});
      throw Error("undone");
    }));
  }
  SUBCASE("they were pruned") {
    database.remove(std::array{store_reports(database, {full_report("c")})});
  }
  const int64_t id = store_reports(database, {full_report("c")});
  CHECK(database.last_snapshot_id() == id);
  CHECK(database.second_reader().load(id).devices == std::vector{full_report("c")});
}

TEST_CASE("a plan's digest follows what it asks, not where it is kept") {
  Plan plan = two_cable_plan();
  const std::string digest = plan_digest(plan);
  plan.source = "elsewhere.yaml";
  CHECK(plan_digest(plan) == digest);
  plan.policy.ignore.push_back({"leaf*"});
  CHECK(plan_digest(plan) != digest);
  CHECK(plan_digest(two_cable_plan("swp3")) != digest);

  const auto with_nic_at = [](const Text& function) {
    Plan profiled = two_cable_plan();
    profiled.host_profile = std::make_shared<HostProfile>(
        HostProfile{.gpus = {ProfileGpu{.ports = {ProfilePort{.function = function}}}}});
    return plan_digest(profiled);
  };
  CHECK(with_nic_at("0000:18:00.0") != digest);
  CHECK(with_nic_at("0000:18:00.0") != with_nic_at("0000:40:00.0"));
}

TEST_CASE_FIXTURE(NewDatabase, "removing a snapshot frees all that only it used") {
  std::vector<DeviceReport> many{full_report("kept")};
  for (int i = 0; i < 200; ++i) many.push_back(full_report(fmt::format("retired{}", i)));
  store_reports(database, many);
  store_reports(database, {many[0]});
  const Plan old_plan = two_cable_plan("retired-port");
  const Plan plan = two_cable_plan();
  database.record({.plan_digest = plan_digest(old_plan), .snapshot = 1}, old_plan,
                  finding_rows({a_finding("retired-finding")}));
  database.record({.plan_digest = plan_digest(plan), .snapshot = 2}, plan,
                  finding_rows({a_finding("kept-finding")}));
  const uintmax_t before = file_size(path);

  database.remove(std::vector<int64_t>{1});
  CHECK(file_size(path) < before / 2);
  CHECK(query(path, "SELECT count(*) FROM strings WHERE text LIKE '%retired%'") == "0");
  CHECK(query(path, "PRAGMA foreign_key_check").empty());
  CHECK(database.load().devices == std::vector{many[0]});
  REQUIRE(database.runs().size() == 1);
  CHECK(database.findings(database.runs()[0]).at(0) == a_finding("kept-finding"));

  database.remove(std::vector<int64_t>{2});
  CHECK_MESSAGE(database.runs().size() == 1, "the next run needs one to compare with");
  CHECK_MESSAGE(store_reports(database, many) == 3, "an id is never used twice");
  CHECK(database.load().devices == many);
}

TEST_CASE_FIXTURE(NewDatabase, "a list comes back exactly, and is JSON to SQL") {
  const auto check_list = [&]<class Item>(const std::vector<Item>& list, const std::string& last) {
    const Connection connection(path, false);
    StringWriter writer(connection);
    const Cell cell = to_cell(list, writer);
    writer.flush();
    StringReader reader(connection);
    std::vector<Item> back;
    from_cell(cell, back, reader);
    CHECK(back == list);
    CHECK(query(path, fmt::format("SELECT json_extract(text, '$[#-1]') FROM strings WHERE id = {}",
                                  cell)) == last);
  };
  check_list(std::vector<uint64_t>{0, UINT64_MAX, (uint64_t{1} << 53) + 1}, "9007199254740993");
  check_list(std::vector<Text>{"", "a,b", "\"\\u0041\n\xc3\xa9,"}, "\"\\u0041\n\xc3\xa9,");
}

TEST_CASE_FIXTURE(NewDatabase, "a file gains the tables, columns and views that it lacks") {
  const std::string schema = "SELECT name FROM sqlite_schema ORDER BY 1";
  const std::string whole = query(path, schema);
  for (const char* loss : {"DROP VIEW neighbors", "DROP VIEW ports", "DROP TABLE readings_of_ports",
                           "ALTER TABLE captures DROP COLUMN scope"}) {
    query(path, loss);
  }
  Database again(path, Database::Access::write);
  CHECK(query(path, schema) == whole);
  store_reports(again, {full_report("a")});
  CHECK(again.load().devices.at(0) == full_report("a"));
  const std::string before = scratch.read("test.db");
  const Database unchanged(path, Database::Access::write);
  CHECK((scratch.read("test.db") == before));
}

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

TEST_CASE_FIXTURE(NewDatabase, "a run with so many findings that it forgets texts loses none") {
  constexpr size_t kCount = 100'020;
  const auto finding_at = [](size_t i) {
    return RecordedFinding{.id = i < kCount - 20 ? "early" : fmt::format("late{}", i % 3)};
  };
  database.record({.plan_digest = "none"}, Plan(), {kCount, finding_at});
  const std::vector<RecordedFinding> loaded = database.findings(database.runs().back());
  REQUIRE(loaded.size() == kCount);
  for (size_t i = kCount - 30; i < kCount; ++i) CHECK(loaded[i] == finding_at(i));
}

}  // namespace zaudit::testing
