#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "collectors/parse/read_output.h"
#include "model/infiniband/guid.h"
#include "model/infiniband/node_description.h"
#include "model/infiniband/port_label.h"
#include "tests/collectors/platforms/outputs.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

constexpr std::array kSubnetDumps = {"ibnetdiscover.txt",   "ibnetdiscover-ports.txt",
                                     "iblinkinfo.txt",      "iblinkinfo-lines.txt",
                                     "ibdiagnet2.net_dump", "ibdiagnet2.db_csv"};

std::string ib_fixture(std::string_view name) {
  return output_fixture(fmt::format("infiniband/{}", name));
}

/// Each end of each link, with the last three digits of the GUIDs.
std::set<std::string> ib_link_ends(const DeviceReport& report) {
  std::set<std::string> ends;
  for (const IbPort& row : report.infiniband.rows) {
    if (row.peer_guid.empty()) continue;
    ends.insert(fmt::format("{}:{} {}:{}", row.guid.view().substr(15), row.number,
                            row.peer_guid.view().substr(15), row.peer_number));
  }
  return ends;
}

const IbPort& ib_row(const DeviceReport& report, std::string_view description, int number) {
  const auto found = std::ranges::find_if(report.infiniband.rows, [&](const IbPort& row) {
    return contains(row.description, description) && row.number == number;
  });
  REQUIRE(found != report.infiniband.rows.end());
  return *found;
}

std::string with_each_replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

const std::set<std::string> kFixtureLinkEnds = {"100:1 a10:1", "100:2 a22:2", "100:4 200:5",
                                                "200:5 100:4", "a10:1 100:1", "a22:2 100:2"};

TEST_CASE("each of InfiniBand's tools gives the same subnet, however it was saved") {
  for (const std::string name : kSubnetDumps) {
    const std::string text = ib_fixture(name);
    for (const std::string& saved :
         {text, with_each_replaced(text, "\n", "\r\n"), with_each_replaced(text, "\t", "  "),
          with_each_replaced(text, "\t", ""), text.substr(0, text.size() - 1), gzipped(text),
          "root@ufm1:~# ibtool\n" + text + "root@ufm1:~# "}) {
      INFO(name, "\n", saved);
      const DeviceReport report = read_one(saved);
      CHECK_MESSAGE(report.infiniband.status.state == TableState::complete,
                    report.infiniband.status.reason);
      CHECK(report.neighbors.status.state == TableState::absent);
      CHECK(ib_link_ends(report) == kFixtureLinkEnds);
      CHECK(ib_row(report, "leaf1", 1).speed == IbSpeed::ndr);
      CHECK(ib_row(report, "leaf1", 2).width == 1);
      CHECK(ib_row(report, "leaf1", 2).speed == IbSpeed::hdr);
      CHECK(is_down(ib_row(report, "leaf1", 3).state));
      CHECK(ib_row(report, "Quantum", 5).type == IbNodeType::network_switch);
      CHECK(ib_row(report, "gpu02", 2).type == IbNodeType::adapter);
      CHECK(ib_row(report, "gpu02", 2).description == "gpu02 HCA-1");
    }
  }
}

TEST_CASE("a dump that is cut anywhere invents no link, and shows no linked port as empty") {
  for (const std::string name : kSubnetDumps) {
    const std::string text = ib_fixture(name);
    for (size_t length = 0; length < text.size(); length += 3) {
      INFO(name, " cut at ", length);
      const DeviceReport report = read_one(text.substr(0, length));
      const std::set<std::string> ends = ib_link_ends(report);
      CHECK(std::ranges::includes(kFixtureLinkEnds, ends));
      for (const IbPort& row : report.infiniband.rows) {
        if (!contains(row.description, "leaf1") || !is_down(row.state)) continue;
        CHECK((row.number == 3 || row.number == 5));
      }
      if (report.infiniband.status.state == TableState::complete) CHECK(ends == kFixtureLinkEnds);
    }
  }
}

TEST_CASE("a dump with the tool's complaints is partial") {
  const DeviceReport report = read_one(
      "src/query_smp.c:195; umad (DR path slid 0; dlid 0; 0,1,3 Attr 0x11:0) bad status 110; "
      "Connection timed out\n" +
      ib_fixture("ibnetdiscover.txt"));
  CHECK(report.infiniband.status.state == TableState::partial);
  CHECK_HAS(report.infiniband.status.reason, "bad status 110");
  CHECK(ib_row(report, "leaf1", 3).state == IbState::unknown);
  CHECK(ib_link_ends(report) == kFixtureLinkEnds);
}

TEST_CASE("iblinkinfo and ibdiagnet give each link's state, and what it could do") {
  for (const char* name : {"iblinkinfo.txt", "iblinkinfo-lines.txt", "ibdiagnet2.db_csv"}) {
    const DeviceReport report = read_one(ib_fixture(name));
    CHECK(ib_row(report, "leaf1", 1).state == IbState::active);
    const IbPort& slow = ib_row(report, "leaf1", 2);
    CHECK(slow.state == IbState::initialize);
    CHECK(slow.max_width == 4);
    CHECK(slow.max_speed == IbSpeed::ndr);
  }
  CHECK(ib_row(read_one(ib_fixture("iblinkinfo.txt")), "leaf1", 5).state == IbState::disabled);
}

TEST_CASE("iblinkinfo's blocks do not tell apart nodes with one name and no LID") {
  const std::string up = "0 1[  ] ==( 4X 53.125 Gbps Initialize/ LinkUp)==> 0 1[  ] ";
  const std::string pair = "Switch: {} Quantum:\n  " + up +
                           "\"ConnectX\" ( )\nCA: ConnectX:\n  {} " + up + "\"Quantum\" ( )\n";
  const DeviceReport report = read_one(fmt::format(fmt::runtime(pair), "0x100", "0xa10") +
                                       fmt::format(fmt::runtime(pair), "0x200", "0xa20"));
  CHECK(ib_link_ends(report).empty());
  CHECK_HAS(report.infiniband.status.reason, "run iblinkinfo -l");
}

TEST_CASE("a dump's own time outranks that of its file, where it is earlier") {
  const auto time_of = [](const char* name, const char* saved) {
    const Origin origin{.captured_at = *parse_time(saved)};
    return format_time(read_output(ib_fixture(name), origin).at(0).infiniband.status.captured_at);
  };
  CHECK(time_of("ibnetdiscover.txt", "2026-04-01") == "2026-03-02T14:00:00Z");
  CHECK(time_of("ibnetdiscover.txt", "2026-03-02T03:00:00Z") == "2026-03-02T03:00:00Z");
  CHECK(time_of("ibdiagnet2.db_csv", "2026-04-01") == "2026-03-02T02:00:00Z");
}

TEST_CASE("ibqueryerrors vouches for unlisted counters only where it read them all") {
  const std::string text = ib_fixture("ibqueryerrors.txt");
  const DeviceReport report = read_one(text);
  CHECK(report.infiniband.status.state == TableState::absent);
  const std::vector<IbReadings>& rows = report.ib_readings.rows;
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].symbol_errors == 70000);
  CHECK(rows[0].wide_counters);
  CHECK(rows[1].link_downs == 255);
  CHECK(rows[1].receive_errors == 7);
  CHECK(rows[1].symbol_errors == 0);
  CHECK(rows[2].subject == IbSubject::other_ports);
  CHECK(rows[2].nodes == 4);

  const auto last_row = [&](std::string_view from, std::string_view to) {
    return read_one(with_each_replaced(text, from, to)).ib_readings.rows.back();
  };
  CHECK_FALSE(last_row("Thresholds: ", "Thresholds: [SymbolErrorCounter = 10]").symbol_errors);
  CHECK(last_row("Thresholds: ", "Thresholds: [SymbolErrorCounter = 10]").link_downs == 0);
  CHECK_FALSE(last_row("Suppressed:", "Suppressed: PortRcvErrors").receive_errors);
  CHECK(last_row("## Suppressed:", "##  2 PMA query failures\n## Suppressed:").subject ==
        IbSubject::port);
  CHECK(last_row("## Suppressed:", "").subject == IbSubject::port);
}

TEST_CASE("ibdiagnet's database gives counters, light and the bit error rate") {
  const std::vector<IbReadings> rows = read_one(ib_fixture("ibdiagnet2.db_csv")).ib_readings.rows;
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].symbol_errors == 70000);
  CHECK(rows[0].link_downs == 2);
  CHECK(rows[0].module_vendor == "NVIDIA, Inc.");
  CHECK(rows[0].rx_power_dbm == std::vector{0.0, 0.0, -13.01, 0.0});
  CHECK(rows[0].rx_low_alarm_dbm == -10);
  CHECK(*rows[0].pre_fec_ber * 1e4 == doctest::Approx(2));
  CHECK(rows[1].rx_power_dbm.empty());
  CHECK(rows[2].guid == "0x0002c90300000a22");
  CHECK(rows[2].receive_errors == 3);
  CHECK_FALSE(rows[2].wide_counters);
}

TEST_CASE("a host's tools give its InfiniBand adapters") {
  const auto adapters = [](const char* name) {
    std::vector<std::string> shown;
    for (const IbAdapter& row : read_one(ib_fixture(name)).ib_adapters.rows) {
      shown.push_back(fmt::format("{},{},{},{},{}", row.name.view(), row.guid.view(),
                                  row.netdev.view(), row.pci_address.view(), name_of(row.state)));
    }
    return fmt::format("{}", fmt::join(shown, " "));
  };
  CHECK(adapters("ibstat.txt") ==
        "mlx5_0,0x0002c90300000a10,,,active mlx5_3,0x0002c90300000a13,,,disabled");
  CHECK(adapters("ibdev2netdev.txt") ==
        "mlx5_0,,ibp24s0,,unknown mlx5_3,,ibp64s0,0000:40:00.0,unknown");
  CHECK(adapters("sysfs.txt") == "mlx5_0,0x0002c90300000a10,ibp24s0,0000:18:00.0,active");
  CHECK(read_one(ib_fixture("sysfs.txt")).ib_readings.rows.at(0).symbol_errors == 4);
}

TEST_CASE("GUIDs, node descriptions and port labels are read in each spelling") {
  for (const char* text : {"0x0002c903007b78b0", "0x2C903007B78B0", "2c903007b78b0",
                           "0002:c903:007b:78b0", "00:02:c9:03:00:7b:78:b0"}) {
    CHECK(parse_guid(text) == 0x2c903007b78b0U);
  }
  for (const char* text :
       {"", "0x", "0x0", "0002c9007b78", "00:02:c9:00:7b:78", "leaf-0001-rack1"}) {
    CHECK_FALSE(parse_guid(text));
  }
  const NodeDescription blade = read_node_description("MF0;core1:MCS8500/L06/U2");
  CHECK(blade.device == "core1");
  CHECK(director_label(blade.blade, blade.chip, 20) == "Blade 6_Port 2/20");
  CHECK(read_node_description("MF0;core1:MCS8500/S16/U1").is_inner);
  CHECK(read_node_description("gpu01 mlx5_3 ").adapter == "mlx5_3");
  CHECK(read_node_description("MT4129 ConnectX7   Mellanox Technologies").device.empty());
  for (const char* name : {"31", "Port 31", "P31", "IB1/31", "16/1", "1/16/1", "sw16p1"}) {
    CHECK(infiniband_spelling(name) == "31");
  }
  CHECK(infiniband_spelling("Blade 06_Port 2/20") == infiniband_spelling("L6/U2/P20"));
  CHECK(read_switch_port("1/16/1")->number_on(129) == 61);
  CHECK_FALSE(read_switch_port("ib1"));
  for (const uint32_t ports : {41, 65, 81, 129, 145}) {
    for (uint32_t number = 1; number < ports; ++number) {
      CHECK(read_switch_port(faceplate_label(number, ports))->number_on(ports) == number);
    }
  }
  CHECK(read_adapter_port("mlx4_0/2").number == 2);
  CHECK(read_adapter_port("HCA-1/U1/P2").adapter == "HCA-1");
  CHECK(read_adapter_port("IB Port 3").adapter == "IB Port 3");
}

TEST_CASE("a net_dump that ends at a smaller switch's last port is cut short") {
  const auto is_whole = [](const char* description, const char* label, int number) {
    const DeviceReport report =
        read_one(fmt::format("\"{}\", Mellanox, 0x100, LID 1\n"
                             "# : IB# : Sta : PhysSta : Neighbor Guid : N# : Neighbor Description\n"
                             "{} : {} : ACT : LINK UP : 0xa10 : 1 : \"gpu01 mlx5_0\"\n",
                             description, label, number));
    REQUIRE(report.infiniband.status.has_rows());
    return report.infiniband.status.state == TableState::complete;
  };
  CHECK(is_whole("leaf1", "36", 36));
  CHECK_FALSE(is_whole("MF0;leaf1:MQM8700/U1", "36", 36));
  CHECK_FALSE(is_whole("Quantum Mellanox Technologies", "32", 32));
  CHECK(is_whole("MF0;leaf1:MQM8700/U1", "40", 40));
  CHECK_FALSE(is_whole("MF0;leaf1:MQM9700/U1", "40", 40));
  CHECK_FALSE(is_whole("leaf1", "1/20/2", 40));
  CHECK(is_whole("leaf1", "1/32/2", 64));
  CHECK_FALSE(is_whole("leaf1", "1/16/2/2", 64));
  CHECK(is_whole("leaf1", "1/32/2/2", 128));
}

}  // namespace
}  // namespace zaudit::testing
