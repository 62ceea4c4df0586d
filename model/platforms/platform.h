#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace zaudit {

/// Where a port is on a switch's faceplate.
struct PortPosition {
  uint32_t cage = 1;      // from 1
  uint32_t lane = 0;      // from 0, below `breakout`
  uint32_t breakout = 1;  // ports in the cage: 1, 2, 4 or 8
  uint32_t speed_mbps =
      0;  // of this port; Comware and VRP put it into the name. 0 means 400G a cage
};

/// The cage that a port's name points to.
struct CageSlot {
  std::string cage;  // as a technician would call it: swp7, Ethernet7, et-0/0/6
  /// Rises with the lane, in the platform's own numbers. Absent where the name is a whole cage's.
  /// EOS and SONiC name a whole cage as they name its first lane.
  std::optional<uint32_t> lane;
};

/// How one network operating system names its ports.
struct Platform {
  std::string_view name;
  /// Null where zaudit reads the platform's names but does not generate them.
  std::string (*port_name)(const PortPosition& position);
  std::optional<CageSlot> (*cage_slot)(std::string_view port);
  std::string (*canonical)(std::string_view port);
};

std::span<const Platform> platforms();
/// By name or a usual synonym ("arista", "nx-os"), ignoring case. Null where there is none.
const Platform* find_platform(std::string_view name);
/// The platform that an LLDP system description or a version banner shows, or null.
const Platform* platform_from_description(std::string_view description);

// In all that follows, a null platform gets only the readings that are safe on any platform.

/// A key that is equal for all spellings of one port: "Eth1/47" and "Ethernet1/47" on NX-OS.
std::string canonical_port(const Platform* platform, std::string_view port);
std::optional<CageSlot> cage_slot(const Platform* platform, std::string_view port);
bool is_management_port(const Platform* platform, std::string_view port);
/// A bond, VLAN, bridge, loopback, subinterface or VF representor, as far as its name tells.
bool is_logical_port(const Platform* platform, std::string_view port);

}  // namespace zaudit
