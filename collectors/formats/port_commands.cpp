#include <fmt/format.h>

#include "collectors/formats/commands.h"

namespace zaudit {
namespace {

/// The script must hold no single quote. It never runs under sudo itself, which would take a rule
/// that grants a root shell: $ZAUDIT_SUDO, where it is set, goes before the programs that need it.
std::string shell_script(std::string_view script) {
  return fmt::format("sh -c 'PATH=$PATH:/usr/sbin:/sbin:/usr/cumulus/bin; {}'", script);
}

/// Runs `body` with $p set to each port that is not a virtual function, a container's veth or
/// the like. Switch ports have no `device` in sysfs.
std::string for_each_port(std::string_view body) {
  return fmt::format(
      "for d in /sys/class/net/*; do p=${{d##*/}}; "
      "case $p in swp*.*) continue;; swp*) ;; *) [ -e \"$d/device\" ] || continue;; esac; "
      "[ -e \"$d/device/physfn\" ] && continue; {} done",
      body);
}

std::vector<DeviceCommand> kernel_commands() {
  const std::string sysfs =
      "n=/sys/class/net; grep -Hs . /proc/uptime $n/*/speed $n/*/device/uevent "
      "$n/*/device/physfn/vendor $n/*/device/infiniband/*/node_type; true";
  const std::string link = for_each_port(
      "ethtool -I --show-fec \"$p\" || ethtool --show-fec \"$p\"; "
      "echo \"Statistics for $p:\"; "
      "ethtool -S \"$p\" | grep -E \"x_bytes_phy|rx_crc_errors_phy|HwIf.*(Octets|Dot3FrameErr)\";");
  const std::string optics = for_each_port(
      "m=$($ZAUDIT_SUDO ethtool -m \"$p\") && printf \"Module for %s:\\n%s\\n\" \"$p\" \"$m\" && "
      "any=1;");
  return {{"ports", shell_script("ip -j -d -s -s link show")},
          {"sysfs", shell_script(sysfs)},
          {"counters", shell_script(link + " 2>/dev/null; command -v ethtool >/dev/null")},
          {"optics", shell_script("any=; " + optics + " 2>/dev/null; [ -n \"$any\" ]")}};
}

/// Prints {"mlxlink": {PORT: what mlxlink says, ...}}, or fails where no port answers.
DeviceCommand mlxlink_command() {
  const std::string ports = for_each_port(
      "grep -qs DRIVER=mlx5_core \"$d/device/uevent\" || continue; "
      "a=$(readlink -f \"$d/device\"); j=$($ZAUDIT_SUDO $t -d \"${a##*/}\" -m -c --json); "
      "case $j in \"{\"*\"}\") all=\"$all${all:+,}\\\"$p\\\":$j\";; esac;");
  return {"mlxlink",
          shell_script("t=$(command -v mlxlink || command -v mstlink) || exit 1; all=; " + ports +
                       " 2>/dev/null; [ -n \"$all\" ] && printf \"{\\\"mlxlink\\\":{%s}}\\n\" "
                       "\"$all\"")};
}

}  // namespace

std::vector<DeviceCommand> port_commands(std::string_view platform) {
  if (platform == "cumulus") {
    std::vector<DeviceCommand> commands = kernel_commands();
    commands.push_back(
        {"fec-counters", shell_script("t=$(command -v l1-show) && $ZAUDIT_SUDO $t all -p")});
    return commands;
  }
  if (platform == "linux") {
    std::vector<DeviceCommand> commands = kernel_commands();
    commands.push_back(mlxlink_command());
    return commands;
  }
  if (platform == "sonic") {
    return {{"ports", "show interfaces status"},
            {"uptime", "grep -H . /proc/uptime"},
            {"flaps", "sonic-db-dump -n APPL_DB -y -k 'PORT_TABLE:*'"},
            {"counters", "show interfaces counters"},
            {"fec", "show interfaces fec status"},
            {"fec-counters", "show interfaces counters fec-stats"},
            {"optics", "show interfaces transceiver eeprom --dom"}};
  }
  if (platform == "eos") {
    return {{"ports", "show interfaces | json"},
            {"status", "show interfaces status | json"},
            {"uptime", "show version | json"},
            {"lldp-ports", "show lldp | json"},
            {"fec", "show interfaces phy detail | json"},
            {"optics", "show interfaces transceiver dom thresholds | json"},
            {"modules", "show inventory | json"}};
  }
  if (platform == "nxos") {
    return {{"ports", "show interface | json"},
            {"uptime", "show version | json"},
            {"lldp-ports", "show lldp all"},
            {"optics", "show interface transceiver details | json"}};
  }
  if (platform == "junos") {
    return {{"ports", "show interfaces extensive | display xml | no-more"},
            {"uptime", "show system uptime | display xml | no-more"},
            {"lldp-ports", "show lldp local-information | display xml | no-more"},
            {"optics", "show interfaces diagnostics optics | display xml | no-more"}};
  }
  if (platform == "comware") {
    return {{"ports", "display interface"},
            {"uptime", "display version"},
            {"lldp-ports", "display lldp status"},
            {"optics", "display transceiver diagnosis interface"},
            {"modules", "display transceiver interface"},
            {"serials", "display transceiver manuinfo interface"}};
  }
  if (platform == "vrp") return {{"ports", "display interface brief"}};
  return {};
}

}  // namespace zaudit
