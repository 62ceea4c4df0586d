#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/prefetch.h"
#include "base/string_table.h"
#include "base/text.h"
#include "db/cells.h"

// The table that holds each string once. Each class holds while nobody else changes it.
namespace zaudit {

/// Gives each string its id, and adds the new ones. It keeps all strings in memory, which costs
/// far less than an index on their text would.
class StringWriter {
 public:
  explicit StringWriter(const Connection& connection);

  /// Null for the empty string.
  Cell id_of(std::string_view text);
  /// The same, but a buffer that was asked about lately is not read again.
  Cell id_of_shared(const Text& text) {
    if (text.empty()) return kNullCell;
    Recent& recent = recent_[text.address_hash(kRecentBits)];
    if (&recent.text.str() != &text.str()) recent = {text, id_of(text)};
    return recent.id;
  }
  /// The same, for a string that lasts as long as the program, such as an enum's name.
  Cell id_of_literal(std::string_view text) {
    auto& [known, id] = literals_[reinterpret_cast<uintptr_t>(text.data()) % literals_.size()];
    if (known != text.data()) std::tie(known, id) = std::pair(text.data(), id_of(text));
    return id;
  }
  /// Start to load what id_of and id_of_shared will need.
  void expect(std::string_view text) const {
    if (!text.empty()) known_.expect(text);
  }
  void expect_shared(const Text& text) const { prefetch(&recent_[text.address_hash(kRecentBits)]); }
  /// From here on a new string is stored and forgotten, so one that comes again is stored twice.
  void stop_remembering() { remembers_ = false; }
  void flush() { insert_.flush(); }

 private:
  struct Recent {
    Text text;  // held, so that no other text can take its address
    Cell id = 0;
  };
  static constexpr int kRecentBits = 15;

  void read_stored();

  const Connection& connection_;
  BulkInsert insert_;
  StringTable known_;
  std::vector<Cell> ids_;  // by number in known_; the first is no string's
  uint32_t last_found_ = 0;
  Cell last_id_ = 0;
  bool remembers_ = true;
  std::array<std::pair<const char*, Cell>, 251> literals_{};
  std::vector<Recent> recent_ = std::vector<Recent>(size_t{1} << kRecentBits);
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
