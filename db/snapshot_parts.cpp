#include "db/snapshot_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "db/contents.h"
#include "db/snapshot_rows.h"

namespace zaudit {

SnapshotParts::SnapshotParts(const Database& database)
    : connection_(*database.connection_),
      transaction_(connection_, Transaction::Kind::read),
      strings_(connection_) {}

void SnapshotParts::each_name(int64_t snapshot, const NameVisitor& visit) {
  Statement query(connection_,
                  "SELECT device, own_name FROM reports WHERE snapshot = ? ORDER BY position");
  const auto text = [&](int column) -> const Text& {
    const Cell id = query.integer(column);
    return strings_.text_of(id != 0 ? id : kNullCell);
  };
  for (query.with(snapshot); query.next();) visit(text(0), text(1));
}

std::string SnapshotParts::names_digest(int64_t snapshot) {
  Statement query(connection_, "SELECT names_digest FROM snapshots WHERE id = ?");
  return std::string(query.with(snapshot).next() ? query.text(0) : "");
}

std::string SnapshotParts::fingerprint(int64_t snapshot, const std::set<ReportPosition>& reports) {
  Statement query(connection_, fmt::format(R"sql(
    SELECT printf('%d %d %d %d %d %s %d %d,', d.device, d.own_name, d.chassis_id, d.platform,
                  d.serial, c.kind, c.state, c.content) AS said
    FROM reports d LEFT JOIN captures c ON c.snapshot = d.snapshot AND c.report = d.position
    WHERE d.snapshot = ? AND d.position IN ({}) ORDER BY said)sql",
                                           fmt::join(reports, ",")));
  std::string said;
  for (query.with(snapshot); query.next();) said += query.text(0);
  return said;
}

std::vector<DeviceReport> SnapshotParts::load(int64_t snapshot,
                                              const std::set<ReportPosition>& reports) {
  return read_some_reports(strings_, snapshot, {reports.begin(), reports.end()});
}

Timestamp SnapshotParts::taken_at(int64_t snapshot) {
  return connection_.number(fmt::format(R"sql(
    SELECT coalesce(
      (SELECT nullif(max(captured_at), 0) FROM captures WHERE snapshot = s.id AND +kind IN ('{}', '{}')),
      stored_at)
    FROM snapshots s WHERE id = {})sql",
                                        name_of(TableKind::neighbors),
                                        name_of(TableKind::infiniband), snapshot));
}

std::set<int64_t> SnapshotParts::holding(TableKind kind) {
  Statement query(connection_,
                  "SELECT DISTINCT snapshot FROM captures WHERE kind = ? AND content NOT NULL");
  std::set<int64_t> snapshots;
  for (query.with(name_of(kind)); query.next();) snapshots.insert(query.integer(0));
  return snapshots;
}

std::vector<SnapshotParts::Excerpt> SnapshotParts::find_neighbors(
    const std::function<bool(const Text& name)>& wanted) {
  const size_t name = neighbor_name_column();
  std::vector<std::optional<bool>> answers;  // by id; the first is for no name
  const auto is_wanted = [&](Cell id) {
    const size_t place = id == kNullCell ? 0 : id;
    if (place < answers.size() && answers[place].has_value()) return *answers[place];
    const bool answer = wanted(strings_.text_of(id));
    if (place >= answers.size()) answers.resize(place + 1);
    answers[place] = answer;
    return answer;
  };
  ContentReader name_lists(strings_, columns_of<NeighborName>());
  std::unordered_map<Cell, bool> has_wanted;  // by list of names
  ContentReader contents(strings_, columns_of<Neighbor>());
  // Each step finds the next table in the index, however many reports share the one before.
  Statement tables(connection_, R"sql(
    WITH RECURSIVE held(content) AS (
      SELECT 0 UNION ALL
      SELECT (SELECT min(content) FROM captures WHERE kind = ? AND content > held.content)
      FROM held WHERE content NOT NULL)
    SELECT content, names FROM held LEFT JOIN neighbor_names USING (content) WHERE content > 0)sql");
  std::vector<Excerpt> found;
  for (tables.with(name_of(TableKind::neighbors)); tables.next();) {
    const Cell table = tables.integer(0);
    if (!tables.is_null(1)) {
      const auto [list, added] = has_wanted.try_emplace(tables.integer(1));
      if (added)
        list->second = !name_lists.load_where<NeighborName>(list->first, 0, is_wanted).empty();
      if (!list->second) continue;
    }
    std::vector<Neighbor> rows = contents.load_where<Neighbor>(table, name, is_wanted);
    if (!rows.empty()) found.push_back({table, std::move(rows)});
  }
  return found;
}

std::vector<std::pair<int64_t, ReportPosition>> SnapshotParts::holders(const Excerpt& excerpt) {
  Statement query(connection_,
                  "SELECT snapshot, report FROM captures WHERE kind = ? AND content = ?");
  std::vector<std::pair<int64_t, ReportPosition>> found;
  for (query.with(name_of(TableKind::neighbors), excerpt.table); query.next();) {
    found.emplace_back(query.integer(0), query.integer(1));
  }
  return found;
}

}  // namespace zaudit
