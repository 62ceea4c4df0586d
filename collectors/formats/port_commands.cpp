#include "collectors/formats/commands.h"

namespace zaudit {

std::vector<DeviceCommand> port_commands(std::string_view /*platform*/) {
  return {};
}

}  // namespace zaudit
