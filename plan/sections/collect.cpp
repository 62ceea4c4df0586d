#include "plan/sections/sections.h"

namespace zaudit {

void read_collect_section(const YamlNode& /*node*/, Plan& /*plan*/) {}

}  // namespace zaudit
