// What a Cumulus switch is asked over NVUE, from release to release.
#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "db/database.h"
#include "io/json_input.h"
#include "tests/cli/api_site.h"

namespace zaudit::testing {
namespace {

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
