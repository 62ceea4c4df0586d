#pragma once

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
  /// Makes room for so many in all, going by the size of those so far.
  void expect_rows(size_t count);
  /// The id of the content with the rows so far, which is added if it is new. None for no rows.
  std::optional<Cell> finish();
  /// Whether that call added it.
  bool was_new() const { return was_new_; }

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
  bool was_new_ = false;
};

class ContentReader {
 public:
  ContentReader(StringReader& strings, Columns columns);

  /// Refuses the database where the rows no longer match their digest.
  template <class Row>
  std::vector<Row> load(Cell content) {
    std::vector<Row> rows;
    rows.reserve(open(content));
    while (next_row()) take_cells(cells_.data(), strings_, rows.emplace_back());
    return rows;
  }
  /// Only the rows whose cell in that column is wanted. The others are stepped over unparsed.
  template <class Row, class Wanted>
  std::vector<Row> load_where(Cell content, size_t column, Wanted wanted) {
    std::vector<Row> rows;
    for (open(content); const std::optional<Cell> cell = peek(column);) {
      if (wanted(*cell)) {
        next_row();
        take_cells(cells_.data(), strings_, rows.emplace_back());
      } else {
        skip_row();
      }
    }
    return rows;
  }

 private:
  /// Returns the number of rows.
  size_t open(Cell content);
  bool next_row();
  /// An integer cell of the next row; empty where there is no row.
  std::optional<Cell> peek(size_t column) const;
  void skip_row();

  StringReader& strings_;
  Columns columns_;
  Statement select_;
  std::string_view unread_;
  std::vector<Cell> cells_;
};

/// Passes on the id in each cell, of any content, that stands for a string.
void visit_content_strings(const Connection& connection, const std::function<void(Cell)>& visit);

}  // namespace zaudit
