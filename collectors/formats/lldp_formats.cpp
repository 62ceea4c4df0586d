#include "collectors/formats/format.h"

namespace zaudit {

std::vector<Format> lldp_formats() {
  return {};
}

}  // namespace zaudit
