#include "model/plan/faceplate.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/recurring_text.h"
#include "base/strings.h"
#include "model/infiniband/port_label.h"
#include "model/observed/device_report.h"
#include "model/plan/host_profile.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

/// "1/0/7" of "FourHundredGigE1/0/7" and of "400GE1/0/7".
std::string numbers_in_name(std::string_view name) {
  const size_t type_end = name.find_last_not_of("0123456789/");
  return std::string(name.substr(type_end + 1));
}

std::string_view before_last_number(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// The cage in an alias such as "etp32b", "Eth32/2(Port32)" or "Ethernet32/3".
std::optional<int64_t> cage_in_alias(std::string_view alias) {
  const auto number_after = [&](std::string_view mark) {
    const std::string_view rest = alias.substr(alias.find(mark) + mark.size());
    return parse_integer(rest.substr(0, rest.find_first_not_of("0123456789")));
  };
  if (contains(alias, "(Port")) return number_after("(Port");
  if (alias.starts_with("etp")) return number_after("etp");
  if (alias.starts_with("Ethernet") && std::ranges::count(alias, '/') == 1) {
    return number_after("Ethernet");
  }
  return std::nullopt;
}

std::optional<uint32_t> lane_in_name(std::string_view port) {
  const auto number = parse_integer(numbers_in_name(port));
  return number && *number <= UINT16_MAX ? std::optional<uint32_t>(*number) : std::nullopt;
}

/// Ports of up to 100G that stand four lanes apart are those of QSFP cages.
bool has_four_lane_cages(const Plan& plan, const Device& device) {
  bool between_eights = false;
  for (const PortId id : device.ports) {
    const Port& port = plan.ports[id];
    if (is_management_port(device.platform, port.name)) continue;
    const uint32_t speed = plan.cables[port.cable].speed_mbps;
    const uint32_t lane = lane_in_name(port.name).value_or(0);
    if (plan.gpus() > 0 || speed == 0 || speed > 100'000) return false;
    if (speed == 100'000 && lane % 4 != 0) return false;
    between_eights = between_eights || (speed >= 40'000 && lane % 8 == 4);
  }
  return between_eights;
}

}  // namespace

std::string cage_in_words(const CagePosition& position) {
  if (position.cage.empty()) return "";
  if (!is_digit(position.cage.view().front()) && position.leg == 0) return position.cage.str();
  return position.leg == 0 ? "cage " + position.cage.str()
                           : fmt::format("cage {}, leg {}", position.cage.view(), position.leg);
}

std::string port_in_words(const CagePosition& position, std::string_view port) {
  if (position.cage.empty()) return std::string(port);
  return fmt::format("{} ({})", cage_in_words(position), port);
}

Faceplate::Faceplate(const Plan& plan, DeviceId device, const Platform* platform,
                     const DeviceReport* report, uint32_t switch_ports)
    : plan_(plan), platform_(platform), switch_ports_(switch_ports) {
  static const Device kForeign;
  static const FaceplateStyle kPlain;
  const Device& planned = device < plan.devices.size() ? plan.devices[device] : kForeign;
  if (planned.platform != nullptr) platform_ = planned.platform;
  style_ = planned.faceplate ? planned.faceplate.get() : &kPlain;
  learn_lanes(planned, report);
  learn_planned_cages(planned);
  if (report != nullptr && by_first_lane_) learn_spare_cages(*report);
}

void Faceplate::learn_lanes(const Device& device, const DeviceReport* report) {
  if (platform_ != nullptr && platform_->port_name != nullptr) {
    const std::string first_half = platform_->port_name({.breakout = 2});
    first_lane_ = platform_->cage_slot(first_half)->lane.value_or(0);
    by_first_lane_ = first_half == platform_->port_name({});
  } else {
    first_lane_ = 1;
    for (const PortId id : device.ports) {
      const Text& name = plan_.ports[id].name;
      const auto slot = cage_slot(platform_, name);
      if (name.view().starts_with("swp") || (slot && slot->lane == 0U)) first_lane_ = 0;
    }
  }
  if (platform_ == nullptr || !by_first_lane_) return;
  if (!platform_->numbers_lanes) {
    line_cards_ = std::ranges::any_of(device.ports, [&](PortId id) {
      const Text& name = plan_.ports[id].name;
      const auto slot = cage_slot(platform_, name);
      return std::ranges::count(name.view(), '/') > 1 || (slot && slot->lane > kLanesInCage);
    });
    return;
  }
  // Where only the device names its platform, the plan gives no ground for eight lanes a cage.
  lanes_ = style_->lanes != 0                   ? style_->lanes
           : has_four_lane_cages(plan_, device) ? 4
           : device.platform != nullptr         ? kLanesInCage
                                                : 0;
  if (report == nullptr || style_->lanes != 0) return;
  std::map<int64_t, std::map<uint32_t, std::string_view>> by_cage;
  for (const PortFacts& row : report->ports.rows) {
    const auto cage = cage_in_alias(row.alias);
    const auto lane = lane_in_name(row.name);
    if (cage && lane) by_cage[*cage][*lane] = row.name;
  }
  for (const auto& [cage, ports] : by_cage) {
    uint32_t first = ports.begin()->first;
    // A table may list only some of a cage's ports.
    if (lanes_ != 0 && first / lanes_ + 1 == cage) first -= first % lanes_;
    for (const auto& [lane, name] : ports) {
      if (lane - first >= kLanesInCage) continue;
      aliased_[std::string(name)] = {
          fmt::format("{}{}", name.substr(0, name.find_first_of("0123456789")), first),
          std::to_string(cage), lane - first};
    }
  }
}

std::optional<Faceplate::Slot> Faceplate::slot_of(std::string_view port) const {
  if (const auto known = aliased_.find(port); known != aliased_.end()) return known->second;
  std::optional<CageSlot> slot = cage_slot(platform_, port);
  if (slot && !slot->lane && platform_ == infiniband_platform()) {
    // A port's number tells its cage only together with the kind of switch.
    const SwitchPortLabel label = *read_switch_port(port);
    if (label.blade != 0 || is_split_quantum(switch_ports_) ||
        (switch_ports_ == 0 && plan_.gpus() == 0)) {
      return std::nullopt;
    }
    slot = cage_slot(platform_, faceplate_label(label.connector, switch_ports_));
    if (!slot) return std::nullopt;
    if (!slot->lane) return Slot{slot->cage, slot->cage};
  }
  if (!slot || is_management_port(platform_, port)) return std::nullopt;
  if (platform_ != nullptr && platform_->numbers_lanes) {
    const auto number = lane_in_name(port);
    if (!number || lanes_ == 0) return std::nullopt;
    const uint32_t lane = *number % lanes_;
    return Slot{
        fmt::format("{}{}", port.substr(0, port.find_first_of("0123456789")), *number - lane),
        std::to_string(*number / lanes_ + 1), lane};
  }
  // Ethernet1/5 is a cage on one platform, and a lane on another.
  const bool telling = slot->lane || port.starts_with("swp") || platform_from_port(port) != nullptr;
  if (platform_ == nullptr && !telling) return std::nullopt;
  const bool is_lane = slot->lane && *slot->lane >= first_lane_ &&
                       *slot->lane - first_lane_ < kLanesInCage &&
                       !(line_cards_ && std::ranges::count(port, '/') == 1);
  if (!is_lane) slot = CageSlot{std::string(port)};
  std::string path = numbers_in_name(slot->cage);
  if (path.empty() || !is_digit(path.front()) || !is_digit(path.back())) return std::nullopt;
  if (!is_lane && is_logical_port(platform_, port)) return std::nullopt;
  return Slot{std::move(slot->cage), std::move(path),
              is_lane ? std::optional(*slot->lane - first_lane_) : std::nullopt};
}

Text Faceplate::number_of(const Slot& slot) const {
  const std::string_view unit = before_last_number(slot.path);
  std::string number = slot.path;
  if (unit == unit_ && !line_cards_) number.erase(0, unit.size());
  if (const auto stated = style_->numbers.find(number); stated != style_->numbers.end()) {
    return stated->second;
  }
  const auto own = parse_integer(number);
  if (!style_->first || !own) return recurring_text(number);
  int64_t usual_first = 1;
  if (platform_ != nullptr && platform_->port_name != nullptr && !platform_->numbers_lanes) {
    const std::string path = numbers_in_name(platform_->cage_slot(platform_->port_name({}))->cage);
    usual_first = parse_integer(path.substr(before_last_number(path).size())).value_or(1);
  }
  return recurring_text(std::to_string(std::max<int64_t>(0, *own - usual_first + *style_->first)));
}

uint8_t Faceplate::plugs_for(uint32_t legs, bool to_hosts) const {
  if (plan_.lane_plugs) return legs;
  if (platform_ == infiniband_platform() && !is_split_quantum(switch_ports_))
    return std::min(legs, 2U);
  return std::min<uint32_t>(legs, to_hosts ? style_->gpu_plugs : style_->fabric_plugs);
}

void Faceplate::learn_planned_cages(const Device& device) {
  // A cage that is not full is split like those with the same speed and the same kind of peer.
  using Kind = std::pair<uint32_t, Role>;
  struct Use {
    Slot slot;
    Kind kind;
    uint32_t stride = 1;
    uint32_t last_lane = 0;
    uint32_t legs = 1;  // as a design states it
  };
  std::map<std::string, Use> uses;
  bool one_unit = true;
  for (const PortId id : device.ports) {
    const Port& port = plan_.ports[id];
    const std::optional<Slot> slot = slot_of(port.name);
    if (!slot) continue;
    if (!unit_) unit_ = before_last_number(slot->path);
    one_unit = one_unit && *unit_ == before_last_number(slot->path);
    const Device& peer = plan_.device_of(plan_.planned_peer(id));
    const bool like_host =
        peer.role == Role::unknown && (peer.platform == nullptr || peer.platform->is_host);
    const Kind kind = {plan_.cables[port.cable].speed_mbps, like_host ? Role::host : peer.role};
    const uint32_t whole = by_first_lane_ ? kLanesInCage : 1;
    Use& use = uses.try_emplace(slot->path, Use{*slot, kind, whole}).first->second;
    use.stride = std::gcd(use.stride, slot->lane.value_or(0));
    use.last_lane = std::max(use.last_lane, slot->lane.value_or(0));
    if (slot->lane && !by_first_lane_) use.legs = std::max(use.legs, 2U);
    if (port.legs < 2 || !aliased_.empty()) continue;
    use.legs = std::max<uint32_t>(use.legs, port.legs);
    use.stride = std::gcd(use.stride, std::max(1U, lanes_ / port.legs));
  }
  if (!one_unit) unit_.reset();
  std::map<Kind, std::pair<uint32_t, uint32_t>> kinds;  // the stride and the last lane
  const auto is_split = [](const Use& use) { return use.legs > 1 || use.last_lane > 0; };
  for (const auto& [path, use] : uses) {
    if (!is_split(use) || (use.kind.first == 0 && plan_.gpus() == 0)) continue;
    auto& [stride, last_lane] = kinds[use.kind];
    stride = std::gcd(stride, use.stride);
    last_lane = std::max(last_lane, use.last_lane);
  }
  for (auto& [path, use] : uses) {
    Cage& cage = (*cages_)[path] = {.number = number_of(use.slot), .stride = kLanesInCage};
    if (!is_split(use)) continue;
    if (const auto kind = kinds.find(use.kind); kind != kinds.end()) {
      std::tie(use.stride, use.last_lane) = kind->second;
    }
    cage.stride = use.stride;
    cage.legs = std::max(use.legs, std::bit_ceil(use.last_lane / use.stride + 1));
    cage.plugs = plugs_for(cage.legs, use.kind.second == Role::host);
    if (cage.legs > usual_.legs) usual_ = cage;
  }
}

/// Only a cage's other ports tell whether Ethernet260 is its second leg, its third or its fifth.
void Faceplate::learn_spare_cages(const DeviceReport& report) {
  std::map<std::string, std::pair<Slot, uint32_t>> spares;  // with the stride
  for (const PortFacts& row : report.ports.rows) {
    const std::optional<Slot> slot = slot_of(row.name);
    if (!slot || cages_->contains(slot->path)) continue;
    auto& spare = spares.try_emplace(slot->path, *slot, kLanesInCage).first->second;
    spare.second = std::gcd(spare.second, slot->lane.value_or(0));
    spare.first.lane = std::max(spare.first.lane, slot->lane);
  }
  for (const auto& [path, spare] : spares) {
    const auto& [slot, stride] = spare;
    const uint32_t legs = std::bit_ceil(slot.lane.value_or(0) / stride + 1);
    (*cages_)[path] = {number_of(slot), static_cast<uint8_t>(stride), static_cast<uint8_t>(legs),
                       legs == usual_.legs ? usual_.plugs : plugs_for(legs, true)};
  }
  // With no port table, links that are spaced as a planned cage's legs show a cage split like it.
  std::map<std::string, std::map<uint32_t, Slot>> linked;
  for (const Neighbor& row : report.neighbors.rows) {
    const std::optional<Slot> slot = slot_of(row.port);
    if (slot && slot->lane && !cages_->contains(slot->path))
      linked[slot->path][*slot->lane] = *slot;
  }
  for (const auto& [path, lanes] : linked) {
    uint32_t stride = 0;
    for (const auto& [lane, slot] : lanes) stride = std::gcd(stride, lane);
    const auto like = std::ranges::find_if(*cages_, [&](const auto& known) {
      return known.second.legs == lanes.size() && known.second.stride == stride;
    });
    if (lanes.size() < 2 || like == cages_->end()) continue;
    Cage cage = like->second;
    cage.number = number_of(lanes.begin()->second);
    (*cages_)[path] = std::move(cage);
  }
}

CagePosition Faceplate::at(std::string_view port) const {
  const std::optional<Slot> slot = slot_of(port);
  if (!slot) return {};
  const auto known = cages_->find(slot->path);
  Cage cage = known != cages_->end() ? known->second : usual_;
  if (known == cages_->end()) cage.number = number_of(*slot);
  if (!slot->lane || (by_first_lane_ && cage.legs == 1 && *slot->lane == 0)) return {cage.number};
  if (*slot->lane % cage.stride != 0 || *slot->lane / cage.stride >= cage.legs || cage.legs == 1) {
    // The device splits the cage otherwise than the plan.
    cage.stride = by_first_lane_ ? std::gcd(*slot->lane, cage.legs > 1 ? cage.stride : lanes_) : 1;
    cage.legs = std::max(2U, std::bit_ceil(*slot->lane / cage.stride + 1));
    cage.plugs = plugs_for(cage.legs, true);
  }
  const uint32_t leg = *slot->lane / cage.stride;
  return {.cage = cage.number,
          .leg = static_cast<uint8_t>(leg + 1),
          .legs = cage.legs,
          .plug = static_cast<uint8_t>(cage.plugs > 1 ? leg * cage.plugs / cage.legs + 1 : 0),
          .plugs = cage.plugs};
}

bool Faceplate::could_be_whole(std::string_view port) const {
  const std::optional<Slot> slot = slot_of(port);
  return by_first_lane_ && slot && slot->lane == 0U && !cages_->contains(slot->path);
}

std::string Faceplate::cage_name(std::string_view port) const {
  const std::optional<Slot> slot = slot_of(port);
  return slot ? slot->name : std::string(port);
}

bool Faceplate::share_cages(const Faceplate& other) {
  if (*cages_ != *other.cages_) return false;
  cages_ = other.cages_;
  return true;
}

Faceplates::Faceplates(const Plan& plan, Maker make) : plan_(plan), make_(std::move(make)) {}

const Faceplate& Faceplates::of(DeviceId device) const {
  const auto known = made_.find(device);
  if (known != made_.end()) return known->second;
  Faceplate made = make_ ? make_(device) : Faceplate(plan_, device);
  // A large fabric has millions of cages, on a few kinds of switch.
  constexpr size_t kMostModels = 16;
  const auto shares = [&](DeviceId model) { return made.share_cages(made_.at(model)); };
  if (std::ranges::none_of(models_, shares) && models_.size() < kMostModels)
    models_.push_back(device);
  return made_.emplace(device, std::move(made)).first->second;
}

CagePosition Faceplates::at(PortId planned) const {
  const Port& port = plan_.ports[planned];
  if (port.gpu != kNone) return {.cage = rear_cage(plan_, planned)};
  return at(port.device, port.name);
}

CagePosition Faceplates::at(DeviceId device, std::string_view port) const {
  if (device < plan_.devices.size() && plan_.devices[device].role == Role::host) return {};
  return of(device).at(port);
}

std::string Faceplates::in_words(PortId planned) const {
  return port_in_words(at(planned), plan_.ports[planned].name);
}

}  // namespace zaudit
