#include "plan/lists/device_finder.h"

#include "base/strings.h"

namespace zaudit {

DeviceId DeviceFinder::find(std::string_view name) {
  if (const DeviceId exact = plan_.find_device(name); exact != kNone) return exact;
  for (auto id = static_cast<DeviceId>(folded_.size()); id < plan_.devices.size(); ++id) {
    folded_.emplace(lower(plan_.devices[id].name), id);
    const auto [entry, added] = labels_.try_emplace(first_label(plan_.devices[id].name), id);
    if (!added) entry->second = kNone;
  }
  if (const auto folded = folded_.find(lower(name)); folded != folded_.end()) return folded->second;
  const auto label = labels_.find(first_label(name));
  if (label == labels_.end() || label->second == kNone) return kNone;
  const bool two_domains = contains(name, ".") && contains(plan_.devices[label->second].name, ".");
  return two_domains ? kNone : label->second;
}

std::vector<DeviceId> match_devices(const Plan& plan, const Plan& other) {
  DeviceFinder here(plan);
  DeviceFinder there(other);
  std::vector<DeviceId> matches;
  for (const Device& device : plan.devices) {
    const DeviceId match = there.find(device.name);
    const bool mutual = match != kNone && here.find(other.devices[match].name) == matches.size();
    matches.push_back(mutual ? match : kNone);
  }
  return matches;
}

}  // namespace zaudit
