#include "collectors/formats/format.h"

namespace zaudit {

std::vector<Format> port_formats() {
  return {};
}

}  // namespace zaudit
