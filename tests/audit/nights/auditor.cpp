#include "tests/audit/nights/auditor.h"

#include <algorithm>
#include <ranges>
#include <sstream>

#include "audit/pipeline/changes.h"
#include "audit/pipeline/overlay.h"
#include "audit/pipeline/prune.h"
#include "audit/pipeline/store.h"
#include "audit/report/check/report.h"
#include "plan/load.h"

namespace zaudit::testing {
namespace {

std::string json_report_of(const CheckResult& checked) {
  std::ostringstream out;
  write_json({checked.plan, checked.snapshot, checked.fabric, checked.result}, out);
  return std::move(out).str();
}

}  // namespace

Auditor::Auditor(const Scratch& folder, std::string program)
    : folder_(folder), program_(std::move(program)) {
  if (program_.empty()) database_.emplace(folder / "zaudit.db", Database::Access::write);
}

void Auditor::reload_plan() {
  if (database_) plan_ = load_plan(folder_ / "plan.yaml");
}

std::string Auditor::start(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), program_);
  arguments.insert(arguments.end(), {"--format", "json"});
  ProcessResult result =
      run_process({.arguments = std::move(arguments), .directory = folder_.path()});
  REQUIRE_MESSAGE(result.status != 2, result.err);
  return std::move(result.out);
}

Snapshot Auditor::import(const std::string& from, Timestamp now, const std::string& only) {
  SnapshotInfo info{.stored_at = now, .source = "run --from"};
  if (!only.empty()) {
    info.scope = {only};
    info.scope_text = "--only " + only;
  }
  return store_imported(*database_, info, Reports::keep, {.paths = {folder_ / from}, .jobs = 1})
      .snapshot;
}

std::string Auditor::check_and_record(const Snapshot& snapshot) {
  std::string report;
  database_->with_write_lock([&] {
    CheckResult checked = check_snapshot(plan_, snapshot, *database_, {.repairs = false});
    const Run run = run_of(checked);
    const Changes changes = date_findings(checked, run, *database_);
    record_check(checked, run, changes.open(), *database_);
    report = json_report_of(checked);
  });
  return report;
}

std::string Auditor::run(const std::string& from, Timestamp now, const std::string& only) {
  if (database_) return check_and_record(import(from, now, only));
  std::vector<std::string> arguments = {"run", "--plan", "plan.yaml", "--from", from};
  if (!only.empty()) arguments.insert(arguments.end(), {"--only", only});
  return start(arguments);
}

std::string Auditor::check() {
  return database_ ? check_and_record(database_->load()) : start({"check", "--plan", "plan.yaml"});
}

std::optional<std::string> Auditor::recheck(const std::string& from, Timestamp now,
                                            const std::string& device) {
  if (!database_) {
    run(from, now, device);
    return std::nullopt;
  }
  Snapshot live = database_->load();
  History history = read_history(plan_, live, *database_);
  Snapshot fresh = import(from, now, device);
  std::vector<DeviceId> replaced;
  for (const DeviceReport& report : fresh.devices)
    replaced.push_back(plan_.find_device(report.device));
  const std::vector<DeviceId> uncounted =
      advance_history(history, check_snapshot(plan_, live, history, {.repairs = false}), replaced);
  lay_over(plan_, live, std::move(fresh.devices));
  recall_baselines(history, plan_, live, uncounted, *database_);
  return json_report_of(check_snapshot(plan_, live, history, {.repairs = false}));
}

void Auditor::prune(size_t keep) {
  if (!database_) {
    start({"prune", "--keep", std::to_string(keep)});
    return;
  }
  std::array<size_t, 2> kept{};
  std::vector<int64_t> past;
  const std::vector<SnapshotInfo> stored = database_->snapshots();
  for (const SnapshotInfo& info : stored | std::views::reverse) {
    if (++kept[info.whole() ? 1 : 0] > keep) past.push_back(info.id);
  }
  std::ranges::reverse(past);
  if (!past.empty()) database_->with_write_lock([&] { prune_snapshots(*database_, past); });
}

}  // namespace zaudit::testing
