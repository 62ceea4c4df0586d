#include "collectors/parse/key_values.h"
#include "collectors/parse/words.h"
#include "collectors/platforms/eos/formats.h"
#include "collectors/readers/mac_entries.h"

namespace zaudit {
namespace {

/// The lists of that name: one for each VRF, or the only one.
std::vector<JsonValue> eos_vrf_lists(const Output& output, std::string_view name) {
  std::vector<JsonValue> lists;
  if (output.json[name]) lists.push_back(output.json[name]);
  for (const auto& [vrf, tables] : output.json["vrfs"].members()) {
    if (tables[name]) lists.push_back(tables[name]);
  }
  return lists;
}

constexpr std::array<std::string_view, 2> kEosNeighborLists = {"ipV4Neighbors", "ipV6Neighbors"};

template <size_t Family>
bool is_eos_arp(const Output& output) {
  return !eos_vrf_lists(output, kEosNeighborLists[Family]).empty();
}

template <size_t Family>
void read_eos_arp(const Output& output, DeviceReport& report) {
  report.platform = "eos";
  Table<MacEntry>& table = start_entries(report.arp);
  for (const JsonValue list : eos_vrf_lists(output, kEosNeighborLists[Family])) {
    for (const JsonValue row : list.items()) {
      // "Vlan10, Ethernet3", or "Vlan10, not learned".
      const std::vector<std::string_view> ports = split(row["interface"].string(), ',');
      const bool has_member = is_port_word(trim(ports.back()));
      add_entry(table,
                {.port = trim(has_member ? ports.back() : ports.front()),
                 .mac = row["hwAddress"].text(),
                 .address = row["address"].text(),
                 .vlan = entry_vlan(ports.front()),
                 .state = entry_state(row["state"].string())
                              .value_or(row["age"] ? EntryState::learned : EntryState::fixed),
                 .age_seconds = leading_number(row["age"].text())});
    }
  }
}

bool is_eos_macs(const Output& output) {
  return output.json["unicastTable"]["tableEntries"].is_array();
}

void read_eos_macs(const Output& output, DeviceReport& report) {
  report.platform = "eos";
  Table<MacEntry>& table = start_entries(report.macs);
  for (const JsonValue row : output.json["unicastTable"]["tableEntries"].items()) {
    add_entry(table, {.port = row["interface"].text(),
                      .mac = row["macAddress"].text(),
                      .vlan = entry_vlan(row["vlanId"].text()),
                      .state = row["entryType"].string() == "dynamic" ? EntryState::learned
                                                                      : EntryState::fixed});
  }
}

}  // namespace

const Format kEosArp{"eos-arp", Syntax::json, is_eos_arp<0>, read_eos_arp<0>};
const Format kEosNd{"eos-nd", Syntax::json, is_eos_arp<1>, read_eos_arp<1>};
const Format kEosMacs{"eos-macs", Syntax::json, is_eos_macs, read_eos_macs};

}  // namespace zaudit
