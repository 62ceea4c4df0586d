#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "db/rows.h"

// A content is a list of rows that is stored once, under its digest, however many snapshots or
// runs hold it. It is one JSON value, an array of arrays of cells, which is several times quicker
// to write and read than as many SQLite rows, and which views can still take apart. A row leaves
// out its last cells where they are null, so a field may be added at the end of a struct's
// `fields` with no migration. Any other change to them needs one.
namespace zaudit {

class ContentWriter {
 public:
  ContentWriter(const Connection& connection, Columns columns);

  size_t width() const { return columns_.size(); }
  void add_row(std::span<const Cell> cells);
  template <class Row>
  void add_row(const Row& row, StringWriter& strings) {
    cells_.clear();
    append_cells(row, strings, cells_);
    add_row(cells_);
  }
  /// The id of the content with the rows so far, which is added if it is new. None for no rows.
  std::optional<Cell> finish();

 private:
  const Connection& connection_;
  Columns columns_;
  int64_t string_columns_ = 0;
  Statement find_;
  Statement add_;
  std::vector<Cell> cells_;
  std::string line_;
  std::string json_;
  int64_t row_count_ = 0;
};

class ContentReader {
 public:
  ContentReader(StringReader& strings, Columns columns);

  /// Refuses the database where the rows no longer match their digest.
  template <class Row>
  std::vector<Row> load(Cell content) {
    std::vector<Row> rows;
    const size_t count = open(content);
    if (content != kNullCell) verify();
    rows.reserve(count);
    while (next_row()) take_cells(cells_.data(), strings_, rows.emplace_back());
    return rows;
  }
  /// Only the rows whose cell in that column is wanted. The others are stepped over unparsed, and
  /// the digest is checked only where a row is taken.
  template <class Row, class Wanted>
  std::vector<Row> load_where(Cell content, size_t column, Wanted wanted) {
    std::vector<Row> rows;
    for (open(content); unread_.size() > kRowStart;) {
      const std::string_view row = unread_.substr(0, unread_.find(']', kRowStart));
      if (!wanted(cell_in(row, column))) {
        unread_.remove_prefix(std::min(row.size() + 1, unread_.size()));
        continue;
      }
      if (rows.empty()) verify();
      next_row();
      take_cells(cells_.data(), strings_, rows.emplace_back());
    }
    return rows;
  }

 private:
  static constexpr size_t kRowStart = 2;  // "[[" or ",["

  /// Returns the number of rows.
  size_t open(Cell content);
  void verify() const;
  bool next_row();
  /// A cell that holds a string's id.
  static Cell cell_in(std::string_view row, size_t column);

  StringReader& strings_;
  Columns columns_;
  Statement select_;
  std::string_view unread_;
  std::vector<Cell> cells_;
};

/// Passes on the id in each cell, of any content, that stands for a string.
void visit_content_strings(const Connection& connection, const std::function<void(Cell)>& visit);

}  // namespace zaudit
