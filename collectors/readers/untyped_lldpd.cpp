// Enterprise SONiC and Open vSwitch print lldpd's layout with other headings, and IDs of no type.
#include "collectors/lldp/formats.h"
#include "collectors/parse/words.h"
#include "collectors/readers/formats.h"
#include "collectors/readers/neighbor_table.h"

namespace zaudit {
namespace {

void read_untyped_lldpd(std::string_view platform, const Output& output, DeviceReport& report) {
  NeighborTable table(platform);
  const auto opens = [](std::string_view line) { return has_key(line, "Interface"); };
  for (const KeyValueBlock& entry : table.blocks(output.bytes, opens, {"----------"})) {
    table.add({.port = between(entry["Interface"], "", ","),
               .chassis_id = entry["ChassisID|Chassis ID"],
               .port_id = entry["PortID"],
               .system_name = entry["SysName"],
               .system_description = entry["SysDescr"],
               .port_description = entry["PortDescr"],
               .management_address = entry["MgmtIP"],
               .ttl = leading_number(entry["TTL"])});
  }
  if (!trim(output.bytes).ends_with("----------")) {
    table.unresolved("the output is cut off before its closing line");
  }
  table.store(report);
}

}  // namespace

const Format kEnterpriseSonicDetail{"sonic-detail", Syntax::text,
                                    [](const Output& output) {
                                      return has_ruled_heading(output.bytes, "LLDP Neighbors") &&
                                             !contains(output.bytes, "RemoteDevice");
                                    },
                                    [](const Output& output, DeviceReport& report) {
                                      read_untyped_lldpd("sonic", output, report);
                                    }};

const Format kOpenVswitch{
    "ovs-plain", Syntax::text,
    [](const Output& output) { return has_ruled_heading(output.bytes, "LLDP neighbor:"); },
    [](const Output& output, DeviceReport& report) { read_untyped_lldpd("", output, report); }};

}  // namespace zaudit
