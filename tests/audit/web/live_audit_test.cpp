#include <algorithm>
#include <future>

#include "tests/audit/web/aisle.h"

namespace zaudit::testing {
namespace {

const Endpoint kRail0{"gpu0001", "gpu0p0"};
const Endpoint kRail1{"gpu0001", "gpu1p0"};
const Endpoint kRail2{"gpu0001", "gpu2p0"};
const std::vector<std::string> kSwappedDevices{"gpu0001", "leaf001", "leaf003"};

TEST_CASE("a health fault that a later snapshot does not measure still bars a pass") {
  Aisle aisle;
  const auto with_error_rate = [&](double rate) {
    std::vector<DeviceReport> all = aisle.reports();
    const auto host = std::ranges::find(all, kRail0.device, &DeviceReport::device);
    host->ports = {{.state = TableState::partial, .captured_at = aisle.clock},
                   {{.name = kRail0.port, .readings = {.pre_fec_ber = rate}}}};
    return all;
  };
  aisle.store(with_error_rate(1e-3));
  aisle.serve();
  CHECK(aisle.verdict() == "fail");
  aisle.recheck({"gpu0001"});
  CHECK(aisle.verdict() == "incomplete");
  aisle.recheck({"leaf001"});
  aisle.serve();
  CHECK(aisle.verdict() == "incomplete");
  aisle.audit->add(with_error_rate(1e-9));
  CHECK(aisle.verdict() == "pass");
}

TEST_CASE("a warning about a link is not settled by going out of sight, nor by a short silence") {
  Aisle aisle;
  HealthFaults faults;
  std::string id;
  const auto sampled = [&](int seconds_later, std::optional<uint64_t> link_changes) {
    aisle.clock += seconds_later;
    std::vector<DeviceReport> all = aisle.reports();
    std::ranges::find(all, kRail0.device, &DeviceReport::device)->ports = {
        {.state = TableState::partial, .captured_at = aisle.clock},
        {{.name = kRail0.port, .readings = {.link_changes = link_changes}}}};
    if (!aisle.audit) {
      aisle.store(all);
      aisle.serve();
    } else {
      aisle.audit->add(all);
    }
    aisle.audit->view([&](const LiveView& view) {
      faults.advance(view.report);
      for (const Finding& finding : view.report.result.findings) {
        if (finding.traits.counters) id = finding.id;
      }
    });
    return faults.is_unsettled(id);
  };
  CHECK_FALSE(sampled(0, 2));
  CHECK(sampled(100, 8));
  CHECK(sampled(5, 8));
  CHECK(sampled(100, std::nullopt));
  CHECK_FALSE(sampled(5, 8));
}

TEST_CASE("a step is proven only once its plugs are moved and seen afresh") {
  Aisle aisle;
  aisle.swap(kRail0, kRail1);
  aisle.start();
  aisle.recheck(kSwappedDevices);
  CHECK(aisle.checklist() == "open: swap");
  aisle.swap(kRail0, kRail1);
  aisle.recheck({"leaf008"});
  CHECK(aisle.checklist() == "open: swap");
  aisle.recheck(kSwappedDevices);
  CHECK(aisle.checklist() == "proven: swap+");
  CHECK(aisle.verdict() == "pass");

  SUBCASE("the proof outlasts a restart") {
    aisle.serve();
    CHECK(aisle.checklist() == "proven: swap+");
  }
  SUBCASE("devices that fall silent do not take the proof away") {
    aisle.fail_to_reach(kSwappedDevices);
    CHECK(aisle.checklist() == "proven: swap+");
    CHECK(aisle.verdict() == "incomplete");
    aisle.serve();
    CHECK(aisle.checklist() == "proven: swap+");
  }
  SUBCASE("a fault that comes back opens it again") {
    aisle.swap(kRail0, kRail1);
    aisle.recheck(kSwappedDevices);
    CHECK(aisle.checklist() == "open: swap");
  }
  SUBCASE("a new whole snapshot starts a new checklist") {
    aisle.store(aisle.reports());
    CHECK(aisle.tasks().empty());
  }
}

TEST_CASE("devices that stop answering prove nothing, and the instruction stays") {
  Aisle aisle;
  aisle.swap(kRail0, kRail1);
  aisle.start();
  aisle.swap(kRail0, kRail1);
  aisle.fail_to_reach(kSwappedDevices);
  CHECK(aisle.checklist() == "unproven: swap");
  CHECK(aisle.verdict() == "incomplete");
  aisle.recheck(kSwappedDevices);
  CHECK(aisle.checklist() == "proven: swap+");
  CHECK(aisle.tasks().size() == 1);
}

TEST_CASE("tables that are older than the snapshot prove nothing, however late they are stored") {
  Aisle aisle;
  std::vector<DeviceReport> older = aisle.reports({"leaf001", "leaf003"});
  aisle.swap(kRail0, kRail1);
  aisle.start();
  aisle.store(older, {"leaf001", "leaf003"});
  aisle.fail_to_reach({"gpu0001"});
  CHECK(aisle.checklist() == "open: swap");
  CHECK(aisle.verdict() == "fail");
}

TEST_CASE("a ring is proven step by step, under one key") {
  Aisle aisle;
  aisle.swap(kRail0, kRail1);
  aisle.swap(kRail0, kRail2);
  aisle.start();
  const Task ring = aisle.tasks().at(0);
  CHECK(aisle.checklist() == "open: swap swap");
  aisle.swap(ring.steps[0].step.a, ring.steps[0].step.b);
  aisle.recheck();
  CHECK(aisle.checklist() == "open: swap+ swap");
  const Task rest = aisle.tasks().at(0);
  CHECK(rest.key == ring.key);
  aisle.swap(rest.steps[1].step.a, rest.steps[1].step.b);
  aisle.recheck();
  CHECK(aisle.checklist() == "proven: swap+ swap+");
}

TEST_CASE("a wrong move gets new steps in the same place") {
  Aisle aisle;
  aisle.swap(kRail0, kRail1);
  aisle.start();
  aisle.swap(kRail0, kRail2);
  aisle.recheck();
  CHECK(aisle.checklist() == "open: swap swap");
}

TEST_CASE("an old table does not bring a step back when the fresh ones are lost") {
  Aisle aisle;
  aisle.swap(kRail0, kRail1);
  aisle.start();
  aisle.swap(kRail0, kRail1);
  aisle.recheck({"leaf001", "leaf003"});
  aisle.fail_to_reach({"leaf001", "leaf003"});
  CHECK(aisle.checklist().starts_with("unproven: swap"));
  CHECK(aisle.verdict() != "pass");
  aisle.recheck(kSwappedDevices);
  CHECK(aisle.checklist() == "proven: swap+");
}

TEST_CASE("a repair that arose and was proven between two starts is still on the list") {
  Aisle aisle;
  aisle.start();
  aisle.swap(kRail0, kRail1);
  aisle.recheck(kSwappedDevices);
  aisle.recheck({"leaf008"});
  aisle.swap(kRail0, kRail1);
  aisle.recheck(kSwappedDevices);
  const std::string key = aisle.tasks().at(0).key;
  aisle.serve();
  CHECK(aisle.checklist() == "proven: swap+");
  CHECK(aisle.tasks().at(0).key == key);
}

TEST_CASE("two repairs that a slip joins answer to both keys, in both racks") {
  Aisle aisle;
  aisle.plan.devices[aisle.plan.find_device("gpu0001")].rack = "R1";
  aisle.plan.devices[aisle.plan.find_device("gpu0002")].rack = "R2";
  const Endpoint other{"gpu0002", "gpu4p0"};
  aisle.swap(kRail0, kRail1);
  aisle.swap(other, {"gpu0002", "gpu5p0"});
  aisle.start();
  const std::vector<Task> before = aisle.tasks();
  REQUIRE(before.size() == 2);
  aisle.swap(kRail0, other);
  aisle.recheck();
  const std::vector<Task> after = aisle.tasks();
  REQUIRE(after.size() == 1);
  for (const Task& task : before) {
    CHECK(after[0].answers_to(task.key));
    CHECK(after[0].is_in(task.rack));
  }
}

TEST_CASE("the status does not wait for a view that is in use") {
  Aisle aisle;
  aisle.start();
  aisle.audit->view([&](const LiveView& view) {
    const LiveStatus status =
        std::async(std::launch::async, [&] { return aisle.audit->status(); }).get();
    CHECK(status.revision == view.status.revision);
  });
}

TEST_CASE("an extra cable is proven gone only by an end that answers") {
  Aisle aisle;
  const PortId spare = aisle.wiring.add_spare_port(aisle.plan.find_device("leaf001"));
  aisle.wiring.connect(spare, aisle.wiring.add_spare_port(aisle.plan.find_device("leaf003")));
  aisle.start();
  CHECK(aisle.checklist() == "open: remove");
  aisle.fail_to_reach({"leaf001", "leaf003"});
  CHECK(aisle.checklist() == "unproven: remove");
  aisle.wiring.unplug(spare);
  aisle.recheck({"leaf001", "leaf003"});
  CHECK(aisle.checklist() == "proven: remove+");
}

TEST_CASE("another program's snapshot of some devices counts, under any of their names") {
  Aisle aisle;
  aisle.swap(kRail0, kRail1);
  aisle.start();
  aisle.swap(kRail0, kRail1);
  std::vector<DeviceReport> fresh = aisle.reports(kSwappedDevices);
  for (DeviceReport& report : fresh) report.device = report.device.str() + ".dc1.example";
  aisle.store(fresh, {"gpu0001"});
  CHECK(aisle.checklist() == "proven: swap+");
}

TEST_CASE("output from before the audit proves nothing, even of a device that the audit lacks") {
  Aisle aisle;
  const std::vector<DeviceReport> last_month = aisle.reports({"leaf001"});
  aisle.wiring.unplug(aisle.port(kRail0));
  std::vector<DeviceReport> tonight = aisle.reports();
  std::erase_if(tonight, [](const DeviceReport& report) { return report.device == "leaf001"; });
  aisle.store(tonight);
  aisle.serve();
  CHECK(aisle.checklist() == "open: connect");
  aisle.store(last_month, {"leaf001"});
  CHECK(aisle.checklist() == "open: connect");
}

TEST_CASE("with no whole snapshot, nothing passes until every cable is seen") {
  Aisle aisle;
  aisle.serve();
  CHECK(aisle.verdict() == "incomplete");
  aisle.recheck({"gpu0001"});
  CHECK(aisle.verdict() == "incomplete");
  aisle.recheck();
  CHECK(aisle.verdict() == "pass");
}

TEST_CASE_FIXTURE(Aisle, "a cleaning that is proven ticks none of the steps that would follow it") {
  const auto receiving = [&](double dbm) {
    std::vector<DeviceReport> all = reports();
    for (DeviceReport& report : all) {
      if (report.device != "gpu0001") continue;
      report.ports.status = {.state = TableState::partial, .captured_at = clock};
      PortFacts& row = report.ports.rows.emplace_back(PortFacts{.name = "gpu0p0"});
      row.rx_low_alarm_dbm = -9;
      row.readings.rx_power_dbm = {dbm};
    }
    return all;
  };
  store(receiving(-12));
  serve();
  CHECK(checklist().starts_with("open: inspect inspect"));
  audit->add(receiving(-1));
  CHECK(checklist() == "proven: inspect+");
  CHECK(tasks().at(0).steps.at(0).step.task == InspectTask::clean);
  audit->add(receiving(-12));
  CHECK(checklist().starts_with("open: inspect inspect"));
}

TEST_CASE_FIXTURE(Aisle, "a re-check of a device that missed the night finds its new errors") {
  const auto counting = [&](std::vector<DeviceReport> all, uint64_t errors) {
    for (DeviceReport& report : all) {
      if (report.device != "gpu0001") continue;
      report.ports.status = {.state = TableState::partial, .captured_at = clock};
      report.ports.rows.push_back({.name = "gpu0p0", .readings = {.crc_errors = errors}});
    }
    return all;
  };
  store(counting(reports(), 5));
  start();
  CHECK(verdict() == "pass");
  audit->add(counting(reports({"gpu0001"}), 5000));
  CHECK(verdict() == "fail");
  serve();
  CHECK(verdict() == "fail");
}

}  // namespace
}  // namespace zaudit::testing
