#pragma once

#include <set>
#include <string>
#include <vector>

#include "io/table.h"
#include "plan/lists/list_builder.h"

namespace zaudit {

/// Finds cables in the parts of a table that are not read, where they would go unchecked: above
/// the header, beside the columns, on a sheet with no header, or run together in one cell.
class StrayCables {
 public:
  /// Keeps a row that gave no cable. `where` ends the sentence "this looks like a cable, but".
  void keep_row(const SheetRow& row, std::string_view where);
  /// Keeps what a cable's row holds under no heading, and the further lines of its cells.
  void keep_rest(const SheetRow& row, const SheetRow& header);

  /// Once the list is read: reports what names two ports like the list's, and is not in it.
  void report(const std::set<std::string>& sheets_left_out, ListBuilder& builder) const;

 private:
  struct Stray {
    SheetRow row;  // its cells are the words
    std::string_view where;
    bool prose = false;
  };

  void keep(const SheetRow& row, const std::vector<std::string_view>& texts,
            std::string_view where);

  std::vector<Stray> strays_;
  size_t words_ = 0;
};

}  // namespace zaudit
