#include <fmt/format.h>

#include "base/strings.h"
#include "model/platforms/platform.h"
#include "model/results/finding.h"
#include "plan/lists/cable_list.h"

namespace zaudit {
namespace {

/// What a port's name means on one platform.
struct PortReading {
  uint32_t key = 0;           // the same for all its spellings
  uint32_t cage_key = kNone;  // the key of its whole cage, where it is one lane
  bool logical = false;
};

/// At the row of the port's cable, or in the plan's own file where a design made it.
Mistake mistake_at_port(const Plan& plan, const ListPlaces& places, PortId port, Severity severity,
                        std::string kind, std::string text) {
  const CableId cable = plan.ports[port].cable;
  return {severity, std::move(kind), places.file.empty() ? plan.source : places.file_of(cable),
          places.of(cable), std::move(text)};
}

/// Checks one device at a time. It reads each distinct name once, however many devices use it.
class PortLinter {
 public:
  PortLinter(const Plan& plan, const ListPlaces& places, Mistakes& mistakes)
      : plan_(plan), places_(places), mistakes_(mistakes) {}

  void lint(DeviceId id) {
    const Device& device = plan_.devices[id];
    StringMap<PortReading>& readings = readings_[device.platform];
    std::vector<std::pair<PortId, uint32_t>> lanes;
    for (const PortId port : device.ports) {
      const std::string& name = plan_.ports[port].name.str();
      auto known = readings.find(name);
      if (known == readings.end())
        known = readings.emplace(name, read(device.platform, name)).first;
      const PortReading& reading = known->second;
      if (const PortId other = holder(id, reading.key); other != kNone) {
        report(Severity::error, "port-used-twice", port,
               fmt::format("is the same port as {}", with_place(other, port)));
      } else {
        holders_[reading.key] = port;
      }
      if (reading.cage_key != kNone) lanes.emplace_back(port, reading.cage_key);
      if (reading.logical) {
        report(Severity::warning, "logical-port", port,
               "is named like a bond, VLAN or other logical port, where no cable can end");
      }
    }
    for (const auto& [port, cage_key] : lanes) {
      if (const PortId whole = holder(id, cage_key); whole != kNone) {
        report(Severity::error, "cage-whole-and-split", port,
               fmt::format("is a lane of a cage that is also used whole, as {}",
                           with_place(whole, port)));
      }
    }
  }

 private:
  uint32_t key_of(const Platform* platform, std::string_view name) {
    const auto entry = keys_.try_emplace(canonical_port(platform, name), keys_.size()).first;
    holders_.resize(keys_.size(), kNone);
    return entry->second;
  }

  PortReading read(const Platform* platform, std::string_view name) {
    // P0.0 is printed on a chassis. A subinterface of the netdev p0 is in lower case.
    const bool printed = name.size() > 1 && name[0] == 'P' && is_digit(name[1]);
    PortReading reading{.key = key_of(platform, name),
                        .logical = !printed && is_logical_port(platform, name)};
    const std::optional<CageSlot> slot = cage_slot(platform, name);
    if (slot && slot->lane && slot->cage != name) {
      // SONiC's Ethernet0 is a lane itself, and may well stand beside Ethernet4.
      const std::optional<CageSlot> cage = cage_slot(platform, slot->cage);
      if (!cage || cage->cage != slot->cage || !cage->lane) {
        reading.cage_key = key_of(platform, slot->cage);
      }
    }
    return reading;
  }

  PortId holder(DeviceId device, uint32_t key) const {
    const PortId port = holders_[key];
    return port != kNone && plan_.ports[port].device == device ? port : kNone;
  }

  std::string with_place(PortId port, PortId subject) const {
    const std::string place =
        places_.mention(plan_.ports[port].cable, places_.file_of(plan_.ports[subject].cable));
    return plan_.ports[port].name.str() + (place.empty() ? "" : " in " + place);
  }

  void report(Severity severity, std::string kind, PortId port, std::string_view predicate) {
    mistakes_.add(
        mistake_at_port(plan_, places_, port, severity, std::move(kind),
                        fmt::format("{} {}", to_string(endpoint_of(plan_, port)), predicate)));
  }

  const Plan& plan_;
  const ListPlaces& places_;
  Mistakes& mistakes_;
  std::map<const Platform*, StringMap<PortReading>> readings_;
  StringMap<uint32_t> keys_;
  std::vector<PortId> holders_;  // by key: the last port that had it
};

/// The number in a cage's name; 0 where it has none, or where it counts lanes as SONiC's does.
int64_t cage_number(const Platform* platform, std::string_view port) {
  const std::optional<CageSlot> slot = cage_slot(platform, port);
  if (!slot || (platform != nullptr && platform->numbers_lanes)) return 0;
  return parse_integer(trailing_digits(slot->cage)).value_or(0);
}

}  // namespace

void lint_port_counts(const Plan& plan, uint32_t switch_ports, const ListPlaces& places,
                      Mistakes& mistakes) {
  const auto report = [&](Severity severity, const char* kind, PortId port, std::string_view text) {
    mistakes.add(
        mistake_at_port(plan, places, port, severity, kind,
                        fmt::format("{}, but a switch has {}", text, with_commas(switch_ports))));
  };
  const bool listed = !places.cables.empty();
  for (const Device& device : plan.devices) {
    if (device.role == Role::host || (!listed && device.ports.size() <= switch_ports)) continue;
    uint32_t count = 0;
    PortId first_over = kNone;
    for (const PortId port : device.ports) {
      const Text& name = plan.ports[port].name;
      if (is_management_port(device.platform, name)) continue;
      if (count++ == switch_ports) first_over = port;
      if (const int64_t cage = listed ? cage_number(device.platform, name) : 0;
          cage > switch_ports) {
        report(Severity::warning, "no-such-port", port,
               fmt::format("{} needs {} ports", to_string(endpoint_of(plan, port)), cage));
      }
    }
    if (first_over == kNone) continue;
    report(Severity::error, "too-many-ports", first_over,
           fmt::format("{} has cables on {}", device.name.view(), count_of(count, "port")));
  }
}

void lint_plan(const Plan& plan, const ListPlaces& places, Mistakes& mistakes) {
  PortLinter linter(plan, places, mistakes);
  for (DeviceId device = 0; device < plan.devices.size(); ++device) linter.lint(device);
}

}  // namespace zaudit
