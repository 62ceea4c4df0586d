#include "db/contents.h"

#include <fmt/format.h>

namespace zaudit {
namespace {

Columns with_content_key(Columns columns) {
  columns.insert(columns.begin(), {{"content"}, {"position"}});
  return columns;
}

}  // namespace

ContentWriter::ContentWriter(const Connection& connection, std::string_view table,
                             const Columns& columns)
    : connection_(connection),
      table_(table),
      width_(columns.size()),
      find_(connection, "SELECT id FROM contents WHERE digest = ? AND kept_in = ?"),
      add_(connection, "INSERT INTO contents (digest, kept_in, row_count) VALUES (?, ?, ?)"),
      rows_(connection, table, with_content_key(columns)) {}

Cell ContentWriter::store(std::span<const Cell> cells) {
  if (cells.empty()) return kNullCell;
  const std::string digest = digest_of_cells(cells, width_);
  if (find_.with(digest, table_).next()) {
    const Cell known = find_.integer(0);
    find_.rewind();
    return known;
  }
  const auto count = static_cast<Cell>(cells.size() / width_);
  add_.with(digest, table_, count).run();
  const Cell content = connection_.last_id();
  for (Cell position = 0; position < count; ++position) {
    rows_.add({content, position}, cells.subspan(position * width_, width_));
  }
  return content;
}

ContentReader::ContentReader(StringReader& strings, std::string_view table, Columns columns)
    : strings_(strings),
      columns_(std::move(columns)),
      digest_(strings.connection(), "SELECT digest FROM contents WHERE id = ?"),
      rows_(strings.connection(),
            fmt::format("SELECT {} FROM {} WHERE content = ? ORDER BY position",
                        column_list(columns_), table)) {}

void ContentReader::read(Cell content) {
  cells_.clear();
  if (content == kNullCell) return;
  for (rows_.with(content); rows_.next();) read_cells(rows_, columns_, cells_);
  if (!digest_.with(content).next() ||
      digest_.text(0) != digest_of_cells(cells_, columns_.size())) {
    strings_.connection().refuse_as_damaged(
        fmt::format("the rows of content {} do not match their digest", content));
  }
}

}  // namespace zaudit
