#include "collectors/formats/format.h"

namespace zaudit {

std::vector<Format> pci_formats() {
  return {};
}

}  // namespace zaudit
