// clang-format off
#include <net-snmp/net-snmp-config.h>
#include <net-snmp/net-snmp-includes.h>
// clang-format on
#include <algorithm>
#include <charconv>
#include <memory>
#include <span>

#include "base/strings.h"
#include "collectors/fleet/replies.h"
#include "collectors/transports/http_failure.h"
#include "collectors/transports/snmp_pdu.h"
#include "collectors/transports/snmp_walk.h"
#include "tests/fuzz/targets.h"

// What a transport makes of the answers that its library hands it.
namespace zaudit::testing {
namespace {

const Secrets kFuzzSecrets{.password = "secret", .community = "private"};

void report_refusal(const Failure& failure) {
  Fetched refused = failed_fetch(failure);
  const ReadReplies read = read_replies("leaf1", refused, {"http"}, kFuzzSecrets);
  insist(!read.report.neighbors.status.has_rows(), "a refusal is no table");
  for (const ReplyOutcome& outcome : read.outcomes) {
    insist(!outcome.failure || !contains(outcome.failure->reason, kFuzzSecrets.password),
           "a refusal repeats no password");
  }
}

/// Three digits of status, and then the body.
bool fuzz_http_error(std::string_view bytes) {
  if (bytes.size() < 3) return false;
  const HttpReply reply{.status = static_cast<int>(parse_integer(bytes.substr(0, 3)).value_or(500)),
                        .body = std::string(bytes.substr(3))};
  bool refused = false;
  for (const Driver& driver : drivers()) {
    if (!driver.api) continue;
    const std::optional<Failure> failure = api_refusal(*driver.api, reply);
    insist(failure || reply.succeeded(), "an HTTP error is a failure");
    if (failure) report_refusal(*failure);
    refused = refused || failure.has_value();
  }
  bmc_complaint(reply, "MessageId");
  report_refusal(status_failure(reply.status, bmc_complaint(reply, "Message")));
  return refused;
}

std::string ber_value(int64_t type, const std::string& content) {
  return std::string{static_cast<char>(type), '\x82', static_cast<char>(content.size() >> 8),
                     static_cast<char>(content.size())} +
         content;
}

std::string ber_oid(std::string_view dotted) {
  std::vector<uint64_t> parts;
  for (const std::string_view part : split(dotted, '.')) {
    parts.push_back(parse_integer(part).value_or(0));
  }
  parts.resize(std::max<size_t>(parts.size(), 2));
  parts[1] += parts[0] * 40;
  std::string content;
  for (uint64_t part : std::span(parts).subspan(1)) {
    std::string septets(1, static_cast<char>(part & 0x7f));
    while ((part >>= 7) != 0) septets.insert(septets.begin(), static_cast<char>(part | 0x80));
    content += septets;
  }
  return ber_value(ASN_OBJECT_ID, content);
}

/// "OID|TYPE|CONTENT", or "OID|TYPEx|HEX", and perhaps "|ERROR", as a response on the wire.
std::string ber_response(std::string_view line) {
  std::vector<std::string_view> fields = split(line, '|');
  fields.resize(4);
  std::string content(fields[2]);
  if (fields[1].ends_with('x')) {
    fields[1].remove_suffix(1);
    content.clear();
    for (size_t at = 0; at + 2 <= fields[2].size(); at += 2) {
      uint8_t octet = 0;
      std::from_chars(fields[2].data() + at, fields[2].data() + at + 2, octet, 16);
      content += static_cast<char>(octet);
    }
  }
  const auto integer = [](std::string_view text) {
    return ber_value(ASN_INTEGER, {static_cast<char>(parse_integer(text).value_or(0))});
  };
  constexpr int kSequence = ASN_SEQUENCE | ASN_CONSTRUCTOR;
  const std::string variable =
      ber_oid(fields[0]) + ber_value(parse_integer(fields[1]).value_or(ASN_NULL), content);
  return ber_value(SNMP_MSG_RESPONSE, integer("1") + integer(fields[3]) + integer("0") +
                                          ber_value(kSequence, ber_value(kSequence, variable)));
}

/// Each line is a variable of an agent, which gives them in the order of the lines.
bool fuzz_snmp_variables(std::string_view bytes) {
  [[maybe_unused]] static const auto* quiet =
      netsnmp_register_loghandler(NETSNMP_LOGHANDLER_NONE, LOG_DEBUG);
  std::vector<SnmpVariable> variables;
  SnmpAnswer last{.variables = {{}}};
  for (const std::string_view line : split_lines(bytes)) {
    const std::string wire = ber_response(line);
    std::vector<u_char> packet(wire.begin(), wire.end());
    size_t size = packet.size();
    const std::unique_ptr<netsnmp_pdu, decltype(&snmp_free_pdu)> pdu(snmp_pdu_create(0),
                                                                     snmp_free_pdu);
    if (snmp_pdu_parse(pdu.get(), packet.data(), &size) != 0) continue;
    const SnmpAnswer answer = answer_of_pdu(*pdu);
    if (answer.failure || answer.variables.empty()) last = answer;
    for (const SnmpVariable& variable : answer.variables) {
      insist(printable(variable.record) == variable.record, "a value cannot start another record");
      variables.push_back(variable);
    }
  }
  const CollectEntry entry;
  const Target target{.entry = entry,
                      .secrets = kFuzzSecrets,
                      .deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1),
                      .wanted = {true, {TableKind::arp, TableKind::macs, TableKind::bgp}}};
  Fetched fetched = walk_agent(target, [&](const Oid& after, int count) {
    const auto first =
        std::ranges::find_if(variables, [&](const SnmpVariable& one) { return one.oid > after; });
    if (first == variables.end()) return last;
    const auto given = std::min<ptrdiff_t>(count, variables.end() - first);
    return SnmpAnswer{std::vector(first, first + given)};
  });
  return !read_replies("leaf1", fetched, {"snmp"}, kFuzzSecrets).report.neighbors.rows.empty();
}

}  // namespace

std::vector<FuzzTarget> transport_targets() {
  return {{"http-error", fuzz_http_error}, {"snmp-variables", fuzz_snmp_variables}};
}

}  // namespace zaudit::testing
