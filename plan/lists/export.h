#pragma once

#include <ostream>
#include <string_view>

#include "model/plan/plan.h"

namespace zaudit {

/// Writes a plan's cables in the format of that name: csv, xlsx, dot, netbox, json, ports or
/// addresses. Throws Error on a name that the format cannot spell.
void write_cable_list(std::ostream& out, const Plan& plan, std::string_view format);

}  // namespace zaudit
