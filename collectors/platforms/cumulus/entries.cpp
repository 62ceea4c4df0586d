#include <algorithm>

#include "base/strings.h"
#include "collectors/parse/key_values.h"
#include "collectors/platforms/cumulus/formats.h"
#include "collectors/readers/mac_entries.h"
#include "model/mac.h"

namespace zaudit {
namespace {

/// Not every reply names the bridge in its rows, and the action `dynamic` may stand among them.
bool is_nvue_macs(const Output& output) {
  return std::ranges::any_of(output.json.members(), [](const JsonMember& row) {
    return (parse_integer(row.key) || parse_mac(row.key)) && row.value["mac"].is_string() &&
           row.value["interface"].is_string();
  });
}

void read_nvue_macs(const Output& output, DeviceReport& report) {
  report.platform = "cumulus";
  Table<MacEntry>& table = start_entries(report.macs);
  for (const auto& [number, row] : output.json.members()) {
    add_entry(table,
              {.port = row["interface"].text(),
               .mac = row["mac"].text(),
               .vlan = entry_vlan(row["vlan"].text()),
               .state = entry_state(row["entry-type"].string()).value_or(EntryState::learned)});
  }
}

}  // namespace

const Format kNvueMacs{"nvue-macs", Syntax::json, is_nvue_macs, read_nvue_macs};

}  // namespace zaudit
