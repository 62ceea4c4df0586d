// How many requests a switch gets, and what becomes of the commands that it refuses or is slow at.
#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "base/strings.h"
#include "db/database.h"
#include "io/json_input.h"
#include "tests/cli/mock_switch.h"

namespace zaudit::testing {
namespace {

constexpr const char* kEosOptics = "show interfaces transceiver dom thresholds";

MockSwitch healthy_eos() {
  return {{{"show hostname", R"({"hostname": "sw1"})"},
           {"show lldp neighbors detail",
            R"({"lldpNeighbors": {"Ethernet1": {"lldpNeighborInfo": [{"systemName": "sw2",
              "neighborInterfaceInfo": {"interfaceIdType": "interfaceName", "interfaceId": "up1"}}]}}})"},
           {"show interfaces", R"({"interfaces": {"Ethernet1": {"hardware": "ethernet",
              "interfaceStatus": "connected", "lineProtocolStatus": "up"}}})"},
           {"show interfaces phy detail", R"({"interfacePhyStatuses": {}})"},
           {kEosOptics, R"({"interfaces": {}})"}}};
}

MockSwitch eos_with_bad_link() {
  MockSwitch mock = healthy_eos();
  mock.replies["show interfaces phy detail@2"] = R"({"interfacePhyStatuses": {"Ethernet1":
    {"phyStatuses": [{"fec": {"encoding": "reedSolomon544"}, "preFecBer": 2e-4}]}}})";
  return mock;
}

/// sw1, with one cable, behind a server that can keep one command's reply back.
class ApiSite : public Scratch {
 public:
  ApiSite(std::string via, HttpServer::Handler handler, std::string hanging = "")
      : via_(std::move(via)),
        hanging_(std::move(hanging)),
        server_(
            [this, handler = std::move(handler)](const ServedRequest& request) {
              std::unique_lock lock(guard_);
              if (!hanging_.empty() && contains(request.body, hanging_)) {
                ended_.wait(lock, [&] { return hanging_.empty(); });
              }
              return handler(request);
            },
            Scheme::https) {}
  ApiSite(const ApiSite&) = delete;
  ApiSite& operator=(const ApiSite&) = delete;
  ~ApiSite() {
    const std::lock_guard lock(guard_);
    hanging_.clear();
    ended_.notify_all();
  }

  ProcessResult run(std::vector<std::string> arguments, std::string_view settings = "",
                    std::string_view more_plan = "") const {
    write("cables.csv", fmt::format("a_device,a_port,b_device,b_port\nsw1,{},sw2,up1\n",
                                    via_ == "nvue" ? "swp1" : "Ethernet1"));
    write("plan.yaml",
          fmt::format("cables: cables.csv\ncollect: [{{match: sw1, via: {}, user: audit, address: "
                      "'127.0.0.1:{}', password_env: PW, ca_file: {}, {}}}]\n{}",
                      via_, server_.port(), server_.ca_file(), settings, more_plan));
    arguments.insert(arguments.end(), {"--plan", "plan.yaml"});
    return zaudit(std::move(arguments), {"PW=s3cret", "ENABLE=en\"able-secret", "WRONG=guess"});
  }
  std::vector<ServedRequest> requests() const { return server_.requests(); }
  size_t connections() const {
    std::set<int> ports;
    for (const ServedRequest& request : requests()) ports.insert(request.client_port);
    return ports.size();
  }

 private:
  std::string via_;
  std::mutex guard_;
  std::condition_variable ended_;
  std::string hanging_;
  HttpServer server_;
};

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

/// Six switches with one password, behind one server.
ProcessResult collect_six(const HttpServer& server, const std::string& password) {
  const Scratch folder;
  folder.write("cables.csv",
               "a_device,a_port,b_device,b_port\nsw1,e1,sw2,e1\nsw3,e1,sw4,e1\nsw5,e1,sw6,e1\n");
  folder.write("plan.yaml",
               fmt::format("cables: cables.csv\ncollect: [{{match: '*', via: eapi, user: audit, "
                           "address: '127.0.0.1:{}', password_env: PW, ca_file: {}}}]\n",
                           server.port(), server.ca_file()));
  return folder.zaudit({"collect", "--plan", "plan.yaml", "--timeout", "10"}, {"PW=" + password});
}

TEST_CASE("switches that are connected already get no password that three have refused") {
  const HttpServer server([](const ServedRequest&) { return ServedReply{401}; }, Scheme::https);
  const ProcessResult result = collect_six(server, "guess");
  CHECK_HAS(result.err, "not tried: 3 devices in a row refused this login");
  CHECK(server.requests().size() == 3);
}

TEST_CASE("a switch that waits long for the first logins connects anew") {
  MockSwitch mock = healthy_eos();
  mock.replies["show hostname"] = R"({"hostname": "localhost"})";
  std::atomic<int> arrived = 0;
  std::atomic<int> while_unproven = 0;
  const HttpServer server(
      [&](const ServedRequest& request) {
        // Longer than a tenth of the timeout, for which a connected switch waits.
        if (++arrived <= 3) std::this_thread::sleep_for(std::chrono::seconds(2));
        int none = 0;
        while_unproven.compare_exchange_strong(none, arrived);
        return mock.eapi(request);
      },
      Scheme::https);
  const ProcessResult result = collect_six(server, "s3cret");
  CHECK_HAS(result.err, "6 devices, 6 neighbours");
  CHECK(while_unproven <= 3);
  CHECK(server.requests().size() == 6 * 3);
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

/// What the patterns of NVUE's `include` leave of an object. Each is a path, and `*` is any key.
std::string nvue_included(JsonValue object, const std::vector<std::string_view>& patterns) {
  std::vector<std::string> members;
  for (const auto& [key, value] : object.members()) {
    std::vector<std::string_view> below;
    for (const std::string_view pattern : patterns) {
      const std::string_view step = split(pattern, '/').at(1);
      if (step == "*" || step == key) below.push_back(pattern.substr(step.size() + 1));
    }
    if (below.empty()) continue;
    const bool is_whole = std::ranges::count(below, "") > 0;
    members.push_back(
        fmt::format(R"("{}": {})", key, is_whole ? value.json() : nvue_included(value, below)));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

ServedReply serve_nvue_fields(const ServedRequest& request, std::string_view interfaces) {
  if (request.path == "/nvue_v1/system") return {200, R"({"hostname": "sw1"})"};
  if (request.path != "/nvue_v1/interface") return {404};
  std::vector<std::string_view> patterns;
  for (const std::string_view parameter : split(request.target, '&')) {
    if (!parameter.starts_with("include=")) continue;
    std::ranges::copy(split(split(parameter, '=').at(1), ','), std::back_inserter(patterns));
  }
  const JsonDocument document(interfaces);
  return {200, nvue_included(document.root(), patterns)};
}

void check_only_fields_were_asked(const ApiSite& site) {
  for (const ServedRequest& request : site.requests()) {
    if (request.path != "/nvue_v1/interface") continue;
    CHECK_MESSAGE(request.query.contains("include"), request.target);
    CHECK_FALSE(request.query.contains("view"));
  }
}

constexpr const char* kNvueOf50 = R"({"swp1": {"type": "swp", "ifindex": 3, "description": "up",
  "ip": {"address": {}}, "pluggable": {"vendor-name": "V", "vendor-pn": "P1", "vendor-sn": "S1"},
  "link": {"state": {"up": {}}, "speed": "100G", "mtu": 9216, "mac": "02:00:00:00:00:01",
    "stats": {"carrier-transitions": 2, "in-bytes": 5, "out-bytes": 6, "in-pkts": 1}},
  "lldp": {"sw2": {"chassis": {"chassis-id": "02:00:00:00:00:02", "system-name": "sw2"},
                   "port": {"name": "up1"}}}}})";
constexpr const char* kNvueOf511 = R"({"swp1": {"type": "swp", "ifindex": 3, "description": "up",
  "ip": {"address": {}}, "transceiver": {"vendor-name": "V", "vendor-pn": "P1", "vendor-sn": "S1",
    "cable-type": "Copper cable", "cable-length": "2m"},
  "link": {"state": {"up": {}}, "oper-status": "up", "admin-status": "up", "speed": "100G",
    "mtu": 9216, "fec": "rs", "mac-address": "02:00:00:00:00:01",
    "stats": {"carrier-transitions": 2, "in-bytes": 5, "out-bytes": 6, "in-pkts": 1}},
  "lldp": {"neighbor": {"sw2": {"port": {"name": "up1"}}}}}})";

std::vector<PortFacts> last_stored_ports(const ApiSite& site) {
  return Database(site / "zaudit.db", Database::Access::read).load().devices.at(0).ports.rows;
}

TEST_CASE("NVUE is asked only for fields, which give all that its whole reply would") {
  for (const char* interfaces : {kNvueOf50, kNvueOf511}) {
    const ApiSite site("nvue", [&](const ServedRequest& request) {
      return serve_nvue_fields(request, interfaces);
    });
    const ProcessResult run = site.run({"run", "--save", "saved"});
    CHECK_MESSAGE(run.status == 0, run.err, run.out);
    check_only_fields_were_asked(site);
    const std::vector<PortFacts> asked = last_stored_ports(site);
    CHECK(asked.at(0).module_part == "P1");
    CHECK(site.run({"run", "--from", "saved"}).status == 0);
    site.write("whole/sw1.json", interfaces);
    CHECK(site.run({"run", "--from", "whole"}).status == 0);
    CHECK(last_stored_ports(site) == asked);
  }
}

TEST_CASE("an NVUE that refuses the fields is asked for fewer, and never for all") {
  for (const bool takes_fewer : {true, false}) {
    const ApiSite site("nvue", [&](const ServedRequest& request) -> ServedReply {
      if (takes_fewer && !contains(request.target, "ifindex"))
        return serve_nvue_fields(request, kNvueOf511);
      return {400, R"({"status": 400, "title": "Bad Request", "detail": "Unknown field"})"};
    });
    CHECK(site.run({"run"}).status == (takes_fewer ? 0 : 3));
    check_only_fields_were_asked(site);
  }
}

TEST_CASE("NVUE gives its serial, before Cumulus Linux 5.9 and since") {
  for (const std::string path : {"/nvue_v1/platform/hardware", "/nvue_v1/platform"}) {
    const ApiSite site("nvue", [&](const ServedRequest& request) -> ServedReply {
      if (request.path == path) {
        return {200, R"({"system-mac": "02:00:00:00:00:01", "serial-number": "MT2233X00001"})"};
      }
      if (request.path == "/nvue_v1/platform") return {200, R"({"software": {"installed": {}}})"};
      if (request.path == "/nvue_v1/system") return {200, R"({"hostname": "sw1"})"};
      if (request.path != "/nvue_v1/interface") return {404};
      return {200, R"({"swp1": {"lldp": {"neighbor": {"sw2": {"port": {"name": "up1"}}}}}})"};
    });
    const ProcessResult run = site.run({"run", "--save", "saved"});
    CHECK_FALSE_MESSAGE(contains(run.out, "failed on"), run.out);
    CHECK_HAS(site.read("saved/sw1/serial.json"), "MT2233X00001");
    CHECK(site.connections() == 1);
  }
}

}  // namespace
}  // namespace zaudit::testing
