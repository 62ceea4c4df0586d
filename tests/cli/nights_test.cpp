#include <fmt/format.h>

#include "base/strings.h"
#include "db/connection.h"
#include "io/json_input.h"
#include "tests/cli/nightly_site.h"
#include "tests/support/background.h"
#include "tests/support/http_server.h"

namespace zaudit::testing {
namespace {

TEST_CASE_FIXTURE(NightlySite, "a count that fell is all new, and after a restart a warning") {
  port("node1:eth2").crc_errors = 9'000'000;
  devices["node1"].uptime_seconds = 10 * kDay;
  night(2);
  port("node1:eth2").crc_errors = 8'000'000;
  devices["node1"].uptime_seconds = 11 * kDay;
  CHECK_HAS(night(1).out,
            "link-errors: 1 error\n  node1:eth2 counted 8,000,000 CRC errors since its counters");
  port("node1:eth2").crc_errors = 4;
  devices["node1"].uptime_seconds = 600;
  const ProcessResult restarted = night(0);
  CHECK(restarted.status == 0);
  CHECK_HAS(restarted.out, "link-errors: 1 warning");
}

TEST_CASE_FIXTURE(NightlySite, "a counter is compared with its last sample, however long ago") {
  night(9);
  for (int days = 8; days > 2; --days) night(days, {"node1"});
  SUBCASE("kept") {}
  SUBCASE("pruned") {
    CHECK(zaudit({"prune", "--keep", "1"}).status == 0);
  }
  port("node1:eth2").crc_errors = 1'000'000;
  save_all(0, {"node1"});
  save("node1", 0, "node1.dc1.example.net");
  CHECK_HAS(run().out, "node1:eth2 counted 1,000,000 CRC errors in the last 9 d");
}

TEST_CASE_FIXTURE(NightlySite, "the night before is read again only where the plan has changed") {
  night(2);
  // Its rows now give another count than its check saw, which shows where a baseline comes from.
  Connection(path() / "zaudit.db", false)
      .execute("UPDATE readings_of_ports SET crc_errors = '[20]'");
  port("node1:eth2").crc_errors = 50;
  std::string expected = "node1:eth2 counted 50 CRC errors";
  SUBCASE("the same plan") {}
  SUBCASE("another plan") {
    plan("ignore: [stranger]");
    expected = "node1:eth2 counted 30 CRC errors";
  }
  CHECK_HAS(night(1).out, expected);
}

TEST_CASE_FIXTURE(NightlySite, "the same evidence gives the same findings") {
  devices["node1"].uptime_seconds = 10 * kDay;
  night(3);
  port("node1:eth2").crc_errors = 50;
  devices["node1"].uptime_seconds = 11 * kDay;
  CHECK(night(2).status == 1);
  CHECK(run().status == 1);
  zaudit({"prune", "--keep", "1"});
  CHECK(check().status == 1);
  CHECK(run().status == 1);
  CHECK(night(1).status == 1);  // a copy, with a new time and the old uptime
  devices["node1"].uptime_seconds = 13 * kDay;
  CHECK(night(0).status == 0);
}

TEST_CASE_FIXTURE(NightlySite, "a sample from the future is no baseline") {
  night(2);
  port("node1:eth2").crc_errors = 50;
  night(-400);
  CHECK_HAS(night(0).out, "50 CRC errors in the last 2 d");
}

TEST_CASE_FIXTURE(NightlySite,
                  "an error is carried until it is measured, waived or out of the plan") {
  port("node1:eth2").light_dbm = -25;
  CHECK(night(3).status == 1);
  port("leaf1:swp1").light_dbm = -8.5;  // a warning at the other end settles nothing
  CHECK(night(2, {"node1"}).status == 3);
  zaudit({"prune", "--keep", "1"});
  const ProcessResult carried = night(1, {"node1"});
  CHECK(carried.status == 3);
  CHECK_HAS(carried.out, "rx-power: node1:eth2 receives -25.00 dBm");
  CHECK_HAS(carried.out, "last seen " + format_time(now - 3 * kDay));
  CHECK_HAS(carried.out, "To settle it, collect node1 afresh");
  CHECK_HAS(zaudit({"diff", "--plan", "plan.yaml"}).out, " 0 fixed");
  port("node1:eth2").light_dbm = -1;
  int expected = 0;
  SUBCASE("measured") {
    save("node1", kDay);
  }
  SUBCASE("waived") {
    plan("waivers: [{rule: rx-power, device: node1, severity: error}]");
  }
  SUBCASE("turned off") {
    plan("rules: {rx-power: off}");
  }
  SUBCASE("unplanned") {
    write("cables.csv", "a_device,a_port,b_device,b_port\nnode2,eth2,leaf1,swp2\n");
    plan("ignore: [node1]");
  }
  SUBCASE("a good reading from before it") {
    save("node1", 9 * kDay);
    expected = 3;
  }
  CHECK(run().status == expected);
}

TEST_CASE_FIXTURE(NightlySite, "what a partial run or an import showed is carried too") {
  night(3);
  port("node1:eth2").light_dbm = -25;
  save_all(2 * kDay);
  SUBCASE("a partial run") {
    run({"--only", "node1"});
  }
  SUBCASE("an import") {
    zaudit({"import", "saved"});
  }
  CHECK(night(1, {"node1"}, {"--only", "node2"}).status == 0);
  const ProcessResult nightly = night(1, {"node1"}, {"--quiet"});
  CHECK(nightly.status == 3);
  CHECK_HAS(nightly.out, "New:\n  error rx-power");
  port("node1:eth2").light_dbm = -1;
  night(0, {}, {"--only", "node1"});
  CHECK(night(0, {"node1"}).status == 0);
}

TEST_CASE_FIXTURE(NightlySite,
                  "a quiet run and the webhook tell of a standing fault that has changed") {
  int days = 9;
  const HttpServer server([](const ServedRequest&) { return ServedReply(); });
  const auto told = [&] {
    const size_t posts = server.requests().size();
    const bool printed =
        contains(night(days--, {}, {"--quiet", "--webhook", server.url()}).out, "New:");
    CHECK(server.requests().size() == posts + (printed ? 1 : 0));
    return printed;
  };
  told();
  port("node1:eth2").crc_errors = 1;
  CHECK(told());
  port("node1:eth2").crc_errors += 20;
  CHECK(!told());
  port("node1:eth2").crc_errors += 200;
  CHECK(told());
  port("leaf1:swp1").crc_errors = 1;
  CHECK(told());
  night(days--, {}, {"--webhook", server.url()});  // it posts that the errors have ended
  plug_node1_into("swp8");
  CHECK(told());
  CHECK(!told());
  plug_node1_into("swp9");
  CHECK(told());
}

TEST_CASE_FIXTURE(NightlySite, "a waiver covers the fault as it stood when it first matched") {
  plan("waivers: [{rule: rx-power, device: \"node[1-2]\"}, {rule: miscabled, device: node1}]");
  port("node2:eth2").light_dbm = -8.5;
  plug_node1_into("swp8");
  CHECK(night(4).status == 0);
  port("node2:eth2").light_dbm = -1;
  CHECK(night(3).status == 0);
  zaudit({"prune", "--keep", "1"});
  SUBCASE("graver") {
    port("node2:eth2").light_dbm = -25;
  }
  SUBCASE("elsewhere") {
    plug_node1_into("swp9");
  }
  const ProcessResult changed = night(2, {}, {"--quiet"});
  CHECK(changed.status == 1);
  CHECK_HAS(changed.out, "The waiver at plan.yaml: line 2");
  CHECK(night(1).status == 1);

  std::vector<std::string> pasted;
  const JsonDocument report(check({"--format", "json"}).out);
  for (const JsonValue finding : report.root()["findings"].items()) {
    if (finding["waiver_to_paste"]) pasted.push_back(finding["waiver_to_paste"].text().str());
  }
  plan(fmt::format("waivers: [{{rule: miscabled, device: node1}}, {}]", fmt::join(pasted, ", ")));
  CHECK(check().status == 0);
}

TEST_CASE_FIXTURE(NightlySite, "a waiver's severity and seen hold with no history") {
  plan("waivers: [{rule: rx-power, severity: warning}, {rule: miscabled, seen: \"leaf1:swp8\"}]");
  const auto status = [&] {
    remove(path() / "zaudit.db");
    return night(0).status;
  };
  port("node2:eth2").light_dbm = -8.5;
  plug_node1_into("swp8");
  CHECK(status() == 0);
  SUBCASE("graver") {
    port("node2:eth2").light_dbm = -25;
  }
  SUBCASE("elsewhere") {
    plug_node1_into("swp9");
  }
  CHECK(status() == 1);
}

TEST_CASE_FIXTURE(NightlySite, "a link in a tolerated port has its health checked") {
  write("plan.yaml",
        "zcube: {gpus: 4, gpus_per_switch: 2, gpus_per_host: 2}\nrules: {wrong-port: warning}\n");
  devices.clear();
  const std::string cables = zaudit({"plan", "export", "plan.yaml"}).out;
  for (const std::string_view line : split_lines(cables)) {
    const auto cells = split(line, ',');
    if (cells.size() < 4 || cells[0] == "a_device") continue;
    for (const size_t at : {0, 2}) {
      devices[std::string(cells[at])].ports.push_back(
          {std::string(cells[at + 1]), fmt::format("{}:{}", cells[2 - at], cells[3 - at])});
    }
  }
  port("leaf001:swp1").name = "swp9";
  port("gpu0001:gpu0p0").sees = "leaf001:swp9";
  devices["leaf001"].ports.push_back({"swp1", "", false});
  CHECK(night(1).status == 0);
  port("leaf001:swp9").light_dbm = -25;
  const ProcessResult result = night(0);
  CHECK(result.status == 1);
  CHECK_HAS(result.out, "rx-power: 1 error\n  leaf001:swp9 receives -25.00 dBm");
}

TEST_CASE_FIXTURE(NightlySite, "a link in a waived port has its health checked") {
  plan("waivers: [{rule: miscabled}]");
  plug_node1_into("swp8");
  CHECK(night(1).status == 0);
  port("leaf1:swp8").light_dbm = -25;
  port("leaf1:swp8").crc_errors = 7;
  const ProcessResult result = night(0);
  CHECK_HAS(result.out, "rx-power: 1 error\n  leaf1:swp8 receives -25.00 dBm");
  CHECK_HAS(result.out, "leaf1:swp8 counted 7 CRC errors");
}

TEST_CASE_FIXTURE(NightlySite, "a re-check does not pass on what it has not seen again") {
  plan("collect: [{via: exec, command: [cat, \"saved/{device}/lldp.json\"]}]");
  SUBCASE("another cable is pulled at the switch") {
    CHECK(night(0).status == 0);
    const Served served(*this);
    port("leaf1:swp2").sees = port("node2:eth2").sees = "";
    save_all(0);
    CHECK_HAS(served.recheck(R"({"ports": ["node1:eth2"]})").body, "node2");
    CHECK_HAS(served.get("api/status").body, R"("verdict":"fail")");
  }
  SUBCASE("both devices of an extra cable stop answering") {
    devices["node1"].ports.push_back({"eth3", "node2:eth3"});
    devices["node2"].ports.push_back({"eth3", "node1:eth3"});
    CHECK(night(0).status == 1);
    const Served served(*this);
    save_all(0, {"node1", "node2"});
    served.recheck(R"({"devices": ["node1", "node2"]})");
    CHECK_HAS(served.get("api/status").body, R"("verdict":"incomplete")");
  }
}

TEST_CASE_FIXTURE(NightlySite, "a soak's obstacles last") {
  plan("collect: [{via: exec, command: [sh, answer.sh, \"{device}\"]}]");
  write("answer.sh", R"(if [ $1 = node1 ] && mkdir skipped; then exit 1; fi; cd saved/$1
    echo "root@$1:~# lldpcli -f json show neighbors"; cat lldp.json; echo
    echo "root@$1:~# ip -j -s -s link"; cat ip.json)");
  night(1);
  const std::vector<std::string> soak = {"run", "--plan",    "plan.yaml", "--soak",
                                         "1s",  "--retries", "0"};
  CHECK(zaudit(soak).status == 3);
  zaudit({"prune", "--keep", "1"});
  CHECK_HAS(check().out, "The soak needs link-errors, which was not measured for 1 of 2");
  CHECK(zaudit(soak).status == 0);
  CHECK(check().status == 0);
}

}  // namespace
}  // namespace zaudit::testing
