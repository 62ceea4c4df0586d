#pragma once

#include <optional>

#include "model/plan.h"
#include "plan/designs/generate.h"
#include "plan/yaml/yaml_node.h"

// The readers of a plan file's sections. Each throws Error with the file and the line.
namespace zaudit {

/// `zcube` or `clos`, which it sets in the plan. Nothing where the file has neither.
std::optional<Layout> read_design(const YamlNode& root, Plan& plan);

/// The names and port allocation in `switches` and `hosts`.
Naming read_naming(const YamlNode& root, const Layout& layout);

/// `ignore`, `rewrite`, `rules`, `expect`, `waivers` and `acceptance`.
Policy read_policy(const YamlNode& root);

// These two are called only where the file has the key, and once the plan's cables exist.
void read_collect_section(const YamlNode& node, Plan& plan);
void read_host_profile(const YamlNode& node, Plan& plan);

}  // namespace zaudit
