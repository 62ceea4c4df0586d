#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "base/enum_names.h"
#include "io/table.h"
#include "model/plan/plan.h"
#include "plan/lists/cell_template.h"
#include "plan/lists/headings.h"

// Which column of a table holds what.
namespace zaudit {

/// Past the end of every row, so that its text is always empty.
constexpr size_t kNoColumn = SIZE_MAX;

template <NamedEnum Field>
class ColumnIndexes {
 public:
  ColumnIndexes() { indexes_.fill(kNoColumn); }
  size_t& operator[](Field field) { return indexes_[static_cast<size_t>(field)]; }
  const size_t& operator[](Field field) const { return indexes_[static_cast<size_t>(field)]; }

 private:
  std::array<size_t, enum_names(Field{}).size()> indexes_;
};

/// A column that names a place, and is none of ours.
struct PlaceColumn {
  size_t column = 0;
  std::string_view word;  // empty where only its position tells that it is a place
  std::optional<size_t> side;
  bool in_port_name = false;
};

struct ListColumns {
  std::array<ColumnIndexes<EndColumn>, 2> ends;
  ColumnIndexes<CableColumn> cable;
  std::vector<PlaceColumn> places;
  /// Each stands in for the column of ours whose index is its own.
  std::vector<CellTemplate> templates;
  /// Each row is a port, which may have no peer.
  bool lists_ports = false;
  /// A column headed only "Cable" holds labels in some sheets, and "Power" or "DAC" in others.
  bool label_may_be_type = false;
  /// Set where two columns could both be an end's device or port: what to tell the user.
  std::string ambiguity;
  size_t ambiguous_column = kNoColumn;

  /// Those of a_device, a_port, b_device and b_port that it lacks.
  std::vector<std::string> lacking() const;
};

/// "a_device".
std::string own_header(size_t side, EndColumn field);

/// Calls visit(our name, its index in `columns`) for each of our columns.
template <class Columns, class Visitor>
void for_each_own_column(Columns& columns, Visitor visit) {
  for (size_t side = 0; side < 2; ++side) {
    for (size_t i = 0; i < enum_names(EndColumn{}).size(); ++i) {
      const auto field = static_cast<EndColumn>(i);
      visit(own_header(side, field), columns.ends[side][field]);
    }
  }
  for (size_t i = 0; i < enum_names(CableColumn{}).size(); ++i) {
    const auto field = static_cast<CableColumn>(i);
    visit(std::string(name_of(field)), columns.cable[field]);
  }
}

/// The plan's `columns`: our column's name to the file's header, or to a template of headers.
using ColumnMap = std::map<std::string, std::string>;

/// Throws Error where the map names a column that we do not have.
void check_column_map(std::string_view file, const ColumnMap& mapped);

/// The key of each cell, as far as the last that has one.
std::vector<std::string> header_keys(const SheetRow& header);
/// The column of the first of `words` that is among the keys, or kNoColumn.
size_t column_headed(const std::vector<std::string>& keys, std::string_view words);

/// For `plan show`.
TableColumns columns_in_words(const ListColumns& columns, const SheetRow& header);

}  // namespace zaudit
