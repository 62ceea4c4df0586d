#include <fmt/format.h>

#include <algorithm>

#include "model/error.h"
#include "model/spelling.h"
#include "plan/lists/cell_values.h"
#include "plan/lists/columns.h"
#include "plan/lists/formats.h"

namespace zaudit {
namespace {

constexpr size_t kMostRowsAboveHeader = 100;
constexpr size_t kMostListSheets = 4096;

bool opens_with(std::string_view text, std::string_view start) {
  return equal_ignoring_case(text.substr(0, start.size()), start);
}

bool is_month(std::string_view word) {
  constexpr std::string_view kMonths =
      " jan feb mar apr may jun jul aug sep oct nov dec mrz mai okt dez ene abr ago dic ";
  return word.size() == 3 && contains(kMonths, " " + lower(word) + " ");
}

/// Whether a spreadsheet made this of a port such as 1/1: 1-Jan, Jan-01, 1/1/2026, 2026-01-01.
bool looks_like_date(std::string_view text) {
  if (text.size() < 5 || (!is_digit(text[0]) && !(text[3] == '-' && is_month(text.substr(0, 3))))) {
    return false;
  }
  if (contains(text, "月")) return true;
  std::string spaced(text);
  std::ranges::replace_if(spaced, [](char c) { return c == '-' || c == '/' || c == '.'; }, ' ');
  const auto words = split_words(spaced);
  const auto is_year = [](std::string_view word) {
    const int64_t year = parse_integer(word).value_or(0);
    return year >= 1900 && year < 2100;
  };
  return std::ranges::any_of(words, is_month) ||
         (words.size() >= 3 && (is_year(words[0]) || is_year(words[2])));
}

/// #REF!, #N/A and the like, or a formula that was never worked out.
bool is_failed_formula(std::string_view text) {
  return text.starts_with('=') ||
         (text.starts_with('#') && (text == "#N/A" || text.ends_with('!') || text.ends_with('?')));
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

/// A comment, a section's title, a total, or a row with nothing in the four columns that count.
bool is_remark(const SheetRow& row, const ListedCable& cable) {
  const auto& [a, b] = cable.ends;
  const std::array names = {a.device.name, a.port, b.device.name, b.port};
  const auto filled = 4 - std::ranges::count(names, "");
  const std::string_view first = row.text(0);
  const bool numbered = first.size() > 1 && is_digit(first[1]) && first.data() != names[0].data();
  if (first.starts_with('#') && !numbered && !is_failed_formula(first)) return true;
  if (filled > 2) return false;
  const auto words = split_words(first);
  const std::string word = words.empty() ? "" : header_key(words[0]);
  if (filled == 0 || word == "total" || word == "totals" || word == "subtotal") return true;
  return filled == 1 && std::ranges::any_of(names, [](std::string_view name) {
           return contains(name, " ") || name.ends_with(':');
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
  }

  void finish() {
    if (std::ranges::none_of(sheets_, [](const SheetState& sheet) { return !!sheet.columns; })) {
      refuse_without_header();
    }
    for (const SheetState& sheet : sheets_) {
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
    const auto has_digit = [](std::string_view text) {
      return std::ranges::any_of(text, is_digit);
    };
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

  void read_cable(const SheetRow& row, SheetState& sheet) {
    const ListedCable cable = listed_cable(row, *sheet.columns);
    if (is_remark(row, cable) || restarts_table(row, cable, sheet)) return;
    builder_.move_to(sheet.row_prefix, row.number);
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
