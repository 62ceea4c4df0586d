#include "rules/infer/infer.h"

#include <algorithm>

#include "tests/rules/repair/hall.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

Inference inferred_from(const Snapshot& snapshot) {
  return infer_zcube(resolve(Plan(), snapshot));
}

/// Whether the snapshot gives the plan's own cables.
bool gives_plan(const Snapshot& snapshot, const Plan& plan) {
  const Inference inference = inferred_from(snapshot);
  if (!inference.zcube) MESSAGE(inference.refutation.detail);
  return inference.zcube && Hall(inference.zcube->plan) == Hall(plan);
}

}  // namespace

TEST_CASE("ten faults in 1,024 GPUs do not hide the true plan") {
  const Plan plan = plan_from_yaml("zcube: {gpus: 1024, gpus_per_switch: 32}");
  for (unsigned seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    Hall hall(plan);
    for (int fault = 0; fault < 10; ++fault) add_random_fault(plan, hall, random);
    if (seed == 0) hall.unplug_all("gpu0007:").unplug_all("leaf012:");
    CHECK(gives_plan(hall.snapshot(plan), plan));
  }
}

TEST_CASE("each shape and naming of a ZCube is found, with its sizes") {
  for (const char* text : {
           "zcube: {gpus: 16, gpus_per_switch: 4}",
           "zcube: {gpus: 64, gpus_per_switch: 16}",
           "zcube: {gpus: 64, gpus_per_switch: 4, gpus_per_host: 4}",
           "zcube: {gpus: 16, gpus_per_switch: 4, gpus_per_host: 1, planes: 2}",
           "zcube: {gpus: 64, gpus_per_switch: 8, planes: 2, first_port: single-rail}",
           "zcube: {gpus: 64, gpus_per_switch: 8}\nhosts: {absent: 'gpu000[7-8]'}",
           "zcube: {gpus: 256, gpus_per_switch: 16}\nhosts: {absent: 'gpu00[05,30-32]'}",
           "zcube: {gpus: 64, gpus_per_switch: 8}\nhosts: {names: 'r[1-2]-g[9-12]'}\n"
           "switches: {names: {multi_rail: 'mr[1-8]', single_rail: 'a[5-12]'}, platform: eos,\n"
           "  gpu_ports: {cages: '1,9', breakout: 4}, fabric_ports: {cages: '3-6', breakout: 2}}",
           "zcube: {gpus: 64, gpus_per_switch: 8}\nhosts: {name: 'n{host}'}\n"
           "switches: {name: 'n{switch:02}00'}",
       }) {
    INFO(std::string(text));
    const Plan plan = plan_from_yaml(text);
    Hall hall(plan);
    hall.swap(to_string(link_of(plan, 0)[0]), to_string(link_of(plan, 3)[0]));
    const Snapshot snapshot = hall.snapshot(plan);
    CHECK(gives_plan(snapshot, plan));
    const auto found = inferred_from(snapshot).zcube;
    if (!found) continue;
    const auto sizes = [](const ZCubeDesign& it) {
      return std::vector{it.gpus,   it.gpus_per_switch, it.gpus_per_host,
                         it.planes, it.links_per_pair,  static_cast<uint32_t>(it.first_port)};
    };
    CHECK(sizes(*found->plan.zcube) == sizes(*plan.zcube));
    CHECK(found->other_links == 2);
  }
}

TEST_CASE("switches alone are enough, and other networks are left out") {
  const Plan plan = plan_from_yaml("zcube: {gpus: 64, gpus_per_switch: 8}");
  Hall hall(plan);
  std::set<std::string> hosts;
  for (DeviceId id = 0; id < 8; ++id) hosts.insert(plan.devices[id].name.str());
  CHECK(gives_plan(hall.snapshot(plan, hosts), plan));
  for (const std::string& host : hosts)
    hall.connect(host + ":ens1", "storage1:swp" + host.substr(6));
  CHECK(gives_plan(hall.snapshot(plan), plan));
}

TEST_CASE("a fabric that is no ZCube is told which condition fails") {
  const auto refuted = [](const char* text, const std::function<void(const Plan&, Hall&)>& spoil) {
    const Plan plan = plan_from_yaml(text);
    Hall hall(plan);
    if (spoil) spoil(plan, hall);
    const Inference inference = inferred_from(hall.snapshot(Plan()));
    return inference.zcube ? "a ZCube" : std::string(inference.refutation.condition);
  };
  const char* zcube = "zcube: {gpus: 64, gpus_per_switch: 8}";
  CHECK(refuted(zcube, {}) == "a ZCube");
  CHECK(refuted("clos: {gpus: 64, radix: 16, planes: 2, rails: true}", {}) == "complete_bipartite");
  CHECK(refuted("clos: {gpus: 64, radix: 16}", {}) == "complete_bipartite");
  CHECK(refuted("zcube: {gpus: 64, gpus_per_switch: 4, levels: 3}", {}) != "a ZCube");
  CHECK(refuted("zcube: {gpus: 128, gpus_per_switch: 8}",
                [](const Plan&, Hall& hall) { hall.unplug_all("leaf003:"); }) == "equal_groups");
  Hall mlag;
  for (const std::string leaf : {"1", "2", "3", "4"}) {
    mlag.connect("spine1:swp" + leaf, "leaf" + leaf + ":swp1")
        .connect("spine2:swp" + leaf, "leaf" + leaf + ":swp2");
  }
  mlag.connect("leaf1:swp3", "leaf2:swp3").connect("leaf3:swp3", "leaf4:swp3");
  CHECK(inferred_from(mlag.snapshot(Plan())).refutation.condition == "complete_bipartite");
  const auto socket = [](const Plan& plan, CableId cable) {
    return to_string(link_of(plan, cable)[0]);
  };
  const auto cross_half = [&](const Plan& plan, Hall& hall) {
    for (CableId gpu = 0; gpu < 64; ++gpu) {
      if ((gpu + gpu / 8) % 2 == 0) hall.swap(socket(plan, 2 * gpu), socket(plan, 2 * gpu + 1));
    }
  };
  CHECK(refuted(zcube, cross_half) == "dual_homed");
  // Both ports by rail: the second as the first.
  const auto both_by_rail = [&](const Plan& plan, Hall& hall) {
    for (CableId gpu = 0; gpu < 64; ++gpu) {
      const CableId mirror = gpu % 8 * 8 + gpu / 8;
      if (gpu < mirror) hall.swap(socket(plan, 2 * gpu + 1), socket(plan, 2 * mirror + 1));
    }
  };
  CHECK(refuted(zcube, both_by_rail) == "gpu_mapping");
}

TEST_CASE("as built, any fabric passes against its own list") {
  const Plan plan = plan_from_yaml("clos: {gpus: 32, radix: 8, planes: 2}");
  Hall hall(plan);
  std::mt19937 random(1);
  for (int fault = 0; fault < 10; ++fault) add_random_fault(plan, hall, random);
  const Snapshot snapshot = hall.snapshot(plan);
  const Plan built = plan_as_built(resolve(Plan(), snapshot));
  CHECK(Hall(built) == hall);
  CHECK(Audited(built, snapshot).result.verdict == Verdict::pass);
}

}  // namespace zaudit::testing
