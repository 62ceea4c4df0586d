// How many requests a switch gets, and what becomes of the commands that it refuses or is slow at.
#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "db/database.h"
#include "tests/cli/api_site.h"
#include "tests/cli/mock_switch.h"

namespace zaudit::testing {
namespace {

MockSwitch eos_with_bad_link() {
  MockSwitch mock = healthy_eos();
  mock.replies["show interfaces phy detail@2"] = R"({"interfacePhyStatuses": {"Ethernet1":
    {"phyStatuses": [{"fec": {"encoding": "reedSolomon544"}, "preFecBer": 2e-4}]}}})";
  return mock;
}

HttpServer::Handler by_eapi(const MockSwitch& mock) {
  return [mock](const ServedRequest& request) { return mock.eapi(request); };
}

TEST_CASE("an EOS switch gets three requests on one connection, though it refuses commands") {
  const ApiSite site("eapi", by_eapi(eos_with_bad_link()));
  const ProcessResult run = site.run({"run", "--save", "saved"});
  CHECK(site.requests().size() == 3);
  CHECK(site.connections() == 1);
  CHECK_MESSAGE(run.status == 1, run.err);
  CHECK_HAS(run.out, "ber: 1 error");
  const std::string refusal = "`show inventory | json` failed on 1 device (sw1): ";
  CHECK_HAS(run.out, refusal);
  CHECK_HAS(site.run({"run", "--from", "saved"}).out, refusal);
}

TEST_CASE("replies that are not saved give the same report as those that are") {
  const ApiSite site("eapi", by_eapi(eos_with_bad_link()));
  REQUIRE(site.run({"run", "--save", "saved"}).status == 1);
  REQUIRE(site.run({"run"}).status == 1);
  const Database database(site / "zaudit.db", Database::Access::read);
  std::array reports = {database.load(1).devices.at(0), database.load(2).devices.at(0)};
  for (DeviceReport& report : reports) {
    for (TableStatus* status : statuses_of(report)) status->captured_at = 0;
  }
  CHECK(reports[1].ports.rows.at(0).readings.pre_fec_ber == 2e-4);
  CHECK(reports[0] == reports[1]);
}

TEST_CASE("an NX-OS switch gets three requests on one connection, though it refuses commands") {
  const MockSwitch mock{
      {{"show lldp neighbors detail", "ERROR: No neighbour information\n"},
       {"show lldp all", "Interface Information: Eth1 Enable (tx/rx/dcbx): Y/Y/N\n"},
       {"show interface transceiver details", R"({"TABLE_interface":
                           {"ROW_interface": {"interface": "Ethernet1", "sfp": "present"}}})"}}};
  const ApiSite site("nxapi", [&](const ServedRequest& request) { return mock.nxapi(request); });
  const ProcessResult probed = site.run({"probe", "sw1"});
  CHECK(site.requests().size() == 3);
  CHECK(site.connections() == 1);
  CHECK_MESSAGE(probed.status == 0, probed.err);
  CHECK_HAS(probed.out, "1  show lldp all\n");
  CHECK_HAS(probed.out, "1  show interface transceiver details | json\n");
  CHECK_HAS(probed.out, "failed  show interface | json\n");
  CHECK_HAS(probed.out, "failed  show mac address-table | json\n");
  CHECK_HAS(probed.out, "0 neighbours, complete");
}

size_t requests_for(const ApiSite& site, std::string_view command) {
  return std::ranges::count_if(site.requests(), [&](const ServedRequest& request) {
    return contains(request.body, command);
  });
}

TEST_CASE("EOS is asked for its MAC table within the three requests, and only where it may help") {
  constexpr const char* kNeighbors = "show lldp neighbors detail";
  const auto with_spare = [](std::string_view name, std::string_view state) {
    return fmt::format(R"({{"interfaces": {{
      "Ethernet1": {{"hardware": "ethernet", "interfaceStatus": "connected", "lineProtocolStatus": "up"}},
      "{}": {{"hardware": "ethernet", {}}}}}}})",
                       name, state);
  };
  constexpr const char* kUp = R"("interfaceStatus": "connected", "lineProtocolStatus": "up")";
  constexpr const char* kDown = R"("interfaceStatus": "notconnect", "lineProtocolStatus": "down")";
  struct Case {
    std::string command;
    std::string reply;
    size_t asked;
  };
  const std::vector<Case> cases = {
      {"show interfaces", with_spare("Ethernet2", kDown), 0},
      {"show interfaces", with_spare("Management1", kUp), 0},
      {"show interfaces", with_spare("Ethernet2", kUp), 1},
      {kNeighbors, R"({"lldpNeighbors": {"Ethernet1": {"lldpNeighborInfo": []}}})", 1},
      {kNeighbors, R"({"lldpNeighbors": {"Ethernet1": {"lldpNeighborInfo": [{
         "chassisId": "0200.0000.0009", "chassisIdType": "macAddress", "neighborInterfaceInfo":
         {"interfaceIdType": "macAddress", "interfaceId": "0200.0000.0009"}}]}}})",
       1},
      {kNeighbors, R"({"lldpNeighbors": {"Ethernet1": {"lldpNeighborInfo": [{
         "systemName": "sw2.example.net", "neighborInterfaceInfo": {"interfaceIdType": "macAddress",
         "interfaceId": "0200.0000.0009", "interfaceDescription": "up1"}}]}}})",
       0}};
  for (const Case& tried : cases) {
    CAPTURE(tried.reply);
    MockSwitch mock = healthy_eos();
    mock.replies[tried.command] = tried.reply;
    const ApiSite site("eapi", by_eapi(mock));
    site.run({"run"});
    CHECK(site.requests().size() == 3);
    CHECK(site.connections() == 1);
    CHECK(requests_for(site, "show mac address-table") == tried.asked);
  }
}

TEST_CASE("a silent port is proved by the ARP table, within the three requests") {
  const MockSwitch eos{
      {{"show lldp neighbors detail",
        R"({"lldpNeighbors": {"Ethernet1": {"lldpNeighborInfo": []}}})"},
       {"show arp vrf all", R"({"vrfs": {"default": {"ipV4Neighbors": [{"address": "10.0.0.1",
          "age": 5, "hwAddress": "0200.0000.0009", "interface": "Ethernet1"}]}}})"}}};
  const MockSwitch nxos{{{"show lldp neighbors detail", "ERROR: No neighbour information\n"},
                         {"show ip arp vrf all",
                          R"({"TABLE_vrf": {"ROW_vrf": {"cnt-total": 1, "TABLE_adj": {"ROW_adj":
          {"intf-out": "Ethernet1", "ip-addr-out": "10.0.0.1", "time-stamp": "00:00:05",
           "mac": "0200.0000.0009"}}}}})"}}};
  const auto by_nxapi = [&](const ServedRequest& request) { return nxos.nxapi(request); };
  for (const bool is_eos : {true, false}) {
    const ApiSite site(is_eos ? "eapi" : "nxapi", is_eos ? by_eapi(eos) : by_nxapi);
    site.write("macs.csv", "device,port,mac\nsw2,up1,02:00:00:00:00:09\n");
    const ProcessResult run = site.run({"run", "--save", "saved"}, "", "inventory: macs.csv\n");
    CHECK_HAS(run.out, "1 of 1 cable");
    const ProcessResult again = site.run({"run", "--from", "saved"}, "", "inventory: macs.csv\n");
    CHECK_HAS(again.out, "1 of 1 cable");
    CHECK_HAS(again.err, "`show mac address-table | json` failed on 1 device");
    CHECK_FALSE_MESSAGE(contains(again.err, "warning:"), again.err);
    CHECK(site.requests().size() == 3);
    CHECK(site.connections() == 1);
  }
}

TEST_CASE("an EOS release that stops at the first refusal is asked for the rest") {
  MockSwitch mock = eos_with_bad_link();
  mock.knows_stop_on_error = false;
  CHECK_HAS(ApiSite("eapi", by_eapi(mock)).run({"run"}).out, "ber: 1 error");
}

TEST_CASE("optics that hang hide no error rate, and bar a pass") {
  const std::vector<std::string> run = {"run", "--slow-timeout", "3"};
  CHECK_HAS(ApiSite("eapi", by_eapi(eos_with_bad_link()), kEosOptics).run(run).out, "ber: 1 error");

  const ApiSite site("eapi", by_eapi(healthy_eos()), kEosOptics);
  const ProcessResult result = site.run(run);
  CHECK(result.status == 3);
  CHECK_HAS(result.out, "1 of 1 cable");
  CHECK_HAS(result.out, "sw1 gave no whole reply to `show interfaces transceiver dom");
  CHECK_HAS(result.err, "failed on 1 device (timed out): sw1");
  site.write("lenient.yaml", "cables: cables.csv\nrules: {command-failed: info}\n");
  CHECK(site.zaudit({"check", "--plan", "lenient.yaml"}).status == 0);
}

TEST_CASE("a module with no light costs EOS no reply, though its power is no JSON number") {
  MockSwitch mock = healthy_eos();
  mock.replies[kEosOptics] = R"({"interfaces": {"Ethernet1": {"parameters": {"rxPower":
    {"channels": {"1": -Infinity}, "threshold": {"lowAlarm": -10.0, "highAlarm": 4.0}}}}}})";
  CHECK_HAS(ApiSite("eapi", by_eapi(mock)).run({"run"}).out, "rx-power: 1 error");
}

TEST_CASE("EOS gets enable only where the plan allows it, and a wrong password only once") {
  MockSwitch mock = eos_with_bad_link();
  mock.privileged = "show interfaces phy detail";
  mock.enable_password = "en\"able-secret";
  const ApiSite site("eapi", by_eapi(mock));
  const auto enables = [&] { return requests_for(site, "enable"); };
  const ProcessResult plain = site.run({"run"});
  CHECK_HAS(plain.out, "privileged mode required");
  CHECK_HAS(plain.out, "enable: true");
  CHECK(enables() == 0);
  CHECK_HAS(site.run({"run"}, "enable_env: WRONG").out, "`enable` failed on 1 device");
  CHECK(enables() == 1);
  CHECK_HAS(site.run({"run"}, "enable_env: ENABLE").out, "ber: 1 error");
  const ProcessResult slip = site.run({"run"}, "enable: hunter2");
  CHECK_HAS(slip.err, "use enable_env");
  CHECK_FALSE(contains(slip.err, "hunter2"));
}

TEST_CASE("an empty RESTCONF reply is an empty table, and a missing model is not") {
  const auto answering = [](const ServedReply& lldp) {
    return [lldp](const ServedRequest& request) {
      return contains(request.path, "lldp") ? lldp : ServedReply{404};
    };
  };
  for (const ServedReply& empty : {ServedReply{204}, ServedReply{200, "{}"},
                                   ServedReply{200, R"({"openconfig-lldp:interfaces": {}})"}}) {
    const ApiSite site("restconf", answering(empty));
    const ProcessResult collected = site.run({"collect", "--save", "saved"});
    CHECK_MESSAGE(collected.status == 0, collected.err);
    CHECK(site.zaudit({"import", "saved"}).status == 0);
  }
  CHECK(ApiSite("restconf", answering({404})).run({"collect"}).status == 3);
}

}  // namespace
}  // namespace zaudit::testing
