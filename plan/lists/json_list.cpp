#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/strings.h"
#include "io/long_json.h"
#include "plan/lists/cell_values.h"
#include "plan/lists/formats.h"

namespace zaudit {

void read_json_list(std::string_view content, ListBuilder& builder) {
  LongJson json(builder.file(), content);
  const JsonValue root = json.head();
  std::deque<Text> numbers;  // a port or a unit may be one, and its text must last for the item
  const auto text = [&](JsonValue value) {
    return trim(value.is_string() || !value ? value.string()
                                            : numbers.emplace_back(value.text()).view());
  };
  const std::vector<JsonValue> cables = (root.is_array() ? root : root["cables"]).items();
  if (std::ranges::none_of(cables, [](JsonValue cable) { return !!cable["a_device"]; })) {
    throw Error(builder.file(), "",
                "expected cables as objects with a_device, a_port, b_device and b_port");
  }
  for (const char* key :
       {"zcube", "clos", "switches", "hosts", "collect", "ignore", "rewrite", "rules", "expect",
        "waivers", "acceptance", "addresses", "columns", "inventory", "no_lldp", "protocols"}) {
    if (!root[key]) continue;
    builder.report(Severity::warning, "left-out",
                   fmt::format("`{}` is not read in a list of cables; put it in a plan that names "
                               "this file under `cables`",
                               key));
  }
  size_t place = 0;
  json.for_each("cables", [&](JsonValue cable) {
    builder.move_to("cable ", ++place);
    builder.add_cable({.ends = {{{{text(cable["a_device"])},
                                  text(cable["a_port"]),
                                  text(cable["a_module_part"]),
                                  text(cable["a_address"])},
                                 {{text(cable["b_device"])},
                                  text(cable["b_port"]),
                                  text(cable["b_module_part"]),
                                  text(cable["b_address"])}}},
                       .label = text(cable["label"]),
                       .speed = text(cable["speed"]),
                       .part = text(cable["part"]),
                       .shuffle = text(cable["shuffle"]),
                       .media = text(cable["media"]),
                       .length = text(cable["length"]),
                       .panels = {{{text(cable["panel"])}}},
                       .status = listed_status(text(cable["status"]))});
    numbers.clear();
  });
  if (root.is_array()) return;
  place = 0;
  json.for_each("devices", [&](JsonValue device) {
    builder.move_to("device ", ++place);
    builder.describe_device({text(device["name"]), text(device["role"]), text(device["platform"]),
                             text(device["rack"]), text(device["unit"]), text(device["address"])});
    numbers.clear();
  });
}

}  // namespace zaudit
