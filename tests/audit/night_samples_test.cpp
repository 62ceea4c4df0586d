#include "audit/pipeline/night_samples.h"

#include <fmt/format.h>

#include <random>

#include "db/connection.h"
#include "rules/resolve/baselines.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

constexpr Timestamp kNight = 1'700'000'000;
constexpr uint32_t kCables = 6;

Plan two_switch_plan() {
  Plan plan;
  const DeviceId leaf = plan.add_device("leaf1");
  const DeviceId spine = plan.add_device("spine1");
  for (uint32_t i = 1; i <= kCables; ++i) {
    plan.add_cable(leaf, fmt::format("swp{}", i), spine, fmt::format("swp{}", i));
  }
  return plan;
}

/// Ports with any mix of counters and times, planned or not, linked as planned, elsewhere or not.
DeviceReport random_report(const Text& device, const Text& peer, std::mt19937_64& random) {
  const auto one_in = [&](uint64_t count) { return random() % count == 0; };
  const auto some_time = [&] { return kNight - static_cast<Timestamp>(random() % 90); };
  DeviceReport report{.device = device};
  if (one_in(2)) report.uptime_seconds = random() % 1000;
  report.ports.status = {.state = TableState::partial,
                         .format = one_in(2) ? "ethtool" : "",
                         .captured_at = some_time()};
  report.neighbors.status = {.state = one_in(4) ? TableState::partial : TableState::complete,
                             .captured_at = some_time()};
  for (uint32_t i = 1; i <= kCables + 2; ++i) {
    const Text name = fmt::format("swp{}", i);
    if (!one_in(3)) {
      report.neighbors.rows.push_back(
          {.port = name, .port_id = name, .system_name = one_in(5) ? "stranger" : peer});
    }
    if (i > 1 && one_in(8)) continue;
    PortFacts& port = report.ports.rows.emplace_back(PortFacts{.name = name, .link_up = one_in(2)});
    if (one_in(4)) port.readings.sampled_at = some_time();
    if (one_in(2)) port.readings.rx_bytes = random();
    for (const Counter counter : kCounters) {
      if (i == 1 || one_in(4)) port.readings.*counter = random() >> (random() % 64);
    }
  }
  return report;
}

/// Every field but the port's own name.
std::string in_words(const PortSample& sample) {
  const auto word = [](const auto& value) { return value ? std::to_string(*value) : "-"; };
  std::string words = fmt::format(
      "{} {} {} {} {} {} {} {}", sample.at, sample.stored_at, word(sample.uptime_seconds),
      sample.formats.view(), sample.no_link, word(sample.heard), word(sample.rx_bytes),
      sample.heard ? "" : sample.peer_device.str() + ":" + sample.peer_port.str());
  for (const auto& count : sample.counts) words += " " + word(count);
  return words;
}

struct CheckedNights {
  /// Stores a night, and keeps its samples.
  Snapshot add_night(uint64_t seed) {
    std::mt19937_64 random(seed);
    const SnapshotInfo info{.stored_at = kNight, .source = "test"};
    Snapshot snapshot = database.load(database.store(info, [&](const Database::AddReport& add) {
      add(random_report("leaf1", "spine1", random));
      add(random_report("spine1", "leaf1", random));
    }));
    NightSamples::keep(plan, {}, snapshot.info, NightSamples::pack(plan, resolve(plan, snapshot)),
                       database);
    return snapshot;
  }
  bool serves(const SnapshotInfo& info) const {
    return NightSamples::read(plan, {}, info, database) != nullptr;
  }

  Scratch scratch;
  Database database{scratch / "test.db", Database::Access::write};
  Plan plan = two_switch_plan();
};

TEST_CASE_FIXTURE(CheckedNights, "packed samples are those that the snapshot gives") {
  size_t unplanned = 0;
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    const Snapshot snapshot = add_night(seed);
    const Fabric fabric = resolve(plan, snapshot);
    const auto night = NightSamples::read(plan, {}, snapshot.info, database);
    REQUIRE((night != nullptr));
    for (PortId id = 0; id < fabric.ports.size(); ++id) {
      const PortFacts* facts = fabric.ports[id].facts;
      const PortSample* packed = night->counters_of(fabric, id);
      const bool counted = facts != nullptr && has_counters(facts->readings);
      CHECK((packed != nullptr ? in_words(*packed) : "") ==
            (counted ? in_words(sample_of(plan, fabric, id)) : ""));
      if (id >= plan.ports.size()) {
        unplanned += counted ? 1 : 0;
      } else {
        CHECK(in_words(night->neighbor_sample_of(id).value_or(PortSample())) ==
              in_words(neighbor_sample_of(fabric, id).value_or(PortSample())));
      }
    }
  }
  CHECK(unplanned > 100);
}

TEST_CASE_FIXTURE(CheckedNights, "packed samples serve only while nothing has changed") {
  SnapshotInfo info = add_night(1).info;
  CHECK(serves(info));
  SUBCASE("another cable") {
    plan.add_cable(0, "swp7", 1, "swp7");
  }
  SUBCASE("another name for a device") {
    plan.devices[0].aliases = {"stranger"};
  }
  SUBCASE("a cage that is split") {
    plan.ports[0].legs = 2;
  }
  SUBCASE("another kind of link") {
    plan.cables[0].infiniband = true;
  }
  SUBCASE("another time") {
    --info.stored_at;
  }
  SUBCASE("damage") {
    Connection(scratch / "test.db", false)
        .execute("UPDATE packed_samples SET bytes = bytes || 'x'");
  }
  SUBCASE("pruning") {
    database.remove(std::vector{info.id});
  }
  CHECK(!serves(info));
}

TEST_CASE_FIXTURE(CheckedNights, "only the last two nights keep packed samples") {
  const std::array nights = {add_night(1).info, add_night(2).info, add_night(3).info};
  CHECK(!serves(nights[0]));
  CHECK(serves(nights[1]));
  CHECK(serves(nights[2]));
}

}  // namespace
}  // namespace zaudit::testing
