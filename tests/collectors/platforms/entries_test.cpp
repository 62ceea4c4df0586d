#include <fmt/format.h>

#include <algorithm>

#include "collectors/parse/read_output.h"
#include "io/file.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

DeviceReport report_of_entries(std::string text) {
  std::vector<DeviceReport> reports = read_output(std::move(text), {.source = "saved"});
  REQUIRE(reports.size() == 1);
  return std::move(reports[0]);
}

/// "PORT LAST-OCTET ADDRESS vVLAN STATE AGEs" for each row, without what it does not state.
std::string entries_in_words(const Table<MacEntry>& table) {
  std::string text;
  for (const MacEntry& row : table.rows) {
    text += fmt::format("{}{} {}", text.empty() ? "" : "; ", row.port.view(),
                        row.mac.view().substr(15));
    if (!row.address.empty()) text += " " + row.address.str();
    if (row.vlan) text += fmt::format(" v{}", *row.vlan);
    if (row.state != EntryState::learned) text += fmt::format(" {}", name_of(row.state));
    if (row.age_seconds) text += fmt::format(" {}s", *row.age_seconds);
  }
  return text;
}

}  // namespace

TEST_CASE("each platform's ARP, ND and MAC tables are read") {
  struct Row {
    const char* file;
    const char* arp;
    const char* macs = "";
  };
  for (const Row& row : std::initializer_list<Row>{
           {"ip-neigh.txt",
            "swp1 0a 10.0.0.1 7s; swp2 0b fe80::ff:fe00:b stale 800s; swp2 0b 169.254.0.1 static"},
           {"ip-neigh.json", "swp1 0a 10.0.0.1 7s; swp2 0b 10.0.0.3 stale"},
           {"bridge-fdb.txt", "", "swp1 0a v10; swp2 0b static"},
           {"bridge-fdb.json", "", "swp1 0a v10; swp2 0b static"},
           {"nvue-macs.json", "", "swp1 0a v10; swp2 0b static"},
           {"sonic-arp.txt", "Ethernet0 0a 10.0.0.1; Ethernet8 0b 10.1.0.2 v1000"},
           {"sonic-macs.txt", "", "Ethernet0 0a v1000; Ethernet8 0b v1000 static"},
           {"sonic-arp.json", "Ethernet0 0a fc00::2"},
           {"sonic-macs.json", "", "Ethernet0 0a v1000"},
           {"eos-arp.json", "Ethernet1/1 0a 10.0.0.1 v10 26s; Vlan10 0b 10.0.0.3 v10 static"},
           {"eos-arp.txt", "Ethernet1/1 0a 10.0.0.1 26s; Ethernet2/1 0b 10.0.0.3 static"},
           {"eos-nd.json", "Et1/1 0a fe80::1 4s"},
           {"eos-macs.json", "", "Ethernet1/1 0a v10"},
           {"nxos-arp.json", "Ethernet1/1 0a 10.0.0.1 62s; Ethernet1/2 0b 10.0.0.3 static"},
           {"nxos-nd.json", "Ethernet1/1 0a fe80::1 93600s"},
           {"nxos-nd.txt", "Ethernet1/1 0a fe80::ff:fe00:a 62s"},
           {"nxos-macs.json", "", "Ethernet1/1 0a v10"},
           {"nxos-macs.txt", "", "Eth1/1 0a v10"},
           {"junos-arp.xml", "et-0/0/1.0 0a 10.0.0.1; et-0/0/2.0 0b 10.0.0.3 static"},
           {"junos-arp.json", "et-0/0/1.0 0a 10.0.0.1"},
           {"junos-arp.txt", "et-0/0/1.0 0a 10.0.0.1"},
           {"junos-nd.xml", "et-0/0/1.0 0a fe80::1 stale"},
           {"junos-nd.json", "et-0/0/1.0 0a"},
           {"junos-macs.xml", "", "et-0/0/1.0 0a v10"},
           {"junos-macs.json", "", "et-0/0/1.0 0a static"},
           {"comware-arp.txt", "FHGE1/0/1 0a 10.0.0.1 v10; FHGE1/0/2 0b 10.0.0.3 static"},
           {"comware-nd.txt", "FHGE1/0/1 0a fe80::1"},
           {"vrp-arp.txt", "400GE1/0/1 0b 10.0.0.0 static; 400GE1/0/1 0a 10.0.0.1"},
           {"vrp-nd.txt", "400GE1/0/1 0a fe80::1 120s"},
           {"vrp-macs.txt", "", "400GE1/0/1 0a v10"},
           {"walk.snmprec", "swp1 0a 10.0.0.1; swp1 0b 10.0.0.3 stale", "swp1 0a"}}) {
    INFO(std::string(row.file));
    const DeviceReport report =
        report_of_entries(read_file(source_path("tests/fixtures/output/entries") / row.file).bytes);
    CHECK(entries_in_words(report.arp) == std::string(row.arp));
    CHECK(entries_in_words(report.macs) == std::string(row.macs));
    CHECK(report.neighbors.status.state == TableState::absent);
  }
}

TEST_CASE("tables that follow each other with no prompt are each read, and kept apart") {
  const auto fixture = [](const char* name) {
    return read_file(source_path("tests/fixtures/output/entries") / name).bytes;
  };
  const std::string lldp = R"({"lldp": {"interface": [)" + std::string(5000, ' ') + "]}}\n";
  const std::string ports =
      "Interface  Alias  Oper  Admin\n---------  -----  ----  -----\nEthernet0  etp1   up    up\n";
  for (const char* arp : {"sonic-arp.txt", "ip-neigh.txt"}) {
    for (const char* macs : {"sonic-macs.txt", "bridge-fdb.txt"}) {
      for (const std::string& tables :
           {fixture(arp) + fixture(macs), fixture(macs) + fixture(arp)}) {
        INFO(tables);
        const DeviceReport report = report_of_entries(fmt::format("{}{}{}", lldp, ports, tables));
        CHECK(report.neighbors.status.state == TableState::complete);
        CHECK(report.ports.rows.at(0).alias == "etp1");
        CHECK(entries_in_words(report.arp) ==
              entries_in_words(report_of_entries(fixture(arp)).arp));
        CHECK(entries_in_words(report.macs) ==
              entries_in_words(report_of_entries(fixture(macs)).macs));
      }
    }
  }
}

TEST_CASE("a row that is cut off gives no port and no state") {
  const DeviceReport cut = report_of_entries(
      "Address Age MAC Address Interface\n10.0.0.1 00:00:57 0200.0000.000a Ethernet1/41\n"
      "10.0.0.3 00:00:57 0200.0000.000b Ethernet1/4");
  CHECK(entries_in_words(cut.arp) == "Ethernet1/41 0a 10.0.0.1 57s");
  CHECK(cut.arp.status.is_cut());
  CHECK(report_of_entries("02:00:00:00:00:0a dev swp1 master br0 perm").macs.rows.empty());
  CHECK(report_of_entries("10.0.0.1 dev swp1 lladdr 02:00:00:00:00:0a").arp.rows.empty());
}

TEST_CASE("an EOS entry that names no interface spoils no other") {
  const DeviceReport report = report_of_entries(R"({"ipV4Neighbors": [
    {"address": "10.0.0.3", "hwAddress": "0200.0000.000b", "age": 1},
    {"address": "10.0.0.1", "hwAddress": "0200.0000.000a", "age": 1, "interface": "Ethernet1"}]})");
  CHECK_HAS(entries_in_words(report.arp), "Ethernet1 0a 10.0.0.1 1s");
}

TEST_CASE("a device's own serial and chassis ID are read under each vendor's label") {
  const auto identity = [](const char* text) {
    const DeviceReport report = report_of_entries(text);
    return report.serial.str() + "|" + report.chassis_id.str();
  };
  const std::string mac = "02:00:00:00:00:0a";
  CHECK(identity("TlvInfo Header:\nSerial Number    0x23   3 SN1\nBase MAC Address  0x24 6 "
                 "02:00:00:00:00:0A\n") == "SN1|" + mac);
  CHECK(identity("Platform: x86\nHwSKU: ACS-SN5600\nSerial Number: SN1\n") == "SN1|");
  CHECK(identity("Platform: x86\nHwSKU: vs\nSerial Number: N/A\n") == "|");
  CHECK(identity(R"({"serialNumber": "SN1", "systemMacAddress": "02:00:00:00:00:0a"})") ==
        "SN1|" + mac);
  CHECK(identity("Arista DCS\nHardware version: 11\nSerial number: SN1\nSystem MAC address: "
                 "0200.0000.000a\n") == "SN1|" + mac);
  CHECK(identity("NAME: \"Chassis\",  DESCR: \"Nexus\"\nPID: N9K  ,  VID: V01 ,  SN: SN1  \n") ==
        "SN1|");
  CHECK(identity("Hardware inventory:\nItem  Version  Serial number  Description\nChassis       "
                 "SN1      QFX5240\n") == "SN1|");
  CHECK(identity(" Slot 1 CPU 0:\nDEVICE_NAME : S9827\nDEVICE_SERIAL_NUMBER : SN1\n") == "SN1|");
  CHECK(identity("Global LLDP local-information:\n Chassis ID          : 0200-0000-000a\n") ==
        "|" + mac);
  CHECK(identity("ESN of slot 1: SN1\n") == "SN1|");
  CHECK(identity(
            "System information\n---\nChassis type :macAddress\nChassis ID   :0200-0000-000a\n") ==
        "|" + mac);
  CHECK(identity("System Information\n\tManufacturer: X\n\tSerial Number: SN1\n") == "SN1|");
  CHECK(identity("Chassis Serial Nbr : SN1\nBase MAC Address   : 020000-00000a\n") == "SN1|" + mac);
  CHECK(identity("Node Id   : 1\nMAC       : 02:00:00:00:00:0a\nNumber of MACs : 256\n") ==
        "|" + mac);
  CHECK(identity("Vendor Name     : Dell EMC\nService Tag     : SN1\n") == "SN1|");
  CHECK(identity("Base Ethernet MAC Address : 02:00:00:00:00:0a\nMotherboard Serial Number : B1\n"
                 "System Serial Number      : SN1\n") == "SN1|" + mac);
  CHECK(
      identity("Global LLDP information:\n  Status: ACTIVE\n  LLDP Chassis ID: 0200.0000.000a\n") ==
      "|" + mac);
  CHECK(identity("Machine Model....... X\nSerial Number....... SN1\nBurned In MAC Address..... "
                 "02:00:00:00:00:0A\n") == "SN1|" + mac);
  CHECK(identity("Last Boot type   : normal\nHW MAC address   : 02:00:00:00:00:0A\n"
                 "Serial number    : SN1\n") == "SN1|" + mac);
  CHECK(identity(R"({"TABLE_inv": {"ROW_inv": [{"name": "Slot 1", "serialnum": "B1"},)"
                 R"({"name": "Chassis", "serialnum": "SN1"}]}})") == "SN1|");
  CHECK(identity(R"({"serial-number": "SN1", "system-mac": "02:00:00:00:00:0b"})") == "SN1|");
  CHECK(identity(R"({"openconfig-lldp:state": {"chassis-id": "02:00:00:00:00:0A"}})") == "|" + mac);
  const std::string after_json = R"({"lldp": {"interface": []}})" + std::string(4000, '\n') +
                                 "/sys/class/net/eth0/address:02:00:00:00:00:0a\n";
  CHECK(identity(after_json.c_str()) == "|" + mac);
}

TEST_CASE("the samples of ARP, ND and MAC tables read right") {
  const auto folder = corpus_path("../samples");
  if (!folder) return;
  const auto read = [&](const char* name) {
    return report_of_entries(read_file(*folder / name).bytes);
  };
  CHECK(entries_in_words(read("neighbours/comware-arp.txt").arp) ==
        "M-GE0/0/0 01 10.20.10.1; XGE1/0/47 01 10.20.1.254 v1; XGE1/0/48 18 10.20.1.2 v1");
  CHECK(read("neighbours/comware-mac.txt").macs.rows.size() == 4);
  CHECK(entries_in_words(read("neighbours/nxos-arp.txt").arp)
            .starts_with("Ethernet1/41 c3 1.1.1.2 57s; Ethernet1/47 c4 1.0.11.2 62s; mgmt0"));
  CHECK_HAS(entries_in_words(read("neighbours/vrp-arp.txt").arp),
            "Eth-Trunk1.201 0a 10.110.138.1 static; Eth-Trunk1.201 47 10.110.138.3;");
  CHECK(entries_in_words(read("neighbours/vrp-nd.txt").arp) ==
        "GE0/0/0 29 2::1 v200 stale 312s; GE0/0/1 29 fe80::727b:e8ff:fee9:d329 v100 stale 182s");
  CHECK(entries_in_words(read("neighbours/sonic-t0-fdb.json").macs)
            .starts_with("Ethernet22 16 v1000;"));
  CHECK(entries_in_words(read("neighbours/sonic-t0-arp.json").arp)
            .starts_with("Vlan1000 39 192.168.1.85"));
  CHECK(read("fabrics/eos/leaf01.arpnd.json").arp.rows.size() == 7);
  CHECK(read("fabrics/cumulus-unnumbered/leaf01.macs.txt").macs.rows.size() == 9);
  const DeviceReport copies = read("serials/nxos-one-serial-on-17-ports.txt");
  CHECK(std::ranges::count(copies.ports.rows, Text("CI1906290092"), &PortFacts::module_serial) ==
        17);
  CHECK(read("serials/eos-show-inventory.txt").serial == "JPE13120702");
}

TEST_CASE("NVUE's MAC table is known without the name of its bridge, under either kind of key") {
  for (const char* key : {"7", "02:00:00:00:00:0a"}) {
    const DeviceReport report = report_of_entries(fmt::format(
        R"({{"dynamic": {{}}, "{}": {{"interface": "swp1", "mac": "02:00:00:00:00:0a"}}}})", key));
    CHECK(entries_in_words(report.macs) == "swp1 0a");
  }
}

}  // namespace zaudit::testing
