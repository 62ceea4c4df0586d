#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "db/contents.h"
#include "db/database.h"
#include "db/open.h"
#include "db/snapshot_rows.h"

namespace zaudit {
namespace {

/// For each table that refers to `target`, the columns that do.
std::map<std::string, std::vector<std::string>> references_to(const Connection& connection,
                                                              std::string_view target) {
  Statement query(connection, R"sql(
    SELECT t.name, k."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
    WHERE t.type = 'table' AND k."table" = ?)sql");
  std::map<std::string, std::vector<std::string>> references;
  for (query.with(target); query.next();) {
    references[std::string(query.text(0))].emplace_back(query.text(1));
  }
  return references;
}

void remove_unused_contents(const Connection& connection) {
  std::string unused = "SELECT id FROM contents";
  for (const auto& [table, columns] : references_to(connection, "contents")) {
    for (const std::string& column : columns) {
      unused += fmt::format(R"( EXCEPT SELECT "{}" FROM "{}")", column, table);
    }
  }
  connection.execute(fmt::format("DELETE FROM contents WHERE id IN ({})", unused));
}

void remove_unused_strings(const Connection& connection) {
  std::vector<Cell> ids;
  for (Statement query(connection, "SELECT id FROM strings ORDER BY id"); query.next();) {
    ids.push_back(query.integer(0));
  }
  std::vector<bool> used(ids.size());
  const auto mark = [&](Cell id) {
    const auto found = std::ranges::lower_bound(ids, id);
    if (found != ids.end() && *found == id) used[found - ids.begin()] = true;
  };
  visit_content_strings(connection, mark);
  for (const auto& [table, columns] : references_to(connection, "strings")) {
    Statement query(connection,
                    fmt::format(R"(SELECT "{}" FROM "{}")", fmt::join(columns, R"(", ")"), table));
    while (query.next()) {
      for (int column = 0; column < std::ssize(columns); ++column) mark(query.integer(column));
    }
  }
  Statement remove(connection, "DELETE FROM strings WHERE id = ?");
  for (size_t i = 0; i < ids.size(); ++i) {
    if (!used[i]) remove.with(ids[i]).run();
  }
}

}  // namespace

void Database::remove(std::span<const int64_t> snapshots) {
  const Connection& connection = *connection_;
  Transaction transaction(connection, Transaction::Kind::write);
  refuse_damaged_file(connection);
  const std::string listed = fmt::to_string(fmt::join(snapshots, ","));
  std::vector<std::string> tables{"scopes", "reports", "captures", "samples", "packed_samples"};
  for_each_table([&]<class Row>(TableKind kind, const TableSpec<Row>&, auto) {
    if (!reading_columns<Row>().empty()) tables.push_back(readings_table(kind));
  });
  for (const std::string& table : tables) {
    connection.execute(fmt::format("DELETE FROM {} WHERE snapshot IN ({})", table, listed));
  }
  connection.execute(fmt::format("DELETE FROM snapshots WHERE id IN ({})", listed));
  connection.execute(R"sql(
    DELETE FROM runs WHERE snapshot NOT IN (SELECT id FROM snapshots)
      AND id IS NOT (SELECT id FROM runs ORDER BY snapshot DESC, id DESC)
      AND id IS NOT (SELECT id FROM runs WHERE whole AND NOT acceptance
                     ORDER BY snapshot DESC, id DESC)
      AND id IS NOT (SELECT id FROM runs WHERE whole AND NOT acceptance AND webhook = 'done'
                     ORDER BY snapshot DESC, id DESC);
    DELETE FROM plans WHERE id NOT IN (SELECT plan FROM runs);
    -- The other tables of the batch lose their list, which would keep this one's names.
    DELETE FROM neighbor_names WHERE batch IN (
      SELECT batch FROM neighbor_names n WHERE NOT EXISTS (
        SELECT 1 FROM captures WHERE kind = 'neighbors' AND content = n.content)))sql");
  remove_unused_contents(connection);
  remove_unused_strings(connection);
  transaction.commit();
}

}  // namespace zaudit
