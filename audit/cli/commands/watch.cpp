#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <future>
#include <iostream>
#include <set>
#include <utility>

#include "audit/cli/check_report.h"
#include "audit/cli/database_options.h"
#include "audit/cli/interrupts.h"
#include "audit/cli/plan_file.h"
#include "audit/cli/poll_options.h"
#include "audit/cli/status_line.h"
#include "audit/cli/terminal.h"
#include "audit/pipeline/cable_watch.h"
#include "audit/pipeline/changes.h"
#include "audit/pipeline/overlay.h"
#include "audit/pipeline/poll.h"
#include "audit/pipeline/subnet_walks.h"
#include "base/strings.h"

namespace zaudit {
namespace {

PollOptions watch_poll_defaults() {
  return {.timeout = std::chrono::seconds(15), .retries = 0, .health = false};
}

/// Polls again and again. Devices that last failed are polled aside, since in a rack that is being
/// built many are off, and waiting for them would hold up every answer.
class RepeatedPoll {
 public:
  RepeatedPoll(const Plan& plan, std::vector<DeviceId> devices, PollOptions options)
      : plan_(plan),
        polled_(devices.begin(), devices.end()),
        answering_(devices),
        watched_(std::move(devices)),
        options_(std::move(options)) {
    options_.walk_subnets = false;
  }

  /// Polls those of the devices that it does not poll yet, now and from now on.
  std::vector<DeviceReport> add(std::vector<DeviceId> devices) {
    std::erase_if(devices, [&](DeviceId device) {
      return collect_entry_for(plan_, device) == nullptr || !polled_.insert(device).second;
    });
    if (devices.empty()) return {};
    std::vector<DeviceReport> reports = poll_fabric(plan_, devices, options_);
    sort_for_next(reports);
    return reports;
  }

  /// At most one report for each device, and then those of the walks.
  std::vector<DeviceReport> next() {
    if (!aside_.valid() && !failing_.empty()) {
      aside_ = std::async(std::launch::async, [this, devices = std::exchange(failing_, {})] {
        return poll_devices(plan_, devices, options_);
      });
    }
    std::vector<DeviceReport> reports = poll_fabric(plan_, answering_, options_);
    answering_.clear();
    if (aside_.valid() && aside_.wait_for(kGrace) == std::future_status::ready) {
      // What they said may be older than the rest by now, so it only brings them back in.
      for (DeviceReport& report : aside_.get()) {
        if (main_status(report).has_rows()) {
          answering_.push_back(plan_.find_device(report.device));
        } else {
          reports.push_back(std::move(report));
        }
      }
    }
    sort_for_next(reports);
    Snapshot polled{.devices = std::move(reports)};
    walk_subnets(plan_, watched_, options_, polled);
    return std::move(polled.devices);
  }

 private:
  static constexpr std::chrono::milliseconds kGrace{100};

  void sort_for_next(const std::vector<DeviceReport>& reports) {
    for (const DeviceReport& report : reports) {
      (main_status(report).has_rows() ? answering_ : failing_)
          .push_back(plan_.find_device(report.device));
    }
  }

  const Plan& plan_;
  std::set<DeviceId> polled_;
  std::vector<DeviceId> answering_;
  std::vector<DeviceId> failing_;
  const std::vector<DeviceId> watched_;
  PollOptions options_;
  std::future<std::vector<DeviceReport>> aside_;
};

/// The last poll, and all that the polls before it and the database have shown.
class WatchedAudit {
 public:
  WatchedAudit(const Plan& plan, SnapshotInfo info, Database& database)
      : plan_(plan), database_(database), snapshot_{std::move(info)} {}

  bool has_polled() const { return checked_.has_value(); }

  /// The devices that have come into the tables of those in scope, or gone from them.
  std::vector<DeviceId> changed_peers(const std::vector<DeviceReport>& fresh) const {
    const std::set<std::string_view> scope(snapshot_.info.scope.begin(),
                                           snapshot_.info.scope.end());
    std::vector<DeviceReport> in_scope;
    std::ranges::copy_if(fresh, std::back_inserter(in_scope),
                         [&](const DeviceReport& it) { return scope.contains(it.device); });
    const Fabric none;
    return peers_to_collect(plan_, checked_ ? checked_->fabric : none, in_scope);
  }

  const CheckResult& add(std::vector<DeviceReport> fresh) {
    const bool first = !checked_;
    if (!first) {
      std::vector<DeviceId> replaced;
      for (const DeviceReport& report : fresh) replaced.push_back(plan_.find_device(report.device));
      advance_history(history_, *checked_, replaced);
    }
    checked_.reset();
    lay_over(plan_, snapshot_, std::move(fresh));
    if (first) history_ = read_history(plan_, snapshot_, database_);
    // A few quiet seconds settle no errors. Counters are compared once, at the end.
    history_.baselines = {};
    return checked_.emplace(check_snapshot(plan_, snapshot_, history_, {.repairs = false}));
  }

  /// Stores the last poll, and records its check, so that later ones know what has gone unheard.
  Run store() {
    std::vector<RecordedFinding> errors = open_errors(*checked_);
    checked_.reset();
    const Snapshot stored = store_polled(database_, std::move(snapshot_)).snapshot;
    History history = read_history(plan_, stored, database_);
    history.errors = std::move(errors);
    history.used_to_see = std::move(history_.used_to_see);
    CheckResult checked = check_snapshot(plan_, stored, history, {.repairs = false});
    Run run = run_of(checked);
    database_.with_write_lock([&] {
      const Changes changes = date_findings(checked, run, database_);
      run.id = record_check(checked, run, changes.open(), database_);
    });
    for (const std::string& obstacle : checked.result.obstacles) print_note(obstacle);
    return run;
  }

 private:
  const Plan& plan_;
  Database& database_;
  Snapshot snapshot_;
  History history_;
  std::optional<CheckResult> checked_;
};

std::string watch_summary(const WatchCounts& counts) {
  std::string text = fmt::format("{} {} of {} proven", progress_bar(counts.proven, counts.cables),
                                 with_commas(counts.proven), count_of(counts.cables, "cable"));
  if (counts.wrong_plugs > 0) text += ", " + count_of(counts.wrong_plugs, "wrong plug");
  if (counts.unseen_extras > 0) {
    text += fmt::format(", {} not seen to be gone", count_of(counts.unseen_extras, "extra cable"));
  }
  if (counts.missing > 0) text += fmt::format(", {} to go", with_commas(counts.missing));
  if (counts.unverified > 0) text += fmt::format(", {} unverified", with_commas(counts.unverified));
  return text;
}

/// On a terminal the bar stays in the last line. In a file it is a line for each change.
class WatchScreen {
 public:
  explicit WatchScreen(bool bell) : bell_(bell && terminal_) {}

  void show_start(size_t devices) {
    if (terminal_) status_.show(fmt::format("Polling {}...", count_of(devices, "device")));
  }

  void show(const std::vector<WatchEvent>& events, const WatchCounts& counts) {
    const std::string now = fmt::format("{:%H:%M:%S}", fmt::localtime(std::time(nullptr)));
    status_.clear();
    for (const WatchEvent& event : events) std::cout << now << "  " << line_of(event) << '\n';
    if (terminal_) {
      status_.show(fmt::format("{}  {}", now, watch_summary(counts)));
    } else if (shown_ != counts) {
      std::cout << now << "  " << watch_summary(counts) << '\n';
    }
    std::cout.flush();
    shown_ = counts;
  }

  void show_end() {
    status_.clear();
    if (terminal_ && shown_) std::cout << watch_summary(*shown_) << '\n' << std::flush;
  }

 private:
  std::string line_of(const WatchEvent& event) const {
    struct Look {
      const char* word;
      const char* colour;
      bool rings;
    };
    constexpr std::array<Look, 5> kLooks = {{{"right", "32", true},
                                             {"WRONG", "1;31", true},
                                             {"out", "33", false},
                                             {"unheard", "33", false},
                                             {"heard", "32", false}}};
    const Look& look = kLooks.at(static_cast<size_t>(event.kind));
    std::string word = fmt::format("{:7}", look.word);
    if (colour_) word = fmt::format("\x1b[{}m{}\x1b[0m", look.colour, word);
    // What was wrong before the watch began is not a plug that has just gone in.
    const bool rings = bell_ && look.rings && shown_;
    return fmt::format("{}  {}{}", word, printable(event.text), rings ? "\a" : "");
  }

  const bool terminal_ = isatty(STDOUT_FILENO) == 1;
  const bool colour_ = output_takes_colour();
  const bool bell_;
  StatusLine status_{std::cout, STDOUT_FILENO};
  std::optional<WatchCounts> shown_;
};

Exit run_watch(const Arguments& arguments) {
  using Clock = std::chrono::steady_clock;
  PollOptions options = read_poll_options(arguments, watch_poll_defaults());
  const std::chrono::seconds interval(*arguments.seconds("--interval", "1s", "365d"));
  const std::optional<int64_t> limit = arguments.seconds("--for", "0s", "3650d");
  const Plan plan = load_plan_and_warn(arguments);
  Scope scope = read_scope(arguments, plan);
  // It skips optics and counters, so even a watch of everything is no whole audit.
  if (scope.text.empty()) scope.text = "--only *";
  const std::vector<DeviceId> devices = devices_to_poll(plan, scope, false);
  Database database = open_database(arguments, Database::Access::write);

  WatchedAudit audit(plan, scope.snapshot_info(plan, "watch"), database);
  CableWatch watch(plan);
  WatchScreen screen(!arguments.has("--no-bell"));
  screen.show_start(devices.size());
  try {
    const Interrupts interrupts;
    options.cancelled = &interrupts.flag();
    RepeatedPoll poll(plan, devices, options);
    const auto end = limit ? Clock::now() + std::chrono::seconds(*limit) : Clock::time_point::max();
    for (auto next = Clock::now(); interrupts.sleep_until(next);) {
      next = std::min(Clock::now() + interval, end);
      std::vector<DeviceReport> reports = poll.next();
      std::ranges::move(poll.add(audit.changed_peers(reports)), std::back_inserter(reports));
      const CheckResult& checked = audit.add(std::move(reports));
      const std::vector<WatchEvent> events = watch.update(checked);
      screen.show(events, watch.counts());
      const bool done = arguments.has("--until-done") && is_cabling_done(checked.result);
      if (done || Clock::now() >= end || !std::cout) interrupts.flag() = true;
    }
  } catch (const PollCancelled&) {
    if (!audit.has_polled()) throw;
  }
  screen.show_end();
  if (!audit.has_polled()) throw PollCancelled();
  const Run run = audit.store();
  const int64_t id = run.snapshot;
  const Verdict verdict = run.verdict;
  print_note(fmt::format("Stored the last poll as snapshot {}{}", id,
                         verdict == Verdict::pass
                             ? ""
                             : fmt::format("; `check --snapshot {}` lists what is left", id)));
  return exit_for(verdict);
}

}  // namespace

Command watch_command() {
  const std::vector<Option> own{
      {.name = "--interval", .value = "TIME", .help = "From poll to poll", .fallback = "3s"},
      {.name = "--until-done", .help = "Stop once every cable is proven and no plug is wrong"},
      {.name = "--for", .value = "TIME", .help = "Stop after this long (default: at Ctrl-C)"},
      {.name = "--no-bell", .help = "Keep silent"},
      db_option()};
  return {
      "watch", "Tell of each right or wrong plug while a rack is being cabled",
      joined_options({{plan_option()}, scope_options(), own, poll_options(watch_poll_defaults())}),
      run_watch};
}

}  // namespace zaudit
