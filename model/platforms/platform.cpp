#include "model/platforms/platform.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "model/infiniband/port_label.h"
#include "model/platforms/spellings.h"

namespace zaudit {
namespace {

uint32_t first_lane(const PortPosition& at) {
  return at.lane * at.lanes / at.breakout;
}

/// `cage`, and for a broken-out cage the separator and the lane counted from `first`.
std::string with_lane(const std::string& cage, const PortPosition& at, char separator,
                      uint32_t first) {
  return at.breakout == 1 ? cage : fmt::format("{}{}{}", cage, separator, at.lane + first);
}

std::string cumulus_name(const PortPosition& at) {
  return with_lane(fmt::format("swp{}", at.cage), at, 's', 0);
}

std::string sonic_name(const PortPosition& at) {
  return fmt::format("Ethernet{}", at.lanes * (at.cage - 1) + first_lane(at));
}

std::string eos_name(const PortPosition& at) {
  return fmt::format("Ethernet{}/{}", at.cage, first_lane(at) + 1);
}

std::string nxos_name(const PortPosition& at) {
  return with_lane(fmt::format("Ethernet1/{}", at.cage), at, '/', 1);
}

std::string junos_name(const PortPosition& at) {
  return with_lane(fmt::format("et-0/0/{}", at.cage - 1), at, ':', 0);
}

std::string comware_name(const PortPosition& at) {
  const uint32_t gbps = at.speed_mbps != 0 ? at.speed_mbps / 1000 : 400 / at.breakout;
  const std::string_view type = gbps >= 800   ? "EightHundredGigE"
                                : gbps >= 400 ? "FourHundredGigE"
                                : gbps >= 200 ? "TwoHundredGigE"
                                : gbps >= 100 ? "HundredGigE"
                                : gbps >= 50  ? "FiftyGigE"
                                : gbps >= 40  ? "FortyGigE"
                                : gbps >= 25  ? "Twenty-FiveGigE"
                                              : "Ten-GigabitEthernet";
  return with_lane(fmt::format("{}1/0/{}", type, at.cage), at, ':', 1);
}

std::string vrp_name(const PortPosition& at) {
  const uint32_t cage_gbps = at.speed_mbps != 0 ? at.speed_mbps / 1000 * at.breakout : 400;
  return with_lane(fmt::format("{}GE1/0/{}", cage_gbps, at.cage), at, ':', 1);
}

/// 16 on a switch with one port a cage, 1/16/2 on one with two, and 1/16/2/1 where those are split.
std::string infiniband_name(const PortPosition& at) {
  if (at.breakout == 1) return std::to_string(at.cage);
  if (at.breakout == 2) return fmt::format("1/{}/{}", at.cage, at.lane + 1);
  return fmt::format("1/{}/{}/{}", at.cage, at.lane / 2 + 1, at.lane % 2 + 1);
}

std::optional<CageSlot> infiniband_slot(std::string_view port) {
  const std::optional<SwitchPortLabel> label = read_switch_port(port);
  if (!label) return std::nullopt;
  if (label->is_number) return CageSlot{std::string(port)};
  const uint32_t plug = (label->connector - 1) % 2;
  return CageSlot{fmt::format("1/{}", (label->connector + 1) / 2),
                  label->half == 0 ? plug + 1 : 2 * plug + label->half};
}

std::optional<uint32_t> small_number(std::string_view digits) {
  if (digits.empty() || digits.size() > 6 || !std::ranges::all_of(digits, is_digit)) return {};
  return static_cast<uint32_t>(*parse_integer(digits));
}

/// Splits CAGE<separator>LANE, where the cage ends in a digit.
std::optional<CageSlot> split_lane(std::string_view port, char separator) {
  const size_t at = port.rfind(separator);
  if (at != std::string_view::npos && at > 0 && is_digit(port[at - 1])) {
    if (const auto lane = small_number(port.substr(at + 1))) {
      return CageSlot{std::string(port.substr(0, at)), lane};
    }
  }
  return CageSlot{std::string(port)};
}

std::optional<CageSlot> cumulus_slot(std::string_view port) {
  return port.starts_with("swp") ? split_lane(port, 's') : std::nullopt;
}

std::optional<CageSlot> sonic_slot(std::string_view port) {
  constexpr std::string_view kType = "Ethernet";
  const auto number =
      port.starts_with(kType) ? small_number(port.substr(kType.size())) : std::nullopt;
  if (!number) return std::nullopt;
  const uint32_t lane = *number % kLanesInCage;
  return CageSlot{fmt::format("Ethernet{}", *number - lane), lane};
}

std::optional<CageSlot> eos_slot(std::string_view port) {
  return split_lane(port, '/');
}

std::optional<CageSlot> nxos_slot(std::string_view port) {
  return std::ranges::count(port, '/') == 2 ? split_lane(port, '/') : CageSlot{std::string(port)};
}

std::optional<CageSlot> colon_slot(std::string_view port) {
  return split_lane(port, ':');
}

/// Reads only the lane marks that mean the same everywhere.
std::optional<CageSlot> cautious_slot(std::string_view port) {
  if (port.starts_with("swp")) return cumulus_slot(port);
  return contains(port, "/") ? colon_slot(port) : std::nullopt;
}

constexpr auto kPlatforms = std::to_array<Platform>({
    {.name = "cumulus",
     .synonyms = "cumuluslinux",
     .clues = "cumulus",
     .port_name = cumulus_name,
     .cage_slot = cumulus_slot,
     .canonical = literal_spelling,
     .management_ports = "eth0,eth1",
     .telling_port = "swp",
     .tells_alone = true,
     .lab_kinds = "cvx,cumulus",
     .split_command = "nv set interface {cage} link breakout {legs}x\nnv config apply",
     .enable_command = "nv set interface {port} link state up\nnv config apply"},
    {.name = "sonic",
     .clues = "sonic",
     .port_name = sonic_name,
     .cage_slot = sonic_slot,
     .canonical = literal_spelling,
     .management_ports = "eth0,eth1",
     .telling_port = "Ethernet",  // it used to describe itself as Debian
     .lab_kinds = "sonic",
     .split_command = "sudo config interface breakout {cage} {legs}x{gbps}G",
     .enable_command = "sudo config interface startup {port}",
     .if_index_port = "Ethernet",
     .numbers_lanes = true,
     .sends_alias = true,
     .describes_by_name = true},
    {.name = "eos",
     .synonyms = "arista,aristaeos",
     .clues = "arista",
     .port_name = eos_name,
     .cage_slot = eos_slot,
     .canonical = expanded_spelling,
     .lab_kinds = "ceos,veos",
     .lab_port_prefix = "Ethernet",
     .split_command = "interface {cage}/1\nspeed {gbps}g-{lanes}",
     .enable_command = "interface {port}\nno shutdown"},
    {.name = "nxos",
     .synonyms = "nexus,cisconxos",
     .clues = "nx-os",
     .port_name = nxos_name,
     .cage_slot = nxos_slot,
     .canonical = expanded_spelling,
     .lab_kinds = "n9kv",
     .lab_port_prefix = "Ethernet1/",
     .split_command = "interface breakout module {module} port {number} map {gbps}g-{legs}x",
     .unsplit_command = "no interface breakout module {module} port {number}",
     .enable_command = "interface {port}\nno shutdown"},
    {.name = "junos",
     .synonyms = "juniper,juniperjunos",
     .clues = "junos,juniper",
     .port_name = junos_name,
     .cage_slot = colon_slot,
     .canonical = junos_spelling,
     .management_ports = "em,me",
     .port_starts = "et-,xe-,ge-",
     .lab_kinds = "juniper",
     .split_command = "set interfaces {cage} number-of-sub-ports {legs} speed {gbps}g\ncommit",
     .unsplit_command = "delete interfaces {cage} number-of-sub-ports\ncommit",
     .enable_command = "delete interfaces {port} disable\ncommit",
     .mtu_header = 14,
     .describes_by_name = true},
    {.name = "comware",
     .synonyms = "h3c",
     .clues = "comware,h3c",
     .port_name = comware_name,
     .cage_slot = colon_slot,
     .canonical = expanded_spelling,
     .split_command = "interface {present}\nusing {type}",
     .enable_command = "interface {port}\nundo shutdown"},
    {.name = "vrp",
     .synonyms = "huawei",
     .clues = "huawei",
     .port_name = vrp_name,
     .cage_slot = colon_slot,
     .canonical = expanded_spelling,
     .split_command = "port split dimension interface {cage} split-type {legs}*{gbps}GE\ncommit",
     .unsplit_command = "undo port split dimension interface {cage}\ncommit",
     .enable_command = "interface {port}\nundo shutdown\ncommit"},
    {.name = "linux",
     .synonyms = "ubuntu,debian",
     .clues = "linux",
     .vagueness = 2,  // several switch systems mention it
     .port_name = cumulus_name,
     .cage_slot = cumulus_slot,
     .canonical = literal_spelling,
     .lab_kinds = "linux",
     .enable_command = "sudo ip link set dev {port} up",
     .is_host = true},
    {.name = "ios",
     .synonyms = "iosxe",
     .clues = "cisco ios",
     .vagueness = 1,
     .cage_slot = cautious_slot,
     .canonical = expanded_spelling,
     .management_ports = "gigabitethernet0/0"},
    {.name = "iosxr",
     .clues = "ios xr",
     .cage_slot = cautious_slot,
     .canonical = expanded_spelling,
     .lab_kinds = "xr"},
    {.name = "srlinux",
     .clues = "srlinux",
     .cage_slot = nxos_slot,
     .canonical = srlinux_spelling,
     .lab_kinds = "srl"},
    {.name = "os10", .clues = "os10", .cage_slot = colon_slot, .canonical = expanded_spelling},
    {.name = "aoscx", .clues = "aruba", .cage_slot = colon_slot, .canonical = literal_spelling},
    {.name = "icos", .cage_slot = cautious_slot, .canonical = expanded_spelling},
    {.name = "infiniband",
     .synonyms = "ib",
     .port_name = infiniband_name,
     .cage_slot = infiniband_slot,
     .canonical = infiniband_spelling},
});

/// The least vague platform of which `text` holds one of the listed words.
const Platform* platform_shown_in(std::string_view text, std::string_view Platform::* list) {
  const std::string lowered = lower(text);
  const Platform* best = nullptr;
  for (const Platform& platform : kPlatforms) {
    if ((platform.*list).empty() || (best != nullptr && best->vagueness <= platform.vagueness))
      continue;
    const auto is_held = [&](std::string_view word) { return contains(lowered, word); };
    if (std::ranges::any_of(split(platform.*list, ','), is_held)) best = &platform;
  }
  return best;
}

}  // namespace

std::span<const Platform> platforms() {
  return kPlatforms;
}

const Platform* find_platform(std::string_view name) {
  std::string key = lower(name);
  std::erase_if(key, [](char c) { return !is_letter(c) && !is_digit(c); });
  if (key.empty()) return nullptr;
  const auto* found = std::ranges::find(kPlatforms, key, &Platform::name);
  if (found != kPlatforms.end()) return found;
  found = std::ranges::find_if(kPlatforms, [&](const Platform& platform) {
    return std::ranges::count(split(platform.synonyms, ','), key) > 0;
  });
  return found == kPlatforms.end() ? nullptr : found;
}

const Platform* host_platform() {
  return std::ranges::find_if(kPlatforms, &Platform::is_host);
}

const Platform* usual_switch_platform() {
  return &kPlatforms.front();
}

const Platform* infiniband_platform() {
  static const Platform* const platform = find_platform("infiniband");
  return platform;
}

const Platform* platform_from_lab_kind(std::string_view kind) {
  return platform_shown_in(kind, &Platform::lab_kinds);
}

const Platform* platform_from_port(std::string_view port) {
  const auto* const found = std::ranges::find_if(kPlatforms, [&](const Platform& platform) {
    return std::ranges::any_of(split(platform.port_starts, ','), [&](std::string_view start) {
      return !start.empty() && port.starts_with(start);
    });
  });
  return found == kPlatforms.end() ? nullptr : found;
}

const Platform* platform_from_description(std::string_view description) {
  return platform_shown_in(description, &Platform::clues);
}

std::optional<uint32_t> payload_mtu(const Platform* platform, std::optional<uint32_t> mtu) {
  const uint32_t header = platform != nullptr ? platform->mtu_header : 0;
  return mtu > header ? std::optional(*mtu - header) : std::nullopt;
}

std::string canonical_port(const Platform* platform, std::string_view port) {
  return platform != nullptr ? platform->canonical(port) : cautious_spelling(port);
}

std::optional<CageSlot> cage_slot(const Platform* platform, std::string_view port) {
  return platform != nullptr ? platform->cage_slot(port) : cautious_slot(port);
}

}  // namespace zaudit
