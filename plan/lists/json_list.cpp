#include "plan/lists/formats.h"

namespace zaudit {

void read_json_list(JsonValue root, ListBuilder& builder) {
  size_t number = 0;
  for (const JsonValue cable : (root.is_array() ? root : root["cables"]).items()) {
    builder.move_to("cable ", ++number);
    // A port or a speed may be a number.
    const std::array texts = {cable["a_port"].text(), cable["b_port"].text(),
                              cable["speed"].text()};
    builder.add_cable(
        {.ends = {{{{cable["a_device"].string()}, texts[0], cable["a_module_part"].string()},
                   {{cable["b_device"].string()}, texts[1], cable["b_module_part"].string()}}},
         .label = cable["label"].string(),
         .speed = texts[2],
         .part = cable["part"].string(),
         .shuffle = cable["shuffle"].string()});
  }
  number = 0;
  for (const JsonValue device : root["devices"].items()) {
    builder.move_to("device ", ++number);
    builder.describe_device({device["name"].string(), device["role"].string(),
                             device["platform"].string(), device["rack"].text(),
                             device["unit"].text(), device["address"].string()});
  }
}

}  // namespace zaudit
