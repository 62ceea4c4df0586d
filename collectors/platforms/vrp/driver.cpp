#include "collectors/platforms/driver.h"
#include "collectors/platforms/vrp/formats.h"
#include "collectors/readers/formats.h"
#include "collectors/readers/mac_entries.h"
#include "collectors/readers/own_identity.h"

namespace zaudit {
namespace {

DeviceCommand esn_command() {
  DeviceCommand command = own_serial("display device esn", kOwnIdentity);
  command.fallback_text = "display esn";
  return command;
}

}  // namespace

Driver vrp_driver() {
  using enum TableKind;
  Driver driver{.ssh = {.login = Login::terminal,
                        .version_command = "display version",
                        .name_command = "display current-configuration | include sysname",
                        .name_label = "sysname",
                        .paging_off = "screen-length 0 temporary"}};
  driver.commands = {
      {neighbors, "neighbors", "display lldp neighbor", {kVrpDetail}},
      {ports, "ports", "display interface brief", {kVrpBrief}},
      // Routers need `all`, and CloudEngine switches lack it.
      on_demand({.table = arp,
                 .name = "arp",
                 .text = "display arp all",
                 .parsers = {kArpTable},
                 .fallback_text = "display arp"}),
      on_demand({arp, "nd", "display ipv6 neighbors", {kVrpNd}}),
      on_demand({macs, "macs", "display mac-address", {kMacTable}}),
      own_chassis("display lldp local", kOwnIdentity),
      esn_command(),
      saved(neighbors, "display lldp neighbor brief", {kVrpTable}),
      on_demand({bgp, "bgp", "display bgp peer verbose", {kBgpDetail}}),
      on_demand({bgp, "bgp6", "display bgp ipv6 peer verbose", {kBgpDetail}}),
      on_demand({bgp, "bgp-unnumbered", "display bgp unnumbered peer verbose", {kBgpDetail}}),
      saved(bgp, "display bgp peer", {kBgpPeerTable}),
  };
  return driver;
}

}  // namespace zaudit
