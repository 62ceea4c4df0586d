// Each server takes only the request that its vendor documents, and refuses in the vendor's words.
#include <fmt/format.h>

#include "base/strings.h"
#include "tests/cli/mock_switch.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

enum class Mood { well, uncabled, forbidding, busy_once, other_switch };

std::string served_name(Mood mood) {
  return mood == Mood::other_switch ? "sw2" : "sw1";
}

ServedReply serve_eapi(const ServedRequest& request, Mood mood) {
  MockSwitch mock{
      {{"show hostname", fmt::format(R"({{"hostname": "{}"}})", served_name(mood))},
       {"show lldp neighbors detail", R"({"lldpNeighbors": {"Ethernet2": {"lldpNeighborInfo": []},
        "Ethernet1": {"lldpNeighborInfo": [
        {"systemName": "sw2", "chassisIdType": "macAddress", "chassisId": "0200.0000.0002",
         "neighborInterfaceInfo": {"interfaceIdType": "interfaceName", "interfaceId": "\"up1\""}}]}}})"},
       {"show interfaces",
        R"({"interfaces": {"Ethernet1": {"name": "Ethernet1", "hardware": "ethernet",
        "interfaceStatus": "connected", "lineProtocolStatus": "up", "mtu": 1500, "bandwidth": 100000000000}}})"}},
      mood == Mood::forbidding};
  if (mood == Mood::uncabled) {
    mock.replies["show lldp neighbors detail"] =
        R"({"lldpNeighbors": {"Ethernet1": {"lldpNeighborInfo": []}}})";
  }
  return mock.eapi(request);
}

ServedReply serve_nxapi(const ServedRequest& request, Mood mood) {
  MockSwitch mock{
      {{"show hostname", fmt::format(R"({{"hostname": "{}"}})", served_name(mood))},
       {"show lldp all", "Interface Information: Eth1/1 Enable (tx/rx/dcbx): Y/Y/N\n"},
       {"show lldp neighbors detail", R"({"neigh_count": 1, "TABLE_nbor_detail": {"ROW_nbor_detail":
        {"chassis_type": "Mac Address", "chassis_id": "0200.0000.0002", "port_type": "Interface Name",
         "port_id": "up1", "l_port_id": "Eth1/1", "sys_name": "sw2"}}})"},
       {"show interface", R"({"TABLE_interface": {"ROW_interface": {"interface": "Ethernet1/1",
        "state": "up", "admin_state": "up", "eth_mtu": "1500", "eth_speed": "100 Gb/s"}}})"}},
      mood == Mood::forbidding};
  if (mood == Mood::uncabled) {
    mock.replies["show lldp neighbors detail"] = "ERROR: No neighbour information\n";
  }
  return mock.nxapi(request);
}

ServedReply serve_nvue(const ServedRequest& request, Mood mood) {
  if (request.method != "GET") return {405};
  if (mood == Mood::forbidding) {
    return {403, R"({"status": 403, "title": "Forbidden", "detail": "No access to this path"})"};
  }
  if (request.path == "/nvue_v1/system") {
    return {200, fmt::format(R"({{"hostname": "{}"}})", served_name(mood))};
  }
  if (!request.target.starts_with("/nvue_v1/interface?rev=operational&include=")) return {404};
  if (mood == Mood::uncabled) {
    return {200, R"({"swp1": {"type": "swp", "link": {"state": {"down": {}}, "mtu": 1500}}})"};
  }
  return {200,
          R"({"swp1": {"type": "swp", "link": {"state": {"up": {}}, "mtu": 1500, "speed": "100G"},
    "lldp": {"neighbor": {"sw2": {"chassis": {"chassis-id": "02:00:00:00:00:02", "system-name": "sw2"},
                                  "port": {"name": "up1", "type": "ifname"}}}}}})"};
}

ServedReply serve_restconf(const ServedRequest& request, Mood mood) {
  const auto error = [](int status, const char* tag) {
    return ServedReply{status,
                       fmt::format(R"({{"ietf-restconf:errors": {{"error": [{{"error-type":)"
                                   R"( "application", "error-tag": "{}"}}]}}}})",
                                   tag)};
  };
  if (request.method != "GET") return error(405, "operation-not-supported");
  if (request.header("accept") != "application/yang-data+json") return error(406, "invalid-value");
  if (mood == Mood::forbidding) return error(403, "access-denied");
  if (mood == Mood::uncabled && contains(request.path, "lldp")) {
    return {200, R"({"openconfig-lldp:interfaces": {"interface": [{"name": "Ethernet0",
      "state": {"name": "Ethernet0", "enabled": true}}]}})",
            "application/yang-data+json"};
  }
  const std::map<std::string, std::string> resources = {
      {"/restconf/data/openconfig-system:system/state/hostname",
       fmt::format(R"({{"openconfig-system:hostname": "{}"}})", served_name(mood))},
      {"/restconf/data/openconfig-lldp:lldp/interfaces",
       R"({"openconfig-lldp:interfaces": {"interface": [{"name": "Ethernet0", "neighbors": {"neighbor":
         [{"id": "1", "state": {"system-name": "sw2", "chassis-id": "02:00:00:00:00:02",
           "port-id": "up1", "port-id-type": "INTERFACE_NAME"}}]}}]}})"},
      {"/restconf/data/openconfig-interfaces:interfaces",
       R"({"openconfig-interfaces:interfaces": {"interface": [{"name": "Ethernet0",
         "state": {"name": "Ethernet0", "admin-status": "UP", "oper-status": "UP", "mtu": 1500},
         "openconfig-if-ethernet:ethernet": {"state": {"port-speed": "openconfig-if-ethernet:SPEED_100GB"}}}]}})"}};
  const auto resource = resources.find(request.path);
  if (resource == resources.end()) return error(404, "invalid-value");
  return {200, resource->second, "application/yang-data+json"};
}

struct VendorApi {
  std::string via;
  std::string port;
  ServedReply (*serve)(const ServedRequest& request, Mood mood);
};

void check_vendor_api(const VendorApi& api) {
  std::atomic<Mood> mood = Mood::well;
  const HttpServer server(
      [&](const ServedRequest& request) -> ServedReply {
        if (!request.has_login("audit", "s3cret"))
          return {401, "<h1>Unauthorized</h1>", "text/html"};
        if (mood != Mood::busy_once) return api.serve(request, mood);
        mood = Mood::well;
        return {503, "<h1>Service Unavailable</h1>", "text/html"};
      },
      Scheme::https);
  const Scratch folder;
  folder.write("cables.csv",
               fmt::format("a_device,a_port,b_device,b_port\nsw1,{},sw2,up1\n", api.port));
  folder.write("password", "s3cret\r\n");
  const std::string trusting = "password_file: password, ca_file: " + server.ca_file();
  const auto run = [&](const std::string& settings, std::string_view more_plan = "") {
    folder.write("plan.yaml",
                 fmt::format("cables: cables.csv\ncollect: [{{match: sw1, via: {}, user: audit, "
                             "address: 127.0.0.1, port: {}, {}}}]\n{}",
                             api.via, server.port(), settings, more_plan));
    return folder.zaudit({"run", "--plan", "plan.yaml", "--save", "saved"}, {"WRONG=guess"});
  };
  const auto cause = [&] { return folder.read("saved/sw1/lldp-status.json"); };

  const ProcessResult untrusted = run("password_file: password");
  CHECK(untrusted.status == 3);
  CHECK_HAS(cause(), "\"host-key\"");
  CHECK(server.requests().empty());

  CHECK(run("password_env: WRONG, verify_tls: false").status == 3);
  CHECK_HAS(cause(), "\"login\"");
  CHECK(server.requests().size() == 1);

  mood = Mood::busy_once;
  const ProcessResult well = run(trusting);
  CHECK_MESSAGE(well.status == 0, well.err, well.out);
  CHECK_FALSE(contains(well.err, "warning"));
  CHECK(folder.zaudit({"run", "--plan", "plan.yaml", "--from", "saved"}).status == 0);
  const ProcessResult slow = run(trusting, "expect: [{speed: 400G}]");
  CHECK(slow.status == 1);
  CHECK_HAS(slow.out, "100G");

  mood = Mood::uncabled;
  const ProcessResult uncabled = run(trusting);
  CHECK_HAS(uncabled.err, "1 device, 0 neighbours");
  CHECK_MESSAGE(!contains(uncabled.err, "warning"), uncabled.err);
  const ProcessResult imported = folder.zaudit({"import", "saved"});
  CHECK_MESSAGE(imported.status == 0, imported.err);

  mood = Mood::forbidding;
  CHECK(run(trusting).status == 3);
  CHECK_HAS(cause(), "\"permission\"");

  mood = Mood::other_switch;
  const ProcessResult other = run(trusting);
  CHECK(other.status == 3);
  CHECK_HAS(other.err, "calls itself sw2");
}

TEST_CASE("each vendor's API is asked, and its refusals are told apart") {
  for (const VendorApi& api :
       {VendorApi{"eapi", "Ethernet1", serve_eapi}, VendorApi{"nxapi", "Eth1/1", serve_nxapi},
        VendorApi{"nvue", "swp1", serve_nvue},
        VendorApi{"restconf", "Ethernet0", serve_restconf}}) {
    CAPTURE(api.via);
    check_vendor_api(api);
  }
}

}  // namespace
}  // namespace zaudit::testing
