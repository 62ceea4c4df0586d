#pragma once

#include <string>
#include <string_view>

#include "plan/lists/list_builder.h"

// One reader for each kind of cable list. Each throws Error where it cannot read the list at all.
namespace zaudit {

/// CSV, TSV or xlsx.
void read_table_list(const ListSource& source, std::string bytes, ListBuilder& builder);

}  // namespace zaudit
