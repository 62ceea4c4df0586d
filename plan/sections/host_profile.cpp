#include "plan/sections/sections.h"

namespace zaudit {

void read_host_profile(const YamlNode& /*node*/, Plan& /*plan*/) {}

}  // namespace zaudit
