#include "tests/db/samples.h"

#include <sqlite3.h>

#include "db/connection.h"
#include "model/platforms/platform.h"

namespace zaudit::testing {
namespace {

/// Walks a row's `fields`, so that a field that is added later is tested too.
struct FieldFiller {
  std::string prefix;
  uint32_t serial = 0;

  template <class Value>
  void operator()(Field name, Value& value) {
    ++serial;
    if constexpr (std::is_same_v<Value, Text>) {
      value = prefix + " " + name.name;
    } else if constexpr (NamedEnum<Value>) {
      value = static_cast<Value>(1 + (serial % (enum_names(value).size() - 1)));
    } else if constexpr (std::is_same_v<Value, bool>) {
      value = true;
    } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
      value = {-1.25, -40, 2.5};
    } else if constexpr (kIsList<Value>) {
      (*this)(name, value.emplace_back());
      (*this)(name, value.emplace_back());
    } else if constexpr (std::is_floating_point_v<Value>) {
      value = -0.1 * serial;
    } else if constexpr (std::is_integral_v<Value>) {
      value = serial;
    } else {
      (*this)(name, value.emplace());
    }
  }
};

}  // namespace

DeviceReport full_report(const std::string& device) {
  DeviceReport report;
  kAllFields(report, FieldFiller{device});
  report.device = device;
  report.platform = "cumulus";
  for_each_table([&](TableKind, const auto& spec, auto member) {
    auto& table = report.*member;
    table.status = {TableState::partial, FailureCause::login, "a reason",      device + ".txt",
                    "a format",          1'600'000'000,       TableScope::port};
    for (const char* row : {" 1", " 2"}) {
      kLastingFields(table.rows.emplace_back(), FieldFiller{device + row});
      if (spec.mark != nullptr) spec.mark(table.rows.back());
    }
    kChangingFields(table.rows[1], FieldFiller{device});
  });
  report.neighbors.rows[1].age_seconds = 77;
  return report;
}

Plan two_cable_plan(const Text& second_port) {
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

FindingRows finding_rows(std::vector<RecordedFinding> findings) {
  const size_t count = findings.size();
  return {count, [all = std::move(findings)](size_t i) { return all[i]; }};
}

int64_t store_reports(Database& database, const std::vector<DeviceReport>& reports,
                      const SnapshotInfo& info) {
  return database.store(info, [&](const Database::AddReport& add) {
    for (const DeviceReport& report : reports) add(report);
  });
}

std::string query(const std::filesystem::path& database, const std::string& sql) {
  const Connection connection(database, true);
  std::string rows;
  for (Statement statement(connection, sql); statement.next();) {
    if (!rows.empty()) rows += ';';
    for (int column = 0; column < sqlite3_column_count(statement.handle()); ++column) {
      rows.append(column > 0 ? "|" : "").append(statement.text(column));
    }
  }
  return rows;
}

}  // namespace zaudit::testing
