#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "db/connection.h"

// Rows as flat runs of numbers, which are quick to sort, hash and insert.
namespace zaudit {

/// An integer, the id of a string, or the bits of a double.
using Cell = int64_t;
/// As bits it is a denormal, where INT64_MIN would be -0.0.
constexpr Cell kNullCell = INT64_MIN + 1;

struct Column {
  enum class Type : uint8_t { integer, real, text, string_id };
  std::string_view name;
  Type type = Type::integer;
  std::string_view in_view = name;
  bool is_name = false;  // a short text, on which views may be joined

  bool holds_integers() const { return type == Type::integer || type == Type::string_id; }
};
using Columns = std::vector<Column>;

/// Their names, quoted and joined by commas.
std::string column_list(const Columns& columns);

/// Inserts many rows with each statement. Rows reach the table at the latest on `flush`.
class BulkInsert {
 public:
  BulkInsert(const Connection& connection, std::string_view table, Columns columns);

  /// The cell that stands for a text in a column of type text, in the row that is added next.
  /// Null for the empty text.
  Cell text(std::string_view value);
  /// Adds the row whose cells are `key`, then `rest`.
  void add(std::initializer_list<Cell> key, std::span<const Cell> rest = {});
  void flush();

 private:
  /// Drops the batch's statement where it lacks one of them.
  void note_used_columns();
  void insert(Statement& statement);
  std::string sql_for(size_t rows) const;

  const Connection& connection_;
  std::string table_;
  Columns columns_;
  // Those that have had a value, in order. Most readings are never given, and a null that is left
  // out costs nothing.
  std::vector<size_t> used_;
  std::optional<Statement> batch_;
  std::vector<Cell> cells_;
  std::string texts_;
};

/// Appends the current row's first columns. A column of type text gives its own index.
void read_cells(const Statement& query, const Columns& columns, std::vector<Cell>& cells);

}  // namespace zaudit
