#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

#include "model/platforms/platform.h"
#include "plan/lists/export.h"
#include "tests/plan/plans.h"
#include "tests/support/http_server.h"

namespace zaudit::testing {
namespace {

std::string netbox_end(int device, std::string_view port) {
  return fmt::format(R"("device": {{"id": {0}, "name": "d{0}"}}, "name": "{1}")", device, port);
}

/// An interface whose path runs through a patch panel to `far`, or stops there if that is empty.
std::string netbox_interface(int id, const std::string& near, const std::string& far) {
  return fmt::format(
      R"({{"id": {}, {}, "speed": 400000000, "cable": {{"id": 9, "label": "C{}"}},
          "link_peers_type": "dcim.frontport", "link_peers": [{{{}}}],
          "connected_endpoints_type": {}, "connected_endpoints": {}}})",
      id, near, id, netbox_end(99, "front1"), far.empty() ? "null" : R"("dcim.interface")",
      far.empty() ? "null" : "[{" + far + "}]");
}

const Lines kNetboxInterfaces = {netbox_interface(1, netbox_end(1, "swp1"), netbox_end(2, "eth0")),
                                 netbox_interface(2, netbox_end(1, "swp2"), netbox_end(3, "eth0")),
                                 netbox_interface(3, netbox_end(1, "swp3"), ""),
                                 netbox_interface(4, netbox_end(2, "eth0"), netbox_end(1, "swp1"))};

/// Gives one interface a page. Its links name another host, as behind a proxy.
ServedReply serve_netbox(const ServedRequest& request, size_t count) {
  if (request.header("authorization") != "Token s3cret") return {403};
  if (request.path == "/api/dcim/devices/") {
    return {200, R"({"count": 1, "next": null, "results": [{"id": 1, "name": "d1",
        "role": {"name": "Leaf"}, "platform": {"name": "Cumulus Linux"}, "rack": {"name": "n1"},
        "position": 40.0, "primary_ip": {"address": "192.0.2.1/24"}}]})"};
  }
  const size_t offset = request.query.contains("offset") ? stoul(request.query.at("offset")) : 0;
  const std::string next =
      fmt::format(R"("http://netbox.invalid/api/dcim/interfaces/?offset={}")", offset + 1);
  return {200, fmt::format(R"({{"count": {}, "next": {}, "results": [{}]}})", count,
                           offset + 1 < kNetboxInterfaces.size() ? next : "null",
                           kNetboxInterfaces.at(offset))};
}

}  // namespace

TEST_CASE("DOT is read as PTM writes it") {
  const Plan plan =
      list_plan("topology",
                "/* a -- b */\n# hall 2\nstrict graph G {\n"
                "  graph [hostidtype=\"hostname\"]; s1 [rack=n1, role=leaf]\n"
                "  \"s1\":\"swp1\" -- \"h-1\":\"rail0\" [label=\"C1\", speed=\"400G\"]\n"
                "  \"h-1\":\"rail1\" -- s1:swp2:n // parallel, from the other end\n"
                "  subgraph x { s1:swp3 -- j1:\"et-0/0/0:1\"; }\n}\n"
                "digraph { s1:swp4 -> h2:eth0 }");
  CHECK(joined(cables_of(plan)) ==
        "h-1:rail0 - s1:swp1; h-1:rail1 - s1:swp2; h2:eth0 - s1:swp4; j1:et-0/0/0:1 - s1:swp3");
  CHECK(plan.cables[0].label() == "C1");
  CHECK(plan.cables[0].speed_mbps == 400'000);
  CHECK(device_named(plan, "s1").rack == "n1");
  CHECK(joined(lint_of("t.dot", "graph {\nb:1 -- a:1\n\na:1 -- c:1\nd -- e:1\n}")) ==
        "line 4: port-used-twice; line 5: half-cable");
}

TEST_CASE("DOT that would be misread is refused") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"graph {\nleaf-01:swp1 -- b:1 }", R"(line 2: the name that starts "leaf-" needs double)"},
      {"graph { a:1 -- b:Ethernet1/1 }", "needs double quotes"},
      {"graph { a:1 -- b:1x }", "not valid DOT"},
      {"graph {\n\na:1 -- ; }", "syntax error in line 3"},
      {"graph { a:1 -- b:1", "may be cut off"},
      {"graph { a:1 -- \"b:1 }", "never closed"},
      {"graph { {a b} -- {c d} }", "give each cable an edge of its own"},
      {"graph { a:1 -- b:1 [key=x]; a:2 -- b:2 [key=x] }", "its 2 edges give 1 cable"},
      {"graph {" + std::string(100, '{'), "nested more than 16 deep"},
      {"graph { a:1 -- b:1 } b:2 -- c:1", "not valid DOT"}};
  for (const auto& row : cases) {
    CHECK_HAS(error_of([&] { list_plan("t.dot", row.first); }), row.second);
    CHECK(list_plan("t.dot", "graph { a:1 -- b:1 }").cables.size() == 1);
  }
}

TEST_CASE("containerlab's links are read in both forms") {
  const std::string lab = R"(name: lab
topology:
  defaults: {kind: linux}
  nodes:
    s1: {kind: arista_ceos}
    h1:
    br: {kind: bridge}
  links:
    - endpoints: ["s1:eth1_5", "h1:eth1"]
    - type: veth
      endpoints: [{node: s1, interface: eth2}, {node: h1, interface: eth2}]
    - endpoints: ["s1:eth3", "host:s1-3"]
    - endpoints: ["s1:eth4", "br:p1"]
)";
  const Plan plan = list_plan("lab.clab.yml", lab);
  CHECK(joined(cables_of(plan)) == "h1:eth1 - s1:Ethernet1/5; h1:eth2 - s1:Ethernet2");
  CHECK(device_named(plan, "h1").role == Role::host);
  CHECK(joined(lint_of("lab.yml", lab + "    - endpoints: [s2:eth1, h1:eth3]")) ==
        "line 12: left-out; line 13: left-out; line 14: unknown-node");
}

TEST_CASE("NetBox's API is read page by page, through patch panels") {
  const HttpServer server([](const auto& request) { return serve_netbox(request, 4); });
  const std::string yaml = fmt::format(
      "cables: {{netbox: '{}/', token_env: ZAUDIT_TEST_TOKEN, filters: {{site: 'a&b'}}}}",
      server.url());
  unsetenv("ZAUDIT_TEST_TOKEN");
  CHECK_HAS(error_of([&] { yaml_plan(yaml); }), "wants a token; put one in $ZAUDIT_TEST_TOKEN");
  setenv("ZAUDIT_TEST_TOKEN", "s3cret", 1);
  const Plan plan = yaml_plan(yaml);
  CHECK(joined(cables_of(plan)) == "d1:swp1 - d2:eth0; d1:swp2 - d3:eth0");
  CHECK(plan.cables[0].label() == "C1");
  CHECK(plan.cables[0].speed_mbps == 400'000);
  const Device& leaf = device_named(plan, "d1");
  CHECK(leaf.platform == find_platform("cumulus"));
  CHECK(leaf.unit == 40);
  CHECK(leaf.address == "192.0.2.1");
  CHECK(server.requests().front().query.at("site") == "a&b");
  CHECK(joined(lint_of("plan.yaml", yaml)) == "interface 3: left-out");

  const HttpServer shrinking([](const auto& request) { return serve_netbox(request, 5); });
  CHECK_HAS(error_of([&] {
              yaml_plan(fmt::format("cables: {{netbox: '{}', token_env: ZAUDIT_TEST_TOKEN}}",
                                    shrinking.url()));
            }),
            "its pages gave 4 of 5 objects");
}

TEST_CASE("a saved NetBox reply is read only if it is whole") {
  const std::string results = R"("results": [)" + kNetboxInterfaces[0] + "]}";
  CHECK(list_plan("i.json", R"({"next": null, )" + results).cables.size() == 1);
  CHECK_HAS(error_of([&] { list_plan("i.json", R"({"next": "?offset=1", )" + results); }),
            "one page of a longer NetBox list");
}

TEST_CASE("a JSON list may have numbers and padding, but not other keys") {
  CHECK(joined(cables_of(list_plan(
            "c.json", R"([{"a_device": " h", "a_port": 1, "b_device": "s", "b_port": 2}])"))) ==
        "h:1 - s:2");
  CHECK_HAS(error_of([] { list_plan("c.json", R"([{"from": "h"}])"); }),
            "c.json: expected cables as objects");
}

TEST_CASE("each export reads back as the same cables") {
  const auto exported = [](const Plan& plan, std::string_view format) {
    std::ostringstream out;
    write_cable_list(out, plan, format);
    return out.str();
  };
  const std::string design = "zcube: {gpus: 16, gpus_per_switch: 4}\n";
  for (const Plan& plan :
       {yaml_plan(design + "switches: {platform: junos, breakout: 2, speed: 200G}"),
        yaml_plan(design + R"(hosts: {names: ['+a"b\c;<r>', "-é'"], port: "{gpu}/{nic_port}"})"),
        list_plan("c.csv",
                  "a_device,a_port,b_device,b_port,label,part,a_rack,a_unit,b_module_part\n"
                  "h 1,1,s1,007,=1+1,P1,r1,3,M1\n")}) {
    for (const std::string format : {"csv", "xlsx", "json", "netbox", "dot"}) {
      CAPTURE(format);
      const Plan read = list_plan("list", exported(plan, format));
      CHECK(joined(cables_of(read)) == joined(cables_of(plan)));
      if (format == "netbox" || format == "dot") continue;
      CHECK(exported(read, "csv") == exported(plan, "csv"));
    }
  }
}

TEST_CASE("a JSON list warns of each key that only a plan has") {
  const std::string start =
      R"({"cables": [{"a_device": "a", "a_port": "1", "b_device": "b", "b_port": "1"}], ")";
  for (const char* key : {"expect", "columns", "inventory", "no_lldp", "protocols"}) {
    CHECK_HAS(joined(lint_of("c.json", start + key + R"(": "x"})")), "left-out");
  }
}

}  // namespace zaudit::testing
