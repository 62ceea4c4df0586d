#pragma once

#include <vector>

#include "collectors/formats/format.h"

// The formats of port tables. One file holds those of each family.
namespace zaudit {

std::vector<Format> linux_port_formats();
std::vector<Format> nvidia_port_formats();
std::vector<Format> sonic_port_formats();
std::vector<Format> eos_port_formats();
std::vector<Format> nxos_port_formats();
std::vector<Format> junos_port_formats();
std::vector<Format> comware_port_formats();
std::vector<Format> openconfig_port_formats();
std::vector<Format> snmp_port_formats();

}  // namespace zaudit
