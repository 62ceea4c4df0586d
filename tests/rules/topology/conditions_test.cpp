#include <algorithm>

#include "tests/rules/repair/hall.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

constexpr const char* kOnePlane = "zcube: {gpus: 64, gpus_per_switch: 8}";
constexpr const char* kTwoPlanes = "zcube: {gpus: 16, gpus_per_switch: 4, planes: 2}";
constexpr const char* kBundled = "zcube: {gpus: 32, gpus_per_switch: 16}";
constexpr const char* kRailClos =
    "clos: {gpus: 16, radix: 8, planes: 2, gpus_per_host: 2, rails: true}";

/// A letter for each condition: pass, fail or unverified.
std::string letters_of(const AuditResult& result) {
  std::string letters;
  for (const Condition& condition : result.zcube) letters += name_of(condition.holds)[0];
  return letters;
}

std::string kinds_in(const AuditResult& result) {
  std::set<std::string> kinds;
  for (const Finding& finding : result.findings) {
    if (finding.rule == "miscabled" || finding.rule == "extra")
      kinds.emplace(name_of(finding.kind));
  }
  std::string words;
  for (const std::string& kind : kinds) words += (words.empty() ? "" : " ") + kind;
  return words;
}

struct TopologyCase {
  const char* plan;
  const char* a;  // the plugs in these two are exchanged; with no `b`, `a` is unplugged
  const char* b;
  const char* conditions;
  const char* kinds;
  const char* message;
};

constexpr TopologyCase kTopologyCases[] = {
    {kOnePlane, "leaf001:swp1", "leaf001:swp2", "ppppp", "wrong-port", "right switch"},
    {kOnePlane, "leaf001:swp1", "leaf001:swp9", "ppppp", "wrong-port", "right switch"},
    {kOnePlane, "leaf001:swp9", "leaf001:swp10", "ppppp", "wrong-port",
     "wrong port: leaf001 and leaf002 are still linked, on other ports"},
    {kOnePlane, "leaf001:swp9", "leaf001:swp40", "ppppp", "wrong-port", "right switch"},
    {kOnePlane, "gpu0001:gpu0p0", "gpu0001:gpu1p0", "pppff", "wrong-rail", "not carry rail 0"},
    {kOnePlane, "gpu0001:gpu0p1", "gpu0002:gpu0p1", "pppff", "wrong-switch", "belongs on leaf002"},
    {kOnePlane, "gpu0001:gpu0p0", "gpu0001:gpu0p1", "pppff", "wrong-group", "wrong group"},
    {kOnePlane, "gpu0001:gpu0p0", "gpu0001:gpu1p1", "ppfff", "wrong-group", "wrong group"},
    {kOnePlane, "leaf001:swp9", "leaf004:swp10", "pfppf", "inside-group", "inside the"},
    {kOnePlane, "leaf001:swp9", "leaf003:swp10", "pfppf", "wrong-switch", "wrong switch"},
    {kOnePlane, "leaf001:swp9", "", "pfppf", "", "nothing is seen"},
    {kOnePlane, "leaf001:swp1", "", "ppfff", "", "nothing is seen"},
    {kOnePlane, "gpu0001:gpu0p0", "storage1:eth2", "ppfff", "outside-design", "no such link"},
    {kTwoPlanes, "gpu0001:gpu0p0", "gpu0001:gpu0p2", "pppff", "crossed-plane", "crossed plane"},
    {kTwoPlanes, "p1-leaf001:swp5", "p2-leaf001:swp5", "pfppf", "crossed-plane", "planes 1 and 2"},
    {kBundled, "leaf001:swp17", "", "ppppp", "", "7 of 8 links between leaf001 and leaf002"},
    {kBundled, "leaf001:swp17", "leaf001:swp18", "ppppp", "wrong-port", "right switch"},
    {kRailClos, "gpu0001:gpu0p0", "gpu0001:gpu0p1", "", "crossed-plane", "crossed plane"},
    {kRailClos, "gpu0001:gpu0p0", "gpu0001:gpu1p0", "", "wrong-rail", "wrong rail"},
    {kRailClos, "gpu0001:gpu0p0", "gpu0005:gpu0p0", "", "wrong-switch", "wrong switch"},
    {"zcube: {gpus: 64, gpus_per_switch: 4, levels: 3}", "gpu0001:gpu0p0", "gpu0001:gpu0p2", "",
     "wrong-group", "is on the upper group"},
    {"zcube: {gpus: 64, gpus_per_switch: 4, levels: 3, partial: true}", "gpu0001:gpu0p0",
     "gpu0001:gpu1p0", "", "wrong-rail", "wrong rail"},
};

}  // namespace

TEST_CASE("a fault that breaks the topology is told from a wrong port") {
  for (const TopologyCase& row : kTopologyCases) {
    const Plan plan = plan_from_yaml(row.plan);
    Hall hall(plan);
    const Audited audited(plan, *row.b == '\0' ? hall.unplug(row.a) : hall.swap(row.a, row.b));
    INFO(std::string(row.plan), ": ", std::string(row.a), " ", std::string(row.b));
    CHECK(letters_of(audited.result) == std::string(row.conditions));
    CHECK(kinds_in(audited.result) == std::string(row.kinds));
    CHECK_HAS(audited.result.findings.at(0).message, row.message);
  }
}

TEST_CASE("conditions rest on the links seen") {
  const Plan plan = plan_from_yaml(kOnePlane);
  Hall hall(plan);
  const auto letters = [&](const std::set<std::string>& unheard) {
    return letters_of(Audited(plan, hall.snapshot(plan, unheard)).result);
  };
  CHECK(letters({}) == "ppppp");
  CHECK(letters({"leaf001"}) == "ppppp");
  CHECK(letters({"leaf001", "leaf002"}) == "puppu");
  CHECK(letters({"leaf001", "gpu0001"}) == "ppuuu");
  CHECK(letters_of(Audited(plan, Snapshot{}).result) == "uuuuu");
  hall.connect("leaf001:swp40", "leaf003:swp40");
  CHECK(letters({}) == "pfppp");
  hall.unplug_all("leaf001:");
  CHECK(letters({"leaf001"}) == "fffff");
}

TEST_CASE("a cable list under a design gets the conditions, whatever its ports") {
  const Scratch scratch;
  const Plan design = plan_from_yaml(kOnePlane);
  std::string list = "a_device,a_port,b_device,b_port\n";
  for (const Cable& cable : design.cables) {
    for (const PortId end : {cable.ends[1], cable.ends[0]}) {
      const std::string& name = design.ports[end].name.str();
      list += design.device_of(end).name.str() + "," +
              (name.starts_with("swp") ? "swp" + std::to_string(40 - std::stoi(name.substr(3)))
                                       : name) +
              (end == cable.ends[1] ? "," : "\n");
    }
  }
  const Plan plan = plan_from_yaml(std::string(kOnePlane) +
                                   "\ncables: " + scratch.write("list.csv", list).string());
  Hall hall(plan);
  REQUIRE(hall.far_end("gpu0001:gpu0p0") == "leaf001:swp39");
  CHECK(letters_of(Audited(plan, hall).result) == "ppppp");
  CHECK(letters_of(Audited(plan, hall.swap("gpu0001:gpu0p0", "gpu0001:gpu1p1")).result) == "ppfff");
}

TEST_CASE("with wrong ports lowered to warnings, a fabric passes only if it keeps every link") {
  size_t passes = 0;
  for (const char* text : {"zcube: {gpus: 8, gpus_per_switch: 4, gpus_per_host: 2}", kRailClos}) {
    Plan plan = plan_from_yaml(text);
    plan.policy.rules["wrong-port"].severity = Severity::warning;
    const auto links_in = [](const Hall& hall) {
      std::multiset<std::pair<std::string, std::string>> links;
      for (const auto& [near, far] : hall.far_ends()) {
        if (far.starts_with("gpu")) continue;
        links.emplace(near.starts_with("gpu") ? near : device_in(near), device_in(far));
      }
      return links;
    };
    for (unsigned seed = 0; seed < 150; ++seed) {
      std::mt19937 random(seed);
      Hall hall(plan);
      for (unsigned faults = 1 + seed % 3; faults > 0; --faults) {
        add_random_fault(plan, hall, random);
      }
      const bool passed = Audited(plan, hall).result.verdict == Verdict::pass;
      INFO(std::string(text), ", seed ", seed);
      CHECK(passed == (links_in(hall) == links_in(Hall(plan))));
      passes += passed ? 1 : 0;
    }
  }
  CHECK(passes > 20);
}

}  // namespace zaudit::testing
