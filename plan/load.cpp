#include "plan/load.h"

#include "io/decoding.h"
#include "io/file.h"
#include "model/platforms/platform.h"
#include "plan/sections/sections.h"

namespace zaudit {

Plan read_plan(const std::filesystem::path& path, Mistakes& /*mistakes*/) {
  const YamlNode root = parse_yaml(decode_typed_text(read_file(path).bytes), path.string());
  Plan plan;
  plan.source = path.string();
  plan.policy = read_policy(root);
  const std::optional<Layout> layout = read_design(root, plan);
  if (!layout) root.fail("a plan needs a design: zcube or clos");
  const Naming naming = read_naming(root, *layout);
  add_design_devices(*layout, naming, plan);
  const Platform* platform = find_platform(root["switches"]["platform"].text_or("cumulus"));
  for (Device& device : plan.devices) {
    device.platform = device.role == Role::host ? find_platform("linux") : platform;
  }
  root["switches"].blame([&] { add_design_cables(*layout, naming, plan); });
  for (const std::string& name : root["hosts"]["absent"].hostlist()) {
    if (const DeviceId id = plan.find_device(name); id != kNone) plan.devices[id].absent = true;
  }
  plan.lane_plugs = root["switches"]["lane_plugs"].boolean_or(false);
  if (root["hosts"]["profile"]) read_host_profile(root["hosts"]["profile"], plan);
  if (root["collect"]) read_collect_section(root["collect"], plan);
  return plan;
}

Plan load_plan(const std::filesystem::path& path) {
  Mistakes mistakes;
  return read_plan(path, mistakes);
}

}  // namespace zaudit
