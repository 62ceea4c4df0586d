#include "collectors/formats/pci/formats.h"

namespace zaudit {

std::vector<Format> pci_formats() {
  return {sysfs_pci_format(), nvidia_smi_format(), nccl_format(), hwloc_format()};
}

}  // namespace zaudit
