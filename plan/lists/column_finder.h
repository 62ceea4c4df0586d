#pragma once

#include <optional>

#include "plan/lists/columns.h"

// Tells a table's columns from its header.
namespace zaudit {

/// Reads a row as a cable list's header. The row `above` may name the sides: "Source" over
/// "Device" and "Port".
ListColumns find_list_columns(const SheetRow& header, const SheetRow& above,
                              const ColumnMap& mapped);

/// A quick test that spares nearly every row of cables the search for columns.
bool may_be_list_header(const SheetRow& row, const ColumnMap& mapped);

/// Reads a row as the header of a sheet of devices, if it is one.
std::optional<ColumnIndexes<EndColumn>> find_device_columns(const SheetRow& header);

}  // namespace zaudit
