#include "base/strings.h"
#include "io/json_input.h"
#include "tests/cli/scripted_fleet.h"

namespace zaudit::testing {
namespace {

TEST_CASE("probe asks one device, stores nothing, and says what a failure needs") {
  const ScriptedFleet fleet;
  const ProcessResult well = fleet.command("probe", {"LEAF001"});
  CHECK_MESSAGE(well.status == 0, well.err);
  CHECK_HAS(well.out, "8 neighbours, complete");
  CHECK(fleet.asked() == std::vector<std::string>{"leaf001"});
  CHECK_FALSE(exists(fleet / "zaudit.db"));

  fleet.first("echo 'Host key verification failed.' >&2; exit 255");
  const ProcessResult failed = fleet.command("probe", {"leaf001", "--format", "json"});
  CHECK(failed.status == 3);
  const JsonDocument json(failed.out);
  CHECK(json.root()["commands"].first()["cause"].string() == "host-key");
  CHECK_HAS(json.root()["commands"].first()["advice"].string(), "record it as trusted");

  const ProcessResult slip = fleet.command("probe", {"laef001"});
  CHECK(slip.status == 2);
  CHECK_HAS(slip.err, R"(did you mean "leaf001"?)");
  CHECK(fleet.command("probe", {"leaf001", "--bundle", "plan.yaml"}).status == 2);
}

TEST_CASE("a bundle names no device and no secret, and import reads it") {
  const ScriptedFleet fleet("password_env: PW");
  fleet.first(R"(echo "login to $1.dc7.example.net at 10.20.30.40 with $ZAUDIT_PASSWORD"
echo "audit@$1:~$ lldpctl -f json")");
  REQUIRE(
      fleet.command("probe", {"leaf001", "--bundle", "bug.json"}, {"PW=Sup3rS3cretPw"}).status ==
      0);
  const std::string bundle = fleet.read("bug.json");
  CHECK_HAS(bundle, "login to ");
  for (const char* known : {"leaf001", "gpu0001", "dc7.example", "10.20.30", "Sup3rS3cretPw"}) {
    CHECK_MESSAGE(!contains(bundle, known), known);
  }
  const ProcessResult imported = fleet.zaudit({"import", "bug.json"});
  CHECK_MESSAGE(imported.status == 0, imported.err);
  CHECK_HAS(imported.err, "1 device, 8 neighbours");
}

}  // namespace
}  // namespace zaudit::testing
