#include "collectors/formats/ports/formats.h"

namespace zaudit {

std::vector<Format> port_formats() {
  std::vector<Format> all;
  for (const auto family : {linux_port_formats, ethtool_formats, nvidia_port_formats,
                            openconfig_port_formats, snmp_port_formats}) {
    for (const Format& format : family()) all.push_back(format);
  }
  return all;
}

}  // namespace zaudit
