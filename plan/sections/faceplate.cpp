#include "model/plan/faceplate.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/name_matcher.h"
#include "base/strings.h"
#include "plan/sections/sections.h"

namespace zaudit {
namespace {

uint8_t read_plugs(const YamlNode& switches, std::string_view key) {
  const YamlNode node = switches[key];
  const uint8_t plugs = read_count_in_cage(node["plugs"], read_count_in_cage(switches["plugs"], 1));
  const uint8_t legs =
      read_count_in_cage(node["breakout"], read_count_in_cage(switches["breakout"], 1));
  if (node["plugs"] && plugs > legs && (node["breakout"] || switches["breakout"])) {
    node["plugs"].fail(fmt::format("each plug must carry a port, but breakout gives a cage only {}",
                                   count_of(legs, "port")));
  }
  return plugs;
}

FaceplateStyle read_faceplate_entry(const YamlNode& node, FaceplateStyle style) {
  node.allow_keys({"match", "first", "lanes", "numbers"});
  if (node["first"]) style.first = node["first"].integer(0, UINT16_MAX);
  style.lanes = read_count_in_cage(node["lanes"], 0);
  std::set<std::string> printed;
  for (const auto& [number, text] : node["numbers"].members()) {
    if (trim(text.text()).empty() || !printed.insert(text.text()).second) {
      text.fail("each cage needs a number of its own");
    }
    style.numbers[number] = text.text();
  }
  return style;
}

}  // namespace

uint8_t read_count_in_cage(const YamlNode& node, uint8_t fallback) {
  return node ? 1U << node.choice({"1", "2", "4", "8"}) : fallback;
}

void read_faceplates(const YamlNode& switches, Plan& plan) {
  plan.lane_plugs = switches["lane_plugs"].boolean_or(false);
  const FaceplateStyle plugs{.gpu_plugs = read_plugs(switches, "gpu_ports"),
                             .fabric_plugs = read_plugs(switches, "fabric_ports")};
  if (plan.lane_plugs && std::max(plugs.gpu_plugs, plugs.fabric_plugs) > 1) {
    switches["lane_plugs"].fail("give plugs or lane_plugs, not both");
  }
  for (const YamlNode& node : switches["faceplate"].items()) {
    const auto style = std::make_shared<const FaceplateStyle>(read_faceplate_entry(node, plugs));
    const std::string match = node["match"].text_or("*");
    const NameMatcher matcher({match}, plan.device_names());
    bool matched = false;
    for (Device& device : plan.devices) {
      if (device.role == Role::host || matcher.selectors_of(device.name).empty()) continue;
      matched = true;
      if (!device.faceplate) device.faceplate = style;
    }
    if (!matched) node["match"].fail(fmt::format("no switch in the plan matches \"{}\"", match));
  }
  const auto usual = std::make_shared<const FaceplateStyle>(plugs);
  for (Device& device : plan.devices) {
    if (device.role != Role::host && !device.faceplate) device.faceplate = usual;
  }
}

}  // namespace zaudit
