#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "plan/lists/column_finder.h"
#include "plan/lists/formats.h"
#include "plan/lists/infiniband_rows.h"
#include "plan/lists/merged_cells.h"
#include "plan/lists/row_places.h"
#include "plan/lists/stray_cables.h"
#include "plan/lists/table_row.h"

namespace zaudit {
namespace {

constexpr size_t kMostRowsAboveHeader = 100;

/// Reads the rows of a table as they come, each sheet under its own header.
class TableListReader {
 public:
  TableListReader(const ListSource& source, std::string_view bytes, ListBuilder& builder)
      : source_(source), builder_(builder), ufm_names_(builder.file(), bytes) {}

  void read_row(const SheetRow& row) {
    if (sheets_.empty() || row.sheet != sheets_.back().name) start_sheet(row.sheet);
    SheetState& sheet = sheets_.back();
    if (sheet.columns) {
      read_cable(row, sheet);
      return;
    }
    if (sheet.device_columns) {
      const ListedDevice device = listed_device(row, *sheet.device_columns);
      device_rows_.push_back(
          {sheets_.size() - 1,
           row.number,
           {device.name, device.role, device.platform, device.rack, device.unit}});
    }
    // A title block can look like the header of a sheet of devices, so the search goes on.
    if (++sheet.rows_searched <= kMostRowsAboveHeader) seek_header(row, sheet);
    // Text is one sheet, so nothing further down can be a table.
    if (row.sheet.empty() && sheet.rows_searched > kMostRowsAboveHeader) refuse_without_header();
    if (!sheet.columns && is_wanted(sheet) && !row.text(0).starts_with('#') &&
        sheet.rows_searched <= kMostRowsAboveHeader) {
      strays_.keep_row(row, "no header of a cable list stands above it");
    }
  }

  void finish() {
    if (std::ranges::none_of(sheets_, [](const SheetState& sheet) { return !!sheet.columns; })) {
      refuse_without_header();
    }
    std::set<std::string> refused;
    for (const SheetState& sheet : sheets_) {
      if (sheet.columns) sheet.merges.finish(sheet.name, *sheet.columns, builder_);
      if (sheet.lacking.size() == 1) refused.insert(sheet.name);
      const bool of_devices = sheet.device_columns && sheet.lacking.size() > 1;
      if (sheet.columns || of_devices || !is_wanted(sheet)) continue;
      // Passing over a sheet of cables in silence would leave them unchecked.
      const bool near = sheet.lacking.size() <= 2;
      const bool tabular = near || sheet.header.cells.size() >= 4;
      builder_.report(sheet.lacking.size() == 1 ? Severity::error
                      : tabular                 ? Severity::warning
                                                : Severity::info,
                      "sheet-not-read",
                      near ? lack_of(sheet) : "it has no header of a cable list, and is not read",
                      near ? sheet.header.place() : "sheet " + sheet.name);
    }
    strays_.report(refused, builder_);
    for (const auto& [sheet, number, cells] : device_rows_) {
      if (sheets_[sheet].columns) continue;
      builder_.move_to(sheets_[sheet].row_prefix, number);
      builder_.describe_device({cells[0], cells[1], cells[2], cells[3], cells[4]});
    }
  }

 private:
  struct SheetState {
    std::string name;
    std::string row_prefix;
    std::optional<ListColumns> columns;
    std::optional<ColumnIndexes<EndColumn>> device_columns;
    size_t rows_searched = 0;
    SheetRow header;  // until `columns` is set, the likeliest row so far
    std::vector<std::string> header_keys;
    std::vector<std::string> lacking = ListColumns().lacking();
    MergedCells merges;
    RowPlaces places;
  };
  struct DeviceRow {
    size_t sheet = 0;
    size_t number = 0;
    std::array<Text, 5> cells;
  };

  bool is_wanted(const SheetState& sheet) const {
    return source_.sheet.empty() || equal_ignoring_case(trim(sheet.name), source_.sheet);
  }

  void start_sheet(const std::string& name) {
    sheets_.push_back({name, name.empty() ? "row " : fmt::format("sheet {}, row ", name)});
    above_ = {};
  }

  void seek_header(const SheetRow& row, SheetState& sheet) {
    const ListColumns columns = find_list_columns(row, above_, source_.columns);
    const SheetRow above = std::exchange(above_, row);
    const std::vector<std::string> lacking = columns.lacking();
    if (!row.sheet.empty() && lacking.size() > 2 && !sheet.device_columns) {
      sheet.device_columns = find_device_columns(row);
    }
    if (!is_wanted(sheet)) return;
    if (!columns.ambiguity.empty() && lacking.size() <= 1) {
      throw Error(builder_.file(), row.place(columns.ambiguous_column),
                  columns.ambiguity + "; say which under `columns` in a YAML plan");
    }
    if (lacking.size() < sheet.lacking.size() ||
        (lacking.size() == sheet.lacking.size() && sheet.header.cells.size() < 4)) {
      sheet.header = row;
      sheet.lacking = lacking;
    }
    if (!lacking.empty()) return;
    take_header(row, above, columns, sheet);
    require_mapped_headers(row, columns);
  }

  void take_header(const SheetRow& row, const SheetRow& above, const ListColumns& columns,
                   SheetState& sheet) {
    SheetRow both = row;
    for (size_t column = 0; column < both.cells.size(); ++column) {
      if (both.text(column).empty() && column > 0) both.cells[column].text = above.text(column);
    }
    TableColumns words = columns_in_words(columns, both);
    words.file = builder_.file();
    builder_.note_columns(std::move(words));
    sheet.places = {};
    sheet.columns = columns;
    sheet.header = row;
    sheet.header_keys = header_keys(row);
    // A second table beside the first has the same headings, and its rows must show as not read.
    std::set<size_t> used;
    std::set<std::string> keys;
    for (const auto& end : sheet.columns->ends) {
      for (const size_t column : {end[EndColumn::device], end[EndColumn::port]}) {
        used.insert(column);
        keys.insert(header_key(sheet.header.text(column)));
      }
    }
    for (size_t column = 0; column < sheet.header.cells.size(); ++column) {
      std::string& heading = sheet.header.cells[column].text;
      if (!used.contains(column) && keys.contains(header_key(heading))) heading.clear();
    }
  }

  void require_mapped_headers(const SheetRow& row, const ListColumns& columns) {
    for (const auto& [name, header] : source_.columns) {
      const std::string key = header_key(header);
      const auto is_it = [&](const SheetCell& cell) { return header_key(cell.text) == key; };
      if (is_template(header, row)
              ? std::ranges::count(columns.templates, name, &CellTemplate::name) > 0
              : std::ranges::any_of(row.cells, is_it))
        continue;
      builder_.report(
          Severity::warning, "column-not-found",
          fmt::format("no column is headed \"{}\", which `columns` gives for {}", header, name),
          row.place());
    }
  }

  static std::string lack_of(const SheetState& sheet) {
    std::vector<std::string> headers;
    for (size_t column = 0; column < sheet.header.cells.size(); ++column) {
      const std::string_view text = sheet.header.text(column).substr(0, 40);
      if (!text.empty())
        headers.push_back(fmt::format("\"{}\"", fmt::join(split_words(text), " ")));
    }
    return fmt::format(
        "found no column for {} among {}; use those names, or map yours under `columns` in a YAML "
        "plan",
        list_of(sheet.lacking), list_of(headers, 12));
  }

  [[noreturn]] void refuse_without_header() const {
    const SheetState* best = nullptr;
    std::vector<std::string> names;
    for (const SheetState& sheet : sheets_) {
      if (!sheet.name.empty()) names.push_back(sheet.name);
      if (is_wanted(sheet) && (best == nullptr || sheet.lacking.size() < best->lacking.size())) {
        best = &sheet;
      }
    }
    if (best != nullptr) throw Error(builder_.file(), best->header.place(), lack_of(*best));
    if (sheets_.empty()) throw Error(builder_.file(), "", "it is empty");
    throw Error(
        builder_.file(), "",
        fmt::format("it has no sheet \"{}\"; {}", source_.sheet,
                    names.empty() ? "it is not a workbook" : "it has " + list_of(names, 12)));
  }

  /// Whether the row heads the table again, as each page or pasted block may.
  bool restarts_table(const SheetRow& row, const ListedCable& cable, SheetState& sheet) {
    const size_t port = sheet.columns->ends[0][EndColumn::port];
    if (has_numbered_ports(cable) && row.text(port) != sheet.header.text(port)) return false;
    if (!may_be_list_header(row, source_.columns)) return false;
    const ListColumns columns = find_list_columns(row, {}, source_.columns);
    if (!columns.lacking().empty() || !columns.ambiguity.empty()) return false;
    // The same header again keeps its meaning, which the row above the first may have given it.
    if (header_keys(row) != sheet.header_keys) take_header(row, {}, columns, sheet);
    return true;
  }

  /// Whether the row is no cable. Whatever may have been meant as one is told.
  bool passes_over(const SheetRow& row, const ListedCable& cable, SheetState& sheet) {
    if (is_comment(row, cable)) {
      if (looks_like_cable(cable)) builder_.leave_out("commented out");
      return true;
    }
    if (is_remark(row, cable, builder_)) {
      if (is_undecided(row, *sheet.columns)) builder_.leave_out("still to be decided");
      if (const std::string_view title = first_name_in(cable); !title.empty()) {
        builder_.report(Severity::info, "row-not-read",
                        fmt::format("\"{}\" is taken for a title or a note", title.substr(0, 60)));
      }
      strays_.keep_row(row, "it is not in the header's columns");
    } else if (!restarts_table(row, cable, sheet)) {
      return false;
    }
    sheet.merges.interrupt();
    return true;
  }

  void read_cable(const SheetRow& row, SheetState& sheet) {
    ListedCable cable = listed_cable(row, *sheet.columns, filled_);
    builder_.move_to(sheet.row_prefix, row.number);
    if (passes_over(row, cable, sheet)) return;
    sheet.merges.fill(row, *sheet.columns, cable);
    sheet.places.read(row, sheet.header, *sheet.columns, cable);
    strays_.keep_rest(row, sheet.header);
    if (is_port_without_peer(row, *sheet.columns, cable)) {
      builder_.leave_out("having no peer", "port");
      return;
    }
    if (const auto reason = reason_to_leave_out(row, *sheet.columns, cable, builder_);
        !reason.empty()) {
      builder_.leave_out(reason);
      return;
    }
    if (!ufm_names_.read(row, sheet.header_keys, cable, builder_)) {
      builder_.leave_out("links inside a switch");
      return;
    }
    if (cable.status == CableStatus::decommissioned || !builder_.is_wanted(cable) ||
        !report_spoiled_ends(row, sheet.header, *sheet.columns, builder_)) {
      builder_.add_cable(cable);
    }
  }

  const ListSource& source_;
  ListBuilder& builder_;
  std::vector<SheetState> sheets_;
  SheetRow above_;
  std::vector<std::string> filled_;
  UfmNames ufm_names_;
  StrayCables strays_;
  std::vector<DeviceRow> device_rows_;
};

}  // namespace

void read_table_list(const ListSource& source, std::string_view bytes, ListBuilder& builder) {
  check_column_map(builder.file(), source.columns);
  TableListReader reader(source, bytes, builder);
  read_table(builder.file(), bytes, [&](const SheetRow& row) { reader.read_row(row); });
  reader.finish();
}

}  // namespace zaudit
