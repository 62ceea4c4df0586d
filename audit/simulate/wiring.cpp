#include "audit/simulate/wiring.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

/// A port's name, cut round the number of its cage.
struct CageNumbering {
  std::string prefix = "spare";
  int64_t number = -1;
  std::string suffix;
};

std::string cage_or_port(const Platform* platform, std::string_view port) {
  const std::optional<CageSlot> slot = cage_slot(platform, port);
  return slot ? slot->cage : std::string(port);
}

std::optional<CageNumbering> cage_numbering(const std::string& port, const std::string& cage) {
  const size_t start = cage.size() - trailing_digits(cage).size();
  if (!port.starts_with(cage) || start == cage.size() || cage.size() - start > 9) return {};
  return CageNumbering{cage.substr(0, start), *parse_integer(cage.substr(start)),
                       port.substr(cage.size())};
}

}  // namespace

Wiring::Wiring(const Plan& plan)
    : plan_(&plan), faceplates_(plan), peers_(plan.ports.size(), kNone) {
  for (const Cable& cable : plan.cables) {
    if (!plan.may_wait(cable)) connect(cable.ends[0], cable.ends[1]);
  }
}

const Port& Wiring::port(PortId id) const {
  return id < plan_->ports.size() ? plan_->ports[id] : spares_[id - plan_->ports.size()];
}

DeviceId Wiring::device_of(PortId id) const {
  return port(id).device;
}

const Text& Wiring::name_of_port(PortId id) const {
  return port(id).name;
}

Endpoint Wiring::endpoint(PortId id) const {
  return {plan_->devices[device_of(id)].name, name_of_port(id)};
}

std::vector<PortId> Wiring::ports_of(DeviceId device) const {
  std::vector<PortId> ports = plan_->devices[device].ports;
  if (const auto spares = spares_by_device_.find(device); spares != spares_by_device_.end()) {
    ports.insert(ports.end(), spares->second.begin(), spares->second.end());
  }
  return ports;
}

TrueState Wiring::state(CableId cable) const {
  const auto [a, b] = plan_->cables[cable].ends;
  if (peers_[a] == b) return TrueState::ok;
  if (peers_[a] != kNone || peers_[b] != kNone) return TrueState::miscabled;
  if (std::max(condition(a), condition(b)) >= PortCondition::shut) return TrueState::unverified;
  return plan_->may_wait(plan_->cables[cable]) ? TrueState::pending : TrueState::missing;
}

std::vector<PortId> Wiring::cage_of(PortId member) const {
  const Text& cage = plan_->ports[member].cage;
  if (cage.empty()) return {member};
  std::vector<PortId> legs;
  for (const PortId id : plan_->device_of(member).ports) {
    if (plan_->ports[id].cage == cage) legs.push_back(id);
  }
  std::ranges::sort(legs, {}, [&](PortId id) { return plan_->ports[id].lane; });
  return legs;
}

PortCondition Wiring::condition(PortId id) const {
  const auto known = conditions_.find(id);
  return known == conditions_.end() ? PortCondition::fine : known->second;
}

void Wiring::set_condition(PortId id, PortCondition condition) {
  conditions_[id] = condition;
  if (condition >= PortCondition::no_module) unplug(id);
}

PortId Wiring::add_spare_port(DeviceId device) {
  const Platform* platform = plan_->devices[device].platform;
  std::set<std::string> cages;
  CageNumbering last;
  for (const PortId id : ports_of(device)) {
    const std::string& name = name_of_port(id).str();
    const std::string cage = cage_or_port(platform, name);
    if (!cages.insert(cage).second || is_management_port(platform, name)) continue;
    const std::optional<CageNumbering> numbering = cage_numbering(name, cage);
    if (numbering && numbering->number > last.number) last = *numbering;
  }
  std::string name;
  do {
    name = fmt::format("{}{}{}", last.prefix, ++last.number, last.suffix);
  } while (cages.contains(cage_or_port(platform, name)));

  const auto id = static_cast<PortId>(peers_.size());
  peers_.push_back(kNone);
  spares_.push_back({.name = name, .device = device});
  spares_by_device_[device].push_back(id);
  return id;
}

void Wiring::connect(PortId a, PortId b) {
  peers_[a] = b;
  peers_[b] = a;
}

void Wiring::unplug(PortId id) {
  if (peers_[id] != kNone) peers_[peers_[id]] = kNone;
  peers_[id] = kNone;
}

void Wiring::swap_plugs(PortId a, PortId b) {
  const PortId from_a = peers_[a];
  const PortId from_b = peers_[b];
  if (a == b || from_a == b) return;
  unplug(a);
  unplug(b);
  if (from_a != kNone) connect(b, from_a);
  if (from_b != kNone) connect(a, from_b);
}

}  // namespace zaudit
