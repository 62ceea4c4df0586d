#include "rules/resolve/port_spelling.h"

#include "base/strings.h"

namespace zaudit {

std::string without_numbers(std::string_view name) {
  std::string shape;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!is_digit(name[i])) {
      shape += name[i];
    } else if (i == 0 || !is_digit(name[i - 1])) {
      shape += '0';
    }
  }
  return shape;
}

PortSpellings::PortSpellings(const Plan& plan, const Fabric& fabric)
    : profile_names_(plan, fabric) {
  const std::vector<Rewrite>& rewrites = plan.policy.port_rewrites;
  for (const Rewrite& rewrite : rewrites) rewriters_.emplace_back(rewrite);
  for (const FabricDevice& device : fabric.devices) {
    std::vector<size_t> applying;
    for (size_t i = 0; i < rewrites.size(); ++i) {
      if (matches_pattern(rewrites[i].device, device.name)) applying.push_back(i);
    }
    Dialect& dialect = dialects_[{device.platform, applying}];
    dialect.platform = device.platform;
    dialect.rewrites = std::move(applying);
    by_device_.push_back(&dialect);
  }
}

Spelling& PortSpellings::Spelled::of(const Text& name) {
  auto& [held, spelling] = recent_[name.address_hash(kRecentBits)];
  if (spelling == nullptr || &held.str() != &name.str()) {
    held = name;
    spelling = &by_name_[name.view()];
  }
  return *spelling;
}

const Spelling& PortSpellings::planned(DeviceId device, const Text& name) {
  Dialect& dialect = *by_device_[device];
  Spelling& spelling = dialect.planned.of(name);
  if (spelling.key == kNone) spelling = spell(dialect.platform, name);
  return spelling;
}

const Spelling& PortSpellings::reported(DeviceId device, const Text& name) {
  if (const Text* placed = profile_names_.planned_name(device, name))
    return planned(device, *placed);
  Dialect& dialect = *by_device_[device];
  Spelling& spelling = dialect.reported.of(name);
  if (spelling.key != kNone) return spelling;
  for (const size_t i : dialect.rewrites) {
    if (const auto rewritten = rewriters_[i].apply(name)) {
      return spelling = spell(dialect.platform, *rewritten);
    }
  }
  return spelling = spell(dialect.platform, name);
}

const Spelling& PortSpellings::described(DeviceId device, const Text& description) {
  if (description.view().starts_with("Interface ")) {
    // lldpad writes "Interface   8 as eth2".
    const auto words = split_words(description);
    if (words.size() == 4 && parse_integer(words[1]) && words[2] == "as") {
      return reported(device, *described_names_.emplace(words[3]).first);
    }
  }
  return reported(device, description);
}

Spelling PortSpellings::spell(const Platform* platform, const Text& name) {
  const std::string key = canonical_port(platform, name);
  Spelling spelling{.name = name,
                    .key = number_of(key),
                    .shape = number_of(without_numbers(key)),
                    .logical = key.empty() || is_logical_port(platform, name)};
  if (const auto slot = cage_slot(platform, name)) {
    spelling.cage = number_of(canonical_port(platform, slot->cage));
    spelling.lane = slot->lane.has_value();
  }
  return spelling;
}

uint32_t PortSpellings::number_of(const std::string& text) {
  return numbers_.try_emplace(text, numbers_.size()).first->second;
}

}  // namespace zaudit
