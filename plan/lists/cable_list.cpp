#include "plan/lists/cable_list.h"

#include <fmt/format.h>

#include "plan/lists/formats.h"
#include "plan/plan_file.h"

namespace zaudit {

std::string ListPlaces::of(CableId cable) const {
  if (cable >= cables.size()) return "";
  return fmt::format("{}{}", prefixes[cables[cable].prefix], cables[cable].number);
}

Plan read_cable_list(const ListSource& source, PlanFile file, ListPlaces& places,
                     Mistakes& mistakes) {
  ListBuilder builder(source.file, places, mistakes);
  switch (file.kind) {
    case PlanFile::Kind::table:
      read_table_list(source, std::move(file.content), builder);
      break;
    case PlanFile::Kind::dot:
      read_dot_list(std::move(file.content), builder);
      break;
    case PlanFile::Kind::containerlab:
      read_containerlab_list(file.yaml, builder);
      break;
    case PlanFile::Kind::json_list:
      read_json_list(file.json->root(), builder);
      break;
    case PlanFile::Kind::netbox_reply:
      read_netbox_reply(file.json->root(), builder);
      break;
    case PlanFile::Kind::yaml_plan:
      throw Error(builder.file(), "",
                  "`cables` takes a table, a DOT graph or a containerlab topology, and this is "
                  "none of them");
  }
  return builder.finish();
}

Plan fetch_cable_list(const ListSource& source, ListPlaces& places, Mistakes& mistakes) {
  ListBuilder builder(source.netbox_url, places, mistakes);
  read_netbox_api(source, builder);
  return builder.finish();
}

}  // namespace zaudit
