#pragma once

#include <map>
#include <string>
#include <vector>

#include "plan/load.h"
#include "tests/support/testing.h"

namespace zaudit::testing {

using Lines = std::vector<std::string>;
using Files = std::map<std::string, std::string>;

/// Loads plan.yaml, which holds `yaml`, from a folder with these other files.
Plan yaml_plan(std::string_view yaml, const Files& others = {});
/// Loads a file of this name and content.
Plan list_plan(const std::string& name, std::string_view content);
/// What lint finds in such a file, each as "PLACE: KIND".
Lines lint_of(const std::string& name, std::string_view content, const Files& others = {});

/// Each as "a:1 - b:2", with the lesser end first, in order.
Lines cables_of(const Plan& plan);
/// The far end of a port, as "leaf001:swp1".
std::string peer_of(const Plan& plan, std::string_view device, std::string_view port);
const Device& device_named(const Plan& plan, std::string_view name);
/// One string, so that a failed check shows it.
std::string joined(const Lines& lines);

}  // namespace zaudit::testing
