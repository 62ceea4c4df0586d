#include "collectors/formats/commands.h"

namespace zaudit {

std::vector<DeviceCommand> pci_commands(std::string_view /*platform*/) {
  return {};
}

}  // namespace zaudit
