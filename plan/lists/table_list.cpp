#include <fmt/format.h>

#include <algorithm>

#include "model/error.h"
#include "model/spelling.h"
#include "plan/lists/cell_values.h"
#include "plan/lists/columns.h"
#include "plan/lists/formats.h"
#include "plan/lists/merged_cells.h"
#include "plan/lists/stray_cables.h"

namespace zaudit {
namespace {

constexpr size_t kMostRowsAboveHeader = 100;
constexpr size_t kMostListSheets = 4096;

bool opens_with(std::string_view text, std::string_view start) {
  return equal_ignoring_case(text.substr(0, start.size()), start);
}

ListedDevice listed_device(const SheetRow& row, const ColumnIndexes<EndColumn>& columns) {
  const auto cell = [&](EndColumn field) { return unless_placeholder(row.text(columns[field])); };
  return {cell(EndColumn::device), cell(EndColumn::role), cell(EndColumn::platform),
          cell(EndColumn::rack), cell(EndColumn::unit)};
}

ListedCable listed_cable(const SheetRow& row, const ListColumns& columns) {
  const auto cell = [&](size_t column) { return unless_placeholder(row.text(column)); };
  const auto end = [&](const ColumnIndexes<EndColumn>& side) {
    return ListedEnd{listed_device(row, side), cell(side[EndColumn::port]),
                     cell(side[EndColumn::module_part])};
  };
  return {.ends = {end(columns.ends[0]), end(columns.ends[1])},
          .label = cell(columns.cable[CableColumn::label]),
          .speed = cell(columns.cable[CableColumn::speed]),
          .part = cell(columns.cable[CableColumn::part]),
          .shuffle = cell(columns.cable[CableColumn::shuffle])};
}

bool has_digit(std::string_view text) {
  return std::ranges::any_of(text, is_digit);
}

std::array<std::string_view, 4> names_in(const ListedCable& cable) {
  const auto& [a, b] = cable.ends;
  return {a.device.name, a.port, b.device.name, b.port};
}

bool is_whole_cable(const ListedCable& cable) {
  return std::ranges::count(names_in(cable), "") == 0;
}

/// A "#" in front of a cable may also start its label or number, or stand for a narrow column.
bool is_comment(const SheetRow& row, const ListedCable& cable) {
  const std::string_view first = row.text(0);
  if (!first.starts_with('#') || is_failed_formula(first)) return false;
  const auto names = names_in(cable);
  if (std::ranges::any_of(names, [&](auto name) { return name.data() == first.data(); })) {
    return true;
  }
  const bool numbered = parse_integer(trim(first.substr(1))).has_value();
  return !numbered && (first.starts_with("# ") || names[1].empty() || names[3].empty());
}

/// A section's title, a total, a footnote, or a row with nothing in the four columns that count.
bool is_remark(const SheetRow& row, const ListedCable& cable, const ListBuilder& builder) {
  const auto names = names_in(cable);
  const auto filled = 4 - std::ranges::count(names, "");
  if (filled > 2 || builder.has_device(names[0]) || builder.has_device(names[2])) return false;
  const auto words = split_words(row.text(0));
  const std::string word = words.empty() ? "" : header_key(words[0]);
  if (word == "total" || word == "totals" || word == "subtotal") return true;
  const bool has_ports = !names[1].empty() || !names[3].empty();
  if (std::ranges::none_of(names, has_digit) && (filled < 2 || !has_ports)) return true;
  const std::string_view first = *std::ranges::find_if_not(names, &std::string_view::empty);
  if (!contains(first, " ") && !first.ends_with(':')) return false;
  return !has_digit(first) || (filled == 1 && first != names[1] && first != names[3]) ||
         (filled == 1 && split_words(first).size() > 2);
}

/// Whether a row with no cable keeps a place for one.
bool is_undecided(const SheetRow& row, const ListColumns& columns) {
  return std::ranges::any_of(columns.ends, [&](const ColumnIndexes<EndColumn>& end) {
    const std::string_view device = row.text(end[EndColumn::device]);
    return device == "?" || equal_ignoring_case(device, "tbd");
  });
}

/// Why a row's cable is none of the audit's business; "" where it is.
std::string_view reason_to_leave_out(const SheetRow& row, const ListColumns& columns,
                                     const ListedCable& cable) {
  if (opens_with(row.text(columns.cable[CableColumn::status]), "decommission")) {
    return "being decommissioned";
  }
  const std::string_view protocol = row.text(columns.cable[CableColumn::protocol]);
  for (const std::string_view other : {"ib", "infiniband", "nvlink"}) {
    if (equal_ignoring_case(protocol, other)) return "InfiniBand or NVLink, which carry no LLDP";
  }
  for (const ListedEnd& end : cable.ends) {
    if (opens_with(end.device.role, "dcim.power") || opens_with(end.device.role, "dcim.console") ||
        opens_with(end.device.role, "circuits.")) {
      return "power, console or circuit cables";
    }
  }
  return "";
}

/// Reads the rows of a table as they come, each sheet under its own header.
class TableListReader {
 public:
  TableListReader(const ListSource& source, ListBuilder& builder)
      : source_(source), builder_(builder) {}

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
      const bool tabular = near || sheet.likeliest_header.cells.size() >= 4;
      builder_.report(sheet.lacking.size() == 1 ? Severity::error
                      : tabular                 ? Severity::warning
                                                : Severity::info,
                      "sheet-not-read",
                      near ? lack_of(sheet) : "it has no header of a cable list, and is not read",
                      near ? sheet.likeliest_header.place() : "sheet " + sheet.name);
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
    SheetRow likeliest_header;
    std::vector<std::string> lacking = ListColumns().lacking();
    MergedCells merges;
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
    if (sheets_.size() == kMostListSheets) {
      throw Error(builder_.file(), "", fmt::format("it has over {} sheets", kMostListSheets));
    }
    sheets_.push_back({name, name.empty() ? "row " : fmt::format("sheet {}, row ", name)});
    above_ = {};
  }

  void seek_header(const SheetRow& row, SheetState& sheet) {
    const ListColumns columns = find_list_columns(row, above_, source_.columns);
    above_ = row;
    const std::vector<std::string> lacking = columns.lacking();
    if (!row.sheet.empty() && lacking.size() > 2 && !sheet.device_columns) {
      sheet.device_columns = find_device_columns(row);
    }
    if (!is_wanted(sheet)) return;
    if (!columns.ambiguity.empty() && lacking.size() <= 1) {
      throw Error(builder_.file(), row.place(columns.ambiguous_column),
                  columns.ambiguity + "; say which under `columns` in a YAML plan");
    }
    if (lacking.empty()) {
      sheet.columns = columns;
      require_mapped_headers(row);
    }
    if (lacking.size() < sheet.lacking.size() ||
        (lacking.size() == sheet.lacking.size() && sheet.likeliest_header.cells.size() < 4)) {
      sheet.likeliest_header = row;
      sheet.lacking = lacking;
    }
    if (sheet.columns) forget_twin_headings(sheet);
  }

  /// A second table beside the first has the same headings, and its rows must show as not read.
  static void forget_twin_headings(SheetState& sheet) {
    std::set<size_t> used;
    std::set<std::string> keys;
    for (const auto& end : sheet.columns->ends) {
      for (const size_t column : {end[EndColumn::device], end[EndColumn::port]}) {
        used.insert(column);
        keys.insert(header_key(sheet.likeliest_header.text(column)));
      }
    }
    for (size_t column = 0; column < sheet.likeliest_header.cells.size(); ++column) {
      std::string& heading = sheet.likeliest_header.cells[column].text;
      if (!used.contains(column) && keys.contains(header_key(heading))) heading.clear();
    }
  }

  void require_mapped_headers(const SheetRow& row) {
    for (const auto& [name, header] : source_.columns) {
      const std::string key = header_key(header);
      const auto is_it = [&](const SheetCell& cell) { return header_key(cell.text) == key; };
      if (std::ranges::any_of(row.cells, is_it)) continue;
      builder_.report(
          Severity::warning, "column-not-found",
          fmt::format("no column is headed \"{}\", which `columns` gives for {}", header, name),
          row.place());
    }
  }

  static std::string lack_of(const SheetState& sheet) {
    std::vector<std::string> headers;
    for (size_t column = 0; column < sheet.likeliest_header.cells.size(); ++column) {
      const std::string_view text = sheet.likeliest_header.text(column).substr(0, 40);
      if (!text.empty()) headers.push_back(fmt::format("\"{}\"", text));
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
    if (best != nullptr)
      throw Error(builder_.file(), best->likeliest_header.place(), lack_of(*best));
    if (sheets_.empty()) throw Error(builder_.file(), "", "it is empty");
    throw Error(
        builder_.file(), "",
        fmt::format("it has no sheet \"{}\"; {}", source_.sheet,
                    names.empty() ? "it is not a workbook" : "it has " + list_of(names, 12)));
  }

  /// Whether the row heads the table again, as each page or pasted block may.
  bool restarts_table(const SheetRow& row, const ListedCable& cable, SheetState& sheet) const {
    const size_t port = sheet.columns->ends[0][EndColumn::port];
    if (has_digit(cable.ends[0].port) && has_digit(cable.ends[1].port) &&
        row.text(port) != sheet.likeliest_header.text(port)) {
      return false;
    }
    const ListColumns columns = find_list_columns(row, {}, source_.columns);
    if (!columns.lacking().empty() || !columns.ambiguity.empty()) return false;
    if (row.text(port) != sheet.likeliest_header.text(port)) {
      sheet.columns = columns;
      sheet.likeliest_header = row;
    }
    return true;
  }

  /// Reports a device or port that is not what its author typed, or not one port.
  bool is_spoiled(const SheetRow& row, size_t column, EndColumn field) {
    const std::string_view text = row.text(column);
    if (text.empty()) return false;
    if (row.cells[column].is_date || (field == EndColumn::port && looks_like_date(text))) {
      builder_.report(
          Severity::error, "date-cell",
          fmt::format("the spreadsheet has turned this {} into a date or time{}; format "
                      "the column as text and type it again",
                      name_of(field), row.cells[column].is_date ? "" : fmt::format(" ({})", text)),
          row.place(column));
    } else if (is_failed_formula(text)) {
      builder_.report(
          Severity::error, "formula-cell",
          fmt::format("{} is a formula without a result, not a {}", text, name_of(field)),
          row.place(column));
    } else if (field == EndColumn::port && contains(text, ",")) {
      builder_.report(Severity::error, "several-ports",
                      fmt::format("\"{}\" names several ports; give each link a row", text),
                      row.place(column));
    } else {
      return false;
    }
    return true;
  }

  /// Whether the row is no cable. Whatever may have been meant as one is told.
  bool passes_over(const SheetRow& row, const ListedCable& cable, SheetState& sheet) {
    if (is_comment(row, cable)) {
      if (is_whole_cable(cable) && has_digit(cable.ends[1].port)) {
        builder_.leave_out("commented out");
      }
      return true;
    }
    if (is_remark(row, cable, builder_)) {
      if (is_undecided(row, *sheet.columns)) builder_.leave_out("still to be decided");
      const auto names = names_in(cable);
      const auto* const title = std::ranges::find_if_not(names, &std::string_view::empty);
      if (title != names.end()) {
        builder_.report(Severity::info, "row-not-read",
                        fmt::format("\"{}\" is taken for a title or a note", title->substr(0, 60)));
      }
      strays_.keep_row(row, "it is not in the header's columns");
    } else if (!restarts_table(row, cable, sheet)) {
      return false;
    }
    sheet.merges.interrupt();
    return true;
  }

  void read_cable(const SheetRow& row, SheetState& sheet) {
    ListedCable cable = listed_cable(row, *sheet.columns);
    builder_.move_to(sheet.row_prefix, row.number);
    if (passes_over(row, cable, sheet)) return;
    sheet.merges.fill(row, *sheet.columns, cable);
    strays_.keep_rest(row, sheet.likeliest_header);
    if (const auto reason = reason_to_leave_out(row, *sheet.columns, cable); !reason.empty()) {
      builder_.leave_out(reason);
      return;
    }
    bool spoiled = false;
    for (size_t side = 0; side < 2; ++side) {
      for (const EndColumn field : {EndColumn::device, EndColumn::port}) {
        spoiled |= is_spoiled(row, sheet.columns->ends[side][field], field);
      }
      const ListedEnd& end = cable.ends[side];
      if (equal_ignoring_case(end.device.role, "dcim.frontport") ||
          equal_ignoring_case(end.device.role, "dcim.rearport")) {
        builder_.report(Severity::error, "patch-panel",
                        fmt::format("{}:{} is on a patch panel, which LLDP cannot see; list the "
                                    "path's two far ends, or read NetBox's API, which traces it",
                                    end.device.name, end.port));
        spoiled = true;
      }
    }
    if (!spoiled) builder_.add_cable(cable);
  }

  const ListSource& source_;
  ListBuilder& builder_;
  std::vector<SheetState> sheets_;
  SheetRow above_;
  StrayCables strays_;
  std::vector<DeviceRow> device_rows_;
};

}  // namespace

void read_table_list(const ListSource& source, std::string bytes, ListBuilder& builder) {
  check_column_map(builder.file(), source.columns);
  TableListReader reader(source, builder);
  read_table(builder.file(), std::move(bytes), [&](const SheetRow& row) { reader.read_row(row); });
  reader.finish();
}

}  // namespace zaudit
