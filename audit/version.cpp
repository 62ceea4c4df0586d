#include "audit/version.h"

namespace zaudit {

const char* version() {
  return ZAUDIT_VERSION;
}

}  // namespace zaudit
