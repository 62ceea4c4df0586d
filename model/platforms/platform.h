#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace zaudit {

/// Of an OSFP or QSFP-DD cage. None has more.
constexpr uint32_t kLanesInCage = 8;

/// Where a port is on a switch's faceplate.
struct PortPosition {
  uint32_t cage = 1;      // from 1
  uint32_t lane = 0;      // from 0, below `breakout`
  uint32_t breakout = 1;  // ports in the cage: 1, 2, 4 or 8
  /// Of this port; Comware and VRP put it into the name. 0 means 400G a cage.
  uint32_t speed_mbps = 0;
  uint32_t lanes = kLanesInCage;  // for platforms that number ports by lane
};

/// The cage that a port's name points to.
struct CageSlot {
  std::string cage;  // as a technician would call it: swp7, Ethernet7, et-0/0/6
  /// Rises with the lane, in the platform's own numbers. Absent where the name is a whole cage's.
  /// EOS and SONiC name a whole cage as they name its first lane.
  std::optional<uint32_t> lane;
};

/// How one network operating system names its ports, and how it is told from others. Each list is
/// in lower case, with commas between its items.
struct Platform {
  std::string_view name;
  std::string_view synonyms;  // without punctuation
  std::string_view clues;     // in its LLDP system description or version banner
  uint8_t vagueness = 0;      // of its clues: where several platforms' fit, the lowest applies

  /// Null where zaudit reads the platform's names but does not generate them.
  std::string (*port_name)(const PortPosition& position) = nullptr;
  std::optional<CageSlot> (*cage_slot)(std::string_view port) = nullptr;
  std::string (*canonical)(std::string_view port) = nullptr;
  /// Beyond those of every platform. One without a digit is a type, which any number may follow.
  std::string_view management_ports;
  std::string_view port_starts;  // of names that no other platform has
  /// With a number after it, this planned name shows the platform behind a device that says Linux.
  std::string_view telling_port;
  bool tells_alone = false;  // and behind one that says nothing

  std::string_view lab_kinds;        // within containerlab's names for its kinds of node
  std::string_view lab_port_prefix;  // what such a node calls its container's ethN

  // Commands, a line each, with the fields of cage_commands.h. Empty where zaudit knows none.
  std::string_view split_command;
  std::string_view unsplit_command;  // where it differs
  std::string_view enable_command;
  /// Where its SNMP agent shows only aliases: with N after it, the name of the port of ifIndex N+1.
  std::string_view if_index_port;

  uint8_t mtu_header = 0;  // the bytes of Ethernet's header that its MTU counts
  bool is_host = false;
  bool numbers_lanes = false;      // a port's number is its first lane's, and not its cage's
  bool sends_alias = false;        // as its LLDP port ID
  bool describes_by_name = false;  // its LLDP port description may be the port's name
};

std::span<const Platform> platforms();
/// By name or a usual synonym ("arista", "nx-os"), ignoring case. Null where there is none.
const Platform* find_platform(std::string_view name);
/// What a host runs, and what a designed switch runs, where the plan does not say.
const Platform* host_platform();
const Platform* usual_switch_platform();
/// That of every InfiniBand switch, whatever it runs.
const Platform* infiniband_platform();
/// The platform of a containerlab node of that kind, or null.
const Platform* platform_from_lab_kind(std::string_view kind);
/// The platform that a port's name alone shows, or null.
const Platform* platform_from_port(std::string_view port);
/// The platform that an LLDP system description or a version banner shows, or null.
const Platform* platform_from_description(std::string_view description);

// In all that follows, a null platform gets only the readings that are safe on any platform.

/// A key that is equal for all spellings of one port: "Eth1/47" and "Ethernet1/47" on NX-OS.
std::string canonical_port(const Platform* platform, std::string_view port);
std::optional<CageSlot> cage_slot(const Platform* platform, std::string_view port);
/// An MTU as the platform states it, without any Ethernet header.
std::optional<uint32_t> payload_mtu(const Platform* platform, std::optional<uint32_t> mtu);
bool is_management_port(const Platform* platform, std::string_view port);
/// A bond, VLAN, bridge, loopback, subinterface or VF representor, as far as its name tells.
bool is_logical_port(const Platform* platform, std::string_view port);

}  // namespace zaudit
