#include <fmt/format.h>

#include <algorithm>

#include "tests/rules/repair/hall.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

// Eight hosts and sixteen switches. Host h is on leaf 2h, and its GPU g on leaf 2g+1, port h.
constexpr const char* kSquareZCube = "zcube: {gpus: 64, gpus_per_switch: 8}\n";

std::string steps_in(const Audited& audited) {
  return fmt::format("{}", fmt::join(audited.steps(), "; "));
}

struct CauseCase {
  const char* settings;
  void (*spoil)(Hall& hall);
  const char* causes;
  const char* steps;
};

const CauseCase kCauseCases[] = {
    {"", [](Hall&) {}, "", ""},
    {"", [](Hall& it) { it.swap("gpu0001:gpu0p0", "gpu0001:gpu1p0"); }, "swap",
     "swap gpu0001:gpu0p0 gpu0001:gpu1p0"},
    {"", [](Hall& it) { it.swap("gpu0001:gpu0p0", "gpu0002:gpu0p0"); }, "swap",
     "swap leaf001:swp1 leaf001:swp2"},
    {"", [](Hall& it) { it.swap("leaf002:swp1", "leaf002:swp2"); }, "swap",
     "swap gpu0001:gpu0p1 gpu0001:gpu1p1"},
    {"", [](Hall& it) { it.swap("gpu0003:gpu2p0", "gpu0003:gpu2p1"); }, "crossed-nic",
     "swap gpu0003:gpu2p0 gpu0003:gpu2p1"},
    {"", [](Hall& it) { it.swap("leaf001:swp1", "leaf001:swp40"); }, "move",
     "move leaf001:swp40 leaf001:swp1"},
    {"", [](Hall& it) { it.unplug("leaf001:swp1"); }, "missing",
     "connect gpu0001:gpu0p0 leaf001:swp1"},
    {"", [](Hall& it) { it.connect("leaf001:swp40", "leaf003:swp41"); }, "extra",
     "remove leaf001:swp40 leaf003:swp41"},
    {"",
     [](Hall& it) { it.swap("leaf001:swp1", "leaf001:swp3").swap("leaf001:swp1", "leaf001:swp7"); },
     "ring", "swap leaf001:swp1 leaf001:swp3; swap leaf001:swp3 leaf001:swp7"},
    {"",
     [](Hall& it) {
       it.swap("leaf001:swp16", "leaf001:swp17").swap("leaf001:swp15", "leaf001:swp16");
       it.swap("leaf001:swp14", "leaf001:swp15");
     },
     "shifted-row",
     "move leaf001:swp15 leaf001:swp14; move leaf001:swp16 leaf001:swp15; "
     "move leaf001:swp17 leaf001:swp16"},
    {"",
     [](Hall& it) { it.swap("leaf001:swp2", "leaf001:swp3").swap("leaf001:swp1", "leaf001:swp2"); },
     "shifted-row", "swap leaf001:swp1 leaf001:swp2; swap leaf001:swp2 leaf001:swp3"},
    {"", [](Hall& it) { it.swap_all("gpu0002:", "gpu0005:"); }, "swap-devices",
     "swap-devices gpu0002 gpu0005"},
    {"", [](Hall& it) { it.swap_all("leaf001:", "leaf002:"); }, "swap-devices",
     "swap-devices leaf001 leaf002"},
    {"", [](Hall& it) { it.swap_all("gpu0002:", "gpu002:"); }, "swap-devices",
     "swap-devices gpu002 gpu0002"},
    {"", [](Hall& it) { it.swap_all("gpu0001:", "gpu0002:").swap_all("gpu0002:", "gpu0003:"); },
     "swap-devices", "swap-devices gpu0002 gpu0003; swap-devices gpu0001 gpu0002"},
    {"", [](Hall& it) { it.unplug("gpu0001:gpu0p0").swap_all("gpu0001:", "gpu0005:"); },
     "swap-devices missing", "swap-devices gpu0001 gpu0005; connect gpu0001:gpu0p0 leaf001:swp1"},
    {"", [](Hall& it) { it.unplug_all("leaf004:"); }, "dark-device", "inspect leaf004"},
    {"", [](Hall& it) { it.unplug_all("leaf004:").unplug_all("gpu0002:"); },
     "dark-device dark-device", "inspect gpu0002; inspect leaf004"},
    {"hosts: {absent: gpu0008}", [](Hall& it) { it.swap("leaf001:swp7", "leaf001:swp8"); }, "move",
     "move leaf001:swp8 leaf001:swp7"},
    {"switches: {breakout: 4}", [](Hall& it) { it.swap_all("leaf001:swp1s", "leaf001:swp3s"); },
     "swap-cages", "swap-cages leaf001:swp1 leaf001:swp3"},
    {"switches: {breakout: 4}", [](Hall& it) { it.swap_all("leaf001:swp1s", "leaf001:swp9s"); },
     "swap-cages", "swap-cages leaf001:swp9 leaf001:swp1"},
    {"switches: {breakout: 4}", [](Hall& it) { it.unplug_all("leaf001:swp2s"); }, "dark-cage",
     "inspect leaf001:swp2"},
    {"switches: {breakout: 4}", [](Hall& it) { it.swap("leaf001:swp1s0", "leaf001:swp1s1"); },
     "swap", "swap gpu0001:gpu0p0 gpu0002:gpu0p0"},
    {"switches: {breakout: 4, lane_plugs: true}",
     [](Hall& it) { it.swap("leaf001:swp1s0", "leaf001:swp1s1"); }, "swap",
     "swap leaf001:swp1s0 leaf001:swp1s1"},
    {"switches: {breakout: 4}", [](Hall& it) { it.swap("leaf001:swp1s0", "leaf001:swp9s2"); },
     "move", "remove gpu0001:gpu0p0 leaf001:swp9s2; connect gpu0001:gpu0p0 leaf001:swp1s0"},
};

}  // namespace

TEST_CASE("one cause is one repair") {
  for (const CauseCase& row : kCauseCases) {
    const Plan plan = plan_from_yaml(kSquareZCube + std::string(row.settings));
    Hall hall(plan);
    row.spoil(hall);
    const Audited audited(plan, hall);
    INFO(std::string(row.steps));
    CHECK(audited.causes() == std::string(row.causes));
    CHECK(steps_in(audited) == std::string(row.steps));
    CHECK(replay(plan, hall, audited.result) == "");
    CHECK(audited.result.patterns.empty());
  }
}

TEST_CASE("work is in one rack where it can be, in the order of racks and units, with labels") {
  Plan plan = plan_from_yaml(kSquareZCube);
  const auto put = [&](const char* name, const char* rack, uint32_t unit) {
    plan.devices[plan.find_device(name)].rack = rack;
    plan.devices[plan.find_device(name)].unit = unit;
  };
  put("gpu0001", "R10", 4);
  put("gpu0002", "R2", 20);
  put("gpu0003", "R2", 8);
  put("leaf001", "R7", 40);
  put("leaf003", "R7", 41);
  plan.cables[0].notes = std::make_shared<const CableNotes>(CableNotes{.label = "C-17"});
  Hall hall(plan);
  hall.swap("gpu0001:gpu0p0", "gpu0002:gpu1p0");
  for (const std::string host : {"gpu0001", "gpu0002", "gpu0003", "gpu0004"}) {
    hall.swap(host + ":gpu" + host.back() + "p1", host + ":gpu7p1");
  }
  const Audited audited(plan, hall);
  CHECK(steps_in(audited) ==
        "swap gpu0003:gpu3p1 gpu0003:gpu7p1; swap gpu0002:gpu2p1 gpu0002:gpu7p1; "
        "swap leaf001:swp1 leaf003:swp2; swap gpu0001:gpu1p1 gpu0001:gpu7p1; "
        "swap gpu0004:gpu4p1 gpu0004:gpu7p1");
  CHECK(audited.result.repairs[2].rack == "R7");
  CHECK(
      audited.result.repairs[2].steps[0].text ==
      "Exchange the plugs in cage 1 (swp1) of leaf001 (rack R7, U40) and cage 2 (swp2) of leaf003 "
      "(rack R7, U41). Then cage 1 (swp1) of leaf001 goes to gpu0001:gpu0p0 (cable C-17), and "
      "cage 2 (swp2) of leaf003 goes to gpu0002:gpu1p0.");
}

TEST_CASE("servers that were racked as they came need no hands") {
  Plan plan = plan_from_yaml(kSquareZCube);
  const auto mac_of = [&](std::string_view host) {
    return Mac{0x020000000001} + plan.find_device(host);
  };
  for (const char* host : {"gpu0002", "gpu0005"}) {
    Device& device = plan.devices[plan.find_device(host)];
    device.rack = std::string("R") + host[6];
    device.macs = {mac_of(host)};
  }
  Snapshot snapshot =
      Hall(plan).swap_all("gpu0002:", "gpu0005:").snapshot(plan, {"gpu0002", "gpu0005"});
  CHECK(Audited(plan, snapshot).result.repairs.at(0).racks == std::vector<Text>{"R2", "R5"});
  for (DeviceReport& report : snapshot.devices) {
    for (Neighbor& row : report.neighbors.rows) {
      if (row.system_name != "gpu0002" && row.system_name != "gpu0005") continue;
      row.chassis_id = format_mac(mac_of(row.system_name));
      row.system_name = {};
    }
  }
  const Audited audited(plan, snapshot);
  REQUIRE(audited.result.repairs.size() == 1);
  CHECK_HAS(audited.result.repairs[0].instruction, "Move nothing");
  CHECK(audited.result.repairs[0].racks.empty());
}

TEST_CASE("a waived finding needs no work") {
  Plan plan = plan_from_yaml(kSquareZCube);
  plan.policy.waivers.push_back({.rule = "miscabled", .device = "leaf001", .reason = "bad port"});
  Hall hall(plan);
  hall.swap("leaf001:swp1", "leaf001:swp40").swap("leaf003:swp1", "leaf003:swp40");
  CHECK(steps_in(Audited(plan, hall)) == "move leaf003:swp40 leaf003:swp1");
}

TEST_CASE("doubtful evidence sends nobody to a cable") {
  const Plan plan = plan_from_yaml(kSquareZCube);
  Hall hall(plan);
  const auto report_of = [](Snapshot& snapshot, const char* name) -> DeviceReport& {
    return *std::ranges::find(snapshot.devices, Text(name), &DeviceReport::device);
  };
  SUBCASE("both ends were not collected") {
    const Audited audited(plan, hall.snapshot(plan, {"leaf001", "gpu0001", "gpu0002"}));
    CHECK(steps_in(audited) == "inspect leaf001");
    CHECK(audited.causes() == "not-collected");
    CHECK(audited.result.repairs[0].gpu_count == 0);
  }
  SUBCASE("half of a swap is seen") {
    hall.swap("gpu0001:gpu0p0", "gpu0002:gpu1p0");
    const Audited audited(plan, hall.snapshot(plan, {"leaf001", "gpu0002"}));
    CHECK(steps_in(audited) == "inspect gpu0002; inspect leaf001");
  }
  SUBCASE("ports are disabled") {
    Snapshot snapshot = hall.unplug("leaf001:swp1").unplug("leaf001:swp2").snapshot(plan);
    report_of(snapshot, "leaf001").ports = {
        {.state = TableState::partial},
        {{.name = "swp1", .enabled = false}, {.name = "swp2", .enabled = false}}};
    const Audited audited(plan, snapshot);
    CHECK(steps_in(audited) == "inspect leaf001");
    CHECK(audited.causes() == "port-config");
    CHECK(audited.result.repairs[0].findings.size() == 3);
    CHECK_HAS(audited.result.repairs[0].steps[0].text, "enable cage 1 (swp1) and cage 2 (swp2)");
  }
  SUBCASE("the wrong device is known, but not its port") {
    hall.swap("gpu0001:gpu0p0", "gpu0001:gpu1p0");
    Snapshot snapshot = hall.snapshot(plan, {"leaf001", "leaf003"});
    for (Neighbor& row : report_of(snapshot, "gpu0001").neighbors.rows) {
      if (row.port == "gpu0p0" || row.port == "gpu1p0") row.port_id = "517";
    }
    const Audited audited(plan, snapshot);
    CHECK(audited.result.cables.miscabled == 2);
    CHECK(steps_in(audited) == "inspect gpu0001");
    CHECK_HAS(audited.result.repairs[0].summary, "2 cables of gpu0001 are wrong");
  }
}

TEST_CASE("a module is not pulled while it may carry a right cable") {
  const Plan plan = plan_from_yaml(kSquareZCube + std::string("switches: {breakout: 4}"));
  Hall hall(plan);
  SUBCASE("half of the legs are unverified") {
    hall.swap("leaf001:swp1s2", "leaf001:swp2s2").swap("leaf001:swp1s3", "leaf001:swp2s3");
    const Audited audited(
        plan, hall.snapshot(plan, {"leaf001", "gpu0001", "gpu0002", "gpu0005", "gpu0006"}));
    CHECK(steps_in(audited) == "inspect leaf001; inspect leaf001");
    CHECK(audited.causes() == "unverified not-collected");
    CHECK(audited.result.repairs[0].summary ==
          "The modules in cage 1 of leaf001 and cage 2 of leaf001 may be mixed up, or only some "
          "of their legs: 4 legs cannot be verified");
    CHECK(replay(plan, hall, audited.result) == "");
  }
  SUBCASE("most of the legs show the exchange") {
    hall.swap_all("leaf001:swp1s", "leaf001:swp2s");
    const Audited audited(plan, hall.snapshot(plan, {"leaf001", "gpu0001", "gpu0005"}));
    CHECK(audited.steps().at(0) == "swap-cages leaf001:swp1 leaf001:swp2");
  }
  SUBCASE("a right cable joins like legs of the two") {
    hall.swap_all("leaf001:swp3s", "leaf002:swp3s");
    REQUIRE(hall.far_end("leaf001:swp3s0") == "leaf002:swp3s0");
    const Audited audited(plan, hall);
    CHECK(audited.causes() == "swap swap swap");
    CHECK(replay(plan, hall, audited.result) == "");
  }
}

TEST_CASE("a repeated mistake is named once") {
  const auto pattern_of = [](const std::string& settings, int times, const char* a, const char* b) {
    const Plan plan = plan_from_yaml(kSquareZCube + settings);
    Hall hall(plan);
    for (int i = 0; i < times; ++i) {
      hall.swap(fmt::format(fmt::runtime(a), i % 8 + 1, i / 8, 2 * i + 1),
                fmt::format(fmt::runtime(b), i % 8 + 1, i / 8, 2 * i + 1));
    }
    const Audited audited(plan, hall);
    REQUIRE(audited.result.patterns.size() == 1);
    const Pattern& pattern = audited.result.patterns[0];
    CHECK(pattern.repairs.size() == times);
    return pattern.summary + ". " + pattern.likely_cause;
  };
  CHECK_HAS(pattern_of("", 64, "gpu000{0}:gpu{1}p0", "gpu000{0}:gpu{1}p1"),
            "Every NIC has its ports crossed. The plan's first_port is wrong: set first_port: "
            "single-rail");
  CHECK_HAS(pattern_of("", 5, "gpu000{0}:gpu{1}p0", "gpu000{0}:gpu{1}p1"),
            "5 of 64 NICs have their ports crossed. They were cabled");
  CHECK_HAS(pattern_of("", 8, "gpu000{0}:gpu2p0", "gpu000{0}:gpu5p0"), "hosts.ports");
  CHECK_HAS(pattern_of("switches: {breakout: 4}", 8, "leaf{2:03}:swp1s1", "leaf{2:03}:swp1s2"),
            "shuffle box or breakout cable has its lanes in another order");
}

}  // namespace zaudit::testing
