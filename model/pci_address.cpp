#include "model/pci_address.h"

#include <fmt/format.h>

#include <charconv>

namespace zaudit {
namespace {

/// Takes a mark and the number after it off the front, where both are there.
std::optional<uint32_t> take_marked_number(std::string_view& text, std::string_view mark,
                                           int base) {
  if (!text.starts_with(mark)) return std::nullopt;
  uint32_t number = 0;
  const auto [end, error] =
      std::from_chars(text.data() + mark.size(), text.data() + text.size(), number, base);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

bool is_possible(const PciAddress& address) {
  return address.bus < 256 && address.slot < 32 && address.function < 8;
}

}  // namespace

std::optional<PciAddress> parse_pci_address(std::string_view text) {
  const auto first = take_marked_number(text, "", 16);
  const auto second = take_marked_number(text, ":", 16);
  const auto third = take_marked_number(text, ":", 16);
  const auto function = take_marked_number(text, ".", 16);
  if (!first || !second || !function || !text.empty()) return std::nullopt;
  const PciAddress address = third ? PciAddress{*first, *second, *third, *function}
                                   : PciAddress{0, *first, *second, *function};
  return is_possible(address) ? std::optional(address) : std::nullopt;
}

std::string format_pci_address(const PciAddress& address) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{}", address.domain, address.bus, address.slot,
                     address.function);
}

std::optional<PciPort> pci_port_in_name(std::string_view netdev) {
  if (!netdev.starts_with("en") && !netdev.starts_with("ib")) return std::nullopt;
  netdev.remove_prefix(2);
  const uint32_t domain = take_marked_number(netdev, "P", 10).value_or(0);
  const auto bus = take_marked_number(netdev, "p", 10);
  const auto slot = take_marked_number(netdev, "s", 10);
  const uint32_t function = take_marked_number(netdev, "f", 10).value_or(0);
  // "np" counts the card's ports, and "d" one function's.
  const uint32_t card_port = take_marked_number(netdev, "np", 10).value_or(function);
  const uint32_t function_port = take_marked_number(netdev, "d", 10).value_or(0);
  if (!bus || !slot || !netdev.empty() || card_port < function) return std::nullopt;
  const PciPort port{{domain, *bus, *slot, function}, card_port - function + function_port};
  return is_possible(port.function) ? std::optional(port) : std::nullopt;
}

}  // namespace zaudit
