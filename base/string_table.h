#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace zaudit {

/// Numbers strings from 0 in the order that they come.
class StringTable {
 public:
  StringTable();
  ~StringTable();

  /// The number that the string had before, or else the next.
  uint32_t number_of(std::string_view text);
  /// The number that the string has, or else size().
  uint32_t find(std::string_view text) const;
  /// Starts to load what either will need for that string.
  void expect(std::string_view text) const;
  /// The next number, for a string that is not expected again: number_of will not find it.
  uint32_t append(std::string_view text);
  /// Lets the appended strings be found after all, each under its first number. For many strings
  /// this is quicker than number_of.
  void index_all();

  uint32_t size() const { return static_cast<uint32_t>(strings_.size()); }
  std::string_view operator[](uint32_t number) const { return strings_[number]; }

 private:
  struct Index;  // keeps Abseil's headers out of this one
  std::vector<std::string_view> strings_;
  std::vector<std::vector<char>> blocks_;  // that hold their bytes; none ever grows
  std::unique_ptr<Index> index_;
};

}  // namespace zaudit
