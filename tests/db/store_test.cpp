#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "db/rows.h"
#include "model/plan/host_profile.h"
#include "model/platforms/platform.h"
#include "tests/db/samples.h"
#include "tests/support/testing.h"

namespace zaudit::testing {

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
