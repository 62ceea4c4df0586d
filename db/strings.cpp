#include "db/strings.h"

#include <fmt/format.h>

namespace zaudit {
namespace {

/// SQLite would not notice that swp1 has become swp3 on the disk. This is FNV-1a, cut to three
/// bytes.
Cell string_checksum(Cell id, std::string_view text) {
  auto hash = static_cast<uint32_t>(0x811c9dc5 ^ id);
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x01000193;
  return (hash ^ (hash >> 23)) & 0x7fffff;
}

/// `row` holds a string's id, text and checksum.
std::string_view verified_text(const Connection& connection, const Statement& row, Cell id) {
  const std::string_view text = row.text(1);
  if (row.integer(2) != string_checksum(id, text)) {
    connection.refuse_as_damaged(fmt::format("string {} does not match its checksum", id));
  }
  return text;
}

}  // namespace

StringWriter::StringWriter(const Connection& connection)
    : connection_(connection),
      insert_(connection, "strings", {{"id"}, {"text", Column::Type::text}, {"checksum"}}) {}

void StringWriter::read_stored() {
  known_.append("");
  ids_.push_back(0);
  Statement query(connection_, "SELECT id, text, checksum FROM strings ORDER BY id");
  while (query.next()) {
    const Cell id = query.integer(0);
    known_.append(verified_text(connection_, query, id));
    ids_.push_back(id);
    last_id_ = id;
  }
  known_.index_all();
}

Cell StringWriter::id_of(std::string_view text) {
  if (text.empty()) return kNullCell;
  if (ids_.empty()) read_stored();
  // Serials and addresses come night after night in the order in which they were stored.
  uint32_t number = last_found_ + 1;
  if (number >= ids_.size() || known_[number] != text)
    number = remembers_ ? known_.number_of(text) : known_.find(text);
  last_found_ = number;
  if (number < ids_.size()) return ids_[number];
  const Cell id = ++last_id_;
  if (remembers_) ids_.push_back(id);
  insert_.add({id, insert_.text(text), string_checksum(id, text)});
  return id;
}

StringReader::StringReader(const Connection& connection)
    : connection_(connection),
      select_(connection, "SELECT id, text, checksum FROM strings WHERE id BETWEEN ? AND ?") {}

const Text& StringReader::read_block_of(Cell id) {
  static const Text kAbsent;
  if (id == kNullCell) return kAbsent;
  auto block = std::make_unique<Block>();
  const Cell first = id - (id % kBlockSize);
  const bool plausible = id > 0 && id <= UINT32_MAX;
  for (select_.with(first, first + (kBlockSize - 1)); plausible && select_.next();) {
    const Cell each = select_.integer(0);
    (*block)[each & (kBlockSize - 1)] = verified_text(connection_, select_, each);
  }
  if (!plausible || (*block)[id - first].empty()) {
    connection_.refuse_as_damaged(fmt::format("string {} is missing", id));
  }
  const auto index = static_cast<size_t>(first / kBlockSize);
  blocks_.resize(std::max(blocks_.size(), index + 1));
  blocks_[index] = std::move(block);
  return (*blocks_[index])[id - first];
}

}  // namespace zaudit
