#include <fmt/format.h>

#include "collectors/formats/commands.h"
#include "collectors/formats/pci/formats.h"

namespace zaudit {

std::vector<DeviceCommand> pci_commands(std::string_view platform) {
  if (platform != "linux") return {};
  // For each display, network or accelerator function: its path, which spells the bridges above
  // it, then its files. A container with no NIC of its own lists nothing, since the PCI tree that
  // it sees is another host's.
  constexpr std::string_view kScript =
      "set -- /sys/class/net/*/device; [ -e \"$1\" ] && for d in /sys/bus/pci/devices/*; do "
      "read -r c <\"$d/class\" || continue; "
      "case $c in 0x02*|0x03*|0x12*) ;; *) continue;; esac; "
      "[ -e \"$d/physfn\" ] && continue; cd -P \"$d\" || continue; echo \"function:$PWD\"; "
      "grep -Hs . class vendor device numa_node current_link_speed current_link_width "
      "max_link_speed max_link_width infiniband/*/fw_ver net/*/ifindex net/*/phys_port_name "
      "virtio*/net/*/ifindex; done 2>/dev/null";
  return {{"pci",
           fmt::format("sh -c 'echo {}; {}; echo {}'", kPciListingStart, kScript, kPciListingEnd)}};
}

}  // namespace zaudit
