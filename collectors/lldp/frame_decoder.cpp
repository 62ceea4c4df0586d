#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/strings.h"
#include "collectors/lldp/frame.h"
#include "collectors/lldp/tlv.h"
#include "model/mac.h"

namespace zaudit {
namespace {

std::string hex_pairs(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    text += fmt::format("{}{:02x}", text.empty() ? "" : ":", static_cast<uint8_t>(byte));
  }
  return text;
}

/// Some senders pad text with NULs.
std::string_view unpadded(std::string_view text) {
  return text.substr(0, text.find_last_not_of('\0') + 1);
}

bool is_plain_text(std::string_view bytes) {
  return !bytes.empty() && printable(bytes) == bytes;
}

/// An IANA address family, then the address. Empty unless it is IPv4 or IPv6.
std::string ip_address_text(std::string_view bytes) {
  const bool ipv4 = bytes.size() == 5 && bytes[0] == 1;
  const bool ipv6 = bytes.size() == 17 && bytes[0] == 2;
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (ipv4 || ipv6) inet_ntop(ipv4 ? AF_INET : AF_INET6, &bytes[1], text.data(), text.size());
  return text.data();
}

std::string id_text(IdSubtype subtype, std::string_view id) {
  if (subtype == IdSubtype::mac && id.size() == kMacOctets) return hex_pairs(id);
  if (subtype == IdSubtype::network_address) {
    if (std::string address = ip_address_text(id); !address.empty()) return address;
  }
  return is_plain_text(unpadded(id)) ? std::string(unpadded(id)) : hex_pairs(id);
}

std::string_view take_mandatory(ByteReader& reader, TlvType type, std::string_view name) {
  const Tlv tlv = take_tlv(reader);
  if (reader.overran()) throw Error(fmt::format("it ends before its {} does", name));
  if (TlvType{tlv.type} != type) {
    throw Error(fmt::format("it has a TLV of type {} where its {} belongs", tlv.type, name));
  }
  if (tlv.value.size() < 2) throw Error(fmt::format("its {} is too short", name));
  return tlv.value;
}

void decode_id(std::string_view value, const IdSubtypes& subtypes, IdSubtype& subtype, Text& id) {
  const auto number = static_cast<uint8_t>(value[0]);
  subtype = number < subtypes.size() ? subtypes[number] : IdSubtype::unknown;
  id = id_text(subtype, value.substr(1));
}

void keep_first_text(Text& field, std::string_view value) {
  if (field.empty()) field = valid_utf8(unpadded(value));
}

void decode_management_address(std::string_view value, Neighbor& neighbor) {
  ByteReader reader(value);
  const uint8_t length = reader.u8();
  keep_first_text(neighbor.management_address, ip_address_text(reader.take(length)));
}

void decode_organization(std::string_view value, Neighbor& neighbor) {
  ByteReader reader(value);
  const auto oui = static_cast<uint32_t>(reader.number(3));
  const uint8_t subtype = reader.u8();
  read_organization_tlv(oui, subtype, reader.rest(), neighbor);
}

void decode_optional(const Tlv& tlv, Neighbor& neighbor) {
  switch (TlvType{tlv.type}) {
    case TlvType::chassis_id:
    case TlvType::port_id:
    case TlvType::ttl:
      throw Error("it has a second chassis ID, port ID or TTL");
    case TlvType::port_description:
      return keep_first_text(neighbor.port_description, tlv.value);
    case TlvType::system_name:
      return keep_first_text(neighbor.system_name, tlv.value);
    case TlvType::system_description:
      return keep_first_text(neighbor.system_description, tlv.value);
    case TlvType::management_address:
      return decode_management_address(tlv.value, neighbor);
    case TlvType::organization:
      return decode_organization(tlv.value, neighbor);
    default:
      return;
  }
}

}  // namespace

std::optional<std::string_view> lldpdu_after(uint16_t ether_type, std::string_view payload) {
  constexpr auto kVlanTypes = std::to_array<uint16_t>({0x8100, 0x88a8, 0x9100});
  ByteReader reader(payload);
  while (std::ranges::count(kVlanTypes, ether_type) > 0) {
    reader.take(2);
    ether_type = reader.u16();
  }
  if (ether_type != kLldpEtherType) return std::nullopt;
  return reader.rest();
}

std::optional<std::string_view> lldpdu_in(std::string_view frame) {
  ByteReader reader(frame);
  reader.take(2 * kMacOctets);
  const uint16_t ether_type = reader.u16();
  return lldpdu_after(ether_type, reader.rest());
}

Neighbor decode_lldpdu(std::string_view lldpdu) {
  ByteReader reader(lldpdu);
  Neighbor neighbor;
  decode_id(take_mandatory(reader, TlvType::chassis_id, "chassis ID"), kChassisSubtypes,
            neighbor.chassis_subtype, neighbor.chassis_id);
  decode_id(take_mandatory(reader, TlvType::port_id, "port ID"), kPortSubtypes,
            neighbor.port_subtype, neighbor.port_id);
  neighbor.ttl = ByteReader(take_mandatory(reader, TlvType::ttl, "TTL")).u16();
  // The End TLV is optional since 802.1AB-2016, and a last odd byte is padding.
  while (reader.rest().size() >= 2) {
    const Tlv tlv = take_tlv(reader);
    if (TlvType{tlv.type} == TlvType::end) break;
    if (reader.overran()) {
      throw Error(fmt::format("its TLV of type {} runs past its end", tlv.type));
    }
    decode_optional(tlv, neighbor);
  }
  return neighbor;
}

}  // namespace zaudit
