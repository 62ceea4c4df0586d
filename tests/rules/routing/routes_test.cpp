#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "base/strings.h"
#include "model/plan/addresses.h"
#include "rules/topology/paths.h"
#include "tests/rules/routing/routed_fabric.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

// Odd switches are multi-rail. Each has its GPUs on swp1 to swp4, and the other group from swp5.
constexpr const char* kSmallZCube = "zcube: {gpus: 16, gpus_per_switch: 4}";
constexpr const char* kBundledZCube = "zcube: {gpus: 16, gpus_per_switch: 4, links_per_pair: 2}";

constexpr std::array kRoutedDesigns = {
    kSmallZCube, "zcube: {gpus: 32, gpus_per_switch: 8, planes: 2}\naddresses: {ipv6: 'fd00::/64'}",
    "zcube: {gpus: 36, gpus_per_switch: 6, gpus_per_host: 2}\nhosts: {absent: 'gpu[0002,0007]'}",
    "clos: {gpus: 24, radix: 8, planes: 2}\nswitches: {platform: eos}",
    "clos: {gpus: 44, radix: 6, gpus_per_host: 2, rails: true}\nswitches: {platform: junos}"};

std::string planned_routes(RoutedFabric& fabric) {
  const Condition& condition = fabric.check().zcube.back();
  return fmt::format("{} {}", condition.name, name_of(condition.holds));
}

size_t unmeasured_by(RoutedFabric& fabric, std::string_view rule) {
  const std::vector<Coverage>& all = fabric.check().coverage;
  const auto found = std::ranges::find(all, rule, &Coverage::rule);
  REQUIRE(found != all.end());
  return found->not_measured;
}

TEST_CASE("a fabric that routes as planned passes, with everything measured") {
  for (const char* design : kRoutedDesigns) {
    INFO(std::string(design));
    RoutedFabric fabric(design);
    CHECK(fabric.findings() == "");
    for (const char* rule : {"address", "bgp-session", "route"})
      CHECK(unmeasured_by(fabric, rule) == 0);
  }
  RoutedFabric fabric(kSmallZCube);
  CHECK(planned_routes(fabric) == "planned_routes pass");
}

/// Follows every planned path of every pair.
uint64_t pairs_by_loop(const Plan& plan, DeviceId device, DeviceId destination) {
  const auto passes = [&](const Path& path) {
    return path.back().from == destination && std::ranges::count(path, device, &PathHop::from) > 0;
  };
  uint64_t pairs = 0;
  for (uint32_t a = 0; a < plan.gpus(); ++a) {
    for (uint32_t b = 0; b < a; ++b) {
      if (plan.devices[a / plan.gpus_per_host()].absent ||
          plan.devices[b / plan.gpus_per_host()].absent)
        continue;
      pairs += std::ranges::any_of(planned_paths(plan, a, b), passes) ||
               std::ranges::any_of(planned_paths(plan, b, a), passes);
    }
  }
  return pairs;
}

TEST_CASE("a black hole is one finding, with the pairs that a loop over them counts") {
  std::mt19937 random(20);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const char* design : kRoutedDesigns) {
    RoutedFabric fabric(design);
    const Plan& plan = fabric.plan;
    for (int tried = 0; tried < 4;) {
      const DeviceId device = random() % plan.devices.size();
      const DeviceId destination = random() % plan.devices.size();
      const SwitchAddresses* far = switch_addresses(plan, destination);
      if (device == destination || far == nullptr || far->prefix.is_one_address() ||
          switch_addresses(plan, device) == nullptr ||
          plan.devices[device].plane != plan.devices[destination].plane) {
        continue;
      }
      ++tried;
      fabric.add_static(plan.devices[device].name, format_prefix(far->prefix), "");
      const std::vector<Finding>& findings = fabric.check().findings;
      REQUIRE(findings.size() == 1);
      INFO(std::string(design), ": ", findings[0].message);
      CHECK(findings[0].subject.device == plan.devices[device].name);
      CHECK(findings[0].gpu_pairs.value_or(0) == pairs_by_loop(plan, device, destination));
      fabric.snapshot.devices[device].routes.rows.pop_back();
    }
  }
}

TEST_CASE("any cables that are down explain all the routes that differ") {
  std::mt19937 random(21);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const char* design : kRoutedDesigns) {
    RoutedFabric fabric(design);
    for (int pulled = 0; pulled < 12; ++pulled) {
      const Endpoint end = endpoint_of(fabric.plan, random() % fabric.plan.ports.size());
      pulled % 3 == 2 &&
              plans_session(
                  fabric.plan,
                  fabric.plan
                      .ports[fabric.plan.find_port(fabric.plan.find_device(end.device), end.port)]
                      .cable)
          ? fabric.shut_session(end.device, end.port)
          : fabric.unplug(end.device, end.port);
      const std::string findings = fabric.findings();
      CHECK_MESSAGE(!(contains(findings, "error route") || contains(findings, "warning route") ||
                      contains(findings, "error address")),
                    findings);
    }
  }
}

TEST_CASE("each fault of routing is found as itself") {
  struct Case {
    const char* design;
    void (*spoil)(RoutedFabric&);
    std::string_view findings;
  };
  const std::vector<Case> cases = {
      {kSmallZCube,
       [](RoutedFabric& f) {
         f.add_static("leaf001", "10.128.0.35/32", "swp6");
         f.add_static("leaf004", "10.128.0.35/32", "swp6");
       },
       "error route: detour: leaf001 sends 10.128.0.35 (gpu0001:gpu1p1) out of swp6 by its static "
       "route 10.128.0.35/32, and the plan "
       "has swp5; packets go leaf001 -> leaf004 -> leaf003 -> leaf002 -> gpu0001; this affects 3 "
       "GPU pairs\n"},
      {kSmallZCube,
       [](RoutedFabric& f) {
         f.add_static("leaf001", "10.128.0.32/29", "swp6");
         f.add_static("leaf004", "10.128.0.32/29", "swp5");
       },
       "error route: loop: leaf001 sends 10.128.0.32/29 (leaf002) out of swp6 by its static route "
       "10.128.0.32/29, and the plan has "
       "swp5; packets go round leaf001 -> leaf004 -> leaf001; this affects 9 GPU pairs\n"},
      {kSmallZCube, [](RoutedFabric& f) { f.route("leaf001", "leaf002").prefix = "10.9.0.0/24"; },
       "error route: black hole: leaf001 has no route to 10.128.0.32/29 (leaf002), which belongs "
       "on swp5; this affects 9 GPU pairs\n"},
      {kSmallZCube,
       [](RoutedFabric& f) {
         for (DeviceReport& report : f.snapshot.devices) {
           std::erase_if(report.routes.rows, [](const Route& row) {
             return row.protocol == "bgp" && row.prefix == "10.128.0.32/29";
           });
         }
       },
       "error route: black hole: no neighbour of leaf002 has a route to its prefix 10.128.0.32/29; "
       "this affects 36 GPU pairs\n"},
      {kBundledZCube,
       [](RoutedFabric& f) {
         for (Route& row : f.report("leaf001").routes.rows) row.ports = split(row.ports, ',')[0];
       },
       "error route: bundle partly used: leaf001 sends 10.128.0.32/29 (leaf002) out of only 1 of 2 "
       "planned ports: swp5; likewise "
       "for 3 more switches; this affects 36 GPU pairs\n"},
      {kSmallZCube, [](RoutedFabric& f) { f.add_static("leaf001", "10.128.0.3/32", "swp1"); },
       "error route: black hole: leaf001 sends 10.128.0.3 (gpu0001:gpu4p0) out of swp1 by its "
       "static route 10.128.0.3/32, and the "
       "plan has swp2; this affects up to 15 GPU pairs\n"},
      {kSmallZCube, [](RoutedFabric& f) { f.add_static("leaf001", "10.128.0.8/29", ""); },
       "warning route: black hole: leaf001 discards 10.128.0.8/29 (leaf003) by its static route "
       "10.128.0.8/29; it is only a "
       "fallback, which no planned path uses\n"},
      // A Linux switch's rules come before its main table.
      {kSmallZCube,
       [](RoutedFabric& f) {
         f.add_static("leaf001", "10.128.0.32/29", "", "7");
         f.add_static("leaf001", "0.0.0.0/0", "eth0", "8");
         f.report("leaf001").route_rules.rows.push_back({.source = "10.128.0.1/32", .table = "7"});
         f.report("leaf001").route_rules.rows.push_back({.source = "192.0.2.1/32", .table = "8"});
       },
       "error route: black hole: leaf001 discards 10.128.0.32/29 (leaf002) by its static route "
       "10.128.0.32/29 in table 7; this affects 9 GPU pairs\n"},
      // A route that a longer one hides does no harm.
      {kSmallZCube, [](RoutedFabric& f) { f.add_static("leaf001", "10.128.0.0/24", "swp7"); }, ""},
      {kSmallZCube,
       [](RoutedFabric& f) {
         std::erase_if(f.report("gpu0001").route_rules.rows,
                       [](const RouteRule& row) { return row.table == "1003"; });
       },
       "error route: gpu0001 sends packets from 10.128.0.25 (gpu3p0) to 10.128.0.49 out of gpu0p0 "
       "by its static route "
       "10.128.0.0/26 in the main table; likewise for gpu3p1; this affects up to 15 GPU pairs\n"},
      {kSmallZCube, [](RoutedFabric& f) { f.shut_session("leaf002", "swp5"); },
       "error bgp-session: the BGP session on leaf002:swp5 towards leaf001:swp5 is shut down\n"},
      {kSmallZCube,
       [](RoutedFabric& f) {
         f.shut_session("leaf002", "swp5");
         for (DeviceReport& report : f.snapshot.devices) report.bgp = {};
       },
       "error route: the link leaf001:swp5 - leaf002:swp5 is in no route at either end; this "
       "affects 9 GPU pairs\n"},
      {kSmallZCube,
       [](RoutedFabric& f) {
         for (const char* port : {"swp5", "swp6", "swp7", "swp8"}) f.shut_session("leaf002", port);
         f.report("leaf002").bgp = {};
       },
       "error bgp-session: none of the 4 BGP sessions of leaf002 is up as planned: the BGP session "
       "on leaf001:swp5 towards "
       "leaf002:swp5 is down (state active)\n"},
      {kSmallZCube, [](RoutedFabric& f) { f.report("leaf001").bgp.rows[0].peer_asn = 65000; },
       "error bgp-session: the BGP session on leaf001:swp5 is with a peer in AS 65000, and the "
       "plan has leaf002 in AS 4200000001 there\n"},
      {kSmallZCube,
       [](RoutedFabric& f) {
         f.shut_session("leaf001", "swp8");
         f.report("leaf001").bgp.rows.pop_back();
       },
       "error bgp-session: leaf001:swp8 has no BGP session configured towards leaf008:swp5\n"},
      // The wrong subnet is another switch's, and takes its packets.
      {kSmallZCube,
       [](RoutedFabric& f) {
         f.report("leaf001").addresses.rows[0].address = "10.128.0.34/31";
         f.report("leaf001").routes.rows[1].prefix = "10.128.0.34/31";
       },
       "error address: leaf001:swp1 has 10.128.0.34/31, and the plan gives it 10.128.0.0/31\n"},
      {kSmallZCube,
       [](RoutedFabric& f) {
         f.report("gpu0002").addresses.rows = {{"lo", "127.0.0.1/8"}};
         f.report("gpu0002").routes.rows.resize(1);
         f.report("gpu0002").route_rules.rows.resize(1);
       },
       "error address: none of 16 ports of gpu0002 has its planned address: gpu0002:gpu0p0 has no "
       "address, and the plan gives it "
       "10.128.0.5/31\n"}};
  for (const Case& row : cases) {
    RoutedFabric fabric(row.design);
    row.spoil(fabric);
    CHECK(fabric.findings() == row.findings);
    const bool fails = row.findings.starts_with("error");
    CHECK(planned_routes(fabric) == (fails ? "planned_routes fail" : "planned_routes pass"));
    const AuditResult& result = fabric.check();
    const std::vector<Repair>& repairs = result.repairs;
    REQUIRE(repairs.size() == (row.findings.empty() ? 0 : 1));
    if (!fails) continue;
    const Finding& finding = result.findings[0];
    const Repair& repair = repairs[0];
    CHECK(repair.steps.at(0).task == InspectTask::configure);
    CHECK(repair.steps[0].text == finding.advice.view());
    CHECK(repair.gpu_pairs == finding.gpu_pairs.value_or(0));
  }
}

TEST_CASE("routes that differ for a cable that is down are part of its repair") {
  RoutedFabric fabric(kSmallZCube);
  fabric.unplug("leaf001", "swp5");
  CHECK_HAS(fabric.findings(),
            "info route: 2 routes differ from the plan only because the cable leaf001:swp5 - "
            "leaf002:swp5 is down");
  const AuditResult& result = fabric.check();
  CHECK(result.findings.size() == 2);
  REQUIRE(result.repairs.size() == 1);
  CHECK(result.repairs[0].findings == std::vector<uint32_t>{0, 1});
}

/// Exchanges the plugs in two ports of leaf001, as LLDP shows them.
void swap_plugs_of_first_leaf(RoutedFabric& fabric, const Text& a, const Text& b) {
  const auto exchange = [&](Text& port) { port = port == a ? b : port == b ? a : port; };
  for (DeviceReport& report : fabric.snapshot.devices) {
    for (Neighbor& row : report.neighbors.rows) {
      if (report.device == "leaf001") exchange(row.port);
      if (row.system_name == "leaf001") exchange(row.port_id);
    }
  }
}

TEST_CASE("a link on wrong ports loses its paths where it is known to carry nothing") {
  struct Case {
    const char* design;
    std::vector<const char*> shut;
    std::array<const char*, 2> swapped;
    std::vector<const char*> like_unplugged;
  };
  const Case cases[] = {{kSmallZCube, {"swp5", "swp6"}, {"swp5", "swp6"}, {"swp5", "swp6"}},
                        {kSmallZCube, {"swp5"}, {"swp5", "swp40"}, {"swp5"}},
                        {kSmallZCube, {}, {"swp5", "swp6"}, {}},
                        {kBundledZCube, {"swp6", "swp7"}, {"swp6", "swp7"}, {}},
                        {kSmallZCube, {}, {"swp1", "swp40"}, {}},
                        {kSmallZCube, {}, {"swp1", "swp2"}, {"swp1", "swp2"}}};
  for (const Case& row : cases) {
    INFO(std::string(row.swapped[0]), " ", std::string(row.swapped[1]));
    RoutedFabric fabric(row.design);
    for (const char* port : row.shut) fabric.shut_session("leaf001", port);
    swap_plugs_of_first_leaf(fabric, row.swapped[0], row.swapped[1]);
    const Plan& plan = fabric.plan;
    std::set<CableId> lost;
    for (const char* port : row.like_unplugged) {
      lost.insert(plan.ports[plan.find_port(plan.find_device("leaf001"), port)].cable);
    }
    const auto is_lost = [&](const PathHop& hop) { return lost.contains(hop.cables[0]); };
    const auto is_broken = [&](const Path& path) { return std::ranges::any_of(path, is_lost); };
    uint64_t pairs = 0;
    for (uint32_t a = 0; a < plan.gpus(); ++a) {
      for (uint32_t b = 0; b < a; ++b) {
        pairs += std::ranges::any_of(planned_paths(plan, a, b), is_broken) ? 1 : 0;
      }
    }
    const std::vector<Repair>& repairs = fabric.check().repairs;
    const auto repair = std::ranges::find_if(repairs, &Repair::gpu_count);
    REQUIRE(repair != repairs.end());
    CHECK(repair->gpu_pairs == pairs);
  }
}

TEST_CASE("what was not collected is not measured, and bars acceptance") {
  const std::vector<void (*)(RoutedFabric&)> losses = {
      [](RoutedFabric& f) { f.report("leaf003").routes = {}; },
      [](RoutedFabric& f) { f.report("gpu0001").route_rules = {}; },
      [](RoutedFabric& f) {
        f.report("leaf003").routes.rows = {{.prefix = "fd00::/64", .ports = "swp1"}};
      },
      [](RoutedFabric& f) { f.route("leaf003", "leaf002").ports = {}; },
      [](RoutedFabric& f) {
        std::erase_if(f.report("gpu0001").routes.rows,
                      [](const Route& row) { return !row.table.empty(); });
      },
      [](RoutedFabric& f) {
        f.report("leaf003").routes.rows.resize(3);
        f.report("leaf003").routes.status.state = TableState::partial;
      }};
  for (const auto lose : losses) {
    RoutedFabric fabric(kSmallZCube);
    lose(fabric);
    CHECK(fabric.findings() == "");
    CHECK(unmeasured_by(fabric, "route") == 1);
    CHECK(planned_routes(fabric) == "planned_routes unverified");
    CHECK_HAS(fmt::format("{}", fmt::join(fabric.check({.acceptance = true}).obstacles, ";")),
              "Acceptance needs route");
  }
}

TEST_CASE("a site's own addresses and sessions are judged, as errors where the plan asks") {
  RoutedFabric fabric(kSmallZCube);
  fabric.plan.addresses = nullptr;
  CHECK(fabric.findings() == "");
  fabric.report("leaf001").addresses.rows.push_back({"swp5", "192.168.0.0/31"});
  fabric.report("leaf002").addresses.rows.push_back({"swp5", "192.168.0.3/31"});
  fabric.report("leaf001").bgp.rows[0] = {.peer_address = "192.168.0.1",
                                          .state = BgpState::connect};
  fabric.report("leaf001").bgp.rows.push_back(
      {.peer_address = "172.16.0.1", .state = BgpState::idle});
  fabric.report("leaf003").bgp.rows[0].peer_name = "leaf004";
  CHECK(fabric.findings() ==
        "warning address: leaf001:swp5 has 192.168.0.0/31 and leaf002:swp5 has 192.168.0.3/31, "
        "which are not in one subnet\n"
        "warning bgp-session: the BGP session on leaf001:swp5 towards leaf002:swp5 is down (state "
        "connect)\n"
        "warning bgp-session: the BGP session on leaf003:swp5 is with leaf004 in AS 4200000001, "
        "and the plan has leaf002 there\n");
  CHECK(fabric.check().verdict == Verdict::pass);
  CHECK(fabric.check().zcube.size() == 5);
  fabric.plan.policy.rules["bgp-session"] = {};
  CHECK(fabric.check().verdict == Verdict::fail);
}

}  // namespace
}  // namespace zaudit::testing
