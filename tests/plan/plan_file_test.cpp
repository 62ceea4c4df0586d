#include <fmt/format.h>

#include "model/platforms/platform.h"
#include "tests/plan/plans.h"

namespace zaudit::testing {
namespace {

const std::string kSmallZCube = "zcube: {gpus: 16, gpus_per_switch: 4}\n";

}  // namespace

TEST_CASE("each platform names its ports and lanes") {
  // The third port of a switch, whole and broken out in two.
  const std::vector<std::array<std::string, 3>> cases = {
      {"cumulus", "swp3", "swp2s0"},
      {"sonic", "Ethernet16", "Ethernet8"},
      {"eos", "Ethernet3/1", "Ethernet2/1"},
      {"nxos", "Ethernet1/3", "Ethernet1/2/1"},
      {"junos", "et-0/0/2", "et-0/0/1:0"},
      {"comware", "FourHundredGigE1/0/3", "TwoHundredGigE1/0/2:1"},
      {"vrp", "400GE1/0/3", "400GE1/0/2:1"}};
  for (const auto& [platform, whole, lane] : cases) {
    for (const int breakout : {1, 2}) {
      const Plan plan =
          yaml_plan(kSmallZCube +
                    fmt::format("switches: {{platform: {}, breakout: {}}}", platform, breakout));
      CHECK(peer_of(plan, "gpu0001", "gpu2p1") == "leaf002:" + (breakout == 1 ? whole : lane));
    }
  }
}

TEST_CASE("the example site has its own names, cages, speeds and racks") {
  const Plan plan = load_plan(source_path("examples/site-1024.yaml"));
  CHECK(plan.cables.size() == 2560);
  CHECK(peer_of(plan, "r01-g2", "enp42s0f0np0") == "mr02:swp1s1");
  CHECK(peer_of(plan, "r03-g1", "enp12s0f1np1") == "sr01:swp49s0");
  CHECK(peer_of(plan, "mr02", "swp17s1") == "sr01:swp21s1");
  CHECK(plan.cables.front().speed_mbps == 200'000);
  CHECK(plan.cables.back().speed_mbps == 400'000);
  CHECK(device_named(plan, "r32-g4").rack == "r32");
  CHECK(device_named(plan, "r32-g4").unit == 30);
  CHECK(plan.policy.ignore.size() == 2);
}

TEST_CASE("names come from templates, and absent devices from host lists") {
  const Plan plan =
      yaml_plan(kSmallZCube +
                "hosts: {name: 'n{host-1:02}', port: 'r{gpu+1}_{nic_port}', absent: "
                "N01}\nswitches: {name: '{group}{number}', absent: 'multi-rail[3-4]'}");
  CHECK(peer_of(plan, "n00", "r2_0") == "multi-rail2:swp1");
  CHECK(device_named(plan, "n01").absent);
  CHECK(device_named(plan, "multi-rail4").absent);
  CHECK_FALSE(device_named(plan, "n00").absent);
}

TEST_CASE("a plan is told from its content, in any encoding") {
  const Lines cables = cables_of(yaml_plan(kSmallZCube));
  std::string utf16 = "\xff\xfe";
  for (const char c : kSmallZCube) utf16 += {c, '\0'};
  CHECK(cables_of(list_plan("plan", "# Hall 2\r\n" + kSmallZCube)) == cables);
  CHECK(cables_of(yaml_plan("zcube:\r  gpus:\u00a016\r  gpus_per_switch: 4\r")) == cables);
  CHECK(cables_of(list_plan("plan.txt", utf16)) == cables);
  CHECK(cables_of(list_plan("plan.json", R"({"zcube": {"gpus": 16, "gpus_per_switch": 4}})")) ==
        cables);
}

TEST_CASE("a slip in a plan is refused with its line and cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"swiches: {}", R"(plan.yaml: line 2: unknown key "swiches"; did you mean "switches"?)"},
      {"hosts:\n  absnt: x", R"(line 3: hosts: unknown key "absnt"; did you mean "absent"?)"},
      {"switches: {platform: cumulos}", R"(unknown platform "cumulos"; did you mean "cumulus"?)"},
      {"switches: {platform: srlinux}", "cannot generate the port names of srlinux"},
      {"switches: {breakout: 3}", R"(expected one of 1, 2, 4, 8, found "3")"},
      {"switches: {speed: 400}", "a speed with its unit"},
      {"switches: {name: leaf}", "given twice; use {switch} to tell them apart"},
      {"switches: {name: 'leaf{rack}'}", "unknown field {rack}"},
      {"switches: {names: 's[1-7]'}", "found 7 names, but the design has 8 switches"},
      {"switches: {gpu_ports: {cages: 1-3}}", "gpu_ports has 3 cages"},
      {"switches: {gpu_ports: {cages: 1-4}, fabric_ports: {cages: 4-8}}", "4 is allocated twice"},
      {"hosts: {names: 'leaf00[1-2]'}", R"("leaf001" is given twice)"},
      {"hosts: {ports: [a, b]}", "found 2 names, but a host has 16 ports"},
      {"hosts: {absent: gpu3}", "hosts.absent: the design lacks gpu3"},
      {"hosts:\n\tabsent: x", "line 3: not valid YAML"},
      {"version: 2", "version 1 only"},
      {"clos: {gpus: 8, radix: 8}", "zcube or clos, not both"},
      {"zcube: {}", R"(the key "zcube" is repeated)"},
      {"cables:", "cables: missing; expected a file's path"},
      {"cables: gone.csv", "gone.csv: "},
      {"cables: plan.yaml", "this is none of them"},
      {"devices: gone.csv", "gone.csv: "}};
  for (const auto& row : cases) {
    CHECK_HAS(error_of([&] { yaml_plan(kSmallZCube + row.first); }), row.second);
  }
  CHECK_HAS(error_of([] { yaml_plan(" \n"); }), "plan.yaml: it is empty");
  CHECK_HAS(error_of([] { yaml_plan("# nothing"); }), "a plan needs a design");
  CHECK_HAS(error_of([] { yaml_plan("cables: x.csv\nswitches: {breakout: 2}"); }),
            "switches.breakout: this key needs a design");
}

TEST_CASE("a table of devices adds places, addresses and identities") {
  const Plan plan = yaml_plan(
      kSmallZCube + "devices: d.csv",
      {{"d.csv",
        "Hall 2 inventory\n\nHostname;Role;OS;Mgmt IP;Rack;U;Aliases;MACs;Owner\n"
        "LEAF001.dc1.example.net;leaf;Arista EOS;192.0.2.1/24;n1;U40;sw-a, sw-b;0200.0000.0001;\n"
        "gpu0002;GPU server;Rocky 9;n/a;r7;3.0E+01;;02:00:00:00:00:02 02:00:00:00:00:03;ops\n"}});
  const Device& leaf = device_named(plan, "leaf001");
  CHECK(peer_of(plan, "gpu0001", "gpu0p0") == "leaf001:Ethernet1/1");
  CHECK(peer_of(plan, "gpu0001", "gpu0p1") == "leaf002:swp1");
  CHECK(leaf.address == "192.0.2.1");
  CHECK(leaf.unit == 40);
  CHECK(device_named(plan, "gpu0002").unit == 30);
  CHECK(leaf.aliases == std::vector<Text>{"sw-a", "sw-b"});
  CHECK(leaf.macs == std::vector<Mac>{0x020000000001});
  CHECK(device_named(plan, "gpu0002").macs.size() == 2);
  CHECK(device_named(plan, "gpu0002").address.empty());
}

TEST_CASE("every mistake in a table of devices is given with its cell") {
  CHECK(joined(lint_of("plan.yaml", kSmallZCube + "devices: d.csv",
                       {{"d.csv",
                         "name,role,platform,unit,aliases,macs\n"
                         "leaf001,host,,,x,02:00:00:00:00:01\n"
                         "leaf002,,cumulos,top,X,\n"
                         "leaf003,,,,leaf004,02:00:00:00:00:01\n"
                         "leaf004,,,,,12345\n"
                         "leaf004,,,7,,\n"
                         "pdu1,,,,,\n"}})) ==
        "cell B2: role-conflict; cell C3: unknown-platform; cell D3: bad-unit; "
        "cell E3: shared-identity; cell E4: shared-identity; cell F4: shared-identity; "
        "cell F5: bad-mac; cell A6: listed-twice; row 7: device-not-in-plan");
  CHECK_HAS(error_of([] { yaml_plan(kSmallZCube + "devices: d.csv", {{"d.csv", "a,b\n1,2"}}); }),
            "d.csv: found no header with `name`");
}

TEST_CASE("a plan gives a bare list its roles and platform") {
  const Plan plan = yaml_plan(
      "cables: c.csv\nswitches: {platform: eos}\nhosts: {names: h2, absent: h2}",
      {{"c.csv",
        "a_device,a_port,b_device,b_port\nh1,eth1,s1,Ethernet1/1\nh2,Port1,s1,Ethernet1/5\n"}});
  CHECK(device_named(plan, "s1").platform == find_platform("eos"));
  CHECK(device_named(plan, "h1").platform == nullptr);
  CHECK(device_named(plan, "h2").role == Role::host);
  CHECK(device_named(plan, "h2").absent);
  CHECK(plan.ports[3].cage == "Ethernet1");
  CHECK(plan.ports[3].lane == 1);
}

}  // namespace zaudit::testing
