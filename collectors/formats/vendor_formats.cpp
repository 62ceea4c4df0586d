#include "collectors/formats/format.h"

namespace zaudit {

std::vector<Format> vendor_formats() {
  return {};
}

}  // namespace zaudit
