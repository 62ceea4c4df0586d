#pragma once

#include <array>
#include <string>
#include <vector>

#include "plan/lists/columns.h"
#include "plan/lists/list_builder.h"

namespace zaudit {

/// A CSV file keeps only the top cell of each merge. This fills the blank devices and racks of one
/// table from above, and tells them from cells that were forgotten.
class MergedCells {
 public:
  /// Takes the table's cables in order. What it fills in lasts until the next call.
  void fill(const SheetRow& row, const ListColumns& columns, ListedCable& cable);
  /// No merge reaches past a title or a header.
  void interrupt();
  /// Reports as half cables the lone blanks that the whole column shows to be no merges.
  void finish(const std::string& sheet, const ListColumns& columns, ListBuilder& builder) const;

 private:
  struct Side {
    std::string device;     // the last one written out
    bool repeated = false;  // it was written twice running, so it heads no merge
    size_t run = 0;         // the blanks filled since
    size_t blanks = 0;
    size_t repeats = 0;
    size_t first_blank_row = 0;
    std::vector<size_t> lone_blank_rows;
    std::string rack;
    bool racks_merged = false;
    bool racks_repeated = false;
  };

  static void fill_device(size_t row, Side& side, ListedEnd& end);
  static void note_device(std::string_view name, Side& side);
  static void fill_rack(std::string_view written, bool same_device, Side& side, ListedEnd& end);

  std::array<Side, 2> sides_;
  size_t rows_ = 0;
};

}  // namespace zaudit
