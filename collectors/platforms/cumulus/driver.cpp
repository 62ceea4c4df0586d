#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "collectors/lldp/formats.h"
#include "collectors/platforms/cumulus/formats.h"
#include "collectors/platforms/driver.h"
#include "collectors/platforms/linux/scripts.h"
#include "collectors/readers/own_identity.h"

namespace zaudit {
namespace {

std::string nvue_complaint(JsonValue reply) {
  return std::string(reply["detail"].string());
}

/// The whole of /interface can crash a switch with many ports, so each request names its fields.
/// None uses `view`: the first releases lack it, and might answer with everything.
std::string nvue_interface_fields(std::string_view fields) {
  return fmt::format("/nvue_v1/interface?rev=operational&include=/*/{}",
                     fmt::join(split_words(fields), "&include=/*/"));
}

DeviceCommand nvue_neighbors_command() {
  return {
      .table = TableKind::neighbors,
      .name = "neighbors",
      .text = nvue_interface_fields(
          "type ifindex description link/state link/oper-status link/admin-status link/speed "
          "link/mtu link/fec link/mac link/mac-address link/stats/carrier-transitions "
          "link/stats/in-bytes link/stats/out-bytes lldp/neighbor"),
      .parsers = {kNvueJson},
      .summary = "/nvue_v1/interface?rev=operational&include=PORT-FIELDS",
      .fallback_text = "/nvue_v1/interface?rev=operational&include=/*/type,/*/link/state,/*/lldp"};
}

DeviceCommand nvue_modules_command() {
  std::string fields;
  for (const auto field : split_words("vendor-name vendor-pn vendor-sn cable-type cable-length")) {
    fields += fmt::format("pluggable/{0} transceiver/{0} ", field);
  }
  DeviceCommand command = optics("optics", nvue_interface_fields(fields), {kNvueInterfaces});
  command.summary = "/nvue_v1/interface?rev=operational&include=MODULE-FIELDS";
  return command;
}

/// Cumulus Linux 5.0 has the neighbours right under `lldp`.
std::string_view nvue_neighbors_elsewhere(JsonValue reply) {
  const auto has_neighbor = [](const JsonMember& port) {
    return !nvue_neighbors_in(port.value).members().empty();
  };
  if (std::ranges::any_of(reply.members(), has_neighbor)) return "";
  return "/nvue_v1/interface?rev=operational&include=/*/lldp";
}

DeviceCommand syseeprom_command() {
  DeviceCommand command = own_serial(
      shell_script("t=$(command -v decode-syseeprom) && $ZAUDIT_SUDO $t; true"), kOwnIdentity);
  command.summary = "decode-syseeprom";
  return command;
}

/// Cumulus Linux 5.9 moved the serial up a level. Before that, the upper path lists the software.
DeviceCommand nvue_serial_command() {
  DeviceCommand command = own_serial("/nvue_v1/platform/hardware", kOwnIdentityJson);
  command.fallback_text = "/nvue_v1/platform";
  return command;
}

}  // namespace

Driver cumulus_driver() {
  using enum TableKind;
  Driver driver{.ssh = {.login = Login::unix_shell,
                        .version_command = "cat /etc/os-release",
                        .version_line = "ID=cumulus"},
                .api = Api{.via = Via::nvue,
                           .port = 8765,
                           .complaint = nvue_complaint,
                           .name_command = "/nvue_v1/system",
                           .neighbors_elsewhere = nvue_neighbors_elsewhere}};
  driver.commands = {
      lldpcli_command(),
      ip_link_command(),
      sysfs_command(),
      ethtool_counters_command(),
      ethtool_modules_command(),
      {.table = ports,
       .name = "fec-counters",
       .text = shell_script("t=$(command -v l1-show) || t=l1-show; $ZAUDIT_SUDO $t all -p"),
       .parsers = {kL1Show},
       .when = When::health,
       .summary = "l1-show all -p"},
      over(Via::nvue, nvue_neighbors_command()),
      over(Via::nvue, nvue_modules_command()),
      syseeprom_command(),
      over(Via::nvue, nvue_serial_command()),
      ip_neigh_command(),
      bridge_fdb_command(),
      over(Via::nvue,
           on_demand({macs, "macs", "/nvue_v1/bridge/domain/br_default/mac-table", {kNvueMacs}})),
      saved(neighbors, "nv show interface lldp[-detail]", {kNvueTable}),
      saved(neighbors, "nv show interface lldp -o json|yaml", {kNvueJson}),
      saved(neighbors, "nv show interface PORT lldp neighbor [-o json|yaml]",
            {kNvuePort, kNvuePortJson}),
      saved(neighbors, "net show lldp [json]", {kNcluTable, kLldpdJson}),
      saved(neighbors, "net show interface all json", {kNcluJson}),
      saved(ports, "net show interface all json", {kNcluInterfaces}),
      saved(ports, "nv show interface -o json", {kNvueInterfaces}),
  };
  std::ranges::move(linux_routing_commands(RouteSource::frr), std::back_inserter(driver.commands));
  driver.write_config = write_cumulus_config;
  return driver;
}

}  // namespace zaudit
