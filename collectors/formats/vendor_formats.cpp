#include "collectors/formats/neighbors/formats.h"

namespace zaudit {

std::vector<Format> vendor_formats() {
  std::vector<Format> all;
  for (const auto family :
       {aoscx_neighbor_formats, cisco_neighbor_formats, comware_neighbor_formats,
        cumulus_neighbor_formats, eos_neighbor_formats, icos_neighbor_formats,
        junos_neighbor_formats, lldp_mib_formats, lldptool_formats, os10_neighbor_formats,
        sonic_neighbor_formats, srlinux_neighbor_formats, vrp_neighbor_formats,
        yang_neighbor_formats}) {
    for (const Format& format : family()) all.push_back(format);
  }
  return all;
}

}  // namespace zaudit
