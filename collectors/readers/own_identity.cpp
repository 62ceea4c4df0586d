#include "collectors/readers/own_identity.h"

#include "collectors/parse/words.h"
#include "collectors/readers/port_values.h"
#include "collectors/readers/snmp_walk.h"
#include "model/plan/inventory.h"

namespace zaudit {
namespace {

/// Labels such as "Serial Number" stand in much other output too, so each output is known by a mark
/// of its own. The values are the first after the mark.
struct IdentityText {
  std::string_view mark;
  std::string_view serial;
  std::string_view chassis;
};
constexpr auto kIdentityTexts = std::to_array<IdentityText>({
    {"/sys/class/dmi/id/product_serial:", "product_serial:", ""},
    {"System Information\n", "Serial Number:", ""},                    // dmidecode
    {"TlvInfo Header:", "Serial Number  ", "Base MAC Address"},        // ONIE's EEPROM
    {"HwSKU:", "Serial Number:", ""},                                  // SONiC
    {"/sys/class/net/eth0/address:", "", "address:"},                  // SONiC's chassis ID
    {"Hardware version:", "Serial number:", "System MAC address:"},    // EOS
    {"Local System:", "", "Chassis ID"},                               //
    {"System information", "", "\nChassis ID"},                        // EOS's inventory, and VRP
    {"ESN of ", ":", ""},                                              // VRP
    {"NAME: \"Chassis\"", "SN:", ""},                                  // NX-OS and IOS
    {"Hardware inventory:", "\nChassis ", ""},                         // Junos
    {"LLDP Local Information details", "", "Chassis ID"},              //
    {"DEVICE_NAME", "DEVICE_SERIAL_NUMBER", ""},                       // Comware
    {"Global LLDP local-information", "", "Chassis ID"},               //
    {"Chassis Serial Nbr", "Chassis Serial Nbr", "Base MAC Address"},  // AOS-CX
    {"Node Id  ", "", "\nMAC  "},                                      // OS10
    {"Vendor Name  ", "Service Tag", ""},                              //
    {"Base Ethernet MAC Address", "System Serial Number", "Base Ethernet MAC Address"},  // IOS
    {"Base ethernet MAC Address", "System serial number", "Base ethernet MAC Address"},  //
    {"Global LLDP information", "", "LLDP Chassis ID:"},                                 // IOS XR
    {"NAME: \"Rack 0\"", "SN:", ""},                                                     //
    {"Machine Model..", "Serial Number..", "Burned In MAC Address.."},                   // ICOS
    {"Last Boot type", "Serial number", "HW MAC address"},                               // SR Linux
});

std::string_view value_after(std::string_view text, std::string_view label) {
  const size_t at = label.empty() ? std::string_view::npos : text.find(label);
  if (at == std::string_view::npos || !contains(text.substr(at + label.size()), "\n")) return "";
  std::string_view value = trim(between(text.substr(at), label, "\n"));
  value = trim(value.substr(std::min(value.find_first_not_of(":."), value.size())));
  // ONIE gives a code and a length first, and Junos the model afterwards.
  const std::vector<std::string_view> words = split_words(value);
  if (words.size() == 3 && words[0].starts_with("0x")) return words[2];
  return contains(value, "  ") ? words[0] : value;
}

/// EOS's inventory has the serial under a title.
std::string_view serial_under_titles(std::string_view text) {
  const std::vector<std::string_view> lines =
      split_lines(between(text, "HW Version", "System has"));
  const std::vector<std::string_view> words = split_words(lines.size() > 2 ? lines[2] : "");
  return words.size() > 2 ? words[1] : "";
}

void read_own_identity(const Output& output, DeviceReport& report) {
  constexpr size_t kOpeningBytes = 3000;
  for (const IdentityText& kind : kIdentityTexts) {
    // What grep prints of a file is plain wherever it stands.
    const size_t at = output.bytes.substr(0, kind.mark.starts_with('/') ? SIZE_MAX : kOpeningBytes)
                          .find(kind.mark);
    if (at == std::string_view::npos) continue;
    const std::string_view text = output.bytes.substr(at, kOpeningBytes);
    set_chassis_mac(report, value_after(text, kind.chassis));
    set_serial(report,
               kind.serial.empty() ? serial_under_titles(text) : value_after(text, kind.serial));
  }
}

bool is_own_identity(const Output& output) {
  DeviceReport report;
  read_own_identity(output, report);
  return !report.serial.empty() || !report.chassis_id.empty();
}

void read_identity_json(const Output& output, DeviceReport& report) {
  const JsonValue root = output.json;
  if (root["system-mac"]) set_serial(report, root["serial-number"].string());  // NVUE
  for (const JsonValue row : root["TABLE_inv"]["ROW_inv"].items()) {           // NX-OS
    if (contains(row["name"].string(), "Chassis")) set_serial(report, row["serialnum"].string());
  }
  set_chassis_mac(report, root["openconfig-lldp:state"]["chassis-id"].string());
}

bool is_identity_json(const Output& output) {
  return output.json["system-mac"] || output.json["TABLE_inv"] ||
         output.json["openconfig-lldp:state"]["chassis-id"];
}

bool is_entity_mib(const Output& output) {
  return is_walk_of(output.bytes, {".6.1.2.1.47.1.1.1.1.11.", "entPhysicalSerialNum."});
}

void read_entity_mib(const Output& output, DeviceReport& report) {
  constexpr int64_t kChassisClass = 3;
  const SnmpWalk walk(output.bytes);
  for (const auto& [index, value] : walk.column("entPhysicalClass")) {
    if (value->integer() != kChassisClass || !report.serial.empty()) continue;
    set_serial(report, walk.value("entPhysicalSerialNum", index).text());
  }
}

}  // namespace

const Format kOwnIdentity{"identity", Syntax::text, is_own_identity, read_own_identity};
const Format kOwnIdentityJson{"identity", Syntax::json, is_identity_json, read_identity_json};
const Format kEntityMib{"entity-mib", Syntax::text, is_entity_mib, read_entity_mib};

void set_serial(DeviceReport& report, std::string_view serial) {
  if (!serial_key(serial).empty()) report.serial = trim(serial);
}

void set_chassis_mac(DeviceReport& report, std::string_view mac) {
  set_if_stated(report.chassis_id, stated_mac(mac));
}

}  // namespace zaudit
