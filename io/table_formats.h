#pragma once

#include "io/table.h"

// The readers behind read_table.
namespace zaudit {

/// `text` is UTF-8.
void read_csv(std::string_view file, std::string_view text, const RowVisitor& visit);
void read_xlsx(std::string_view file, std::string_view bytes, const RowVisitor& visit);

}  // namespace zaudit
