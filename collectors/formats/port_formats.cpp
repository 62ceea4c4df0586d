#include "collectors/formats/ports/formats.h"

namespace zaudit {

std::vector<Format> port_formats() {
  std::vector<Format> all;
  for (const auto family :
       {linux_port_formats, ethtool_formats, nvidia_port_formats, sonic_port_formats,
        eos_port_formats, nxos_port_formats, status_table_formats, junos_port_formats,
        comware_port_formats, vrp_port_formats, openconfig_port_formats, snmp_port_formats}) {
    for (const Format& format : family()) all.push_back(format);
  }
  return all;
}

}  // namespace zaudit
