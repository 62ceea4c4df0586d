#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "collectors/parse/read_output.h"
#include "collectors/platforms/driver.h"
#include "io/file.h"
#include "tests/collectors/platforms/outputs.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

/// All that is stated of a port, as "field=value" words; "none" where the table lacks it.
std::string shown_port(const DeviceReport& report, std::string_view name) {
  const auto port =
      std::ranges::find(report.ports.rows, name, [](auto& row) { return row.name.view(); });
  if (port == report.ports.rows.end()) return "none";
  std::vector<std::string> words;
  const auto show = [&]<class Value>(std::string_view field, const Value& value) {
    if (value == Value{} || field == "name") return;
    if constexpr (std::is_same_v<Value, Text>) {
      words.push_back(fmt::format("{}={}", field, value.view()));
    } else if constexpr (std::is_same_v<Value, PortKind>) {
      words.emplace_back(name_of(value));
    } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
      words.push_back(fmt::format("{}={}", field, fmt::join(value, ",")));
    } else {
      words.push_back(fmt::format("{}={}", field, *value));
    }
  };
  PortFacts::fields(*port, show);
  PortReadings::fields(port->readings, show);
  return fmt::format("{}", fmt::join(words, " "));
}

struct PortCase {
  std::string file;
  std::string port;
  std::string facts;
};

const std::string kUp = "enabled=true link_up=true";
const std::string kOff = "enabled=false link_up=false";
const std::string kAcme = "module_vendor=Acme module_part=DR4-400 module_serial=SN001";
const std::string kAlarms = " rx_low_alarm_dbm=-9 rx_high_alarm_dbm=6";
const std::string kTraffic = " rx_bytes=1000 tx_bytes=2000";
const std::string kLitModule = kAcme + " module_present=true" + kAlarms + " rx_power_dbm=-0.5,-1.5";
const std::string kSendingModule =
    kAcme + " module_present=true" + kAlarms + " tx_low_alarm_dbm=-6";

const std::vector<PortCase> kPortFixtures = {
    {"comware/brief.txt", "400GE1/0/1", kUp + " speed_mbps=400000"},
    {"comware/brief.txt", "400GE1/0/2", kOff},
    {"comware/interfaces.txt", "FourHundredGigE1/0/1",
     "description=to spine mac=02:00:00:00:01:01 " + kUp +
         " speed_mbps=400000 mtu=9000 crc_errors=7 seconds_since_change=600" + kTraffic},
    {"comware/interfaces.txt", "FourHundredGigE1/0/2", kOff + " module_present=false"},
    {"comware/lldp-ports.txt", "FourHundredGigE1/0/1", "lldp_enabled=true"},
    {"comware/lldp-ports.txt", "FourHundredGigE1/0/2", "lldp_enabled=false"},
    {"comware/optics.txt", "FourHundredGigE1/0/1",
     kSendingModule + " temperature_alarm_c=80 rx_power_dbm=-0.5,-1.5 tx_power_dbm=1.1,1.2 "
                      "tx_bias_ma=60.1,60.2"},
    {"comware/optics.txt", "FourHundredGigE1/0/2", "module_present=false"},
    {"cumulus/l1-show.txt", "swp1", "pre_fec_ber=3e-09"},
    {"cumulus/l1-show.txt", "swp2", "pre_fec_ber=1.5e-254"},
    {"cumulus/nclu-interfaces.json", "swp3", kOff + " mtu=1500"},
    {"cumulus/nvue-interfaces.json", "swp1",
     "mac=02:00:00:00:01:01 fec=rs " + kUp +
         " if_index=3 speed_mbps=400000 mtu=9216 link_changes=4" + kTraffic},
    {"eos/interfaces.json", "Ethernet1/1",
     "mac=02:00:00:00:01:01 " + kUp + " speed_mbps=400000 mtu=9214 crc_errors=7 link_changes=4" +
         kTraffic},
    {"eos/interfaces.json", "Ethernet1/2", "none"},
    {"eos/interfaces.json", "Ethernet2/1", "enabled=true link_up=false module_present=false"},
    {"eos/interfaces.json", "Management1", "management " + kOff},
    {"eos/lldp-ports.json", "Ethernet1/1", "lldp_enabled=false"},
    {"eos/optics.json", "Ethernet1/1",
     "module_serial=SN001 module_present=true" + kAlarms + " rx_power_dbm=-0.5,-1.5"},
    {"eos/optics.txt", "Et1/1",
     kAlarms.substr(1) + " tx_low_alarm_dbm=-6 rx_power_dbm=-8.5 tx_power_dbm=1.1"},
    {"eos/phy.json", "Ethernet1/1",
     "fec=rs fec_corrected=90 fec_uncorrectable=1 fec_uncorrectable_changes=1 pre_fec_ber=2.5e-09"},
    {"eos/status.json", "Ethernet2/1", kOff + " module_present=false"},
    {"eos/status.txt", "Et1/1", "description=to  spine " + kUp + " speed_mbps=400000"},
    {"eos/status.txt", "Et1/2", "none"},
    {"eos/status.txt", "Et2/1",
     "enabled=true link_up=false module_present=false speed_mbps=400000"},
    {"junos/interfaces.xml", "et-0/0/1",
     "mac=02:00:00:00:01:01 fec=rs " + kUp +
         " if_index=521 speed_mbps=400000 mtu=9202 crc_errors=7 fec_corrected=90 "
         "fec_uncorrectable=1 link_changes=4 seconds_since_change=600" +
         kTraffic},
    {"junos/interfaces.xml", "gr-0/0/0", "logical link_up=true"},
    {"junos/lldp-ports.xml", "et-0/0/1", "if_index=521"},
    {"junos/optics.xml", "et-0/0/1", "module_present=true" + kAlarms + " rx_power_dbm=-0.5,-40"},
    {"linux/ethtool.txt", "rail0",
     "fec=rs " + kAcme + " link_up=true module_present=true speed_mbps=400000" + kAlarms +
         " crc_errors=7 fec_corrected=90 fec_uncorrectable=1 rx_power_dbm=-0.5,-40"},
    {"linux/ethtool.txt", "rail1", "link_up=false module_present=false"},
    {"linux/ip-link.json", "rail0",
     "alias=enp24s0f0np0 mac=02:00:00:00:31:01 pci_address=0000:18:00.0 physical " + kUp +
         " if_index=4 mtu=9000 crc_errors=7 link_changes=4" + kTraffic},
    {"linux/ip-link.json", "rail1", kOff + " if_index=5 mtu=1500"},
    {"linux/ip-link.txt", "rail0",
     "alias=enp24s0f0np0 mac=02:00:00:00:31:01 enabled=true link_up=false if_index=4 mtu=9000"},
    {"linux/mlxlink.json", "",
     "fec=rs " + kAcme + " link_up=true module_present=true speed_mbps=400000" + kAlarms +
         " fec_uncorrectable=1 pre_fec_ber=2.5e-09 rx_power_dbm=-0.5,-1.5"},
    {"linux/sysfs.txt", "rail0", "driver=mlx5_core rdma_name=mlx5_0 speed_mbps=400000"},
    {"linux/sysfs.txt", "rail1", ""},
    {"nxos/interfaces.json", "Ethernet1/1",
     "mac=02:00:00:00:01:01 fec=rs " + kUp +
         " speed_mbps=400000 mtu=9216 crc_errors=7 link_changes=4" + kTraffic},
    {"nxos/interfaces.json", "Ethernet1/2", "enabled=true link_up=false module_present=false"},
    {"nxos/interfaces.json", "Ethernet1/3", kOff},
    {"nxos/lldp-ports.txt", "Eth1/1", "lldp_enabled=false"},
    {"nxos/optics.json", "Ethernet1/1", kLitModule},
    {"nxos/optics.txt", "Ethernet1/1",
     kSendingModule + " rx_power_dbm=-0.5,-1.5 tx_power_dbm=1.1,1.1"},
    {"nxos/optics.txt", "Ethernet1/2", "module_present=false"},
    {"openconfig/interfaces.json", "Ethernet1/1",
     "fec=rs " + kUp + " if_index=1001 speed_mbps=400000 mtu=9214 crc_errors=7 link_changes=4"},
    {"openconfig/neighbors.json", "Ethernet3/1", "lldp_enabled=false"},
    {"snmp/walk.snmprec", "swp2",
     "mac=02:00:00:00:01:02 " + kUp + " if_index=102 speed_mbps=200000 mtu=1500"},
    {"sonic/aliases.txt", "Ethernet8", "alias=etp2a"},
    {"sonic/config_db.json", "Ethernet0", "alias=etp1"},
    {"sonic/counters.txt", "Ethernet0", "crc_errors=1007"},
    {"sonic/fec.txt", "Ethernet0", "fec=rs"},
    {"sonic/fec-counters.txt", "Ethernet0",
     "fec_corrected=130402 fec_uncorrectable=1 pre_fec_ber=2.5e-09"},
    {"sonic/optics.txt", "Ethernet0",
     kSendingModule +
         " rx_power_dbm=-0.5,-1.5 tx_power_dbm=1.1,1.2 tx_bias_ma=61,62 temperature_c=41.5"},
    {"sonic/optics.txt", "Ethernet4",
     kSendingModule +
         " rx_power_dbm=-2.5,-3.5 tx_power_dbm=1.3,1.4 tx_bias_ma=63,64 temperature_c=41.5"},
    {"sonic/optics.txt", "Ethernet8", "module_present=false"},
    {"sonic/port-db.json", "Ethernet0",
     "alias=etp1 " + kUp + " speed_mbps=400000 mtu=9100 link_changes=4"},
    {"sonic/port-db.json", "PortInitDone", "none"},
    {"sonic/port_config.ini", "Ethernet0", "alias=etp1"},
    {"sonic/status.txt", "Ethernet0", "alias=etp1 " + kUp + " speed_mbps=400000 mtu=9100"},
    {"sonic/status.txt", "Ethernet8", "alias=etp2a " + kOff + " speed_mbps=200000 mtu=9100"},
    {"vrp/brief.txt", "400GE1/0/1", kUp + " speed_mbps=200000"},
    {"vrp/brief.txt", "400GE1/0/2", kOff},
};

TEST_CASE("each port format gives its facts, and no others") {
  for (const auto& [file, port, facts] : kPortFixtures) {
    const std::string label = file + " " + port;
    CHECK_MESSAGE(shown_port(read_one(output_fixture(file)), port) == facts, label);
  }
}

const std::vector<PortCase> kRecordedPorts = {
    {"comware-ports/brief-1.txt", "GE0/0", kUp},
    {"comware-ports/brief-1.txt", "GE0/4", "enabled=true link_up=false"},
    {"eos-ports/leaf01.json", "Ethernet1",
     "mac=44:38:39:e3:19:2e " + kUp +
         " mtu=1500 crc_errors=0 link_changes=4 rx_bytes=41171213 tx_bytes=38524924"},
    {"eos-ports/status-1.txt", "Et3/1/1",
     "description=I am a 40G port !! Hi " + kUp + " speed_mbps=40000"},
    {"eos-ports/status-1.txt", "Et3/2/5", kOff + " speed_mbps=10000"},
    {"eos-ports/transceiver.txt", "Et3/17/3",
     "rx_power_dbm=-0.72 tx_power_dbm=1.65 tx_bias_ma=37.42 temperature_c=35.6"},
    {"eos-ports/transceiver.txt", "Et5/29/1", ""},
    {"eos-ports/transceiver-detail.txt", "Et6/2",
     "rx_low_alarm_dbm=-11.5 rx_high_alarm_dbm=4.4 tx_low_alarm_dbm=-9.6 temperature_alarm_c=80 "
     "rx_power_dbm=-0.94 tx_power_dbm=-2.33 temperature_c=27.5"},
    {"ethtool/default1.txt", "enp0s3", "link_up=true speed_mbps=1000"},
    {"ethtool/link-partner-advertised-link-modes.txt", "eth0", "link_up=true speed_mbps=100"},
    {"ethtool/module-info-convert-units.txt", "",
     "module_vendor=EDGE module_part=SFP-10/25GLR-31 module_serial=EO11111111111 "
     "module_present=true rx_low_alarm_dbm=-16.31 rx_high_alarm_dbm=5 module_type=LC, 10G "
     "Ethernet: 10G Base-LR, Extended: 100G Base-LR4 or 25GBase-LR tx_low_alarm_dbm=-10 "
     "temperature_alarm_c=95 rx_power_dbm=-40 tx_power_dbm=-0.87 tx_bias_ma=51.49 "
     "temperature_c=35"},
    {"junos-ports/leaf01.json", "xe-0/0/0",
     "mac=02:05:86:71:ad:03 " + kUp +
         " if_index=519 speed_mbps=10000 mtu=9200 fec_corrected=0 fec_uncorrectable=0 "
         "seconds_since_change=27080"},
    {"nxos-ports/leaf01.json", "Ethernet1/1", kUp + " speed_mbps=1000"},
    {"nxos-ports/leaf01.json", "Ethernet1/7", "enabled=true link_up=false"},
    {"nxos-ports/status-1.txt", "Eth1/1", "description=managed by puppet " + kOff},
    {"nxos-ports/status-1.txt", "Eth1/3", "link_up=false module_present=false"},
    {"nxos-ports/transceiver-400g.txt", "Ethernet1/36",
     "module_vendor=CISCO-INNOLIGHT module_part=T-DQ4CNT-NC2 module_serial=IND282501TU "
     "module_present=true module_type=QSFP-DD-400G-FR4"},
    {"nxos-ports/transceiver-details.txt", "Ethernet3/1",
     "module_vendor=CISCO-FINISAR module_part=FTLX8571D3BCL-C2 module_serial=FNS18510TXL "
     "module_present=true rx_low_alarm_dbm=-13.9 rx_high_alarm_dbm=2 module_type=10Gbase-SR "
     "tx_low_alarm_dbm=-11.3 temperature_alarm_c=75 rx_power_dbm=-30.45 tx_power_dbm=-14.05 "
     "temperature_c=35.7"},
    {"snmp-walk/cisco-n5000-uk9.snmprec", "Ethernet1/1",
     "mac=8c:60:4f:19:16:28 " + kUp + " if_index=436207616 speed_mbps=10000"},
    {"sonic-ports/eeprom-dom-400zr.txt", "Ethernet0",
     "module_vendor=XXXX module_part=XXXX module_serial=XXXX module_present=true "
     "rx_low_alarm_dbm=-21.02 rx_high_alarm_dbm=2 module_type=LC, C-band tunable laser, "
     "sm_media_interface, 400ZR, DWDM, amplified tx_low_alarm_dbm=-16.99 temperature_alarm_c=80 "
     "rx_power_dbm=-8.73 tx_power_dbm=-8.49 tx_bias_ma=208 temperature_c=51.1"},
    {"sonic-ports/status-1.txt", "Ethernet176",
     "alias=hundredGigE45 " + kOff + " speed_mbps=100000 mtu=9100"},
    {"vrp-ports/brief-1.txt", "GigabitEthernet15/1/0", kUp + " speed_mbps=10000"},
};

TEST_CASE("recorded port tables give their facts") {
  for (const auto& [file, port, facts] : kRecordedPorts) {
    const auto path = corpus_path(file);
    if (!path) return;
    const DeviceReport report = read_one(read_file(*path).bytes);
    const std::string label = file + " " + port + ": " + report.ports.status.reason;
    CHECK_MESSAGE(shown_port(report, port) == facts, label);
    CHECK_MESSAGE(report.ports.status.reason.find("could not be read") == std::string::npos, label);
  }
}

TEST_CASE("port tables are never taken for a table of no neighbours") {
  for (const PortCase& one : kPortFixtures) {
    const DeviceReport report = read_one(output_fixture(one.file));
    if (report.neighbors.rows.empty()) {
      CHECK_MESSAGE(report.neighbors.status.state == TableState::absent, one.file);
    }
  }
}

TEST_CASE("text that is cut off inside a line gives no half value, and no complete list") {
  std::set<std::string> files = {"comware/version.txt"};
  for (const PortCase& one : kPortFixtures) {
    if (!one.file.ends_with(".json") && !one.file.ends_with(".xml")) files.insert(one.file);
  }
  for (const std::string& file : files) {
    const std::string bytes = output_fixture(file);
    const DeviceReport whole = read_one(bytes);
    for (size_t size = 1; size < bytes.size(); size += bytes.size() / 150 + 1) {
      const std::string text = bytes.substr(0, size);
      const DeviceReport cut = read_one(text);
      INFO(file, " cut to:\n", text);
      REQUIRE((!cut.uptime_seconds || cut.uptime_seconds == whole.uptime_seconds));
      if (text.ends_with('\n')) continue;
      REQUIRE(cut.ports.status.state != TableState::complete);
      // All that the half line adds must be what the whole line would.
      const DeviceReport before = read_one(bytes.substr(0, text.rfind('\n') + 1));
      const DeviceReport after = read_one(bytes.substr(0, bytes.find('\n', size) + 1));
      for (const PortFacts& port : cut.ports.rows) {
        const std::string shown = shown_port(cut, port.name);
        const std::string sound =
            fmt::format(" {} {} ", shown_port(before, port.name), shown_port(after, port.name));
        for (const auto fact : split_words(shown)) CHECK_HAS(sound, fmt::format(" {} ", fact));
      }
    }
  }
}

TEST_CASE("ethtool's usual last lines are read without their line end") {
  CHECK(shown_port(read_one("Settings for eth0:\n\tLink detected: no"), "eth0") == "link_up=false");
  CHECK(shown_port(read_one("FEC parameters for eth0:\nActive FEC encoding: RS"), "eth0") ==
        "fec=rs");
}

TEST_CASE("a list of ports is complete only where it is of all of them") {
  const auto state = [](std::string_view file, std::string command = "") {
    return read_one(output_fixture(file), std::move(command)).ports.status.state;
  };
  for (const auto& [platform, file] : {std::pair("eos", "eos/interfaces.json"),
                                       {"nxos", "nxos/interfaces.json"},
                                       {"sonic", "sonic/status.txt"},
                                       {"comware", "comware/interfaces.txt"},
                                       {"vrp", "vrp/brief.txt"},
                                       {"linux", "linux/ip-link.json"}}) {
    CHECK_MESSAGE(state(file) == TableState::complete, std::string(file));
    CHECK_MESSAGE(state(file, driver_of(platform)->commands.at(1).text) == TableState::complete,
                  std::string(file));
  }
  CHECK(state("eos/interfaces.json", "show interfaces Et1/1-2/1 | json") == TableState::partial);
  CHECK(state("eos/status.json") == TableState::partial);
  CHECK(state("eos/status.json", "show interfaces status | json") == TableState::complete);
  CHECK(state("eos/status.json", "show interfaces status connected | json") == TableState::partial);
  CHECK(state("nxos/optics.json", "show interface transceiver details | json") ==
        TableState::partial);
}

TEST_CASE("uptimes") {
  for (const char* file :
       {"eos/version.json", "nxos/version.json", "junos/uptime.xml", "linux/sysfs.txt"}) {
    CHECK_MESSAGE(read_one(output_fixture(file)).uptime_seconds == 93784U, std::string(file));
  }
  CHECK(read_one(output_fixture("comware/version.txt")).uptime_seconds == 93780U);
  CHECK(read_one(" 10:01:02 up 1 day,  2:03,  1 user,  load average: 0.1\n").uptime_seconds ==
        93780U);
}

TEST_CASE("several outputs of one device merge by port, whatever they call it") {
  const auto merged = [](const std::vector<std::pair<std::string, std::string>>& outputs) {
    std::vector<DeviceReport> reports;
    for (const auto& [file, command] : outputs)
      reports.push_back(read_one(output_fixture(file), command));
    return merge_reports(std::move(reports));
  };
  const DeviceReport eos =
      merged({{"eos/optics.json", ""}, {"eos/inventory.json", ""}, {"eos/status.txt", ""}});
  CHECK(eos.ports.rows.size() == 3);
  CHECK(eos.ports.status.state == TableState::complete);
  CHECK_HAS(shown_port(eos, "Ethernet1/1"), kAcme + " " + kUp);

  for (const std::string device : {"mlx5_0", "18:00.0"}) {
    const DeviceReport host =
        merged({{"linux/mlxlink.json", "mlxlink -d " + device + " -m -c --json"},
                {"linux/sysfs.txt", ""},
                {"linux/ip-link.json", ""}});
    CHECK_HAS(shown_port(host, "rail0"), "pre_fec_ber=2.5e-09");
    CHECK(shown_port(host, "") == "none");
  }
}

TEST_CASE("a module that measures nothing has no light to judge") {
  const DeviceReport report = read_one(
      R"({"interfaces": {"Ethernet1": {"rxPower": 0, "details": {"rxPower": {"lowAlarm": 0, "highAlarm": 0}}}}})");
  CHECK(shown_port(report, "Ethernet1") == "module_present=true");
}

TEST_CASE("a line of Comware's brief table may end after its second word") {
  const DeviceReport report = read_one(
      "Link: ADM - administratively down; Stby - standby\nInterface Link\n"
      "Interface Link Speed\nGE1/0/1 UP\n");
  CHECK(shown_port(report, "GE1/0/1") == kUp);
}

TEST_CASE("NVUE gives a port's module under either of its names") {
  for (const char* key : {"pluggable", "transceiver"}) {
    const DeviceReport report = read_one(fmt::format(
        R"({{"swp1": {{"link": {{"oper-status": "up"}}, "{}": {{"vendor-name": "Acme",
            "vendor-pn": "DR4-400", "vendor-sn": "SN001"}}}}}})",
        key));
    CHECK(shown_port(report, "swp1") == kAcme + " link_up=true module_present=true");
  }
}

}  // namespace
}  // namespace zaudit::testing
