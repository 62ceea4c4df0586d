#include "rules/topology/impact.h"

#include <algorithm>

#include "rules/topology/paths.h"
#include "tests/rules/repair/hall.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

/// Follows every planned path of every pair, and looks for each hop in the hall.
uint64_t pairs_lost_by_loop(const Plan& plan, const Hall& hall) {
  std::set<std::pair<std::string, std::string>> joined;
  for (const auto& [near, far] : hall.far_ends()) {
    joined.emplace(near.starts_with("gpu") ? near : device_in(near), device_in(far));
  }
  const auto is_lost = [&](const PathHop& hop) {
    auto [near, far] = link_of(plan, hop.cables[0]);
    return !joined.contains(
        {near.device.view().starts_with("gpu") ? to_string(near) : near.device.str(),
         far.device.str()});
  };
  const auto is_absent = [&](uint32_t gpu) {
    return plan.devices[gpu / plan.gpus_per_host()].absent;
  };
  uint64_t lost = 0;
  for (uint32_t a = 0; a < plan.gpus(); ++a) {
    for (uint32_t b = 0; b < a; ++b) {
      if (is_absent(a) || is_absent(b)) continue;
      lost += std::ranges::any_of(planned_paths(plan, b, a), [&](const Path& path) {
        return std::ranges::any_of(path, is_lost);
      });
    }
  }
  return lost;
}

std::vector<CableId> cables_not_ok(const Fabric& fabric) {
  std::vector<CableId> cables;
  for (CableId cable = 0; cable < fabric.states.size(); ++cable) {
    if (fabric.states[cable] != CableState::ok) cables.push_back(cable);
  }
  return cables;
}

}  // namespace

TEST_CASE("counted pairs equal a loop over all pairs") {
  for (const char* text :
       {"zcube: {gpus: 16, gpus_per_switch: 4}",
        "zcube: {gpus: 18, gpus_per_switch: 6, gpus_per_host: 2, links_per_pair: 1}",
        "zcube: {gpus: 12, gpus_per_switch: 3, gpus_per_host: 2, first_port: single-rail}",
        ("zcube: {gpus: 12, gpus_per_switch: 4, gpus_per_host: 2, planes: 2}\n"
         "hosts: {absent: gpu0002}"),
        "clos: {gpus: 8, radix: 8, planes: 2, gpus_per_host: 2}",
        "clos: {gpus: 12, radix: 8, planes: 2, gpus_per_host: 2, rails: true}",
        "clos: {gpus: 14, radix: 4, gpus_per_host: 2}"}) {
    const Plan plan = plan_from_yaml(text);
    for (unsigned seed = 0; seed < 10; ++seed) {
      std::mt19937 random(seed);
      Hall hall(plan);
      for (unsigned faults = seed % 3; faults > 0; --faults) add_random_fault(plan, hall, random);
      for (unsigned faults = seed; faults > 0; --faults) {
        // The links between switches come last.
        const size_t cable = plan.cables.size() - 1 - random() % (plan.cables.size() / 3);
        hall.unplug(to_string(link_of(plan, cable)[0]));
      }
      const Audited audited(plan, hall);
      const Hops hops(plan, audited.fabric);
      Repair all;
      Impact(plan, hops).measure(cables_not_ok(audited.fabric), all);
      INFO(std::string(text), ", seed ", seed);
      CHECK(all.gpu_pairs == pairs_lost_by_loop(plan, hall));
    }
  }
}

TEST_CASE("each repair gives its own impact") {
  const Plan plan = plan_from_yaml("zcube: {gpus: 64, gpus_per_switch: 8}");
  Hall hall(plan);
  hall.unplug("gpu0001:gpu1p0").swap("leaf001:swp3", "leaf001:swp4").unplug("leaf003:swp9");
  const Audited audited(plan, hall);
  REQUIRE(audited.causes() == "missing swap missing");
  const std::vector<Repair>& repairs = audited.result.repairs;
  CHECK(repairs[0].gpus == std::vector<uint32_t>{1});
  CHECK(repairs[0].gpu_pairs == 63 - 7);
  CHECK(repairs[1].gpus == std::vector<uint32_t>{16, 24});
  CHECK(repairs[1].gpu_pairs == 0);
  CHECK(repairs[2].gpu_count == 15);
  CHECK(repairs[2].gpu_pairs == 7 * 7);
}

TEST_CASE("in a deeper ZCube, a GPU keeps the partners on its other switches") {
  const Plan plan =
      plan_from_yaml("zcube: {gpus: 27, gpus_per_switch: 3, gpus_per_host: 1, levels: 3}");
  const Hall hall = Hall(plan).unplug("gpu0001:gpu0p2");
  CHECK(Audited(plan, hall).result.repairs.at(0).gpu_pairs == pairs_lost_by_loop(plan, hall));
}

TEST_CASE("a long work order stops listing the GPUs behind switches, and still counts them") {
  const Plan plan = plan_from_yaml("zcube: {gpus: 256, gpus_per_switch: 128, links_per_pair: 1}");
  const Audited audited(plan, Hall(plan).unplug("leaf001:swp129").unplug("gpu0032:gpu7p0"));
  const Hops hops(plan, audited.fabric);
  const std::vector<CableId> cables = cables_not_ok(audited.fabric);
  Impact impact(plan, hops, 1);
  Repair first;
  Repair second;
  impact.measure(cables, first);
  impact.measure(cables, second);
  CHECK(first.gpus.size() == 128 + 64 + 1);
  CHECK(second.gpus == std::vector<uint32_t>{255});
  CHECK(second.gpu_count == first.gpus.size());
}

}  // namespace zaudit::testing
