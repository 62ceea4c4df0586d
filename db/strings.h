#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "db/cells.h"
#include "model/text.h"

// The table that holds each string once. Both classes live within one transaction.
namespace zaudit {

/// Gives each string its id, and adds the new ones. It keeps all strings in memory, which costs
/// far less than an index on their text would.
class StringWriter {
 public:
  explicit StringWriter(const Connection& connection);

  /// Null for the empty string.
  Cell id_of(std::string_view text);
  void flush() { insert_.flush(); }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t entry = 0;  // from 1; 0 in an empty slot
  };
  struct Entry {
    size_t end = 0;  // in bytes_; it starts where the one before ends
    Cell id = 0;
  };

  void read_stored();
  Slot& slot_of(std::string_view text, uint32_t hash);
  void remember(Slot& slot, std::string_view text, uint32_t hash, Cell id);

  const Connection& connection_;
  BulkInsert insert_;
  std::vector<Slot> slots_;
  std::vector<Entry> entries_;
  std::string bytes_;
};

/// Turns ids back into strings. Every use of an id shares one Text.
class StringReader {
 public:
  explicit StringReader(const Connection& connection);

  const Text& text_of(Cell id) {
    const auto block = static_cast<size_t>(id) / kBlockSize;
    if (block < blocks_.size() && blocks_[block]) {
      if (const Text& text = (*blocks_[block])[id % kBlockSize]; !text.empty()) return text;
    }
    return read_block_of(id);
  }
  const Connection& connection() const { return connection_; }

 private:
  // Strings that were stored together are wanted together, so they are read a block at a time.
  static constexpr Cell kBlockSize = 256;
  using Block = std::array<Text, kBlockSize>;

  const Text& read_block_of(Cell id);

  const Connection& connection_;
  Statement select_;
  std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace zaudit
