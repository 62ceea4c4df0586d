// Broadcom ICOS and its relatives: show lldp remote-device all.
#include "collectors/formats/neighbors/columns.h"
#include "collectors/formats/neighbors/formats.h"

namespace zaudit {
namespace {

constexpr NeighborColumns kIcosColumns{.platform = "icos",
                                       .clue = "RemID",
                                       .port = "Interface",
                                       .name = "System Name",
                                       .port_id = "Port ID",
                                       .chassis_id = "Chassis ID",
                                       .number = "RemID",
                                       .blank_port = BlankPort::same_port,
                                       .lists_silent_ports = true};

}  // namespace

std::vector<Format> icos_neighbor_formats() {
  return {column_format<kIcosColumns>("icos-table")};
}

}  // namespace zaudit
