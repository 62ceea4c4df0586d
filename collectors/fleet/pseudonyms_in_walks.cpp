// An SNMP walk spells addresses as octets, in its values and at the ends of its OIDs.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <array>

#include "base/strings.h"
#include "collectors/fleet/pseudonyms.h"
#include "collectors/parse/words.h"
#include "collectors/readers/snmp_walk.h"
#include "model/mac.h"

namespace zaudit {
namespace {

constexpr size_t kIpv4LengthInWalks = 4;
constexpr size_t kIpv6LengthInWalks = 16;

/// How many of an OID's last numbers are an address. Absent for a table with addresses of a kind
/// that is not known here.
std::optional<size_t> address_length_in(const std::string& oid) {
  // LLDP's management addresses, and ipNetToPhysicalTable: a family and a length come first.
  static const RE2 kOfAnyFamily(
      R"(^((1\.0\.8802\.1\.1\.2|1\.3\.111\.2\.802\.1\.1\.13)\.1\.(3\.8|4\.2)|1\.3\.6\.1\.2\.1\.4\.35)\.)");
  static const RE2 kEndsInIpv6(R"(\.2\.16(\.\d+){16}$)");
  static const RE2 kEndsInZonedIpv6(R"(\.4\.20(\.\d+){20}$)");
  static const RE2 kEndsInIpv4(R"(\.1(\.4)?(\.\d+){4}$)");
  // ipNetToMediaTable and bgpPeerTable; dot1dTpFdbTable and dot1qTpFdbTable
  static const RE2 kOfIpv4(R"(^1\.3\.6\.1\.2\.1\.(4\.22|15\.3)\.)");
  static const RE2 kOfMacs(R"(^1\.3\.6\.1\.2\.1\.17\.(4\.3|7\.1\.2\.2)\.)");
  if (RE2::PartialMatch(oid, kOfIpv4)) return kIpv4LengthInWalks;
  if (RE2::PartialMatch(oid, kOfMacs)) return kMacOctets;
  if (!RE2::PartialMatch(oid, kOfAnyFamily)) return 0;
  if (RE2::PartialMatch(oid, kEndsInZonedIpv6)) return std::nullopt;
  if (RE2::PartialMatch(oid, kEndsInIpv6)) return kIpv6LengthInWalks;
  if (RE2::PartialMatch(oid, kEndsInIpv4)) return kIpv4LengthInWalks;
  return std::nullopt;
}

std::vector<unsigned char> numbers_of(std::string_view octets) {
  return {octets.begin(), octets.end()};
}

}  // namespace

std::string Pseudonyms::replaced_address_octets(std::string octets) {
  if (octets.size() == kMacOctets) return replaced_octets(octets);
  const int family = octets.size() == kIpv4LengthInWalks ? AF_INET : AF_INET6;
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(family, octets.data(), text.data(), text.size());
  const std::string other =
      family == AF_INET ? replaced_ipv4(text.data()) : replaced_ipv6(text.data());
  inet_pton(family, other.c_str(), octets.data());
  return octets;
}

std::string Pseudonyms::replaced_oid(const std::string& oid) {
  const std::optional<size_t> length = address_length_in(oid);
  if (length == 0U) return oid;
  std::vector<std::string_view> numbers = split(oid, '.');
  if (!length) return "";
  std::string octets;
  for (size_t i = numbers.size() - *length; i < numbers.size(); ++i) {
    octets += static_cast<char>(parse_integer(numbers[i]).value_or(0));
  }
  numbers.resize(numbers.size() - *length);
  return fmt::format("{}.{}", fmt::join(numbers, "."),
                     fmt::join(numbers_of(replaced_address_octets(octets)), "."));
}

std::string Pseudonyms::replaced_record(std::string_view type, std::string value) {
  if (type == "64") return "64|" + replaced(value);
  // A MAC may happen to be printable.
  if (type == "4" && !macs_.contains(value)) return "4|" + replaced(value);
  if (type != "4" && !type.ends_with('x')) return fmt::format("{}|{}", type, value);
  if (type != "4") value = from_hex(value).value_or("");
  // LLDP puts a family before a network address.
  const bool has_family = (value.size() == 1 + kIpv4LengthInWalks && value[0] == 1) ||
                          (value.size() == 1 + kIpv6LengthInWalks && value[0] == 2);
  if (has_family) {
    value = value[0] + replaced_address_octets(value.substr(1));
  } else if (value.size() == (type == "64x" ? kIpv4LengthInWalks : kMacOctets)) {
    value = replaced_address_octets(value);
  } else {
    value = replaced(value);
  }
  return fmt::format("{}|{:02x}", type == "4" ? "4x" : type, fmt::join(numbers_of(value), ""));
}

std::string Pseudonyms::replaced_walk(std::string_view snmprec) {
  // The name that LLDP sends need not be sysName.
  const SnmpWalk walk(snmprec);
  for (const char* name : {"lldpLocSysName", "lldpV2LocSysName"}) {
    learn_name(walk.value(name).text());
  }
  std::string out;
  for (const std::string_view line : split_lines(snmprec)) {
    const std::string oid(between(line, "", "|"));
    const std::string_view type = between(line, "|", "|");
    const std::string value(line.substr(std::min(line.size(), oid.size() + type.size() + 2)));
    const std::string other = replaced_oid(oid);
    if (!other.empty()) out += fmt::format("{}|{}\n", other, replaced_record(type, value));
  }
  return out;
}

}  // namespace zaudit
