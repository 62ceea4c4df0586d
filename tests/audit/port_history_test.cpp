#include "audit/pipeline/port_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "audit/simulate/simulation.h"
#include "collectors/saved/import.h"
#include "db/connection.h"
#include "plan/load.h"
#include "rules/resolve/fabric.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

/// A night with faults, on which some devices are missed or filed under a long name, and some
/// neighbours send a MAC for their port.
Snapshot untidy_night(const Plan& plan, uint64_t seed) {
  const Scratch scratch;
  write_simulation(simulate(plan, {.faults = seed % 5, .seed = seed, .shuffle = seed == 3}),
                   scratch / "output", true);
  Snapshot night{{.stored_at = 1'800'000'000}};
  std::mt19937 random(seed);
  import_outputs({.paths = {scratch / "output"}, .jobs = 1}, [&](DeviceReport&& report) {
    const bool is_host = report.device.view().starts_with("gpu");
    if ((is_host && seed % 3 == 1) || random() % 6 == 0) return;
    if (random() % 5 == 0) report.device = report.device.str() + ".example.net";
    for (Neighbor& row : report.neighbors.rows) {
      if (random() % 5 == 0) row.system_name = row.system_name.str() + ".example.net";
      if (random() % 9 == 0) row.system_name = "localhost";
      if (random() % 9 > 0) continue;
      row.port_description = std::exchange(row.port_id, "02:00:00:00:00:01");
      row.port_subtype = IdSubtype::mac;
    }
    night.devices.push_back(std::move(report));
  });
  return night;
}

TEST_CASE("a port's history says what each whole snapshot says") {
  const Scratch scratch;
  const Plan plan = load_plan(
      scratch.write("plan.yaml", "zcube: {gpus: 16, gpus_per_switch: 4, gpus_per_host: 4}"));
  Database database(scratch / "zaudit.db", Database::Access::write);
  std::vector<std::string> expected(plan.ports.size());
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Snapshot night = untidy_night(plan, seed);
    database.store(night.info, [&](const Database::AddReport& add) {
      for (const DeviceReport& report : night.devices) add(report);
    });
    const Fabric fabric = resolve(plan, night);
    for (PortId id = 0; id < plan.ports.size(); ++id) {
      const FabricPort& port = fabric.ports[id];
      const char* state = port.heard ? "unidentified" : port.answered ? "empty" : "unheard";
      expected[id] += (port.peer != kNone ? to_string(fabric.endpoint(port.peer)) : state) + " ";
    }
  }
  for (PortId id = 0; id < plan.ports.size(); ++id) {
    const std::string name = to_string(Endpoint{plan.device_of(id).name, plan.ports[id].name});
    std::string told;
    for (const PortPeriod& period : port_history(database, plan, name)) {
      for (int64_t night = period.first_snapshot; night <= period.last_snapshot; ++night) {
        const bool linked = period.state == PortState::linked;
        told += fmt::format("{} ", linked ? to_string(period.peer) : name_of(period.state));
      }
    }
    CHECK_MESSAGE(told == expected[id], name);
  }
}

/// Two leaves that each see one host, which is not collected.
struct ClaimedPort {
  Scratch scratch;
  Plan plan = load_plan(scratch.write("cables.csv",
                                      "a_device,a_port,b_device,b_port\n"
                                      "gpu1,eth0,leaf1,swp1\n"
                                      "gpu2,eth0,leaf2,swp1\n"));
  Database database{scratch / "zaudit.db", Database::Access::write};
  int other_neighbors = 0;

  DeviceReport seeing(const char* leaf, const char* host) const {
    DeviceReport report{.device = leaf};
    report.neighbors.status.state = TableState::complete;
    // The name stands at another place in each row.
    report.neighbors.rows = {{.port = "swp8", .chassis_id = "x", .system_name = "leaf2"},
                             {.port = "swp1",
                              .port_id = "eth0",
                              .system_name = host,
                              .port_subtype = IdSubtype::interface_name}};
    if (other_neighbors == 0) report.neighbors.rows.push_back({.port = "swp9"});
    for (int i = 0; i < other_neighbors; ++i) {
      report.neighbors.rows.push_back({.port = fmt::format("swp{}", 10 + i),
                                       .port_id = fmt::format("{}-{}", leaf, i),
                                       .system_name = "gpu2"});
    }
    return report;
  }

  void store(const char* at_first, const char* at_second, bool reversed = false) {
    std::array night = {seeing("leaf1", at_first), seeing("leaf2", at_second)};
    if (reversed) std::ranges::reverse(night);
    database.store({.stored_at = 1'800'000'000},
                   [&](const Database::AddReport& add) { std::ranges::for_each(night, add); });
  }

  std::string peers() const {
    std::string told;
    for (const PortPeriod& period : port_history(database, plan, "gpu1:eth0")) {
      told += (period.state == PortState::linked ? to_string(period.peer) : "none") + " ";
    }
    return told;
  }
};

TEST_CASE("a port whose device is not collected has every neighbour that claims it") {
  // Short tables share a list of names, and a long one has its own.
  for (const int others : {0, 200}) {
    ClaimedPort site{.other_neighbors = others};
    site.store("gpu1", "gpu2");
    site.store("gpu1", "gpu1");
    site.store("gpu2", "gpu1", true);
    site.store("gpu1", "gpu2");
    CHECK(site.peers() == "leaf1:swp1 none leaf2:swp1 leaf1:swp1 ");
    const Connection behind(site.database.path(), false);
    CHECK(behind.number("SELECT count(*) FROM neighbor_names") == (others == 0 ? 2 : 4));
    // As in the snapshots of the first release.
    behind.execute("DELETE FROM neighbor_names; UPDATE snapshots SET names_digest = NULL");
    CHECK(site.peers() == "leaf1:swp1 none leaf2:swp1 leaf1:swp1 ");
  }
}

TEST_CASE("a table that takes the id of a pruned one does not take its names") {
  ClaimedPort site{.other_neighbors = 100};
  site.store("gpu2", "gpu2");
  site.database.remove(std::vector<int64_t>{1});
  site.store("gpu2", "gpu1");
  CHECK(site.peers() == "leaf2:swp1 ");
}

/// Only the leaves are collected, and they see each of the host's NICs by its MAC.
std::vector<DeviceReport> leaves_that_see(const std::array<int, 3>& nics, const char* serial) {
  std::vector<DeviceReport> leaves = {{.device = "leaf1", .serial = serial}, {.device = "leaf2"}};
  for (int i = 0; i < 3; ++i) {
    Table<Neighbor>& table = leaves[i / 2].neighbors;
    table.status.state = TableState::complete;
    table.rows.push_back({.port = fmt::format("swp{}", i + 1),
                          .port_id = fmt::format("02:00:00:0{}:0{}:00", nics[i], i),
                          .system_name = "gpu1",
                          .port_description = fmt::format("eth{}", i),
                          .port_subtype = IdSubtype::mac});
  }
  return leaves;
}

TEST_CASE("a port's history tells a replaced host from its NICs by all of its neighbours") {
  const Scratch scratch;
  const Plan plan = load_plan(scratch.write("cables.csv",
                                            "a_device,a_port,b_device,b_port\n"
                                            "gpu1,eth0,leaf1,swp1\n"
                                            "gpu1,eth1,leaf1,swp2\n"
                                            "gpu1,eth2,leaf2,swp3\n"));
  Database database(scratch / "zaudit.db", Database::Access::write);
  for (const auto& night : {leaves_that_see({1, 1, 1}, "SN1"), leaves_that_see({2, 2, 1}, "SN1"),
                            leaves_that_see({3, 3, 3}, "SN1"), leaves_that_see({3, 3, 3}, "SN1"),
                            leaves_that_see({3, 3, 3}, "SN2")}) {
    database.store({.stored_at = 1'800'000'000}, [&](const Database::AddReport& add) {
      for (const DeviceReport& report : night) add(report);
    });
  }
  std::string told;
  for (const PortPeriod& period : port_history(database, plan, "leaf1:swp1")) {
    for (const Replacement& it : period.replaced) {
      told += fmt::format("{}: {}. ", period.first_snapshot, name_of(it.part));
    }
  }
  CHECK(told == "2: nic. 3: host. 5: switch. ");
  const std::vector<DatedReplacement> of_leaf = device_history(database, plan, "leaf1");
  REQUIRE(of_leaf.size() == 1);
  CHECK(of_leaf[0].snapshot == 5);
}

}  // namespace
}  // namespace zaudit::testing
