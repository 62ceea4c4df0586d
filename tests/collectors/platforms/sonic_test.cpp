// SONiC's neighbours: by its script, with stand-ins for docker and sudo, and by SNMP.
#include <fmt/format.h>

#include "collectors/fleet/replies.h"
#include "collectors/platforms/sonic/neighbors_script.h"
#include "collectors/transports/failure.h"
#include "model/platforms/platform.h"
#include "tests/collectors/platforms/outputs.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

// Each container is a file with its port. Only root and the group `docker` may use docker.
constexpr const char* kDocker = R"sh(#!/bin/sh
[ "$ROOT$IN_DOCKER_GROUP" ] || { echo 'permission denied while trying to connect' >&2; exit 1; }
[ "$1" = ps ] && { for c in lldp lldp0 lldp1; do
  [ -e $c ] && echo "0a1b docker-lldp:latest  Up 2 days  $c"; done; exit 0; }
[ -s "$2" ] || { echo "Error response from daemon: Container $2 is not running" >&2; exit 1; }
case $* in
  *json*) printf '{"lldp": {"interface": {"%s": {"via": "LLDP", "chassis": {"peer": {}},
    "port": {"id": {"type": "ifname", "value": "up"}}}}}}\n' "$(cat "$2")";;
  *) rule=-------------------------------------------------------------------------------
    printf '%s\n' $rule 'LLDP neighbors:' $rule "Interface:    $(cat "$2"), via: LLDP, RID: 1" \
      '  Chassis:' '    SysName:      peer' '  Port:' '    PortID:       ifname up' $rule;;
esac
)sh";

// READ_ONLY_CMDS of sonic-buildimage's sudoers, and what its lldpctl and lldpshow do.
constexpr const char* kSudo = R"sh(#!/bin/sh
shift; export ROOT=1
case $* in
  'docker ps'*) "$@";;
  lldpctl*) docker exec lldp "$@";;
  'rvtysh -c show '*) shift; vtysh "$@";;
  lldpshow*) for c in lldp0 lldp1 lldp; do docker exec $c lldpctl; done; exit 0;;
  *) echo 'sudo: a password is required' >&2; exit 1;;
esac
)sh";

constexpr const char* kVtysh = R"sh(#!/bin/sh
[ "$ROOT$IN_DOCKER_GROUP" ] || { echo 'permission denied while trying to connect' >&2; exit 1; }
cat bgp
)sh";

using Containers = std::vector<std::pair<std::string, std::string>>;

DeviceReport ask_sonic(const Containers& containers, bool is_admin,
                       const DeviceCommand& command = sonic_neighbors_command()) {
  const Scratch folder;
  for (const auto& [name, port] : containers) folder.write(name, port);
  for (const auto& [name, script] : {std::pair("bin/docker", kDocker), std::pair("bin/sudo", kSudo),
                                     std::pair("bin/vtysh", kVtysh)}) {
    permissions(folder.write(name, script), std::filesystem::perms::owner_all);
  }
  Reply reply{command};
  const ProcessResult result =
      run_process({.arguments = {"sh", "-c", reply.command.text},
                   .environment = {"PATH=bin:/usr/bin:/bin", is_admin ? "IN_DOCKER_GROUP=1" : "A="},
                   .directory = folder.path()});
  reply.bytes = result.out;
  if (result.status != 0) reply.failure = script_failure(result.status, result.err);
  Fetched fetched{{reply}};
  return read_replies("leaf1", fetched, {}, {}).report;
}

TEST_CASE("every ASIC's lldpd is asked, by an administrator and by a read-only user") {
  for (const bool is_admin : {true, false}) {
    CAPTURE(is_admin);
    const DeviceReport single = ask_sonic({{"lldp", "Ethernet0"}}, is_admin);
    CHECK(shown_rows(single) == "Ethernet0 peer up");
    CHECK(single.neighbors.status.state == TableState::complete);

    const DeviceReport several =
        ask_sonic({{"lldp", "eth0"}, {"lldp0", "Ethernet0"}, {"lldp1", "Ethernet8"}}, is_admin);
    CHECK(several.neighbors.rows.size() == 3);
    CHECK(several.neighbors.status.state == TableState::complete);

    const DeviceReport one_down =
        ask_sonic({{"lldp", "eth0"}, {"lldp0", "Ethernet0"}, {"lldp1", ""}}, is_admin);
    CHECK(one_down.neighbors.rows.size() == 2);
    CHECK(one_down.neighbors.status.state == TableState::partial);
    CHECK_HAS(one_down.neighbors.status.reason, "lldp1 is not running");

    CHECK(ask_sonic({{"lldp", ""}}, is_admin).neighbors.status.cause == FailureCause::no_lldpd);
  }
}

TEST_CASE("a read-only user of SONiC gets its BGP sessions") {
  const auto commands = commands_for(*driver_of("sonic"), Via::ssh, {false, {TableKind::bgp}});
  const Containers frr = {
      {"bgp", R"({"default": {"vrfName": "default", "10.0.0.1": {"remoteAs": 65001,
    "localAs": 65002, "bgpState": "Established"}}})"}};
  for (const bool is_admin : {true, false}) {
    CHECK(row_count(ask_sonic(frr, is_admin, commands.back()), TableKind::bgp) == 1);
  }
}

TEST_CASE("the links between a switch's own ASICs are no cables") {
  for (const char* port : {"Ethernet-BP256", "Ethernet-IB0", "Ethernet-Rec1"}) {
    CHECK(is_logical_port(find_platform("sonic"), port));
  }
}

/// One neighbour on local port 9, whose interface has that name.
std::string sonic_walk(std::string_view system, std::string_view name, std::string_view more = "") {
  return fmt::format(
      "1.0.8802.1.1.2.1.3.7.1.2.9|2|7\n1.0.8802.1.1.2.1.3.7.1.3.9|4|{1}\n"
      "1.0.8802.1.1.2.1.4.1.1.7.0.9.1|4|up\n1.0.8802.1.1.2.1.4.1.1.9.0.9.1|4|peer\n"
      "1.3.6.1.2.1.1.1.0|4|{0}\n1.3.6.1.2.1.2.2.1.2.9|4|{1}\n{2}",
      system, name, more);
}

TEST_CASE("SONiC's agent gives aliases, and the ifIndex gives the name") {
  constexpr std::string_view kSonic = "SONiC Software Version: SONiC.202405";
  for (const char* alias : {"etp2", "Ethernet2/1", "Ethernet3"}) {
    const DeviceReport report =
        read_one(sonic_walk(kSonic, alias, "1.3.6.1.2.1.2.2.1.2.1001|4|PortChannel1\n"));
    CHECK(shown_rows(report) == "Ethernet8 peer up");
    REQUIRE(report.ports.rows.size() == 2);
    CHECK(report.ports.rows[0].name == "Ethernet8");
    CHECK(report.ports.rows[0].alias == alias);
    CHECK(report.ports.rows[1].name == "PortChannel1");
  }
  CHECK(shown_rows(read_one(sonic_walk("Another switch", "etp2"))) == "etp2 peer up");
  const std::string kernel_table = sonic_walk(kSonic, "Ethernet4", "1.3.6.1.2.1.2.2.1.2.1|4|lo\n");
  CHECK(shown_rows(read_one(kernel_table)) == "Ethernet4 peer up");
}

}  // namespace
}  // namespace zaudit::testing
