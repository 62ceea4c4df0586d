#include <fmt/format.h>

#include "io/json_input.h"
#include "tests/cli/scripted_fleet.h"
#include "tests/cli/small_site.h"

namespace zaudit::testing {
namespace {

// Prints a dump of a device with one port. The file DEVICE.N, where there is one, sets what differs
// in its Nth answer.
constexpr const char* kSampledDevice = R"sh(echo >>$1.asked
n=$(wc -l <$1.asked) far=$(echo $1 | tr abcd badc) now=$(date -u +%FT%TZ)
up=true speed=400000 mtu=9000 crc=0 changes=2 bytes=$((n * 1000000000))
neighbor='{"port": "swp1", "system_name": "'$far'", "port_id": "swp1", "port_subtype": "ifname"}'
for file in $1.all $1.$n; do [ -e $file ] && . ./$file; done
cat <<END
{"zaudit_dump": 1,
 "neighbors": {"state": "complete", "captured_at": "$now", "rows": [$neighbor]},
 "ports": {"state": "complete", "captured_at": "${ports_at:-$now}", "rows": [
   {"name": "swp1", "link_up": $up, "speed_mbps": $speed, "mtu": $mtu, "module_serial": "SN-$1",
    "crc_errors": $crc, "link_changes": $changes, "rx_bytes": $bytes}]}}
END
)sh";

/// a and b in rack R1, and c and d in rack R2, are each joined by one cable.
class TwoRacks : public Scratch {
 public:
  explicit TwoRacks(std::string_view more_plan = "") {
    write("device.sh", kSampledDevice);
    write("cables.csv", "a_device,a_port,b_device,b_port\na,swp1,b,swp1\nc,swp1,d,swp1\n");
    write("devices.csv", "name,rack\na,R1\nb,R1\nc,R2\nd,R2\n");
    write("plan.yaml", fmt::format(R"(cables: cables.csv
devices: devices.csv
expect: [{{speed: 400G, mtu: 9000}}]
collect: [{{via: exec, command: [sh, device.sh, "{{device}}"]}}]
{})",
                                   more_plan));
  }

  ProcessResult run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"run", "--plan", "plan.yaml"});
    return zaudit(std::move(arguments));
  }
};

TEST_CASE("acceptance needs both ends and each measurement, in the rack that is signed off") {
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"exit 1", 3, "lacks the view of d for 1 cable"},
      {"mtu=null", 3, "Acceptance needs mtu, which was not measured for 1 of 2"},
      {"speed=100000", 1, "100G"}};
  for (const auto& [change, status, message] : cases) {
    const TwoRacks racks;
    racks.write("d.all", change);
    const ProcessResult whole = racks.run({"--acceptance"});
    CHECK(whole.status == status);
    CHECK_HAS(whole.out, message);
    CHECK_HAS(racks.read("sign-off-1.json"), message);
    CHECK(racks.run({"--acceptance", "--rack", "R1"}).status == 0);
    const JsonDocument record(racks.read("sign-off-2.json"));
    CHECK(record.root()["scope"]["text"].string() == "--rack R1");
    CHECK(record.root()["links"].items().size() == 1);
  }
}

TEST_CASE("a waiver does not sign off a cable that nobody has seen") {
  const TwoRacks racks("waivers: [{rule: '*', device: c, reason: no lldpd yet}]");
  racks.write("c.all", "exit 1");
  racks.write("d.all", "exit 1");
  CHECK(racks.run({}).status == 0);
  const ProcessResult result = racks.run({"--acceptance"});
  CHECK(result.status == 3);
  CHECK_HAS(result.out, "Acceptance needs evidence of 1 unverified cable");
}

TEST_CASE("a wrong port that passes every night is signed off only with a waiver") {
  const ScriptedFleet fleet;
  fleet.command("simulate", {"--output", "right", "--faults", "1", "--kind", "move"});
  const std::string plan =
      fleet.read("plan.yaml") + "rules: {wrong-port: warning}\nacceptance: {require: []}\n";
  fleet.write("plan.yaml", plan);
  CHECK(fleet.command("run").status == 0);
  const ProcessResult result = fleet.command("check", {"--acceptance"});
  CHECK(result.status == 3);
  CHECK_HAS(result.out, "1 cable in a wrong port moved or waived");
  fleet.write("plan.yaml", plan + "waivers: [{rule: wrong-port, reason: dead port}]\n");
  CHECK(fleet.command("check", {"--acceptance"}).status == 0);
}

TEST_CASE("--max-age holds for port tables, and for evidence from the future") {
  const TwoRacks racks;
  CHECK(racks.run({"--max-age", "1h"}).status == 0);
  racks.write("a.all", "now=2999-01-01T00:00:00Z");
  CHECK_HAS(racks.run({"--max-age", "1h"}).out, "dated 2999-01-01T00:00:00Z, so a clock is wrong");
  racks.write("a.all", "ports_at=2020-01-01T00:00:00Z");
  const ProcessResult stale = racks.run({"--max-age", "1h"});
  CHECK(stale.status == 3);
  CHECK_HAS(stale.out, "--max-age allows");
}

TEST_CASE("the record holds what was signed off") {
  const TwoRacks racks("waivers: [{rule: speed, device: d, until: 2099-01-01, reason: RMA 7}]");
  racks.write("d.all", "speed=100000 bytes=$n");
  racks.write("c.all", "bytes=$n");
  const ProcessResult result = racks.run({"--acceptance", "--soak", "1s", "--record", "r.json"});
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  CHECK_HAS(result.err, "1 cable carried under 1 Mb/s");
  const JsonDocument document(racks.read("r.json"));
  const JsonDocument history(racks.zaudit({"history", "--format", "json"}).out);
  const JsonValue record = document.root();
  REQUIRE(history.root().items().size() == 1);
  CHECK(record["verdict"].string() == "pass");
  CHECK(record["plan"]["digest"].string() == history.root().first()["plan_digest"].string());
  CHECK(record["snapshot"]["id"].integer() == 1);
  CHECK_HAS(racks.zaudit({"--version"}).out, record["zaudit_version"].string());
  CHECK(record["coverage"]["flaps"]["measured"].integer() == 2);
  CHECK(record["waivers"].first()["reason"].string() == "RMA 7");
  CHECK(record["findings"].items().empty());
  CHECK(record["soak"]["seconds"].integer() >= 1);
  CHECK(record["soak"]["cables_loaded"].integer() == 1);
  const JsonValue end = record["links"].first()["ends"].first();
  CHECK(end["module_serial"].string() == "SN-a");
  CHECK(end["bytes_sent"].integer() == (*record["soak"]["samples"].integer() - 1) * 1'000'000'000);
  CHECK(record["links"].items().back()["idle"].boolean() == true);
}

TEST_CASE("a soak fails on what only a sample in the middle shows") {
  const TwoRacks racks;
  racks.write("a.2", "crc=5");  // and cleared before the next
  racks.write("c.2", "up=false neighbor=");
  racks.write("d.2", "up=false neighbor=");
  const ProcessResult result = racks.run({"--soak", "2s"});
  CHECK(result.status == 1);
  CHECK_HAS(result.out, "2 of 2 cables ok");
  CHECK_HAS(result.out, "a:swp1 counted 5 CRC errors");
  CHECK_HAS(result.out, "c:swp1 - d:swp1 was down during the soak (sample 2");

  const ProcessResult again = racks.zaudit({"check", "--plan", "plan.yaml", "--acceptance"});
  CHECK(again.status == 1);
  CHECK_HAS(again.out, "a:swp1 counted 5 CRC errors");
  CHECK_HAS(again.out, "c:swp1 - d:swp1 was down during the soak");
  CHECK(racks.run({"--acceptance"}).status == 0);
}

TEST_CASE("a lower severity for the nights does not pass a soak") {
  const TwoRacks racks("rules: {flaps: info, link-errors: warning}");
  racks.write("a.all", "crc=$n");
  racks.write("c.all", "changes=$((n * 2))");
  CHECK(racks.run({"--soak", "1s"}).status == 1);
  const JsonDocument again(racks.zaudit({"check", "--plan", "plan.yaml", "--format", "json"}).out);
  CHECK(each_member(again.root()["findings"], "severity") == "error error");
  CHECK(racks.run({}).status == 0);
}

TEST_CASE("a soak that cannot see the counters does not pass") {
  const TwoRacks racks;
  racks.write("a.all", "crc=null");
  const ProcessResult result = racks.run({"--soak", "1s"});
  CHECK(result.status == 3);
  CHECK_HAS(result.out, "The soak needs link-errors, which was not measured for 1 of 2");
}

}  // namespace
}  // namespace zaudit::testing
