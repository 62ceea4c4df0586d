#include "io/json_input.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

/// A ZCube of eight hosts, imported as `built.csv` has it: the plan's list, with some edits.
struct BuiltFabric : Scratch {
  explicit BuiltFabric(const std::vector<std::pair<std::string, std::string>>& edits = {},
                       const std::string& plan = "zcube: {gpus: 64, gpus_per_switch: 8}\n") {
    write("plan.yaml", plan);
    std::string list = zaudit({"plan", "export", "plan.yaml"}).out;
    for (const auto& [from, to] : edits) list.replace(list.find(from), from.size(), to);
    write("built.csv", list);
    REQUIRE(zaudit({"simulate", "--plan", "built.csv", "--output", "out"}).succeeded());
    REQUIRE(zaudit({"import", "out"}).succeeded());
  }
  ProcessResult planned(const std::string& command, std::vector<std::string> options) const {
    options.insert(options.begin(), {command, "--plan", "plan.yaml"});
    return zaudit(options);
  }
};

const std::vector<std::pair<std::string, std::string>> kSwapAndTwoMoves = {
    {"gpu0002,gpu0p0,leaf001", "gpu0002,gpu1p0,leaf001"},
    {"gpu0002,gpu1p0,leaf003", "gpu0002,gpu0p0,leaf003"},
    {"gpu0003,gpu0p1,leaf006,swp1,", "gpu0003,gpu0p1,leaf006,swp40,"},
    {"leaf001,swp9,leaf002,swp9,", "leaf001,swp41,leaf002,swp9,"}};

TEST_CASE("check gives the work order, the conditions and the hosts to drain") {
  const BuiltFabric fabric(kSwapAndTwoMoves);
  const std::string text = fabric.planned("check", {}).out;
  CHECK_HAS(text, "Work order: 3 repairs in 3 steps");
  CHECK_HAS(text, "On gpu0002, exchange the plugs in gpu0p0 and gpu1p0");
  const JsonDocument report(fabric.planned("check", {"--format", "json"}).out);
  CHECK(report.root()["zcube"]["gpu_mapping"].string() == "fail");
  CHECK(report.root()["zcube"]["complete_bipartite"].string() == "pass");
  const JsonValue repair = report.root()["repairs"].first();
  CHECK(repair["steps"].first()["b"]["port"].string() == "gpu1p0");
  CHECK(repair["gpus"].first().integer() == 9);
  CHECK(repair["gpu_pairs"].integer() == 2 * 56);

  const ProcessResult hosts = fabric.planned("check", {"--format", "hosts"});
  CHECK(hosts.out == "gpu[0002-0003]\n");
  CHECK(hosts.status == 1);
  fabric.write("plan.yaml", fabric.read("plan.yaml") + "rules: {wrong-port: warning}\n");
  CHECK(fabric.planned("check", {"--format", "hosts"}).out == "gpu0002\n");
}

TEST_CASE("path shows each hop, with or without a snapshot") {
  const BuiltFabric fabric(kSwapAndTwoMoves);
  CHECK(fabric.planned("path", {"9", "gpu0003:1"}).out ==
        "GPU 9 (gpu0002:0) to GPU 18 (gpu0003:1): 2 planned paths, 1 intact, 1 broken in "
        "snapshot 1\n\n"
        "Path 1\n"
        "  gpu0002:gpu0p0 -> leaf001:swp2  broken: miscabled\n"
        "  leaf001:swp11 -> leaf006:swp9   intact\n"
        "  leaf006:swp2 -> gpu0003:gpu1p1  intact\n\n"
        "Path 2\n"
        "  gpu0002:gpu0p1 -> leaf004:swp1  intact\n"
        "  leaf004:swp10 -> leaf003:swp10  intact\n"
        "  leaf003:swp3 -> gpu0003:gpu1p0  intact\n");
  CHECK_HAS(fabric.planned("path", {"gpu0003:gpu0p1", "18"}).out, "intact: on another port");
  const JsonDocument json(fabric.planned("path", {"9", "1", "--format", "json"}).out);
  CHECK(json.root()["paths"].items().size() == 1);
  CHECK(json.root()["paths"].first()["state"].string() == "broken");

  const Scratch bare;
  bare.write("plan.yaml", "clos: {gpus: 512, radix: 32}\n");
  const std::string text = bare.zaudit({"path", "--plan", "plan.yaml", "1", "512"}).out;
  CHECK_HAS(text, "16 planned paths; there is no snapshot");
  CHECK_HAS(text, "8 more paths, which --all lists");
  CHECK(!exists(bare / "zaudit.db"));

  for (const auto& [gpu, cause] : {std::pair("0", "a number from 1 to 64"),
                                   {"1", "both ends are GPU 1"},
                                   {"gpu0001:8", "count from 0 to 7"},
                                   {"leaf001:0", "no host called"}}) {
    const ProcessResult run = fabric.planned("path", {"1", gpu});
    CHECK(run.status == 2);
    CHECK_HAS(run.err, cause);
  }
  CHECK_HAS(fabric.zaudit({"path", "--plan", "built.csv", "1", "2"}).err, "has no GPUs");
}

TEST_CASE("infer writes the list that the majority implies, or the links as seen") {
  const BuiltFabric fabric(kSwapAndTwoMoves);
  const ProcessResult run = fabric.zaudit({"infer", "--output", "found.csv"});
  CHECK(run.status == 0);
  CHECK_HAS(run.out, "zcube: {gpus: 64, gpus_per_switch: 8, gpus_per_host: 8, planes: 1");
  CHECK(fabric.zaudit({"check", "--plan", "found.csv"})
            .out.starts_with("FAIL: 188 of 192 cables ok, 4 miscabled"));
  CHECK(fabric.zaudit({"infer"}).out == fabric.read("found.csv"));
  CHECK(fabric.zaudit({"infer", "--as-built", "--output", "seen.xlsx"}).status == 0);
  CHECK(fabric.zaudit({"check", "--plan", "seen.xlsx"}).status == 0);
  CHECK_HAS(fabric.zaudit({"infer", "--output", "zaudit.db"}).err, "it is the database");
}

TEST_CASE("infer writes nothing for a fabric that is no ZCube") {
  const BuiltFabric fabric({}, "clos: {gpus: 64, radix: 16, planes: 2}\n");
  const ProcessResult run = fabric.zaudit({"infer", "--output", "found.csv"});
  CHECK(run.status == 1);
  CHECK_HAS(run.out, "Not a ZCube: complete_bipartite fails");
  CHECK(!exists(fabric / "found.csv"));
  const ProcessResult hosts = fabric.planned("check", {"--format", "hosts"});
  CHECK(hosts.status == 0);
  CHECK(hosts.out.empty());
}

}  // namespace
}  // namespace zaudit::testing
