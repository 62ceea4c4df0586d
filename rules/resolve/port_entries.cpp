#include "rules/resolve/port_entries.h"

#include <algorithm>
#include <tuple>

#include "model/ip_prefix.h"

namespace zaudit {
namespace {

/// The MAC that an address was made from by EUI-64; 0 where it was not.
Mac mac_in_link_local(const IpPrefix& address) {
  const auto id = static_cast<uint64_t>(address.bits);
  if ((id >> 24U & 0xffffU) != 0xfffeU) return 0;
  return ((id >> 40U) << 24U | (id & 0xffffffU)) ^ 0x020000000000U;
}

void place_mac_rows(DeviceId device, const Table<MacEntry>& table, Protocol protocol,
                    const LocalPort& local_port, std::vector<PortEntry>& entries) {
  for (const MacEntry& row : table.rows) {
    const std::optional<Mac> mac = parse_mac(row.mac);
    if (!mac || row.port.empty()) continue;
    entries.push_back({.port = local_port(device, row.port),
                       .protocol = protocol,
                       .mac = *mac,
                       .state = row.state,
                       .age_seconds = row.age_seconds,
                       .captured_at = table.status.captured_at});
  }
}

/// A numbered session is left out: its addresses come from the plan, and it may run over any link.
void place_sessions(DeviceId device, const Table<BgpSession>& table, const LocalPort& local_port,
                    std::vector<PortEntry>& entries) {
  for (const BgpSession& session : table.rows) {
    const IpPrefix peer = parse_prefix(session.peer_address);
    if (session.state != BgpState::established || session.port.empty() || !peer.is_link_local()) {
      continue;
    }
    entries.push_back({.port = local_port(device, session.port),
                       .protocol = Protocol::bgp,
                       .mac = mac_in_link_local(peer),
                       .peer_name = session.peer_name,
                       .captured_at = table.status.captured_at});
  }
}

}  // namespace

std::vector<PortEntry> place_entries(const std::vector<FiledReport>& reports,
                                     const LocalPort& local_port) {
  std::vector<PortEntry> entries;
  for (const auto& [device, report] : reports) {
    place_mac_rows(device, report->arp, Protocol::arp, local_port, entries);
    place_mac_rows(device, report->macs, Protocol::mac_table, local_port, entries);
    place_sessions(device, report->bgp, local_port, entries);
  }
  std::ranges::sort(entries, {}, [](const PortEntry& entry) {
    return std::tuple(entry.port, entry.protocol, entry.mac);
  });
  return entries;
}

}  // namespace zaudit
