#include "db/contents.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/digest.h"

namespace zaudit {
namespace {

constexpr size_t kMostContentColumns = 63;  // each has a bit in `string_columns`

char* put_cell(char* out, Cell cell, Column::Type type) {
  if (cell == kNullCell) return std::ranges::copy(kJsonNull, out).out;
  char* const end = out + kMostBytesPerNumber;
  return type == Column::Type::real ? std::to_chars(out, end, std::bit_cast<double>(cell)).ptr
                                    : std::to_chars(out, end, cell).ptr;
}

/// Reads the next row of JSON that a ContentWriter made, and that matches its digest.
bool take_row(std::string_view& json, const Columns& columns, Cell* cells) {
  if (json.size() < 3) return false;
  const char* const end = json.data() + json.size();
  const char* at = json.data() + 2;  // past "[[" or ",["
  for (const Column& column : columns) {
    Cell cell = kNullCell;
    if (at < end && *at == ',') ++at;
    if (at < end && *at == kJsonNull[0]) {
      at += std::min<size_t>(kJsonNull.size(), end - at);
    } else if (column.type == Column::Type::real) {
      auto real = std::bit_cast<double>(cell);
      at = std::from_chars(at, end, real).ptr;
      cell = std::bit_cast<Cell>(real);
    } else if (at < end && *at != ']') {
      at = std::from_chars(at, end, cell).ptr;
    }
    *cells++ = cell;
  }
  at = std::find(at, end, ']');
  json = at == end ? std::string_view() : std::string_view(at + 1, end);
  return true;
}

[[noreturn]] void refuse_content(const Connection& connection, Cell content) {
  connection.refuse_as_damaged(
      fmt::format("the rows of content {} do not match their digest", content));
}

/// `row` holds a content's id, digest and JSON.
std::string_view verified_json(const Connection& connection, const Statement& row) {
  const std::string_view json = row.text(2);
  if (row.text(1) != sha256(json)) refuse_content(connection, row.integer(0));
  return json;
}

}  // namespace

ContentWriter::ContentWriter(const Connection& connection, Columns columns)
    : connection_(connection),
      columns_(std::move(columns)),
      find_(connection, "SELECT id, cells FROM contents WHERE digest = ? AND string_columns = ?"),
      add_(connection,
           "INSERT INTO contents (digest, string_columns, row_count, cells) VALUES (?, ?, ?, ?)"),
      line_((width() + 1) * (kMostBytesPerNumber + 1), '\0') {
  for (size_t i = 0; i < width(); ++i) {
    if (columns_[i].type == Column::Type::string_id) string_columns_ |= int64_t{1} << i;
  }
}

void ContentWriter::add_row(std::span<const Cell> cells) {
  while (!cells.empty() && cells.back() == kNullCell) cells = cells.first(cells.size() - 1);
  char* out = line_.data();
  *out++ = row_count_++ == 0 ? '[' : ',';
  *out++ = '[';
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) *out++ = ',';
    out = put_cell(out, cells[i], columns_[i].type);
  }
  *out++ = ']';
  json_.append(line_.data(), out - line_.data());
}

void ContentWriter::expect_rows(size_t count) {
  // Room that stays unused is never touched.
  if (row_count_ > 0) json_.reserve(2 * (json_.size() / row_count_) * count);
}

std::optional<Cell> ContentWriter::finish() {
  was_new_ = false;
  if (row_count_ == 0) return std::nullopt;
  json_ += ']';
  const std::string digest = sha256(json_);
  const bool known = find_.with(digest, string_columns_).next();
  if (known && find_.text(1) != json_) refuse_content(connection_, find_.integer(0));
  was_new_ = !known;
  if (!known) {
    add_.with(digest, string_columns_, row_count_).lend(4, json_);
    add_.run();
    add_.rewind();
  }
  const Cell content = known ? find_.integer(0) : connection_.last_id();
  find_.rewind();
  json_.clear();
  row_count_ = 0;
  return content;
}

ContentReader::ContentReader(StringReader& strings, Columns columns)
    : strings_(strings),
      columns_(std::move(columns)),
      select_(strings.connection(),
              "SELECT id, digest, cells, row_count FROM contents WHERE id = ?"),
      cells_(columns_.size()) {}

size_t ContentReader::open(Cell content) {
  unread_ = {};
  if (content == kNullCell) return 0;
  if (!select_.with(content).next()) {
    strings_.connection().refuse_as_damaged(fmt::format("content {} is missing", content));
  }
  unread_ = verified_json(strings_.connection(), select_);
  return std::min<size_t>(select_.integer(3), unread_.size());
}

bool ContentReader::next_row() {
  return take_row(unread_, columns_, cells_.data());
}

std::optional<Cell> ContentReader::peek(size_t column) const {
  if (unread_.size() < 3) return std::nullopt;
  const char* const end = unread_.data() + unread_.size();
  const char* at = unread_.data() + 2;
  for (; column > 0 && at < end && *at != ']'; ++at) column -= *at == ',' ? 1 : 0;
  Cell cell = kNullCell;
  std::from_chars(at, end, cell);
  return cell;
}

void ContentReader::skip_row() {
  unread_.remove_prefix(std::min(unread_.find(']'), unread_.size() - 1) + 1);
}

void visit_content_strings(const Connection& connection, const std::function<void(Cell)>& visit) {
  std::array<Cell, kMostContentColumns> cells{};
  Statement query(connection, "SELECT id, digest, cells, string_columns FROM contents");
  while (query.next()) {
    // Any number reads as a real, which is all that it takes to step over one.
    Columns columns;
    for (int64_t bits = query.integer(3); bits > 0; bits >>= 1) {
      columns.push_back({"", (bits & 1) != 0 ? Column::Type::string_id : Column::Type::real});
    }
    for (std::string_view json = verified_json(connection, query);
         take_row(json, columns, cells.data());) {
      for (size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].type == Column::Type::string_id && cells[i] != kNullCell) visit(cells[i]);
      }
    }
  }
}

}  // namespace zaudit
