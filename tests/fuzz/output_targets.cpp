#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "audit/report/check/writers.h"
#include "audit/web/recheck_order.h"
#include "base/strings.h"
#include "collectors/fleet/pseudonyms.h"
#include "collectors/fleet/replies.h"
#include "collectors/lldp/frame.h"
#include "collectors/parse/dump.h"
#include "collectors/parse/pipeline.h"
#include "collectors/parse/read_output.h"
#include "collectors/parse/terminal_log.h"
#include "collectors/parse/words.h"
#include "collectors/saved/import.h"
#include "collectors/transports/shell_script.h"
#include "io/charset.h"
#include "io/encodings.h"
#include "io/file.h"
#include "io/temporary_folder.h"
#include "plan/load.h"
#include "rules/audit.h"
#include "rules/resolve/baselines.h"
#include "tests/fuzz/targets.h"

// What a device's bytes meet before and after their format.
namespace zaudit::testing {
namespace {

bool fuzz_frame(std::string_view bytes) {
  const auto lldpdu = lldpdu_in(bytes);
  return lldpdu && is_taken([&] { decode_lldpdu(*lldpdu); });
}

bool fuzz_encoding(std::string_view bytes) {
  const std::string text = decode_text(std::string(bytes)).text;
  insist(valid_utf8(text) == text, "typed text becomes UTF-8");
  if (is_gzip(bytes)) return is_taken([&] { gunzip(bytes); });
  return is_taken([&] { JsonDocument{decode_unicode(std::string(bytes))}; });
}

bool fuzz_terminal_log(std::string_view bytes) {
  return is_taken([&] {
    for (const Exchange& exchange : split_terminal_log(std::string(bytes))) {
      filters_output(exchange.command);
      selects_ports(exchange.command);
    }
  });
}

bool fuzz_any_output(std::string_view bytes) {
  const DeviceReport report = merge_reports(read_output(std::string(bytes), {.source = "fuzz"}));
  return report.neighbors.status.has_rows() || report.ports.status.has_rows();
}

/// What a shell prints in answer to the script, with part marks for the script's own.
bool fuzz_shell_reply(std::string_view bytes) {
  const CollectEntry entry;
  const Secrets secrets{.password = "secret"};
  const Target target{.entry = entry,
                      .secrets = secrets,
                      .deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1)};
  const ShellScript script({{TableKind::neighbors, "neighbors"}, {TableKind::ports, "ports"}},
                           target);
  const std::string mark = "\nzaudit-" + std::string(between(script.text(), "zaudit-", ";")) + "\n";
  Process shell(
      {.arguments = {"cat"}, .input = fmt::format("{}", fmt::join(split(bytes, kPartMark), mark))});
  Fetched fetched = script.read(
      shell, [](const ProcessResult& /*result*/, bool /*started*/) { return timeout_failure(); });
  return read_replies("leaf1", fetched, {"ssh"}, secrets).report.neighbors.status.has_rows();
}

/// What eAPI or NX-API answers to a batch of commands.
bool fuzz_api_batch(std::string_view bytes) {
  size_t answers = 0;
  is_taken([&] {
    const JsonDocument reply(bytes);
    for (const Driver& driver : drivers()) {
      if (!driver.api || driver.api->answers == nullptr) continue;
      const ApiBatch batch{commands_for(driver, driver.api->via, {})};
      answers += driver.api->answers(reply.root(), batch).size();
    }
  });
  return answers > 0;
}

bool fuzz_pseudonyms(std::string_view bytes) {
  Pseudonyms pseudonyms;
  pseudonyms.learn_serials(bytes);
  for (const DeviceReport& report : read_output(std::string(bytes), {})) pseudonyms.learn(report);
  const std::string replaced = pseudonyms.replaced(bytes);
  insist(replaced.size() == bytes.size(), "a table keeps its columns");
  is_taken([&] { pseudonyms.replaced_walk(bytes); });
  return replaced != bytes;
}

/// Each line is the path of a file in a folder that is imported.
bool fuzz_file_names(std::string_view bytes) {
  constexpr size_t kMostFiles = 6;
  const TemporaryFolder folder;
  const std::vector<std::string_view> names = split_lines(bytes);
  for (const std::string_view name : std::span(names).first(std::min(names.size(), kMostFiles))) {
    if (name.starts_with('/') || contains(name, "..") || name.find('\0') != name.npos) continue;
    std::error_code ignored;
    create_directories((folder / name).parent_path(), ignored);
    is_taken([&] { write_file(folder / name, R"({"lldp": {"interface": []}})"); });
  }
  return is_taken(
      [&] { import_outputs({.paths = {folder.path()}, .jobs = 1}, [](DeviceReport&&) {}); });
}

const Plan& smallest_zcube() {
  static const Plan plan = [] {
    const TemporaryFolder folder;
    write_file(folder / "plan.yaml",
               "zcube: {gpus: 4, gpus_per_switch: 2, gpus_per_host: 2}\n"
               "collect: [{match: 'leaf*', via: ssh}]");
    return load_plan(folder / "plan.yaml");
  }();
  return plan;
}

/// Each line is a dump, which can hold whatever any format reads. After a part mark come those of
/// the snapshot before.
std::array<Snapshot, 2> snapshots_in(std::string_view bytes) {
  std::array<Snapshot, 2> snapshots;
  const std::vector<std::string_view> parts = split(bytes, kPartMark);
  for (size_t i = 0; i < std::min(parts.size(), snapshots.size()); ++i) {
    std::vector<DeviceReport>& reports = snapshots[i].devices;
    for (const std::string_view line : split_lines(parts[i])) {
      is_taken([&] {
        const JsonDocument document(line);
        const Output output{.json = document.root()};
        DeviceReport report;
        if (is_dump(output)) read_dump(output, report);
        const bool known = std::ranges::count(reports, report.device, &DeviceReport::device) > 0;
        if (!report.device.empty() && !known) reports.push_back(std::move(report));
      });
    }
  }
  return snapshots;
}

bool fuzz_audit(std::string_view bytes) {
  constexpr Timestamp kNow = 1'800'000'000;
  const auto [snapshot, earlier] = snapshots_in(bytes);
  if (snapshot.devices.empty()) return false;
  const Plan& plan = smallest_zcube();
  const Fabric fabric = resolve(plan, snapshot);
  const Fabric before = resolve(plan, earlier);
  Baselines baselines;
  for (PortId port = 0; port < before.ports.size(); ++port) baselines.take(plan, before, port);
  const AuditResult result = audit({plan, snapshot, fabric, &baselines, kNow});
  const CableCounts& cables = result.cables;
  insist(cables.ok + cables.miscabled + cables.missing + cables.unverified == plan.cables.size(),
         "each cable has one state");
  insist(result.verdict != Verdict::pass || cables.unverified + cables.missing == 0,
         "nothing unseen passes");
  const ReportWriter& writer = report_writers()[bytes.size() % report_writers().size()];
  if (writer.binary) return true;
  std::ostringstream out;
  writer.write({plan, snapshot, fabric, result}, out);
  insist(!contains(out.view(), "\x1b"), "no device's text steers a terminal");
  if (writer.name == "json") insist(is_taken([&] { JsonDocument{out.view()}; }), "JSON parses");
  return true;
}

bool fuzz_recheck(std::string_view bytes) {
  static const Snapshot nothing;
  static const Fabric fabric = resolve(smallest_zcube(), nothing);
  static const AuditResult result = audit({smallest_zcube(), nothing, fabric});
  static const Report report{smallest_zcube(), nothing, fabric, result};
  static const std::vector<Task> tasks = open_tasks(report);
  return is_taken([&] { read_recheck_order(bytes, {report, tasks}); });
}

}  // namespace

std::vector<FuzzTarget> output_targets() {
  return {{"frame", fuzz_frame},
          {"encoding", fuzz_encoding},
          {"terminal-log", fuzz_terminal_log},
          {"wrapped-output", fuzz_any_output},
          {"output", fuzz_any_output, "tests/fixtures/output"},
          {"file-names", fuzz_file_names},
          {"shell-reply", fuzz_shell_reply},
          {"api-batch", fuzz_api_batch},
          {"pseudonyms", fuzz_pseudonyms},
          {"audit", fuzz_audit},
          {"recheck", fuzz_recheck}};
}

}  // namespace zaudit::testing
