#include "collectors/parse/tree.h"
#include "collectors/parse/words.h"
#include "collectors/platforms/junos/formats.h"
#include "collectors/readers/mac_entries.h"

namespace zaudit {
namespace {

/// The member of "irb.10 [et-0/0/1.0]".
Text junos_entry_port(const Text& name) {
  return contains(name, "[") ? Text(between(name, "[", "]")) : name;
}

bool is_junos_arp(const Output& output) {
  return static_cast<bool>(TreeNode::find(output, "arp-table-information"));
}

void read_junos_arp(const Output& output, DeviceReport& report) {
  report.platform = "junos";
  Table<MacEntry>& table = start_entries(report.arp);
  for (const TreeNode& row :
       TreeNode::find(output, "arp-table-information").all("arp-table-entry")) {
    add_entry(table, {.port = junos_entry_port(row["interface-name"].text()),
                      .mac = row["mac-address"].text(),
                      .address = row["ip-address"].text(),
                      .state = row["arp-table-entry-flags"]["permanent"] ? EntryState::fixed
                                                                         : EntryState::learned});
  }
}

bool is_junos_nd(const Output& output) {
  return static_cast<bool>(TreeNode::find(output, "ipv6-nd-information"));
}

void read_junos_nd(const Output& output, DeviceReport& report) {
  report.platform = "junos";
  Table<MacEntry>& table = start_entries(report.arp);
  for (const TreeNode& row : TreeNode::find(output, "ipv6-nd-information").all("ipv6-nd-entry")) {
    add_entry(table,
              {.port = junos_entry_port(row["ipv6-nd-interface-name"].text()),
               .mac = row["ipv6-nd-neighbor-l2-address"].text(),
               .address = row["ipv6-nd-neighbor-address"].text(),
               .state = entry_state(row["ipv6-nd-state"].text()).value_or(EntryState::stale)});
  }
}

bool is_junos_macs(const Output& output) {
  return static_cast<bool>(TreeNode::find(output, "l2ng-l2ald-rtb-macdb"));
}

void read_junos_macs(const Output& output, DeviceReport& report) {
  report.platform = "junos";
  Table<MacEntry>& table = start_entries(report.macs);
  const TreeNode root = TreeNode::find(output, "l2ng-l2ald-rtb-macdb");
  for (const TreeNode& vlan : root.all("l2ng-l2ald-mac-entry-vlan")) {
    const auto id = entry_vlan(vlan["l2ng-l2-vlan-id"].text());
    for (const TreeNode& row : vlan.all("l2ng-mac-entry")) {
      // D is dynamic, and R was learned by another switch.
      const Text flags = row["l2ng-l2-mac-flags"].text();
      add_entry(table,
                {.port = row["l2ng-l2-mac-logical-interface"].text(),
                 .mac = row["l2ng-l2-mac-address"].text(),
                 .vlan = id,
                 .state = contains(flags, "D") && !contains(flags, "R") ? EntryState::learned
                                                                        : EntryState::fixed});
    }
  }
}

}  // namespace

const Format kJunosArp{"junos-arp", Syntax::xml, is_junos_arp, read_junos_arp};
const Format kJunosNd{"junos-nd", Syntax::xml, is_junos_nd, read_junos_nd};
const Format kJunosMacs{"junos-macs", Syntax::xml, is_junos_macs, read_junos_macs};

}  // namespace zaudit
