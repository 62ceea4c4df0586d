#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zaudit {

struct PciAddress {
  uint32_t domain = 0;
  uint32_t bus = 0;
  uint32_t slot = 0;
  uint32_t function = 0;

  auto operator<=>(const PciAddress&) const = default;
};

/// Reads "0000:18:00.0", lspci's "18:00.0" or nvidia-smi's "00000000:1B:00.0".
std::optional<PciAddress> parse_pci_address(std::string_view text);
/// "0000:18:00.0".
std::string format_pci_address(const PciAddress& address);

struct PciPort {
  PciAddress function;
  uint32_t ordinal = 0;  // among the ports of that one function
};

/// The place that systemd's path-based name for a port spells: enp24s0f1np1 is on 0000:18:00.1.
/// Absent for any other name, and for a virtual function's.
std::optional<PciPort> pci_port_in_name(std::string_view netdev);

}  // namespace zaudit
