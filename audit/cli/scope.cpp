#include "audit/cli/scope.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/name_matcher.h"
#include "base/strings.h"

namespace zaudit {
namespace {

struct Selector {
  const char* option;
  const char* noun;
  Text Device::* field;
};

void narrow_scope(Scope& scope, const Selector& selector, const Arguments& arguments,
                  const Plan& plan) {
  if (!arguments.has(selector.option)) return;
  std::vector<std::string_view> names;
  for (const Device& device : plan.devices) {
    if (!(device.*selector.field).empty()) names.push_back(device.*selector.field);
  }
  if (names.empty()) {
    throw Error(plan.source, "", fmt::format("it puts no device in a {}", selector.noun));
  }
  const std::vector<std::string> values = arguments.list(selector.option);
  for (const std::string& value : values) {
    scope.text += fmt::format("{}{} {}", scope.text.empty() ? "" : " ", selector.option, value);
  }
  const NameMatcher matcher({values.begin(), values.end()}, names);
  if (const auto unmatched = matcher.unmatched_terms(names); !unmatched.empty()) {
    throw Error(fmt::format("{}: no {} in the plan matches \"{}\"{}", selector.option,
                            selector.noun, unmatched[0].text,
                            did_you_mean(unmatched[0].text, names)));
  }
  std::erase_if(scope.devices, [&](DeviceId device) {
    const Text& name = plan.devices[device].*selector.field;
    return name.empty() || matcher.selectors_of(name).empty();
  });
}

}  // namespace

SnapshotInfo Scope::snapshot_info(const Plan& plan, std::string command) const {
  SnapshotInfo info{.source = std::move(command), .scope_text = text};
  if (text.empty()) return info;
  for (const DeviceId device : devices) info.scope.push_back(plan.devices[device].name.str());
  return info;
}

std::vector<Option> scope_options() {
  return {{.name = "--only",
           .value = "PATTERN",
           .help = "Just these devices' cables: a name, a shell pattern or a host list",
           .many = true},
          {.name = "--rack",
           .value = "RACK",
           .help = "Just these racks' cables, named in the same ways",
           .many = true}};
}

Scope read_scope(const Arguments& arguments, const Plan& plan) {
  Scope scope;
  for (DeviceId device = 0; device < plan.devices.size(); ++device) scope.devices.push_back(device);
  narrow_scope(scope, {"--rack", "rack", &Device::rack}, arguments, plan);
  narrow_scope(scope, {"--only", "device", &Device::name}, arguments, plan);
  if (scope.devices.empty() && !scope.text.empty()) {
    throw Error(fmt::format("{} selects no device", scope.text));
  }
  return scope;
}

}  // namespace zaudit
