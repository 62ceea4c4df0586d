#include "plan/lists/stray_cables.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"

namespace zaudit {
namespace {

constexpr size_t kMostStrayWords = 1'000'000;
constexpr size_t kLongestStrayText = 1024;

/// "swp#s#" for swp12s3.
std::string port_shape(std::string_view name) {
  std::string shape;
  for (const char c : name) {
    if (!is_digit(c) || !shape.ends_with('#')) shape += is_digit(c) ? '#' : lower(c);
  }
  return shape;
}

struct Likeness {
  std::vector<std::string> ends;
  bool known_device = false;
  bool named_ports = true;  // bare numbers could be anything
  bool listed = false;
};

Likeness likeness_of(const SheetRow& words, const std::set<std::string>& shapes,
                     const ListBuilder& builder) {
  Likeness found;
  for (size_t at = 1; at < words.cells.size() && found.ends.size() < 2; ++at) {
    const std::string_view device = words.text(at - 1);
    const std::string_view port = words.text(at);
    const bool known = builder.has_device(device);
    if (!shapes.contains(port_shape(port)) || (!known && shapes.contains(port_shape(device)))) {
      continue;
    }
    found.ends.push_back(fmt::format("{}:{}", device, port));
    found.known_device = found.known_device || known;
    found.named_ports = found.named_ports && std::ranges::any_of(port, is_letter);
    found.listed = found.listed || builder.has_port(device, port);
    ++at;
  }
  return found;
}

}  // namespace

void StrayCables::keep(const SheetRow& row, const std::vector<std::string_view>& texts,
                       std::string_view where) {
  if (texts.empty() || words_ > kMostStrayWords) return;
  Stray stray{{row.sheet, row.number}, where};
  for (const std::string_view text : texts) {
    const std::string_view start = text.substr(0, kLongestStrayText);
    stray.prose = stray.prose || (!contains(start, ";") && split_words(start).size() > 4);
    for (std::string& word : cell_items(start)) stray.row.cells.push_back({std::move(word)});
  }
  if (stray.row.cells.size() < 4) return;
  words_ += stray.row.cells.size();
  strays_.push_back(std::move(stray));
}

void StrayCables::keep_row(const SheetRow& row, std::string_view where) {
  std::vector<std::string_view> texts;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    if (!row.cells[column].text.empty()) texts.push_back(row.text(column));
  }
  keep(row, texts, where);
}

void StrayCables::keep_rest(const SheetRow& row, const SheetRow& header) {
  std::vector<std::string_view> unheaded;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const std::string& text = row.cells[column].text;
    if (text.find('\n') != std::string::npos) {
      for (const std::string_view line : split_lines(text)) {
        keep(row, {line}, "it is inside a cell; a quote may be astray");
      }
    } else if (!text.empty() &&
               (column >= header.cells.size() || header.cells[column].text.empty())) {
      unheaded.push_back(text);
    }
  }
  keep(row, unheaded, "it is beside the header's columns");
}

void StrayCables::report(const std::set<std::string>& sheets_left_out, ListBuilder& builder) const {
  if (strays_.empty()) return;
  std::set<std::string> shapes;
  for (const std::string_view name : builder.port_names()) shapes.insert(port_shape(name));
  for (const auto& [words, where, prose] : strays_) {
    if (sheets_left_out.contains(words.sheet)) continue;
    const Likeness found = likeness_of(words, shapes, builder);
    if (found.ends.size() < 2 || found.listed || !(found.known_device || found.named_ports)) {
      continue;
    }
    const bool sure = found.known_device && found.named_ports && !prose;
    builder.report(
        sure ? Severity::error : Severity::warning, "row-not-read",
        fmt::format("{} - {} looks like a cable, but {}", found.ends[0], found.ends[1], where),
        words.place());
  }
}

}  // namespace zaudit
