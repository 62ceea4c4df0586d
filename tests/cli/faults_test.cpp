#include <fmt/format.h>

#include <future>

#include "base/strings.h"
#include "db/connection.h"
#include "db/database.h"
#include "tests/cli/small_site.h"
#include "tests/support/http_server.h"

namespace zaudit::testing {
namespace {

namespace fs = std::filesystem;

struct FaultySite : SmallSite {
  /// The snapshots' ids, once each has been read in full.
  std::string whole_snapshots() const {
    if (!exists(path() / "zaudit.db")) return "";
    const Database database(path() / "zaudit.db", Database::Access::read);
    std::string ids;
    for (const SnapshotInfo& info : database.snapshots()) {
      size_t neighbors = 0;
      for (const DeviceReport& report : database.load(info.id).devices) {
        neighbors += report.neighbors.rows.size();
      }
      CHECK(neighbors == 8);
      ids += std::to_string(info.id);
    }
    return ids;
  }

  /// Runs a command again and again from the same files, with a fault at each write in turn.
  void at_each_write(const std::string& mode, const std::vector<std::string>& command,
                     const std::function<void(const ProcessResult&)>& inspect) const {
    const Scratch start;
    fs::copy(path(), start.path());
    for (int number = 1;; ++number) {
      INFO(mode, " at write ", number);
      const ProcessResult result = zaudit(
          command, {"LD_PRELOAD=" + (zaudit_path().parent_path() / "libwrite_faults.so").string(),
                    "ASAN_OPTIONS=verify_asan_link_order=0",
                    fmt::format("WRITE_FAULT={} {}", mode, number)});
      const bool reached = contains(result.err, "[fault]");
      if (reached) inspect(result);
      for (const fs::directory_entry& entry : fs::directory_iterator(path())) {
        if (entry.is_regular_file()) fs::remove(entry);
      }
      fs::copy(start.path(), path());
      if (reached) continue;
      CHECK(number > 10);
      CHECK(result.status < 2);
      return;
    }
  }

  /// A failed write either stops the command with its cause, or was one that SQLite can do without.
  /// After a kill, the next import works. Returns how many failures came after the commit.
  int survives_faults(const std::vector<std::string>& modes,
                      const std::vector<std::string>& command, const std::string& before,
                      const std::string& after) const {
    int late_failures = 0;
    for (const std::string& mode : modes) {
      at_each_write(mode, command, [&](const ProcessResult& result) {
        const std::string left = whole_snapshots();
        CHECK((left == before || left == after));
        if (mode == "kill") {
          CHECK(result.end == ProcessEnd::killed);
        } else if (result.status == 0) {
          CHECK(left == after);
        } else {
          late_failures += left == after ? 1 : 0;
          CHECK(contains(result.err, "; removed 1 snapshot (1), but could not give the space") ==
                (left == after));
          CHECK(result.status == 2);
          CHECK_HAS(result.err, "zaudit.db: ");
          CHECK_HAS(result.err, mode == "full" ? "No space left on device" : "Input/output error");
        }
        if (mode != "kill") return;
        CHECK(zaudit({"import", "dumps"}).status == 0);
        CHECK(whole_snapshots().size() == left.size() + 1);
      });
    }
    return late_failures;
  }

  ProcessResult shell(const std::string& script) const {
    return run_process({.arguments = {"bash", "-c", script, zaudit_path()}, .directory = path()});
  }
};

}  // namespace

TEST_CASE_FIXTURE(FaultySite, "an import that is killed or cannot write leaves whole snapshots") {
  write_dumps(swapped_cables());
  // Making the file is the migration from version 0.
  CHECK(survives_faults({"kill", "full"}, {"import", "dumps"}, "", "1") == 0);
  store(1, sound_cables());
  CHECK(survives_faults({"kill", "full", "once"}, {"import", "dumps"}, "1", "12") == 0);
}

TEST_CASE_FIXTURE(FaultySite, "a prune that is killed or cannot write leaves whole snapshots") {
  SiteReports bulky = reports_of(swapped_cables());
  // Longer than a page, so that the prune has space to give back.
  bulky["gpu1"].neighbors.rows[0].system_description = std::string(40'000, 'x');
  store(1, bulky);
  store(2, sound_cables());
  write_dumps(sound_cables());
  CHECK(survives_faults({"kill", "full", "once"}, {"prune", "--keep", "1"}, "12", "2") == 2);
}

TEST_CASE_FIXTURE(FaultySite, "a check that cannot write leaves whole reports") {
  store(1, sound_cables());
  const std::vector<std::string> command{"check",    "--plan", "plan.yaml", "--output",
                                         "out.json", "--also", "out.prom"};
  zaudit(command);
  const std::string old_report = read("out.json");
  store(2, swapped_cables());
  size_t refusals = 0;
  at_each_write("full", command, [&](const ProcessResult& result) {
    REQUIRE(result.status == 2);
    CHECK_HAS(result.err, "No space left on device");
    if (contains(result.err, "out.json")) {
      CHECK(read("out.json") == old_report);
      ++refusals;
    }
    CHECK(JsonDocument(read("out.json")).root()["verdict"].is_string());
    CHECK_HAS(read("out.prom"), "\nzaudit_last_run_timestamp_seconds ");
    CHECK(whole_snapshots() == "12");
    for (const fs::path& file : fs::directory_iterator(path())) CHECK(file.extension() != ".tmp");
  });
  CHECK(refusals == 3);
}

TEST_CASE_FIXTURE(FaultySite, "a limit on file size, or a full standard output, is exit 2") {
  store(1, sound_cables());
  write_dumps(swapped_cables());
  const ProcessResult limited = shell(R"(ulimit -f 4; "$0" import dumps)");
  CHECK(limited.status == 2);
  CHECK_HAS(limited.err, "File too large");
  CHECK(whole_snapshots() == "1");
  for (const std::string format : {"text", "json", "xlsx"}) {
    const ProcessResult full =
        shell(R"("$0" check --plan plan.yaml >/dev/full --format )" + format);
    CHECK(full.status == 2);
    CHECK_HAS(full.err, "No space left on device");
  }
}

TEST_CASE_FIXTURE(FaultySite, "a closed pipe ends quietly, with the verdict's status") {
  SiteCables cables = sound_cables();
  for (int port = 100; port < 400; ++port) {
    cables.push_back(fmt::format("leaf1:swp{0} leaf2:swp{0}", port));
  }
  store(1, cables);
  for (const auto& [command, status] : {std::pair("neighbors --format json", 0),
                                        std::pair("check --plan plan.yaml --format json", 1),
                                        std::pair("check --plan plan.yaml --format xlsx", 1),
                                        std::pair("check --plan plan.yaml", 1)}) {
    const ProcessResult result =
        shell(fmt::format(R"(exec 3> >(:); wait $!; "$0" {} >&3)", command));
    CHECK(result.status == status);
    CHECK(result.err == "");
  }
}

TEST_CASE_FIXTURE(FaultySite,
                  "four runs and a reader share a new database, and tell a change once") {
  write_dumps(swapped_cables());
  write("zaudit.db", "");
  const HttpServer server([](const ServedRequest&) { return ServedReply(); });
  std::vector<std::future<std::vector<int>>> runs;
  for (int i = 0; i < 4; ++i) {
    runs.push_back(std::async(std::launch::async, [&] {
      return std::vector{zaudit({"import", "dumps"}).status,
                         check({"--also", "out.json", "--webhook", server.url()}).status};
    }));
  }
  for (auto& run : runs) {
    do {
      const ProcessResult reader = zaudit({"history"});
      CHECK_MESSAGE(reader.status == 0, reader.err);
    } while (run.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
    CHECK(run.get() == std::vector{0, 1});
  }
  CHECK(whole_snapshots() == "1234");
  CHECK(server.requests().size() == 1);
}

TEST_CASE_FIXTURE(FaultySite, "check works on a read-only database") {
  store(1, swapped_cables());
  write_dumps(sound_cables());
  const std::string before = read("zaudit.db");
  for (const fs::path& locked : {path() / "zaudit.db", path()}) {
    const fs::perms open = fs::status(locked).permissions();
    fs::permissions(locked, fs::perms::owner_read | fs::perms::owner_exec);
    CHECK(check().status == 1);
    CHECK(zaudit({"diff", "1", "1", "--plan", "plan.yaml"}).status == 0);
    CHECK_HAS(zaudit({"import", "dumps"}).err, "read-only");
    CHECK_HAS(zaudit({"prune", "--keep", "1"}).err, "read-only");
    fs::permissions(locked, open);
    CHECK((read("zaudit.db") == before));
  }
}

TEST_CASE_FIXTURE(FaultySite, "a damaged, foreign or newer file is refused and left untouched") {
  store(1, sound_cables());
  write_dumps(sound_cables());
  const std::string sound = read("zaudit.db");
  const auto after_sql = [&](const std::string& start, const std::string& sql) {
    Connection(write("zaudit.db", start), false).execute(sql);
    return read("zaudit.db");
  };
  const size_t page = Connection(path() / "zaudit.db", false).number("PRAGMA page_size");
  const std::vector<std::pair<std::string, std::string>> cases{
      {sound.substr(0, sound.size() / 2), "damaged"},
      {std::string(sound).replace(2 * page, page, page, '\x5a'), "damaged"},
      {std::string(sound).replace(0, 16, 16, 'x'), "is not a zaudit database"},
      {"a_device,a_port\n", "is not a zaudit database"},
      {"\n", "is not a zaudit database"},
      {after_sql("", "CREATE TABLE notes (text)"), "another program's"},
      {after_sql("", "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)"), "another program's"},
      {after_sql(sound, "PRAGMA user_version = 999"), "newer zaudit"},
  };
  for (const auto& [content, message] : cases) {
    write("zaudit.db", content);
    for (const ProcessResult& result :
         {check(), zaudit({"import", "dumps"}), zaudit({"prune", "--keep", "1"})}) {
      CHECK(result.status == 2);
      CHECK_HAS(result.err, message);
    }
    CHECK((read("zaudit.db") == content));
    CHECK(!exists(path() / "zaudit.db-wal"));
  }
}

}  // namespace zaudit::testing
