#pragma once

#include <optional>

#include "model/plan/plan.h"
#include "plan/designs/generate.h"
#include "plan/lists/cable_list.h"
#include "plan/yaml/yaml_node.h"

// The readers of a plan file's sections. Each throws Error with the file and the line.
namespace zaudit {

/// `zcube` or `clos`, which it sets in the plan. Nothing where the file has neither.
std::optional<Layout> read_design(const YamlNode& root, Plan& plan);

/// The names and port allocation in `switches` and `hosts`.
Naming read_naming(const YamlNode& root, const Layout& layout);

/// `cables` and `columns`.
std::vector<ListSource> read_list_sources(const YamlNode& root);

/// The platform and what is absent, for the devices that a design has just generated.
void read_design_devices(const YamlNode& root, Plan& plan);
/// The same and the roles, for the devices of a cable list that has no design.
void read_listed_devices(const YamlNode& root, Plan& plan, Mistakes& mistakes);
/// Refuses a design with a switch whose port names zaudit cannot generate.
void require_known_port_names(const YamlNode& root, const Plan& plan);

/// A number of lanes, ports or plugs: 1, 2, 4 or 8.
uint8_t read_count_in_cage(const YamlNode& node, uint8_t fallback);
/// `faceplate`, `plugs` and `lane_plugs`, once the devices have their roles.
void read_faceplates(const YamlNode& switches, Plan& plan);

/// `ignore`, `no_lldp`, `rewrite`, `rules`, `expect`, `waivers` and `acceptance`.
Policy read_policy(const YamlNode& root);

// These are called only where the file has the key, and once the plan's cables exist.
void read_collect_section(const YamlNode& node, Plan& plan);
void read_addresses(const YamlNode& node, const std::optional<Layout>& layout, Plan& plan);
void read_host_profile(const YamlNode& node, Plan& plan, Mistakes& mistakes);

}  // namespace zaudit
