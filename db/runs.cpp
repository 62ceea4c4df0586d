#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>

#include "db/contents.h"
#include "db/database.h"
#include "db/plans.h"

namespace zaudit {
namespace {

constexpr std::string_view kRunColumns =
    "snapshot, plan_source, checked_at, evidence_at, whole, scope_text, acceptance, verdict, "
    "webhook, planned, ok, miscabled, missing, unverified, pending, extra, ignored, both_ends, "
    "errors, warnings";

std::vector<Run> read_runs(const Connection& connection, std::string_view condition) {
  Statement query(connection,
                  fmt::format("SELECT id, (SELECT digest FROM plans WHERE id = plan), {} FROM runs "
                              "WHERE {} ORDER BY snapshot, id",
                              kRunColumns, condition));
  std::vector<Run> runs;
  while (query.next()) {
    int column = 0;
    const auto number = [&] { return query.integer(column++); };
    const auto count = [&] { return static_cast<size_t>(number()); };
    const auto text = [&] { return std::string(query.text(column++)); };
    runs.push_back({
        .id = number(),
        .plan_digest = text(),
        .snapshot = number(),
        .plan_source = text(),
        .checked_at = number(),
        .evidence_at = number(),
        .whole = number() != 0,
        .scope_text = text(),
        .acceptance = number() != 0,
        .verdict = parse_enum<Verdict>(text()).value_or(Verdict::incomplete),
        .webhook = parse_enum<Delivery>(text()).value_or(Delivery::failed),
        .cables = {count(), count(), count(), count(), count(), count(), count(), count(), count()},
        .errors = count(),
        .warnings = count(),
    });
  }
  return runs;
}

template <class Row>
std::optional<Cell> store_rows(const Connection& connection, StringWriter& strings,
                               std::span<const Row> rows) {
  ContentWriter content(connection, columns_of<Row>());
  for (const Row& row : rows) content.add_row(row, strings);
  return content.finish();
}

/// The rows of the content whose id the query gives.
template <class Row>
std::vector<Row> load_rows(const Connection& connection, const std::string& query) {
  const Transaction transaction(connection, Transaction::Kind::read);
  const Cell content = connection.number(query);
  if (content == 0) return {};
  StringReader strings(connection);
  return ContentReader(strings, columns_of<Row>()).template load<Row>(content);
}

/// It is the last to use `strings`, which the caller has flushed.
std::optional<Cell> store_findings(const Connection& connection,
                                   std::unique_ptr<StringWriter> strings,
                                   const FindingRows& findings) {
  // Most runs find what the last one found, which is quicker to see than to read every string.
  constexpr size_t kMostCompared = 10'000;
  Statement last(connection,
                 "SELECT id FROM contents WHERE row_count = ? "
                 "AND id = (SELECT findings FROM runs ORDER BY id DESC)");
  if (findings.count <= kMostCompared && last.with(static_cast<int64_t>(findings.count)).next()) {
    StringReader known(connection);
    ContentReader rows(known, columns_of<RecordedFinding>());
    size_t next = 0;
    const auto is_next = [&](const RecordedFinding& row) {
      const size_t index = next++;
      return index < findings.count && row == findings.at(index);
    };
    if (std::ranges::all_of(rows.load<RecordedFinding>(last.integer(0)), is_next)) {
      return last.integer(0);
    }
  }
  // By then, what is new is one finding's own id, message or far ends.
  constexpr size_t kRowsWithSharedTexts = 100'000;
  ContentWriter content(connection, columns_of<RecordedFinding>());
  const auto add_rows = [&](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) content.add_row(findings.at(i), *strings);
    strings->flush();
  };
  add_rows(0, std::min(findings.count, kRowsWithSharedTexts));
  if (findings.count <= kRowsWithSharedTexts) return content.finish();
  // This is the peak of a check that fails every cable.
  strings->stop_remembering();
  content.expect_rows(findings.count);
  std::optional<Cell> stored;
  connection.without_cache([&] {
    malloc_trim(0);
    add_rows(kRowsWithSharedTexts, findings.count);
    strings.reset();  // SQLite is about to copy all rows at once
    malloc_trim(0);
    stored = content.finish();
  });
  return stored;
}

}  // namespace

int64_t Database::record(const Run& run, const Plan& plan, const FindingRows& findings,
                         std::span<const WaivedFault> waived_faults) {
  Transaction transaction(*connection_, Transaction::Kind::write);
  std::unique_ptr<StringWriter> strings = take_string_writer();
  const int64_t plan_id = store_plan(*connection_, *strings, plan, run.plan_digest);
  const std::optional<Cell> waived = store_rows(*connection_, *strings, waived_faults);
  strings->flush();
  const std::optional<Cell> content = store_findings(*connection_, std::move(strings), findings);
  const CableCounts& n = run.cables;
  Statement(*connection_, fmt::format("INSERT INTO runs (plan, findings, waived_faults, {}) "
                                      "VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
                                      kRunColumns))
      .with(plan_id, content, waived, run.snapshot, run.plan_source, run.checked_at,
            run.evidence_at, run.whole, run.scope_text, run.acceptance, name_of(run.verdict),
            name_of(run.webhook), n.planned, n.ok, n.miscabled, n.missing, n.unverified, n.pending,
            n.extra, n.ignored, n.both_ends, run.errors, run.warnings)
      .run();
  const int64_t id = connection_->number("SELECT last_insert_rowid()");
  transaction.commit();
  return id;
}

void Database::mark_delivered(const Run& run) {
  Transaction transaction(*connection_, Transaction::Kind::write);
  Statement(*connection_, "UPDATE runs SET webhook = ? WHERE id = ?")
      .with(name_of(Delivery::done), run.id)
      .run();
  transaction.commit();
}

std::vector<Run> Database::runs() const {
  return read_runs(*connection_, "TRUE");
}

std::vector<Run> Database::trend(size_t most) const {
  return read_runs(*connection_, fmt::format("id IN (SELECT max(id) FROM runs WHERE whole "
                                             "GROUP BY snapshot ORDER BY snapshot DESC LIMIT {})",
                                             static_cast<int64_t>(most)));
}

std::vector<RecordedFinding> Database::findings(const Run& run) const {
  return load_rows<RecordedFinding>(*connection_,
                                    fmt::format("SELECT findings FROM runs WHERE id = {}", run.id));
}

std::vector<WaivedFault> Database::waived_faults(const Run& run) const {
  return load_rows<WaivedFault>(
      *connection_, fmt::format("SELECT waived_faults FROM runs WHERE id = {}", run.id));
}

std::optional<std::vector<PortSample>> Database::kept_samples(int64_t snapshot) const {
  const std::string row = fmt::format("FROM samples WHERE snapshot = {}", snapshot);
  if (connection_->number("SELECT count(*) " + row) == 0) return std::nullopt;
  return load_rows<PortSample>(*connection_, "SELECT content " + row);
}

void Database::keep_samples(int64_t snapshot, std::span<const PortSample> samples) {
  Transaction transaction(*connection_, Transaction::Kind::write);
  StringWriter strings(*connection_);
  const std::optional<Cell> content = store_rows(*connection_, strings, samples);
  strings.flush();
  Timestamp latest = 0;
  for (const PortSample& sample : samples) latest = std::max(latest, sample.latest_time());
  Statement(*connection_, "INSERT OR REPLACE INTO samples VALUES (?, ?, ?)")
      .with(snapshot, content, latest)
      .run();
  transaction.commit();
}

Timestamp Database::pruned_until() const {
  return connection_->number(
      fmt::format("SELECT max(latest) FROM samples WHERE snapshot = {}", kPrunedSnapshots));
}

Plan Database::plan(const Run& run) const {
  const Transaction transaction(*connection_, Transaction::Kind::read);
  StringReader strings(*connection_);
  Plan plan = restore_plan(strings, run.plan_digest);
  plan.source = run.plan_source;
  return plan;
}

}  // namespace zaudit
