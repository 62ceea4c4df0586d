#include <fmt/format.h>

#include <span>

#include "collectors/parse/table_status.h"
#include "collectors/parse/words.h"
#include "collectors/readers/mac_entries.h"
#include "collectors/readers/snmp_walk.h"
#include "model/ip_prefix.h"
#include "model/mac.h"

namespace zaudit {
namespace {

Text interface_name(const SnmpWalk& walk, std::optional<int64_t> index) {
  if (!index) return {};
  const Oid row = {static_cast<uint32_t>(*index)};
  const Text name = walk.value("ifName", row).text();
  return name.empty() ? walk.value("ifDescr", row).text() : name;
}

Text address_in_index(std::span<const uint32_t> octets) {
  if (octets.size() != 4 && octets.size() != 16) return {};
  IpPrefix address{.family = octets.size() == 4 ? IpFamily::ipv4 : IpFamily::ipv6};
  for (const uint32_t octet : octets) address.bits = address.bits << 8U | (octet & 0xffU);
  return format_address(address);
}

bool is_ip_mib(const Output& output) {
  return is_walk_of(output.bytes, {".6.1.2.1.4.22.1.2.", ".6.1.2.1.4.35.1.4.",
                                   "ipNetToMediaPhysAddress", "ipNetToPhysicalPhysAddress"});
}

void read_ip_mib(const Output& output, DeviceReport& report) {
  constexpr int64_t kDynamic = 3;
  constexpr int64_t kReachable = 1;
  constexpr int64_t kNoState = 6;  // ARP has none
  const SnmpWalk walk(output.bytes);
  Table<MacEntry>& table = start_entries(report.arp);
  // The older table has no state, so it would pass a stale entry for a live one.
  const bool has_states = !walk.column("ipNetToPhysicalPhysAddress").empty();
  const std::string name = has_states ? "ipNetToPhysical" : "ipNetToMedia";
  for (const auto& [index, value] : walk.column(name + "PhysAddress")) {
    const size_t address_at = has_states ? 3 : 1;
    if (index.size() <= address_at) continue;
    const auto type = walk.value(name + "Type", index).integer();
    const int64_t state = walk.value("ipNetToPhysicalState", index).integer().value_or(kNoState);
    add_entry(table, {.port = interface_name(walk, index[0]),
                      .mac = value->mac(),
                      .address = address_in_index(std::span(index).subspan(address_at)),
                      .state = type != kDynamic                           ? EntryState::fixed
                               : state == kReachable || state == kNoState ? EntryState::learned
                                                                          : EntryState::stale});
  }
  if (!walk.fault().empty()) make_partial(table.status, walk.fault());
}

bool is_bridge_mib(const Output& output) {
  return is_walk_of(output.bytes,
                    {".6.1.2.1.17.4.3.1.2.", ".6.1.2.1.17.7.1.2.2.1.2.", "TpFdbPort."});
}

void read_bridge_mib(const Output& output, DeviceReport& report) {
  constexpr int64_t kLearned = 3;
  const SnmpWalk walk(output.bytes);
  Table<MacEntry>& table = start_entries(report.macs);
  const std::string name = walk.column("dot1qTpFdbPort").empty() ? "dot1dTpFdb" : "dot1qTpFdb";
  const bool has_statuses = !walk.column(name + "Status").empty();
  // Some agents, such as SONiC's, list no bridge ports, and give the ifIndex itself.
  const bool has_bridge_ports = !walk.column("dot1dBasePortIfIndex").empty();
  for (const auto& [index, value] : walk.column(name + "Port")) {
    const std::optional<int64_t> port = value->integer();
    if (index.size() < kMacOctets || !port) continue;
    const auto if_index =
        has_bridge_ports
            ? walk.value("dot1dBasePortIfIndex", {static_cast<uint32_t>(*port)}).integer()
        : has_statuses ? std::nullopt
                       : port;
    const bool learned = !has_statuses || walk.value(name + "Status", index).integer() == kLearned;
    add_entry(table,
              {.port = interface_name(walk, if_index),
               .mac = fmt::format("{:02x}", fmt::join(std::span(index).last(kMacOctets), ":")),
               .state = learned ? EntryState::learned : EntryState::fixed});
  }
  if (!walk.fault().empty()) make_partial(table.status, walk.fault());
}

}  // namespace

const Format kIpMib{"ip-mib", Syntax::text, is_ip_mib, read_ip_mib};
const Format kBridgeMib{"bridge-mib", Syntax::text, is_bridge_mib, read_bridge_mib};

}  // namespace zaudit
