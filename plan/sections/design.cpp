#include "plan/designs/clos.h"
#include "plan/designs/zcube.h"
#include "plan/sections/sections.h"

namespace zaudit {
namespace {

constexpr uint32_t kMaxSwitchPorts = 8192;
constexpr uint32_t kMaxGpusPerHost = 1024;
constexpr uint32_t kMaxPlanes = 16;
constexpr uint32_t kMaxZCubeLevels = 8;

ZCubeDesign read_zcube_section(const YamlNode& node) {
  node.allow_keys({"gpus", "gpus_per_switch", "gpus_per_host", "planes", "links_per_pair",
                   "first_port", "levels", "partial"});
  ZCubeDesign design;
  design.partial = node["partial"].boolean_or(false);
  design.levels = node["levels"].integer_or(design.partial ? 3 : 2, 2, kMaxZCubeLevels);
  design.gpus_per_switch = node["gpus_per_switch"].integer(1, kMaxSwitchPorts);
  design.gpus = design.levels > 2 && !node["gpus"]
                    ? node.blame([&] { return deep_zcube_gpus(design); })
                    : node["gpus"].integer(1, kMaxDesignGpus);
  design.gpus_per_host = node["gpus_per_host"].integer_or(design.gpus_per_host, 1, kMaxGpusPerHost);
  design.planes = node["planes"].integer_or(1, 1, kMaxPlanes);
  design.links_per_pair =
      node["links_per_pair"].integer_or(default_links_per_pair(design), 1, kMaxSwitchPorts);
  if (node["first_port"] && node["first_port"].choice({"multi-rail", "single-rail"}) == 1) {
    design.first_port = SwitchGroup::single_rail;
  }
  node.blame([&] { require_buildable(design); });
  return design;
}

ClosDesign read_clos_section(const YamlNode& node) {
  node.allow_keys({"gpus", "radix", "gpus_per_host", "planes", "rails"});
  ClosDesign design;
  design.gpus = node["gpus"].integer(1, kMaxDesignGpus);
  design.radix = node["radix"].integer(2, kMaxSwitchPorts);
  design.gpus_per_host = node["gpus_per_host"].integer_or(design.gpus_per_host, 1, kMaxGpusPerHost);
  design.planes = node["planes"].integer_or(1, 1, kMaxPlanes);
  design.rails = node["rails"].boolean_or(false);
  design.tiers = fewest_tiers(design);
  node.blame([&] { require_buildable(design); });
  return design;
}

}  // namespace

std::optional<Layout> read_design(const YamlNode& root, Plan& plan) {
  if (root.has("zcube") && root.has("clos")) {
    root["clos"].fail("a plan has one design: zcube or clos, not both");
  }
  if (root.has("zcube")) return lay_out(plan.zcube.emplace(read_zcube_section(root["zcube"])));
  if (root.has("clos")) return lay_out(plan.clos.emplace(read_clos_section(root["clos"])));
  return std::nullopt;
}

}  // namespace zaudit
