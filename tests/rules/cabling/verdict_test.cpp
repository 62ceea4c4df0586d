#include "tests/rules/cabling/scenario.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

const std::string kOneOfTwoOut = "cable h:p0 s:swp1; cable g:p0 s:swp2; link h:p0 s:swp1;";

std::string outcome_with(const Waiver& waiver) {
  Scenario scenario(kOneOfTwoOut);
  scenario.plan.policy.waivers = {waiver};
  const AuditResult result = scenario.judge();
  return outcome_of(scenario, result);
}

TEST_CASE("a finding's id does not depend on the order of the plan") {
  const std::string id = Scenario(kOneOfTwoOut).judge().findings.at(0).id;
  CHECK(id == Scenario("cable s:swp2 g:p0; table s").judge().findings.at(0).id);
  CHECK(id != Scenario("cable s:swp3 g:p0; table s").judge().findings.at(0).id);
}

TEST_CASE("a waiver holds for what it names, until it expires") {
  const std::string id = Scenario(kOneOfTwoOut).judge().findings.at(0).id;
  CHECK(outcome_with({.finding = id}) == "pass: ok missing");
  CHECK(outcome_with({.finding = id, .until = Scenario::kNow + 1}) == "pass: ok missing");
  CHECK(outcome_with({.finding = id, .until = Scenario::kNow}) == "fail: ok missing | waiver");
  CHECK(outcome_with({.finding = "missing-0"}) == "fail: ok missing | waiver");
  CHECK(outcome_with({.rule = "missing", .device = "g*"}) == "pass: ok missing");
  CHECK(outcome_with({.rule = "*", .device = "s", .port = "swp2"}) == "pass: ok missing");
  CHECK(outcome_with({.rule = "missing", .device = "s", .port = "p0"}) ==
        "fail: ok missing | waiver");
  CHECK(outcome_with({.rule = "miscabled", .device = "g"}) == "fail: ok missing | waiver");
}

TEST_CASE("a lowered state is still no pass") {
  Scenario scenario(kOneOfTwoOut);
  scenario.plan.policy.rules["missing"].severity = Severity::warning;
  CHECK(scenario.judge().verdict == Verdict::incomplete);
}

TEST_CASE("a raised warning fails, and a rule that is off says nothing") {
  Scenario scenario("cable h:p0 s:swp1; see s:swp1 h:p0; table h");
  RuleSetting& setting = scenario.plan.policy.rules["one-sided"];
  setting.severity = Severity::error;
  CHECK(scenario.judge().verdict == Verdict::fail);
  setting.enabled = false;
  CHECK(scenario.judge().findings.empty());
}

TEST_CASE("settings that name no rule or limit are refused") {
  const auto refusal = [](const std::string& rule, RuleSetting setting) {
    Plan plan;
    setting.place = "plan.yaml: line 3";
    plan.policy.rules[rule] = setting;
    return error_of([&] { check_rule_settings(plan); });
  };
  CHECK(refusal("onesided", {}) ==
        "plan.yaml: line 3: no rule is called \"onesided\"; did you mean \"one-sided\"?");
  CHECK_HAS(refusal("missing", {.enabled = false}), "cannot be turned off");
  CHECK_HAS(refusal("extra", {.limits = {{"most", 1}}}), "has no limit \"most\"");
}

TEST_CASE("old evidence cannot pass") {
  Scenario scenario("cable h:p0 s:swp1; link h:p0 s:swp1");
  scenario.snapshot.devices[1].neighbors.status.captured_at -= 60;
  CHECK(scenario.judge({.max_age_seconds = 60}).verdict == Verdict::pass);
  CHECK(scenario.judge({.max_age_seconds = 59}).verdict == Verdict::incomplete);
}

TEST_CASE("acceptance needs both ends, the measurements and every host") {
  const auto obstacles = [](const std::string& script) {
    const AuditResult result =
        Scenario("cable h:p0 s:swp1; see s:swp1 h:p0;" + script).judge({.acceptance = true});
    std::string text;
    for (const std::string& obstacle : result.obstacles) text += obstacle + "\n";
    CHECK(result.verdict == (text.empty() ? Verdict::pass : Verdict::incomplete));
    return text;
  };
  const std::string measured =
      "port h:p0 speed=400000 mtu=9000; port s:swp1 speed=400000 mtu=9000;";
  const std::string back = "see h:p0 s:swp1;";
  CHECK(obstacles(measured + back).empty());
  CHECK_HAS(obstacles(measured), "lacks the view of h for 1 cable");
  CHECK_HAS(obstacles(back), "needs speed, which was not measured for 1 of 1");
  CHECK_HAS(obstacles(measured + back + "cable g:p0 s:swp2; device g absent"), "marked absent");
}

}  // namespace
}  // namespace zaudit::testing
