#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "collectors/fleet/login_gate.h"
#include "collectors/fleet/own_names.h"
#include "collectors/fleet/saved_replies.h"
#include "collectors/saved/import.h"
#include "collectors/transports/address.h"
#include "collectors/transports/http_failure.h"
#include "collectors/transports/shell_script.h"
#include "collectors/transports/snmp_walk.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

TEST_CASE("an address is a host and perhaps a port, and nothing else") {
  const std::map<std::string, std::string> good = {
      {"leaf1.dc1", "leaf1.dc1:22"},  {"10.0.0.1:830", "10.0.0.1:830"},
      {"10.0.0.1/24", "10.0.0.1:22"}, {"fd00::1", "[fd00::1]:22"},
      {"fd00::1/64", "[fd00::1]:22"}, {"[fe80::1%eth0]:8443", "[fe80::1%eth0]:8443"}};
  for (const auto& [text, expected] : good) CHECK(parse_address(text).with_port(22) == expected);
  for (const char* text : {"", "-x", "a b", "a;b", "u@h", "h/path", "h:0", "h:70000", "h:x", "[::1",
                           "[-x]", "`id`", "h?q", "h#f", "h\n"}) {
    CHECK_HAS(error_of([&] { parse_address(text); }), "is not a host name or an IP address");
  }
}

TEST_CASE("only another planned device's name shows that an address is wrong") {
  Plan plan;
  for (const char* name : {"leaf1", "leaf10", "a.dc1", "a.dc2"}) plan.add_device(name);
  plan.devices[1].aliases = {"old-name"};
  const OwnNames names(plan);
  const std::vector<std::tuple<DeviceId, std::string, DeviceId>> cases = {
      {0, "LEAF1.example.net", kNone},
      {0, "leaf10.example.net", 1},
      {0, "old-name", 1},
      {0, "localhost", kNone},
      {0, "", kNone},
      {2, "a", kNone},
      {2, "a.dc2", 3},
      {2, "a.dc2.example.net", 3},
      {0, "a", 2}};
  for (const auto& [asked, own_name, other] : cases) {
    CHECK_MESSAGE(names.other_owner(asked, own_name) == other, own_name);
  }
}

/// Tries the logins in turn, 'y' being one that is accepted. Returns how many the gate let through.
size_t logins_allowed(LoginGate::Kind kind, std::string_view outcomes) {
  LoginGate gate(kind);
  size_t allowed = 0;
  for (const char outcome : outcomes) {
    if (!gate.enter()) continue;
    ++allowed;
    gate.leave(outcome == 'y'   ? LoginGate::Outcome::accepted
               : outcome == 'n' ? LoginGate::Outcome::refused
                                : LoginGate::Outcome::untried);
  }
  return allowed;
}

TEST_CASE("refusals in a row stop a credential") {
  CHECK(logins_allowed(LoginGate::Kind::password, "nnnyy") == 3);
  CHECK(logins_allowed(LoginGate::Kind::password, "n-n-n-y") == 5);
  CHECK(logins_allowed(LoginGate::Kind::password, "nnynnynnny") == 9);
  CHECK(logins_allowed(LoginGate::Kind::key, "nnnnnnnnnnyy") == 10);
  CHECK(logins_allowed(LoginGate::Kind::key, "ynnnnnnnnnnnny") == 14);
}

Fetched run_script(std::vector<DeviceCommand> commands, std::chrono::seconds slow_time) {
  const CollectEntry entry;
  const Secrets secrets;
  const Target target{.entry = entry,
                      .secrets = secrets,
                      .deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1),
                      .slow_time = slow_time};
  const ShellScript script(std::move(commands), target);
  Process shell({.arguments = {"sh", "-c", "echo Welcome; exec sh -s"}, .input = script.text()});
  return script.read(shell, [&](const ProcessResult& result, bool /*started*/) {
    return process_failure(target, "sh", result).value();
  });
}

TEST_CASE("a script's replies are told apart, and each failure has its cause") {
  using enum TableKind;
  const Fetched fetched = run_script({{neighbors, "a", "printf 'one\\n\\ntwo'; echo noise >&2"},
                                      {ports, "b", "cat; echo 'Permission denied' >&2; exit 4"},
                                      {ports, "c", "no-such-program"},
                                      slow(ports, "d", "echo early; sleep 600", {}),
                                      optics("e", "echo the last reply", {})},
                                     std::chrono::seconds(2));
  CHECK(fetched.replies.at(0).bytes == "one\n\ntwo");
  CHECK_FALSE(fetched.replies[0].failure);
  CHECK(fetched.replies.at(1).failure.value().cause == FailureCause::permission);
  CHECK(fetched.replies.at(2).failure.value().cause == FailureCause::unsupported);
  CHECK(fetched.replies.at(3).failure.value().cause == FailureCause::timeout);
  CHECK(fetched.replies[3].bytes == "early\n");
  CHECK_HAS(fetched.replies.at(4).failure.value().reason, "not sent");
}

TEST_CASE("a command that broke down is lost, and one that was declined is not") {
  for (const auto& [said, cause] : std::initializer_list<std::pair<const char*, FailureCause>>{
           {"% Internal error\n% To see the details, run 'show error 0'", FailureCause::cut_off},
           {"Error: The system is busy. Please try later.", FailureCause::cut_off},
           {"Traceback (most recent call last):\nKeyError: 'rx1power'", FailureCause::cut_off},
           {"Traceback (most recent call last):\nOSError: Permission denied",
            FailureCause::permission},
           {"Error: You do not have permission to run the command", FailureCause::permission},
           {"% Invalid input", FailureCause::unsupported}}) {
    CHECK_MESSAGE(refusal_failure(said).cause == cause, said);
    CHECK_MESSAGE(status_failure(400, said).cause == cause, said);
  }
}

/// An EOS switch is polled twice. Its ports are refused, and then its ARP table times out.
DeviceReport saved_from_two_polls(bool answers_again) {
  const Reply neighbors{{TableKind::neighbors, "neighbors", "show lldp neighbors detail"},
                        R"({"lldpNeighbors": {"Ethernet2": {"lldpNeighborInfo": []},
      "Ethernet1": {"lldpNeighborInfo": [{"systemName": "sw2",
      "neighborInterfaceInfo": {"interfaceIdType": "interfaceName", "interfaceId": "up1"}}]}}})"};
  const Reply ports{{TableKind::ports, "ports", "show interfaces"},
                    "",
                    Failure{FailureCause::permission, "denied"}};
  const Reply arp{on_demand({TableKind::arp, "arp", "show arp"}), "",
                  Failure{FailureCause::timeout, "too slow"}};
  Fetched first{{neighbors, ports}};
  Fetched second = answers_again ? Fetched{{neighbors, arp}} : failed_fetch(*arp.failure);
  const Scratch folder;
  save_replies(folder.path(), first, read_replies(Text("sw1"), first, {}, {}), {}, "");
  save_more_replies(folder.path(), second, read_replies(Text("sw1"), second, {}, {}),
                    {TableKind::arp}, {}, "");
  DeviceReport imported;
  import_outputs({.paths = {folder.path()}},
                 [&](DeviceReport&& report) { imported = std::move(report); });
  return imported;
}

TEST_CASE("the failures of a second poll are saved with those of the first") {
  for (const bool answers_again : {true, false}) {
    const DeviceReport report = saved_from_two_polls(answers_again);
    CHECK(report.neighbors.status.state == TableState::complete);
    CHECK(report.arp.status.state == TableState::failed);
    CHECK(report.arp.status.reason == "too slow");
    CHECK(report.failed_commands.rows.size() == (answers_again ? 2 : 1));
  }
}

TEST_CASE("each platform is asked for its neighbours first, and for its optics last") {
  for (const Driver& driver : drivers()) {
    const auto commands = commands_for(driver, Via::ssh, {true, {TableKind::bgp, TableKind::macs}});
    if (commands.empty()) continue;
    CAPTURE(driver.platform);
    CHECK(commands.front().table == TableKind::neighbors);
    const auto first = std::ranges::find(commands, "optics", &DeviceCommand::name);
    CHECK(std::all_of(first, commands.end(),
                      [](const DeviceCommand& command) { return command.when == When::optics; }));
  }
}

/// Walks an agent with three neighbour rows and a port, whose answers `spoil` may change.
Fetched walk_spoiled_agent(const std::function<void(const Oid&, int, SnmpAnswer&)>& spoil) {
  const std::set<Oid> objects = {{1, 0, 8802, 1, 1, 2, 1, 4, 1, 1, 9, 0, 1, 1},
                                 {1, 0, 8802, 1, 1, 2, 1, 4, 1, 1, 9, 0, 2, 1},
                                 {1, 0, 8802, 1, 1, 2, 1, 4, 1, 1, 9, 0, 3, 1},
                                 {1, 3, 6, 1, 2, 1, 2, 2, 1, 2, 1}};
  const CollectEntry entry;
  const Secrets secrets;
  return walk_agent({.entry = entry, .secrets = secrets, .max_reply = 10'000},
                    [&](const Oid& after, int count) {
                      const auto next = objects.upper_bound(after);
                      SnmpAnswer answer{.variables = {{}}};
                      if (next != objects.end()) {
                        answer.variables = {{*next, fmt::format("{}|4|x", fmt::join(*next, "."))}};
                      }
                      spoil(after, count, answer);
                      return answer;
                    });
}

TEST_CASE("a walk ends whatever the agent does, and never passes half a table for a whole one") {
  const auto in_second_row = [](const Oid& oid) { return oid.size() == 14 && oid[12] == 2; };
  const Fetched small = walk_spoiled_agent([](const Oid&, int count, SnmpAnswer& answer) {
    if (count > 3) answer = {};
  });
  CHECK(std::ranges::count(small.replies.at(0).bytes, '\n') == 4);
  CHECK_FALSE(small.replies[0].failure);

  const Fetched looping = walk_spoiled_agent([&](const Oid& after, int, SnmpAnswer& answer) {
    if (in_second_row(after)) answer.variables[0].oid = after;
  });
  CHECK_HAS(looping.replies.at(0).failure.value().reason, "the agent repeats");

  const Fetched endless = walk_spoiled_agent([&](const Oid& after, int, SnmpAnswer& answer) {
    if (!in_second_row(after)) return;
    answer.variables[0].oid = after;
    ++answer.variables[0].oid.back();
  });
  CHECK_HAS(endless.replies.at(0).failure.value().reason, "larger than the limit of 10,000 bytes");

  const Fetched stopped = walk_spoiled_agent([&](const Oid& after, int, SnmpAnswer& answer) {
    if (in_second_row(after)) answer = {.failure = timeout_failure()};
  });
  CHECK(stopped.replies.at(0).gave_nothing());

  const Fetched portless = walk_spoiled_agent([](const Oid& after, int, SnmpAnswer& answer) {
    if (after.at(6) == 31) answer = {.failure = timeout_failure()};
  });
  CHECK(std::ranges::count(portless.replies.at(0).bytes, '\n') == 3);
  CHECK(portless.replies.at(1).failure);
}

}  // namespace
}  // namespace zaudit::testing
