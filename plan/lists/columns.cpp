#include "plan/lists/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/strings.h"

namespace zaudit {

std::string own_header(size_t side, EndColumn field) {
  return fmt::format("{}_{}", "ab"[side], name_of(field));
}

std::vector<std::string> ListColumns::lacking() const {
  std::vector<std::string> names;
  for (size_t side = 0; side < 2; ++side) {
    for (const EndColumn field : {EndColumn::device, EndColumn::port}) {
      if (ends[side][field] == kNoColumn) names.push_back(own_header(side, field));
    }
  }
  return names;
}

void check_column_map(std::string_view file, const ColumnMap& mapped) {
  std::vector<std::string> names;
  ListColumns all;
  for_each_own_column(all, [&](std::string name, size_t) { names.push_back(std::move(name)); });
  for (const auto& [name, header] : mapped) {
    if (std::ranges::count(names, name) > 0) continue;
    throw Error(file, "",
                fmt::format("`columns` maps \"{}\", which is not one of zaudit's columns{}", name,
                            did_you_mean(name, {names.begin(), names.end()},
                                         "they are " + list_of(names, names.size()))));
  }
}

std::vector<std::string> header_keys(const SheetRow& header) {
  std::vector<std::string> keys;
  for (const SheetCell& cell : header.cells) keys.push_back(header_key(cell.text));
  while (!keys.empty() && keys.back().empty()) keys.pop_back();
  return keys;
}

size_t column_headed(const std::vector<std::string>& keys, std::string_view words) {
  for (const std::string_view word : split_words(words)) {
    const auto key = std::ranges::find(keys, word);
    if (key != keys.end()) return key - keys.begin();
  }
  return kNoColumn;
}

TableColumns columns_in_words(const ListColumns& columns, const SheetRow& header) {
  TableColumns words{.place = header.place()};
  std::set<size_t> used;
  const auto use = [&](size_t column) {
    used.insert(column);
    return fmt::format("{} ({})", header.text(column).substr(0, 60), column_letters(column));
  };
  for_each_own_column(columns, [&](const std::string& name, size_t index) {
    if (index == kNoColumn) return;
    std::vector<std::string> parts;
    if (const auto cells = std::ranges::find(columns.templates, name, &CellTemplate::name);
        cells != columns.templates.end()) {
      for (const CellTemplate::Piece& piece : cells->pieces) parts.push_back(use(piece.column));
    } else {
      for (const PlaceColumn& place : columns.places) {
        if (place.in_port_name && name == own_header(*place.side, EndColumn::port)) {
          parts.push_back(use(place.column));
        }
      }
      parts.push_back(use(index));
    }
    words.used.emplace_back(name, fmt::to_string(fmt::join(parts, " + ")));
  });
  for (size_t column = 0; column < header.cells.size(); ++column) {
    if (!used.contains(column) && !header.text(column).empty()) words.unused.push_back(use(column));
  }
  return words;
}

}  // namespace zaudit
