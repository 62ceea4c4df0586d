#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "db/rows.h"

// A content is a list of rows that is stored once, under its digest, however many snapshots or
// runs hold it. The tables of contents have the key (content, position).
namespace zaudit {

class ContentWriter {
 public:
  ContentWriter(const Connection& connection, std::string_view table, const Columns& columns);

  size_t width() const { return width_; }
  /// The id of the content with these rows, which is added if it is new. Null for no rows.
  Cell store(std::span<const Cell> cells);
  void flush() { rows_.flush(); }

 private:
  const Connection& connection_;
  std::string_view table_;
  size_t width_;
  Statement find_;
  Statement add_;
  BulkInsert rows_;
};

class ContentReader {
 public:
  ContentReader(StringReader& strings, std::string_view table, Columns columns);

  /// Refuses the database where the rows no longer match their digest.
  template <class Row>
  std::vector<Row> load(Cell content) {
    read(content);
    std::vector<Row> rows(cells_.size() / columns_.size());
    const Cell* next = cells_.data();
    for (Row& row : rows) next = take_cells(next, strings_, row);
    return rows;
  }

 private:
  void read(Cell content);

  StringReader& strings_;
  Columns columns_;
  Statement digest_;
  Statement rows_;
  std::vector<Cell> cells_;
};

}  // namespace zaudit
