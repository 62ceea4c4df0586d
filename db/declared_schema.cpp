#include "db/declared_schema.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "db/plans.h"
#include "db/run.h"
#include "db/snapshot_rows.h"

namespace zaudit {
namespace {

std::string_view sql_type(const Column& column) {
  constexpr std::array kTypes = {"INTEGER", "REAL", "TEXT", "INTEGER REFERENCES strings"};
  return kTypes.at(static_cast<size_t>(column.type));
}

std::string missing_columns(const Connection& connection, std::string_view table,
                            const Columns& columns) {
  std::vector<std::string> present;
  Statement names(connection, "SELECT name FROM pragma_table_info(?)");
  for (names.with(table); names.next();) present.emplace_back(names.text(0));
  std::vector<std::string> missing;
  for (const Column& column : columns) {
    if (std::ranges::count(present, column.name) > 0) continue;
    missing.push_back(fmt::format(R"("{}" {})", column.name, sql_type(column)));
  }
  if (missing.empty()) return "";
  if (present.empty()) {
    return fmt::format(
        "CREATE TABLE {} (snapshot INTEGER REFERENCES snapshots, report INTEGER, "
        "bundle INTEGER, {}, PRIMARY KEY (snapshot, report, bundle));",
        table, fmt::join(missing, ", "));
  }
  std::string sql;
  for (const std::string& column : missing) {
    sql += fmt::format("ALTER TABLE {} ADD COLUMN {};", table, column);
  }
  return sql;
}

std::string text_sql(std::string_view id) {
  return fmt::format("(SELECT text FROM strings WHERE id = {})", id);
}

/// For a column with few values. SQLite would index it, and take one value for a handful of rows.
std::string unindexed_sql(std::string_view column, std::string_view type) {
  return fmt::format("CAST({} AS {})", column, type);
}

std::string value_sql(const Column& column, const std::string& cell) {
  return column.type == Column::Type::string_id ? text_sql(cell) : cell;
}

/// A view in two parts. The inner query, `r`, has each distinct row once, however many snapshots or
/// runs share it, and the names in it as plain text. SQLite keeps it as a temporary table and
/// indexes what a join compares. The outer query finds who holds the row, and reads its other
/// columns only where they are asked for.
class ViewSql {
 public:
  void add(std::string_view name, std::string sql) { outer_.emplace_back(name, std::move(sql)); }
  void add_inner(std::string_view name, std::string_view sql) {
    inner_.push_back(fmt::format(R"({} AS "{}")", sql, name));
  }
  /// The cells of a content's row, which the inner query has as `e`.
  void add_cells(const Columns& columns) {
    add_inner("cells", "e.value");
    for (size_t i = 0; i < columns.size(); ++i) {
      const Column& column = columns[i];
      if (column.is_name) {
        add_name(column.in_view, fmt::format("json_extract(e.value, '$[{}]')", i));
      } else {
        add(column.in_view, value_sql(column, fmt::format("json_extract(r.cells, '$[{}]')", i)));
      }
    }
  }
  void add_columns(const Columns& columns, std::string_view table) {
    for (const Column& column : columns) {
      add(column.in_view, value_sql(column, fmt::format(R"({}."{}")", table, column.name)));
    }
  }
  /// The device of a row of `captures`, which the inner query has as `h` and the outer as `c`.
  void add_device() {
    add("snapshot", "c.snapshot");
    add("device", "r.device");
    add_inner("device", "h.name");
    add_inner("device_id", "h.device");
    add_inner("kind", "h.kind");
    add_inner("content", "h.content");
  }
  /// Puts these columns first, in this order.
  void begin_with(std::string_view names) {
    const std::vector<std::string_view> first = split_words(names);
    std::ranges::stable_sort(outer_, {}, [&](const auto& column) {
      return std::ranges::find(first, column.first) - first.begin();
    });
  }
  void drop(std::string_view name) {
    std::erase_if(outer_, [&](const auto& column) { return column.first == name; });
  }

  /// The union adds no row. It keeps SQLite from folding `r` into a join, where nothing in it could
  /// be indexed, and yet lets a condition such as `device = 'leaf1'` reach into it. Its
  /// `FROM` makes `r` look large, or SQLite would read all of it for each row of another view.
  std::string sql(std::string_view inner_from, std::string_view outer_joins) const {
    std::vector<std::string> columns;
    columns.reserve(outer_.size());
    for (const auto& [name, sql] : outer_)
      columns.push_back(fmt::format(R"({} AS "{}")", sql, name));
    return fmt::format(
        "SELECT {}\nFROM (SELECT {}\nFROM {}{}\nUNION ALL SELECT {} FROM strings WHERE 0) r\n{}",
        fmt::join(columns, ",\n"), fmt::join(inner_, ",\n"), inner_from, name_joins_,
        fmt::join(std::vector<std::string_view>(inner_.size(), "NULL"), ", "), outer_joins);
  }

 private:
  /// A join costs less than a subquery, where every row needs it.
  void add_name(std::string_view name, std::string_view id) {
    const std::string alias = fmt::format("name{}", inner_.size());
    name_joins_ += fmt::format("\nLEFT JOIN strings {0} ON {0}.id = {1}", alias, id);
    add_inner(alias, alias + ".text");
    add(name, "r." + alias);
  }

  std::string name_joins_;
  std::vector<std::pair<std::string_view, std::string>> outer_;
  std::vector<std::string> inner_;
};

constexpr const char* kContentRowsSql =
    " h CROSS JOIN contents t ON t.id = h.content CROSS JOIN json_each(t.cells) e";
// CROSS fixes the order: from a row to its few holders, never from each holder to the rows.
constexpr std::string_view kHoldersSql =
    "CROSS JOIN captures c INDEXED BY captures_by_content "
    "ON c.kind = r.kind AND c.content IS r.content AND c.device IS r.device_id";
constexpr const char* kUptimeSql =
    "(SELECT uptime_seconds FROM reports WHERE snapshot = c.snapshot AND position = c.report)";

/// Each content, once for each device that has held it.
std::string held_contents(std::string_view condition) {
  return fmt::format(
      "(SELECT kind, content, device, {} AS name FROM captures WHERE {} GROUP BY 1, 2, 3)",
      text_sql("device"), condition);
}

struct ViewedTable {
  TableKind kind;
  std::string_view first_columns;
  Columns lasting;
  Columns readings;
  bool has_ages = false;
};

/// The item for the row `r` in the bundle `m`.
std::string reading_sql(const Column& column) {
  return fmt::format(R"(CAST(json_extract(m."{}", '$[' || (r.position % {}) || ']') AS {}))",
                     column.name, kRowsPerBundle, sql_type(column));
}

std::string table_view(const ViewedTable& table) {
  const std::vector<std::string_view> first = split_words(table.first_columns);
  const auto released = [&](std::string_view name) { return std::ranges::count(first, name) > 0; };
  ViewSql view;
  view.add_device();
  view.add_inner("position", "e.key");
  view.add_cells(table.lasting);
  for (const Column& column : table.readings) view.add(column.in_view, reading_sql(column));
  if (table.has_ages) view.add("age_seconds", "json_extract(c.ages, '$[' || r.position || ']')");
  if (released("captured_at") || first.empty()) view.add("captured_at", "c.captured_at");
  if (released("uptime_seconds")) view.add("uptime_seconds", kUptimeSql);
  if (released("sampled_at")) {
    view.drop("sampled_at");
    view.add("sampled_at", fmt::format("coalesce({}, c.captured_at)", reading_sql({"sampled_at"})));
  }
  view.begin_with(fmt::format("snapshot device {}", table.first_columns));
  std::string joins(kHoldersSql);
  if (!table.readings.empty()) {
    joins += fmt::format(
        "\nLEFT JOIN {} m ON (m.snapshot, m.report, m.bundle) = (c.snapshot, c.report, "
        "r.position / {})",
        readings_table(table.kind), kRowsPerBundle);
  }
  return view.sql(held_contents(fmt::format("kind = '{}'", name_of(table.kind))) + kContentRowsSql,
                  joins);
}

std::string device_tables_view() {
  ViewSql view;
  view.add_device();
  view.add("kind", unindexed_sql("c.kind", "TEXT"));
  view.add_columns(columns_of<TableStatus>({}, kStatusFields), "c");
  view.drop("scope");
  view.add("uptime_seconds", kUptimeSql);
  view.add("row_count", "coalesce((SELECT row_count FROM contents WHERE id = c.content), 0)");
  return view.sql(held_contents("TRUE") + " h", kHoldersSql);
}

std::string devices_view() {
  ViewSql view;
  view.add_inner("snapshot", "d.snapshot");
  view.add("snapshot", unindexed_sql("r.snapshot", "INTEGER"));
  for (const Column& column : columns_of<DeviceReport>({}, kAllFields)) {
    view.add_inner(column.name, value_sql(column, fmt::format("d.{}", column.name)));
    view.add(column.in_view, fmt::format("r.{}", column.name));
  }
  return view.sql("reports d", "");
}

std::string planned_cables_view() {
  ViewSql view;
  view.add_inner("plan", "h.id");
  view.add("plan", unindexed_sql("r.plan", "INTEGER"));
  view.add_cells(columns_of<PlannedCableRow>());
  view.begin_with("plan a_device a_port b_device b_port label speed_mbps");
  return view.sql(fmt::format("(SELECT id, cables AS content FROM plans){}", kContentRowsSql), "");
}

std::string findings_view() {
  ViewSql view;
  view.add_inner("content", "h.content");
  view.add("run", "u.id");
  view.add("snapshot", "u.snapshot");
  // The fields that follow these are for the next run, not for users.
  constexpr size_t kShown = 12;
  Columns columns = columns_of<RecordedFinding>();
  columns.resize(kShown);
  view.add_cells(columns);
  view.drop("planned");
  return view.sql(fmt::format("(SELECT DISTINCT findings AS content FROM runs){}", kContentRowsSql),
                  "CROSS JOIN runs u ON u.findings = r.content");
}

}  // namespace

std::string missing_schema(const Connection& connection) {
  std::string sql =
      missing_columns(connection, "reports", columns_of<DeviceReport>({}, kAllFields)) +
      missing_columns(connection, "captures", columns_of<TableStatus>({}, kStatusFields)) +
      missing_columns(connection, "snapshots", {{"names_digest", Column::Type::text}});
  if (!connection.has_table("neighbor_names")) {
    // `content` is no reference, since the names must not keep their table from being pruned.
    // `batch` is the first of the tables that were listed together.
    sql +=
        "CREATE TABLE neighbor_names (content INTEGER PRIMARY KEY, names INTEGER REFERENCES "
        "contents, batch INTEGER);";
  }
  if (!connection.has_table("packed_samples")) {
    sql +=
        "CREATE TABLE packed_samples (snapshot INTEGER PRIMARY KEY REFERENCES snapshots, key TEXT, "
        "digest TEXT, bytes BLOB);";
  }
  std::string views;  // last, since each new column makes SQLite read all of them again
  Statement stored(connection, "SELECT 1 FROM sqlite_schema WHERE sql = ?");
  const auto require_view = [&](std::string_view name, std::string_view query) {
    const std::string create = fmt::format("CREATE VIEW {} AS {}", name, trim(query));
    if (!stored.with(create).next())
      views += fmt::format("DROP VIEW IF EXISTS {}; {};", name, create);
  };
  for_each_table([&]<class Row>(TableKind kind, const TableSpec<Row>& spec, auto) {
    const ViewedTable table{kind, spec.first_columns, columns_of<Row>(), reading_columns<Row>(),
                            HasAge<Row>};
    sql += missing_columns(connection, readings_table(kind), bundle_columns({}, table.readings));
    require_view(spec.view, table_view(table));
  });
  require_view("devices", devices_view());
  require_view("device_tables", device_tables_view());
  require_view("planned_cables", planned_cables_view());
  require_view("findings", findings_view());
  return sql + views;
}

}  // namespace zaudit
