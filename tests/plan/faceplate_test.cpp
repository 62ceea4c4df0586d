#include "model/plan/faceplate.h"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "model/media.h"
#include "model/observed/device_report.h"
#include "plan/assemblies.h"
#include "plan/bill.h"
#include "plan/lists/export.h"
#include "tests/plan/plans.h"

namespace zaudit::testing {
namespace {

constexpr const char* kFourColumns = "a_device,a_port,b_device,b_port";

/// A switch with a host on each of these ports.
Plan switch_with(const std::string& settings, const Lines& ports, const std::string& speed = "") {
  std::string list = std::string(kFourColumns) + ",speed\n";
  for (size_t i = 0; i < ports.size(); ++i)
    list += fmt::format("sw,{},h{},rail0,{}\n", ports[i], i, speed);
  return yaml_plan("cables: c.csv\nswitches: {names: sw, " + settings + "}\n", {{"c.csv", list}});
}

std::string words_for(const Plan& plan, std::string_view device, std::string_view port) {
  return port_in_words(Faceplates(plan).at(plan.find_device(device), port), port);
}

std::map<std::string, uint32_t> numbers_by_port(const Plan& plan) {
  const std::vector<uint32_t> numbers = piece_numbers(plan);
  std::map<std::string, uint32_t> by_port;
  for (const Port& port : plan.ports) {
    by_port[plan.devices[port.device].name.str() + ":" + port.name.str()] = numbers[port.cable];
  }
  return by_port;
}

}  // namespace

TEST_CASE("switches with the same cages keep their own splits") {
  const std::string list = std::string(kFourColumns) +
                           "\nsw1,swp1s0,h1,eth0\nsw1,swp1s1,h2,eth0"
                           "\nsw2,swp1s0,h3,eth0\nsw2,swp1s3,h4,eth0"
                           "\nsw3,swp1s0,h5,eth0\nsw3,swp1s1,h6,eth0\n";
  const Plan plan = yaml_plan("cables: c.csv\n", {{"c.csv", list}});
  const Faceplates faceplates(plan);
  std::vector<int> legs;
  for (const char* name : {"sw1", "sw2", "sw3", "sw1"})
    legs.push_back(faceplates.at(plan.find_device(name), "swp1s0").legs);
  CHECK(legs == std::vector{2, 4, 2, 2});
}

TEST_CASE("a port is found by its cage and leg on every platform") {
  struct Row {
    const char* settings;
    Lines ports;  // the last is asked for
    const char* place;
    const char* speed = "";
  };
  for (const Row& row : std::vector<Row>{
           {"platform: sonic", {"Ethernet248"}, "cage 32"},
           {"platform: sonic", {"Ethernet32"}, "cage 5"},
           {"platform: sonic", {"Ethernet248", "Ethernet250"}, "cage 32, leg 2"},
           {"platform: sonic", {"Ethernet248", "Ethernet252"}, "cage 32, leg 2"},
           {"platform: sonic", {"Ethernet0", "Ethernet2", "Ethernet252"}, "cage 32, leg 3", "200G"},
           {"platform: sonic", {"Ethernet0", "Ethernet124"}, "cage 32", "100G"},
           {"platform: sonic, faceplate: {lanes: 4}", {"Ethernet124"}, "cage 32"},
           {"platform: sonic, faceplate: {first: 0}", {"Ethernet248"}, "cage 31"},
           {"platform: cumulus, faceplate: [{match: 's*', numbers: {65: SFP 1}}]",
            {"swp65"},
            "SFP 1"},
           {"platform: cumulus", {"swp32s1"}, "cage 32, leg 2"},
           {"platform: eos", {"Ethernet32/1", "Ethernet32/5"}, "cage 32, leg 2"},
           {"platform: eos", {"Ethernet7"}, "cage 7"},
           {"platform: eos", {"Ethernet3/24", "Ethernet3/2"}, "cage 3/2"},
           {"platform: nxos", {"Ethernet1/5"}, "cage 5"},
           {"platform: nxos", {"Ethernet1/5", "Ethernet2/5/4"}, "cage 2/5, leg 4"},
           {"platform: junos", {"et-0/0/31:1"}, "cage 31, leg 2"},
           {"platform: junos, faceplate: {first: 1}", {"et-0/0/31"}, "cage 32"},
           {"platform: comware",
            {"FourHundredGigE1/0/1", "TwoHundredGigE1/0/32:2"},
            "cage 32, leg 2"},
           {"platform: vrp", {"400GE1/0/9"}, "cage 9"},
           {"platform: srlinux", {"ethernet-1/3/2"}, "cage 3, leg 2"},
           {"platform: os10", {"ethernet1/1/4:3"}, "cage 4, leg 3"},
           {"radix: 64", {"swp9"}, "cage 9"},
           {"radix: 64", {"Ethernet1/5"}, ""},
           {"platform: eos", {"Management1"}, ""}}) {
    const std::string& port = row.ports.back();
    CHECK(words_for(switch_with(row.settings, row.ports, row.speed), "sw", port) ==
          (*row.place == 0 ? port : fmt::format("{} ({})", row.place, port)));
  }
}

TEST_CASE("a design's names follow its lanes, and its legs are dealt to its plugs") {
  const Plan plan = yaml_plan(
      "zcube: {gpus: 16, gpus_per_switch: 8}\nswitches:\n  platform: sonic\n  faceplate: {lanes: "
      "4}\n"
      "  gpu_ports: {breakout: 4, plugs: 2}\n");
  CHECK(peer_of(plan, "gpu0001", "gpu6p1") == "leaf002:Ethernet6");
  const CagePosition position = Faceplates(plan).at(plan.find_device("leaf002"), "Ethernet6");
  CHECK(cage_in_words(position) == "cage 2, leg 3");
  CHECK(position.plug == 2);
  CHECK(words_for(plan, "leaf002", "Ethernet8") == "cage 3 (Ethernet8)");
  const auto error_in = [](const char* switches) {
    return error_of([&] {
      yaml_plan(fmt::format("zcube: {{gpus: 16, gpus_per_switch: 8}}\nswitches: {}\n", switches));
    });
  };
  CHECK_HAS(error_in("{gpu_ports: {breakout: 2, plugs: 4}}"), "each plug must carry a port");
  CHECK_HAS(error_in("{breakout: 4, plugs: 2, lane_plugs: true}"), "not both");
  CHECK_HAS(error_in("{breakout: 8, faceplate: {lanes: 4}}"), "cannot be split into 8");
  CHECK_HAS(error_in("{faceplate: {match: spine*}}"), "no switch in the plan matches");
}

TEST_CASE("a switch's own aliases outrank eight lanes a cage") {
  const Plan plan = switch_with("platform: sonic", {"Ethernet0", "Ethernet4", "Ethernet6"});
  DeviceReport report;
  report.ports.rows = {{.name = "Ethernet0", .alias = "etp1"},
                       {.name = "Ethernet4", .alias = "etp2a"},
                       {.name = "Ethernet6", .alias = "etp2b"}};
  const Faceplate faceplate(plan, plan.find_device("sw"), nullptr, &report);
  CHECK(cage_in_words(faceplate.at("Ethernet0")) == "cage 1");
  CHECK(cage_in_words(faceplate.at("Ethernet6")) == "cage 2, leg 2");
}

TEST_CASE("media and lengths are read in the words that lists and modules use") {
  for (const auto& [words, media] : std::vector<std::pair<const char*, Media>>{
           {"DAC", Media::copper},
           {"dac-active", Media::copper},
           {"QSFP-100G-CU3M", Media::copper},
           {"No separable connector, Copper cable unequalized", Media::copper},
           {"AOC", Media::aoc},
           {"No separable connector, 850 nm VCSEL", Media::aoc},
           {"Active cable (active copper / optics)", Media::attached},
           {"Optical Module (separated)", Media::fibre},
           {"mmf-om4", Media::fibre},
           {"400GBASE-DR4", Media::fibre},
           {"Cat6a", Media::twisted_pair},
           {"uplink", Media::unknown}}) {
    CHECK_MESSAGE(media_in(words) == media, std::string(words));
  }
  CHECK(fibre_mode_in("OS2") == FibreMode::single);
  CHECK(fibre_mode_in("400G-SR8") == FibreMode::multi);
  CHECK(optic_reach_in("2xFR4") == "FR");
  for (const auto& [text, metres] : {std::pair("3", 3.0),
                                     {"2,5 m", 2.5},
                                     {"50cm", 0.5},
                                     {"10 ft", 3.05},
                                     {"1,500m", 1500.0},
                                     {"long", 0.0},
                                     {"0", 0.0},
                                     {"3 furlongs", 0.0}}) {
    CHECK(parse_length(text).value_or(0) == metres);
  }
}

TEST_CASE("a run through panels is one cable, however its rows are written") {
  const std::string head = std::string(kFourColumns) + ",b_role,length,label\n";
  for (const char* rows :
       {"a,swp1,pp,12,panel,2,X\nb,swp7,pp,12,,30m,Y\n",
        "a,swp1,pp,Front 12,,2,X\nb,swp7,pp,rear-12,patch panel,30,Y\n",
        "a,swp1,pp,F12,panel,2,X\npp,R12,b,swp7,,30,Y\nb,swp7,pp,R12,,,\npp,F12,a,swp1,,,\n"}) {
    const Plan plan = list_plan("c.csv", head + rows);
    CHECK(joined(cables_of(plan)) == joined({"a:swp1 - b:swp7"}));
    CHECK(plan.devices.size() == 2);
    const CableNotes& notes = *plan.cables[0].notes;
    CHECK(notes.length_m == 32);
    CHECK(notes.label == "X / Y");
    CHECK(notes.panels == std::vector<PanelPort>{{"pp", "12"}});
  }
  CHECK(joined(lint_of("c.csv", head + "a,swp1,pp,12,panel\nc,swp1,d,swp1\n")) ==
        joined({"row 2: patch-panel"}));
  CHECK_HAS(joined(lint_of("c.csv", head + "a,swp1,pp,1,panel\nb,swp1,pp,1\nc,swp1,pp,1\n")),
            "row 4: port-used-twice");
  CHECK_HAS(joined(lint_of("c.csv", head + "a,swp1,pp,front 1,panel\nb,swp1,pp,Front1\n")),
            "row 3: port-used-twice");
  CHECK_HAS(joined(lint_of("c.csv", head + "a,swp1,pp,1,panel\na,swp1,pp,2\n")), "port-used-twice");
  CHECK(joined(lint_of("c.csv", head + "a,swp1,pp,1\nb,swp1,pp,1\n")) ==
        joined({"row 3: port-used-twice"}));
}

TEST_CASE("a run through a panel is InfiniBand's if any of its rows says so") {
  const std::string head = std::string(kFourColumns) + ",b_role,protocol\n";
  for (const char* rows : {"a,3,pp,1,panel,IB\nb,7,pp,1,,\n", "a,3,pp,1,panel,\nb,7,pp,1,,IB\n"}) {
    const Plan plan =
        yaml_plan("cables: c.csv\nprotocols: [ethernet, infiniband]\n", {{"c.csv", head + rows}});
    CHECK(plan.cables.at(0).infiniband);
  }
}

TEST_CASE("a run's length has a unit only if its rows have one") {
  const auto exported = [](const std::string& last_length) {
    std::ostringstream out;
    write_cable_list(
        out,
        list_plan("c.csv",
                  std::string(kFourColumns) +
                      ",b_role,length\nc,swp1,d,swp1,,2\na,swp1,pp,1,panel,5\nb,swp1,pp,1,," +
                      last_length),
        "csv");
    return out.str();
  };
  CHECK_HAS(exported("30"), "c,swp1,d,swp1,2,\na,swp1,b,swp1,35,pp:1\n");
  CHECK_HAS(exported("30m"), "a,swp1,b,swp1,35 m,pp:1\n");
  CHECK_HAS(exported(""), "a,swp1,b,swp1,,pp:1\n");
}

TEST_CASE("media, length and panels come back from an export") {
  const Plan plan = list_plan(
      "c.csv",
      "Source Device,Source Port,Source Panel,Source Panel Port,Z Panel,Z Panel Port,"
      "Dest Device,Dest Port,Cable Type,Length (ft)\na,swp1,pp1,3,pp2,4,b,swp1,OM4,100\n");
  CHECK(plan.cables[0].notes->length_m == 30.48);
  CHECK(plan.cables[0].notes->panels == std::vector<PanelPort>{{"pp1", "3"}, {"pp2", "4"}});
  for (const std::string format : {"csv", "json", "xlsx"}) {
    std::ostringstream out;
    write_cable_list(out, plan, format);
    CHECK(*list_plan("again." + format, out.str()).cables[0].notes == *plan.cables[0].notes);
  }
  std::ostringstream netbox;
  write_cable_list(netbox, plan, "netbox");
  CHECK_HAS(netbox.str(), "connected,mmf,30.48,m\n");
}

TEST_CASE("a piece keeps its number when other cables come, and whatever the rows' order") {
  const std::string head = std::string(kFourColumns) + "\n";
  const auto before =
      numbers_by_port(list_plan("c.csv", head + "h1,p0,sw,swp1s0\nh2,p0,sw,swp1s1\nsw,swp9s0,up,"
                                                "swp9s0\nsw,swp9s1,up,swp9s1\nh1,p1,sw,swp2s0\n"));
  const auto after = numbers_by_port(
      list_plan("c.csv", head + "h0,p0,sw,swp5\nup,swp9s1,sw,swp9s1\nh3,p0,sw,swp1s2\nup,swp9s0,sw,"
                                "swp9s0\nsw,swp1s1,h2,p0\n"
                                "h2,p1,sw,swp2s1\nh1,p0,sw,swp1s0\nh1,p1,sw,swp2s0\n"));
  for (const auto& [port, number] : before) CHECK_MESSAGE(after.at(port) == number, port);
  std::set<uint32_t> numbers;
  for (const auto& [port, number] : after) numbers.insert(number);
  CHECK(numbers.size() == 4);
  CHECK(after.at("h3:p0") == after.at("h1:p0"));
}

TEST_CASE("the bill counts modules and oversubscription, and no management port") {
  const Plan plan = list_plan(
      "c.csv",
      std::string(kFourColumns) +
          ",speed,media,length\nh1,p0,sw,swp1s0,200G,SMF,20\nh2,p0,sw,swp1s1,200G,SMF,20\n"
          "h3,p0,sw,swp2,400G,DAC,2\nsw,swp9,up,swp1,400G,SMF,50\nsw,eth0,up,swp48,1G,,\n");
  const Bill bill = bill_of(plan);
  size_t modules = 0;
  for (const auto& [kind, count] : bill.modules) modules += count;
  CHECK(modules == 2 + 1 + 2);
  CHECK(bill.oversubscription.value().ratio() == 2);
  CHECK(bill.switch_kinds.contains({.ports = 5, .cages = 3}));
  CHECK(bill.cable_kinds.contains({{Role::host, Role::network_switch}, 200'000, "", 2, "SMF", 20}));
}

}  // namespace zaudit::testing
