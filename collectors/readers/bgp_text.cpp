// BGP neighbours as command lines print them, and as BGP4-MIB lists them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/strings.h"
#include "collectors/parse/table_status.h"
#include "collectors/parse/words.h"
#include "collectors/readers/formats.h"
#include "collectors/readers/routing_tables.h"
#include "collectors/readers/snmp_walk.h"

namespace zaudit {
namespace {

/// eAPI's answer to a request for text may be saved without its envelope.
std::string_view bgp_text_of(const Output& output) {
  return output.json ? output.json["output"].string() : output.bytes;
}

/// The word after the label, without a comma.
std::string_view word_after_label(std::string_view line, std::string_view label) {
  const std::string_view rest = trim(between(line, label, "\n"));
  return rest.substr(0, rest.find_first_of(", "));
}

bool is_bgp_detail(const Output& output) {
  const std::string_view text = bgp_text_of(output);
  return contains(text, "BGP version 4") &&
         (contains(text, "BGP neighbor ") || contains(text, "BGP Peer is "));
}

/// The peer that a line opens the block of; empty for any other line.
std::string opened_bgp_peer(std::string_view line) {
  for (const std::string_view opening : {"BGP neighbor is ", "BGP Peer is "}) {
    if (line.starts_with(opening)) return std::string(word_after_label(line, opening));
  }
  if (!line.starts_with("BGP neighbor on ")) return "";
  return fmt::format("{}%{}", word_after_label(line, ": "), between(line, " on ", ":"));
}

void read_bgp_detail_line(std::string_view line, BgpSession& session) {
  const auto take = [&](std::string_view label, const auto& read) {
    if (contains(line, label)) read(word_after_label(line, label));
  };
  take("remote AS ", [&](auto word) { session.peer_asn = stated_asn(word); });
  for (const std::string_view label : {"Local AS is ", ", local AS "}) {
    take(label, [&](auto word) { session.local_asn = stated_asn(word); });
  }
  take("emote router ID ", [&](auto word) { session.peer_router_id = stated_address(word); });
  take("local router ID ", [&](auto word) { session.local_router_id = stated_address(word); });
  for (const std::string_view label : {", VRF ", ", vrf "}) {
    take(label, [&](auto word) { session.vrf = routing_table_name(word); });
  }
  for (const std::string_view label : {"Local TCP address is ", "Local host: "}) {
    take(label, [&](auto word) { session.local_address = stated_address(word); });
  }
  take("Peer is directly attached, interface ", [&](auto word) { session.port = word; });
  if (line.starts_with("Hostname: ")) session.peer_name = word_after_label(line, ":");
  for (const std::string_view label : {"BGP state is ", "BGP state = ", "BGP current state: "}) {
    if (line.starts_with(label) && session.state != BgpState::shut_down) {
      session.state = stated_bgp_state(between(line, label, ","));
    }
  }
  if (contains(line, "dministratively shut down") && !contains(line, "notification") &&
      session.state != BgpState::established) {
    session.state = BgpState::shut_down;
  }
}

void read_bgp_detail(const Output& output, DeviceReport& report) {
  BgpSession* session = nullptr;
  for (const std::string_view printed : ended_lines(bgp_text_of(output))) {
    const std::string_view line = trim(printed);
    if (const std::string peer = opened_bgp_peer(line); !peer.empty()) {
      session = &add_bgp_session(report, "", peer);
    }
    if (session != nullptr && !line.starts_with("Description") &&
        !line.starts_with("Peer's desc")) {
      read_bgp_detail_line(line, *session);
    }
  }
  finish_bgp_sessions(output, report);
}

bool is_bgp_peer_table(const Output& output) {
  return contains(output.bytes, "Total number of peers") &&
         contains(output.bytes, "BGP local router ID");
}

/// Comware's and VRP's `display bgp peer`. They order the columns differently.
void read_bgp_peer_table(const Output& output, DeviceReport& report) {
  BgpSession own;
  std::vector<std::string_view> heading;
  std::vector<std::string_view> row;  // a long address has a line to itself
  size_t counted = 0;
  for (const std::string_view line : ended_lines(output.bytes)) {
    const std::string_view value = word_after_label(line, ":");
    if (contains(line, "BGP local router ID")) own.local_router_id = stated_address(value);
    if (contains(line, "Local AS number")) own.local_asn = stated_asn(value);
    if (contains(line, "Total number of peers")) counted += stated_asn(value).value_or(0);
    std::vector<std::string_view> words = split_words(line);
    if (!words.empty() && words[0] == "Peer" && contains(line, "MsgRcvd")) heading = words;
    if (!words.empty() && is_among(words[0], "* ^")) words.erase(words.begin());
    if (row.size() != 1) row.clear();
    row.insert(row.end(), words.begin(), words.end());
    if (heading.empty() || row.empty()) continue;
    row[0].remove_prefix(row[0].starts_with('*') || row[0].starts_with('^') ? 1 : 0);
    if (stated_address(row[0]).empty()) row.clear();
    if (row.size() < heading.size()) continue;
    const auto cell = [&](std::string_view name) {
      const size_t column = std::ranges::find(heading, name) - heading.begin();
      return column < heading.size() ? row[column] : "";
    };
    BgpSession& session = add_bgp_session(report, "", row[0]);
    session.state = stated_bgp_state(cell("State"));
    session.peer_asn = stated_asn(cell("AS"));
    session.local_asn = own.local_asn;
    session.local_router_id = own.local_router_id;
  }
  finish_bgp_sessions(output, report, counted);
}

bool is_bgp_mib(const Output& output) {
  return is_walk_of(output.bytes, {".3.6.1.2.1.15.3.1.2.", "bgpPeerState."});
}

Text address_in_mib(const SnmpValue& value) {
  if (value.bytes.size() != 4) return stated_address(value.text());
  const std::vector<unsigned char> octets(value.bytes.begin(), value.bytes.end());
  return stated_address(fmt::format("{}", fmt::join(octets, ".")));
}

/// RFC 4273 has room for IPv4 peers only, and for AS numbers of two octets.
void read_bgp_mib(const Output& output, DeviceReport& report) {
  const SnmpWalk walk(output.bytes);
  const auto asn_in = [](const SnmpValue& value) {
    constexpr int64_t kAsTrans = 23456;
    const int64_t number = value.integer().value_or(0);
    return number == kAsTrans ? std::nullopt
                              : stated_asn(std::to_string(static_cast<uint32_t>(number)));
  };
  for (const auto& [index, value] : walk.column("bgpPeerState")) {
    const std::string peer = fmt::format("{}", fmt::join(index, "."));
    if (stated_address(peer).empty()) continue;
    BgpSession& session = add_bgp_session(report, "", peer);
    const int64_t state = value->integer().value_or(0);  // numbered as BgpState is
    if (state >= 1 && state <= 6) session.state = static_cast<BgpState>(state);
    if (state == 1 && walk.value("bgpPeerAdminStatus", index).integer() == 1) {
      session.state = BgpState::shut_down;
    }
    session.peer_router_id = address_in_mib(walk.value("bgpPeerIdentifier", index));
    session.local_address = address_in_mib(walk.value("bgpPeerLocalAddr", index));
    session.peer_asn = asn_in(walk.value("bgpPeerRemoteAs", index));
    session.local_asn = asn_in(walk.value("bgpLocalAs"));
    session.local_router_id = address_in_mib(walk.value("bgpIdentifier"));
  }
  finish_bgp_sessions(output, report);
  if (!walk.fault().empty()) make_partial(report.bgp.status, walk.fault());
  if (report.bgp.status.state == TableState::complete) report.bgp.status.scope = TableScope::port;
  make_partial(report.bgp.status, "BGP4-MIB lists no IPv6 or unnumbered session");
}

}  // namespace

const Format kBgpDetail{"bgp-detail", Syntax::text, is_bgp_detail, read_bgp_detail};
const Format kBgpDetailInJson{"bgp-detail", Syntax::json, is_bgp_detail, read_bgp_detail};
const Format kBgpPeerTable{"bgp-peers", Syntax::text, is_bgp_peer_table, read_bgp_peer_table};
const Format kBgpMib{"bgp-mib", Syntax::text, is_bgp_mib, read_bgp_mib};

}  // namespace zaudit
