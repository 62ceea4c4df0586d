// The BMC here follows DMTF's DSP0266: sessions, collections with paging, and $expand.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <thread>

#include "base/strings.h"
#include "db/database.h"
#include "io/file.h"
#include "io/json_input.h"
#include "tests/support/http_server.h"

namespace zaudit::testing {
namespace {

using BmcTree = std::map<std::string, std::string>;  // by path below /redfish/v1

std::string bmc_link(const std::string& path) {
  return fmt::format(R"({{"@odata.id":"/redfish/v1{}"}})", path);
}

void add_resource(BmcTree& tree, const std::string& path, const char* type, std::string_view more) {
  tree[path] = fmt::format(
      R"({{"@odata.id":"/redfish/v1{0}","@odata.type":"#{1}.v1_0_0.{1}",{2}}})", path, type, more);
}

/// Serves a tree, and makes up the collections and the resources above it that the tree lacks.
class MockBmc {
 public:
  explicit MockBmc(BmcTree tree)
      : tree_(std::move(tree)),
        server_([this](const ServedRequest& request) { return answer(request); }, Scheme::https) {}

  std::string collect_entry() const {
    return fmt::format(
        "collect:\n  - {{match: \"gpu*\", via: redfish, address: 127.0.0.1, port: {}, user: audit, "
        "password_env: BMC_PASSWORD, ca_file: {}}}\n",
        server_.port(), server_.ca_file());
  }
  size_t count(const std::string& method) const {
    return std::ranges::count(server_.requests(), method, &ServedRequest::method);
  }
  /// Runs before each GET that needs the login, and may answer in its place.
  std::function<std::optional<ServedReply>(const std::string& path)> first;
  std::atomic<int> open_sessions = 0;
  std::atomic<int> login_status = 201;
  std::atomic<bool> expands = false;

 private:
  ServedReply answer(const ServedRequest& request) {
    std::string path = request.path.substr(std::string_view("/redfish/v1").size());
    if (path.ends_with('/')) path.pop_back();
    if (request.method == "POST") return log_in(request);
    if (path.empty()) {
      return {
          .body = fmt::format(
              R"({{"@odata.id":"/redfish/v1/","Systems":{},"Chassis":{},"Managers":{},"Links":)"
              R"({{"Sessions":{}}},"ProtocolFeaturesSupported":{{"ExpandQuery":{{"NoLinks":{}}}}}}})",
              bmc_link("/Systems"), bmc_link("/Chassis"), bmc_link("/Managers"),
              bmc_link("/SessionService/Sessions"), expands.load())};
    }
    const bool known = login_status == 405
                           ? request.has_login("audit", "se\"cret")
                           : open_sessions > 0 && request.header("x-auth-token") == "token-1";
    if (!known) return {.status = 401};
    if (request.method == "DELETE") {
      if (path == "/SessionService/Sessions/7") --open_sessions;
      return {.status = 204};
    }
    if (const auto reply = first ? first(path) : std::nullopt) return *reply;
    const std::string body = resource(path, request);
    return {.status = body.empty() ? 404 : 200, .body = body};
  }

  ServedReply log_in(const ServedRequest& request) {
    if (login_status == 503) {
      return {.status = 503,
              .body = R"({"error":{"code":"Base.1.8.GeneralError","@Message.ExtendedInfo":[)"
                      R"({"MessageId":"Base.1.8.SessionLimitExceeded"}]}})"};
    }
    if (login_status != 201) return {.status = login_status};
    const JsonDocument login(request.body);
    if (login.root()["UserName"].string() != "audit" ||
        login.root()["Password"].string() != "se\"cret") {
      return {.status = 401};
    }
    ++open_sessions;
    return {.status = 201,
            .body = "{}",
            .headers = {{"X-Auth-Token", "token-1"},
                        {"Location", server_.url() + "/redfish/v1/SessionService/Sessions/7"}}};
  }

  std::string resource(const std::string& path, const ServedRequest& request) const {
    if (tree_.contains(path)) return tree_.at(path);
    std::set<std::string> below;
    for (const auto& [inner, body] : tree_) {
      if (inner.starts_with(path + "/"))
        below.insert(inner.substr(0, inner.find('/', path.size() + 1)));
    }
    if (below.empty()) return "";
    std::vector<std::string> parts;
    for (const std::string& inner : below) {
      const bool whole = request.query.contains("$expand") && tree_.contains(inner);
      parts.push_back(whole ? tree_.at(inner) : bmc_link(inner));
      if (std::ranges::count(path, '/') % 2 == 0) {
        parts.back().insert(0, fmt::format("\"{}\":", inner.substr(path.size() + 1)));
      }
    }
    if (std::ranges::count(path, '/') % 2 == 0) {
      return fmt::format(R"({{"@odata.id":"/redfish/v1{}",{}}})", path, fmt::join(parts, ","));
    }
    if (parts.size() > 1 && !request.query.contains("$expand")) {
      return request.query.contains("$skip")
                 ? fmt::format(R"({{"Members":[{}]}})", fmt::join(std::span(parts).subspan(1), ","))
                 : fmt::format(
                       R"({{"Members":[{}],"Members@odata.nextLink":"/redfish/v1{}?$skip=1"}})",
                       parts[0], path);
    }
    return fmt::format(R"({{"@odata.id":"/redfish/v1{}","Members":[{}]}})", path,
                       fmt::join(parts, ","));
  }

  const BmcTree tree_;
  HttpServer server_;
};

/// A server whose two ports see these ports of leaf1.
BmcTree server_that_sees(const char* first_octet, const char* second_octet) {
  BmcTree tree;
  add_resource(tree, "/Systems/1", "ComputerSystem", R"("SerialNumber":"SN1","PowerState":"On")");
  for (const auto& [port, octet] : {std::pair(1, first_octet), std::pair(2, second_octet)}) {
    add_resource(
        tree, fmt::format("/Chassis/1/NetworkAdapters/A/Ports/{}", port), "Port",
        fmt::format(
            R"("LinkStatus":"LinkUp","Ethernet":{{"AssociatedMACAddresses":)"
            R"(["02:00:00:00:01:0{}"],"LLDPReceive":{{"ChassisId":"02:00:00:00:00:0A",)"
            R"("ChassisIdSubtype":"MacAddr","PortId":"73:77:70:31:73:{}","PortIdSubtype":"IfName"}}}})",
            port, octet));
  }
  return tree;
}

struct BmcSite : Scratch {
  explicit BmcSite(const MockBmc& bmc) {
    write("cables.csv",
          "a_device,a_port,b_device,b_port\ngpu1,rail0,leaf1,swp1s0\ngpu1,rail1,leaf1,swp1s1\n");
    write("devices.csv", "name,macs,address\nleaf1,02:00:00:00:00:0a,\ngpu1,,host.invalid\n");
    write("sheet.csv", "serial,rail0,rail1\nSN1,02:00:00:00:01:01,02:00:00:00:01:02\n");
    write("plan.yaml",
          "cables: cables.csv\ndevices: devices.csv\ninventory: sheet.csv\n" + bmc.collect_entry());
  }
  ProcessResult run(std::vector<std::string> more = {}, const char* password = "se\"cret") const {
    more.insert(more.begin(), {"run", "--plan", "plan.yaml"});
    return zaudit(std::move(more), {std::string("BMC_PASSWORD=") + password});
  }
};

TEST_CASE("a BMC's LLDP proves cables, with one login that is ended") {
  MockBmc bmc(server_that_sees("30", "31"));
  const BmcSite site(bmc);
  const ProcessResult run = site.run({"--save", "saved"});
  CHECK_MESSAGE(run.status == 0, run.err, run.out);
  CHECK_FALSE(contains(run.out, "not-collected"));
  CHECK(bmc.count("POST") == 1);
  CHECK(bmc.open_sessions == 0);
  CHECK(site.run({"--from", "saved"}).status == 0);

  const size_t plain = bmc.count("GET");
  bmc.expands = true;
  CHECK(site.run().status == 0);
  CHECK(bmc.count("GET") - plain < plain);

  bmc.login_status = 405;
  CHECK(site.run().status == 0);
  CHECK(bmc.count("DELETE") == 2);

  site.write("sheet.csv", "serial,rail0,rail1\nSN2,02:00:00:00:02:01,02:00:00:00:02:02\n");
  const ProcessResult untied = site.run();
  CHECK_MESSAGE(untied.status == 3, untied.out);
  CHECK_HAS(untied.out, "2 unverified");

  const MockBmc crossed(server_that_sees("31", "30"));
  CHECK_HAS(BmcSite(crossed).run().out, "2 miscabled");
}

TEST_CASE("a BMC that refuses, fails or is slow is left with no session open") {
  MockBmc bmc(server_that_sees("30", "31"));
  const BmcSite site(bmc);
  CHECK_HAS(site.run({}, "wrong").err, "HTTP 401");
  CHECK(bmc.count("POST") == 1);

  bmc.first = [](const std::string& path) -> std::optional<ServedReply> {
    return path.ends_with("Ports/2") ? std::optional(ServedReply{.status = 500}) : std::nullopt;
  };
  const ProcessResult broken = site.run();
  CHECK(broken.status == 3);
  CHECK_HAS(broken.out, "1 of 2 cables ok");
  CHECK_HAS(broken.out, "GET /redfish/v1/Chassis/1/NetworkAdapters/A/Ports/2");
  CHECK(bmc.open_sessions == 0);

  // Its reply outlasts the run, so it is set up only once.
  MockBmc slow(server_that_sees("30", "31"));
  slow.first = [](const std::string& path) -> std::optional<ServedReply> {
    if (path.ends_with("Ports/2")) std::this_thread::sleep_for(std::chrono::seconds(4));
    return std::nullopt;
  };
  CHECK(BmcSite(slow).run({"--slow-timeout", "2s"}).status == 3);
  CHECK(slow.open_sessions == 0);

  for (const char* body : {"<h1>Hello</h1>", "[]"}) {
    bmc.first = [body](const std::string& path) -> std::optional<ServedReply> {
      return path.ends_with("Ports/2") ? std::optional(ServedReply{.body = body}) : std::nullopt;
    };
    CHECK_HAS(site.run().out, "GET /redfish/v1/Chassis/1/NetworkAdapters/A/Ports/2");
  }

  bmc.login_status = 503;
  CHECK_HAS(site.run().err, "no free session");
}

/// The serial, and each port with its MAC, state and neighbour, in the last snapshot.
std::string bmc_rows(const Scratch& site) {
  const DeviceReport report =
      Database(site / "zaudit.db", Database::Access::read).load().devices.at(0);
  std::string rows = report.serial.str();
  for (const PortFacts& port : report.ports.rows) {
    rows += fmt::format("\n{} {} {}", port.name.view(), port.mac.view(),
                        !port.link_up   ? ""
                        : *port.link_up ? "up"
                                        : "down");
    for (const Neighbor& row : report.neighbors.rows) {
      if (row.port == port.name)
        rows += fmt::format(" {} {}", row.chassis_id.view(), row.port_id.view());
    }
  }
  return rows;
}

BmcTree recorded_tree(const std::filesystem::path& folder) {
  BmcTree tree;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    tree["/" + entry.path().parent_path().lexically_relative(folder).string()] =
        read_file(entry.path()).bytes;
  }
  return tree;
}

TEST_CASE("the recorded trees give the same, served or imported") {
  const auto folder = corpus_path("../samples/redfish");
  if (!folder) return;
  const std::map<std::string, std::vector<std::string>> expected = {
      {"hpe-dl360",
       {"DE080000/0 88:e9:a4:6b:a8:ac up bc:d7:a5:72:f4:00 1/1/1:4",
        "DE080000/1 88:e9:a4:6b:a8:ad up 90:20:c2:c7:22:00 1/1/1:4"}},
      {"hpe-dl365_gen10plus", {"DE07A000/1 84:16:0c:39:a1:e2 up 18:7a:3b:4b:92:00 1/1/1:2"}},
      {"dell", {"bmc   b0:4f:13:31:dc:40 swp20"}},
      {"dell-dpu", {"NIC.Slot.2-1 a0:88:c2:0c:b8:04 down"}},
      {"lenovo", {"slot-27/3 00:62:0b:4c:28:50 down"}},
      {"supermicro", {"S889914X3710910", "3/1 94:6d:ae:91:6a:9a down"}},
      {"dgx-h100", {"1662923610124", "_PORT0 a0:88:c2:82:6e:52 up"}}};
  for (const auto& [vendor, rows] : expected) {
    const std::string name = vendor;
    CAPTURE(name);
    BmcTree tree = recorded_tree(*folder / vendor);
    if (!tree.contains("/Systems/1") && !tree.contains("/Systems/DGX")) {
      add_resource(tree, vendor == "dell" ? "/Systems/System.Embedded.1" : "/Systems/1",
                   "ComputerSystem",
                   fmt::format(R"("Manufacturer":"{}")", vendor == "dell" ? "Dell Inc." : ""));
    }
    const MockBmc bmc(tree);
    const BmcSite site(bmc);
    CHECK(site.run().status == 3);
    const std::string served = bmc_rows(site);
    for (const std::string& row : rows) CHECK_HAS(served, row);
    CHECK(site.zaudit({"import", "--device", "gpu1", *folder / vendor}).status == 0);
    CHECK(bmc_rows(site) == served);
  }
}

}  // namespace
}  // namespace zaudit::testing
