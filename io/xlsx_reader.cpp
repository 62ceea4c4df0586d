#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/strings.h"
#include "base/text.h"
#include "io/charset.h"
#include "io/file.h"
#include "io/table_formats.h"
#include "io/xlsx_package.h"

namespace zaudit {
namespace {

// Shared strings, merges and far columns let a small workbook stand for a vast table.
constexpr size_t kMaxCellBytes = 4 * kMaxFileBytes;
constexpr size_t kFreeCellBytes = size_t{16} << 20;
constexpr size_t kCellBytesPerFileByte = 500;
constexpr size_t kBytesChargedPerCell = 16;
// Counting rows takes a tenth of the time of reading them.
constexpr size_t kBytesWorthCounting = size_t{128} << 20;
constexpr size_t kMaxWorkbookItems = size_t{8} << 20;

struct CellAddress {
  size_t row = 0;     // from 1
  size_t column = 0;  // from 0
};

std::optional<CellAddress> parse_cell_address(std::string_view text) {
  size_t column = 0;
  size_t letters = 0;
  for (; letters < std::min<size_t>(text.size(), 3) && is_letter(text[letters]); ++letters) {
    column = column * 26 + (lower(text[letters]) - 'a' + 1);
  }
  const auto row = parse_integer(text.substr(letters));
  if (letters == 0 || column > kMaxColumns || !row || *row < 1) return std::nullopt;
  return CellAddress{static_cast<size_t>(*row), column - 1};
}

/// Appends text in which _x000D_ stands for the character of that code.
void append_xlsx_text(std::string& out, std::string_view text) {
  for (size_t at = 0; (at = text.find("_x")) != std::string_view::npos && at + 6 < text.size();) {
    uint16_t code = 0;
    const char* end = text.data() + at + 6;
    const bool coded = *end == '_' && std::from_chars(end - 4, end, code, 16).ptr == end;
    out += text.substr(0, coded ? at : at + 2);
    if (coded) {
      out +=
          decode_text({'\xfe', '\xff', static_cast<char>(code >> 8), static_cast<char>(code)}).text;
    }
    text.remove_prefix(at + (coded ? 7 : 2));
  }
  out += text;
}

/// A string's text, which may be cut into runs of different fonts.
std::string rich_text(pugi::xml_node string) {
  std::string text;
  for (const pugi::xml_node child : string.children()) {
    const pugi::xml_node piece = is_element(child, "r") ? child_element(child, "t") : child;
    if (is_element(piece, "t")) append_xlsx_text(text, piece.child_value());
  }
  return text;
}

struct NumberFormat {
  bool is_date = false;
  size_t digits = 0;  // "000" shows 7 as 007
};

NumberFormat custom_number_format(std::string_view code) {
  if (code.size() < 32 && code.find_first_not_of('0') == code.npos) return {.digits = code.size()};
  for (size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '"' || code[at] == '[') {
      at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else if (std::string_view("dmyhs").find(lower(code[at])) != code.npos) {
      return {.is_date = true};
    }
  }
  return {};
}

/// The built-in date and time formats, East Asian ones included (ECMA-376, 18.8.30).
bool is_date_format(int64_t id) {
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
         (id >= 50 && id <= 58);
}

/// With the 15 digits that a spreadsheet shows.
std::string shown_number(std::string stored) {
  const bool is_plain =
      stored.size() <= 15 && stored[0] != '0' && std::ranges::all_of(stored, is_digit);
  const std::optional<double> number = is_plain ? std::nullopt : parse_decimal(stored);
  return number ? fmt::format("{:.15g}", *number) : stored;
}

/// Without parsing: the rows that close after a value or an inline string.
size_t count_filled_rows(std::string_view xml) {
  constexpr std::string_view kRowEnd = "row>";
  size_t rows = 0;
  for (size_t end = 0; (end = xml.find(kRowEnd)) != std::string_view::npos;) {
    const std::string_view row = xml.substr(0, end);
    if (contains(row, "v>") || contains(row, "is>")) ++rows;
    xml.remove_prefix(row.size() + kRowEnd.size());
  }
  return rows;
}

struct Relationship {
  std::string type;
  std::string part;
};

/// A column's cells that are merged into one.
struct MergedRun {
  CellAddress first;
  size_t last_row = 0;
};

class WorkbookReader {
 public:
  WorkbookReader(std::string_view file, std::string_view bytes)
      : file_(file),
        package_(file, bytes),
        most_cell_bytes_(
            std::min(kMaxCellBytes, kFreeCellBytes + kCellBytesPerFileByte * bytes.size())) {}

  void read(const RowVisitor& visit) {
    const std::string book = part_of_type(relationships(""), "/officeDocument");
    const std::optional<std::string> xml = package_.part(book);
    if (!xml || book.ends_with(".bin")) {
      package_.refuse("this archive is not an xlsx workbook; save it as .xlsx or as CSV");
    }
    const StringMap<Relationship> parts = relationships(book);
    std::vector<std::pair<std::string, std::string>> sheets;  // name and part
    package_.for_each(*xml, "sheet", [&](pugi::xml_node sheet) {
      if (sheets.size() == kMaxSheets) {
        package_.refuse(fmt::format("it has over {} sheets", with_commas(kMaxSheets)));
      }
      const auto target = parts.find(attribute_text(sheet, "id"));
      sheets.emplace_back(attribute_text(sheet, "name"),
                          target == parts.end() ? "" : target->second.part);
      package_.announce(sheets.back().second);
    });
    if (package_.unpacked() > kBytesWorthCounting) {
      size_t rows = 0;
      for (const auto& [name, part] : sheets) {
        require_few_rows(rows += count_filled_rows(package_.peek(part).value_or("")));
      }
    }
    read_strings(package_.part(part_of_type(parts, "/sharedStrings")).value_or(""));
    read_styles(package_.part(part_of_type(parts, "/styles")).value_or(""));
    for (const auto& [name, part] : sheets) {
      const std::optional<std::string> content = package_.part(part);
      if (!content) package_.refuse(fmt::format("the workbook lacks its sheet {}", name));
      read_sheet(name, *content, visit);
    }
  }

 private:
  void require_few_rows(size_t rows) const {
    if (rows <= kMaxRows) return;
    package_.refuse(fmt::format("it is over the limit of {} rows", with_commas(kMaxRows)));
  }

  void count_item() {
    if (++items_ > kMaxWorkbookItems) {
      package_.refuse(
          fmt::format("the workbook has more strings, styles and merged cells than the limit of {}",
                      with_commas(kMaxWorkbookItems)));
    }
  }

  StringMap<Relationship> relationships(const std::filesystem::path& owner) {
    const std::filesystem::path folder = owner.parent_path();
    const std::string list = folder / "_rels" / (owner.filename().string() + ".rels");
    StringMap<Relationship> found;
    package_.for_each(package_.part(list).value_or(""), "Relationship", [&](pugi::xml_node node) {
      count_item();
      const auto target = (folder / attribute_text(node, "Target")).lexically_normal();
      found[std::string(attribute_text(node, "Id"))] = {std::string(attribute_text(node, "Type")),
                                                        target.relative_path()};
    });
    return found;
  }

  static std::string part_of_type(const StringMap<Relationship>& parts, std::string_view type) {
    for (const auto& [id, relationship] : parts) {
      if (relationship.type.ends_with(type)) return relationship.part;
    }
    return "";
  }

  void read_strings(std::string_view xml) {
    package_.for_each(xml, "si", [&](pugi::xml_node string) {
      count_item();
      strings_.push_back(rich_text(string));
    });
  }

  void read_styles(std::string_view xml) {
    std::map<int64_t, NumberFormat> custom;
    const auto format_id = [](pugi::xml_node node) {
      return parse_integer(attribute_text(node, "numFmtId")).value_or(0);
    };
    package_.for_each(xml, "numFmts", [&](pugi::xml_node formats) {
      for (const pugi::xml_node format : formats.children()) {
        count_item();
        custom[format_id(format)] = custom_number_format(attribute_text(format, "formatCode"));
      }
    });
    package_.for_each(xml, "cellXfs", [&](pugi::xml_node styles) {
      for (const pugi::xml_node style : styles.children()) {
        count_item();
        const auto own = custom.find(format_id(style));
        styles_.push_back(own != custom.end()
                              ? own->second
                              : NumberFormat{.is_date = is_date_format(format_id(style))});
      }
    });
  }

  /// In falling order of their first rows.
  std::vector<MergedRun> merged_runs(std::string_view xml) {
    std::vector<MergedRun> runs;
    package_.for_each(xml, "mergeCell", [&](pugi::xml_node merge) {
      count_item();
      const auto corners = split(attribute_text(merge, "ref"), ':');
      const auto first = parse_cell_address(corners.front());
      const auto last = parse_cell_address(corners.back());
      if (first && last && last->row > first->row) runs.push_back({*first, last->row});
    });
    std::ranges::sort(runs, std::greater(), [](const MergedRun& run) { return run.first.row; });
    return runs;
  }

  void read_sheet(std::string_view name, std::string_view xml, const RowVisitor& visit) {
    std::vector<MergedRun> waiting = merged_runs(xml);
    std::map<size_t, std::pair<size_t, SheetCell>> merged;  // by column: last row and content
    SheetRow row{.sheet = std::string(name)};
    package_.for_each(xml, "row", [&](pugi::xml_node node) {
      row.number = parse_integer(attribute_text(node, "r")).value_or(row.number + 1);
      read_cells(node, row);
      for (; !waiting.empty() && waiting.back().first.row <= row.number; waiting.pop_back()) {
        const auto [first, last_row] = waiting.back();
        if (first.row == row.number && first.column < row.cells.size()) {
          merged[first.column] = {last_row, row.cells[first.column]};
        }
      }
      if (row.is_blank()) return;
      require_few_rows(++rows_);
      std::erase_if(merged, [&](const auto& run) { return run.second.first < row.number; });
      for (const auto& [column, run] : merged) put_cell(row, column, run.second);
      visit(row);
    });
  }

  void put_cell(SheetRow& row, size_t column, SheetCell cell) {
    const size_t width = std::max(row.cells.size(), column + 1);
    cell_bytes_ += cell.text.size() + kBytesChargedPerCell * (width - row.cells.size() + 1);
    if (cell_bytes_ > most_cell_bytes_) {
      throw Error(file_, row.place(),
                  fmt::format("the cells hold over the limit of {} MiB for a workbook of this size",
                              most_cell_bytes_ >> 20));
    }
    package_.memory().count_input(cell.text.size());
    row.cells.resize(width);
    row.cells[column] = std::move(cell);
  }

  void read_cells(pugi::xml_node node, SheetRow& row) {
    row.cells.clear();
    size_t column = 0;
    for (const pugi::xml_node cell : node.children()) {
      if (!is_element(cell, "c")) continue;
      const std::string_view reference = attribute_text(cell, "r");
      const auto address = parse_cell_address(reference);
      if (address) column = address->column;
      if (column >= kMaxColumns || (!address && !reference.empty())) {
        throw Error(file_, row.place(), "a cell lies outside the sheet");
      }
      SheetCell content = cell_content(cell, row, column);
      if (!content.text.empty()) put_cell(row, column, std::move(content));
      ++column;
    }
  }

  SheetCell cell_content(pugi::xml_node cell, const SheetRow& row, size_t column) const {
    const std::string_view type = attribute_text(cell, "t");
    if (type == "inlineStr") return {rich_text(child_element(cell, "is"))};
    const pugi::xml_node stored = child_element(cell, "v");
    std::string value = stored.child_value();
    if ((!stored || (value.empty() && type != "str")) && child_element(cell, "f")) {
      // Programs that write formulas without working them out leave no result.
      return {fmt::format("={}", child_element(cell, "f").child_value())};
    }
    if (value.empty()) return {};
    if (type == "s") {
      const auto index = static_cast<size_t>(parse_integer(value).value_or(-1));
      if (index >= strings_.size()) throw Error(file_, row.place(column), "its text is missing");
      return {strings_[index]};
    }
    if (type == "b") return {value == "0" ? "FALSE" : "TRUE"};
    if (!type.empty() && type != "n") return {std::move(value), type == "d"};
    const auto style = static_cast<size_t>(parse_integer(attribute_text(cell, "s")).value_or(0));
    const NumberFormat format = style < styles_.size() ? styles_[style] : NumberFormat();
    std::string text = shown_number(std::move(value));
    if (text.size() < format.digits) text.insert(0, format.digits - text.size(), '0');
    return {text, format.is_date};
  }

  std::string_view file_;
  XlsxPackage package_;
  size_t most_cell_bytes_;
  std::deque<std::string> strings_;  // a vector would take twice the room as it grows
  std::vector<NumberFormat> styles_;
  size_t items_ = 0;
  size_t rows_ = 0;
  size_t cell_bytes_ = 0;
};

}  // namespace

void read_xlsx(std::string_view file, std::string_view bytes, const RowVisitor& visit) {
  WorkbookReader(file, bytes).read(visit);
}

}  // namespace zaudit
