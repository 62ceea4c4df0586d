#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "base/strings.h"
#include "io/json_input.h"
#include "tests/audit/nights/auditor.h"
#include "tests/audit/nights/oracle.h"

namespace zaudit::testing {
namespace {

constexpr Timestamp kHourSeconds = 3600;
constexpr Timestamp kDaySeconds = 24 * kHourSeconds;

std::string campaign_setting(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

/// By name: how often each thing happened.
using NightsTally = std::map<std::string, int64_t>;

/// One site, night after night.
class SiteHistory {
 public:
  SiteHistory(unsigned seed, int nights, NightsTally& tally)
      : seed_(seed),
        random_(seed),
        tally_(tally),
        auditor_(folder_, campaign_setting("ZAUDIT_HISTORIES_PROGRAM", "")),
        now_(std::time(nullptr) - (nights + 1) * kDaySeconds) {
    world_.first_host_only_listens = seed % 4 == 0;
    world_.booted_at.fill(now_ - 50 * kDaySeconds);
    write_plan();
  }

  void live_a_day() {
    const Timestamp midnight = now_;
    ++night_;
    audit_the_fabric();
    if (happens(8, "reruns")) judge("a rerun", nightly_, auditor_.run("night", now_ + 60), true);
    if (happens(8, "prunes")) {
      auditor_.prune(1 + random_() % 3);
      judge("a check after a prune", nightly_, auditor_.check(), true);
    }
    waive_or_edit();
    pass_time_until(midnight + 6 * kHourSeconds);
    work();
    pass_time_until(midnight + 10 * kHourSeconds);
    if (happens(8, "re-checks")) {
      look_at_one_host(false);
    } else if (happens(10, "partial runs")) {
      look_at_one_host(true);
    }
    pass_time_until(midnight + 14 * kHourSeconds);
    const int device = static_cast<int>(random_() % World::kDevices);
    if (happens(6, "reboots")) world_.reboot(device, now_);
    if (happens(6, "cleared counters")) world_.clear_counters(device, now_);
    pass_time_until(midnight + kDaySeconds);
  }

 private:
  bool happens(unsigned percent, const char* what) {
    if (random_() % 100 >= percent) return false;
    ++tally_[what];
    note(what);
    return true;
  }
  void note(const std::string& what) { log_ += fmt::format("night {}: {}\n", night_, what); }

  void pass_time_until(Timestamp time) {
    world_.run(time - 60, random_);
    now_ = time;
  }

  void work() {
    for (int cable = 0; cable < World::kCables; ++cable) {
      if (!world_.is_sound(cable) && happens(30, "repairs")) world_.mend(cable, now_);
    }
    if (world_.extra && happens(30, "repairs")) world_.extra = false;
    oracle_.forget_mended(world_);
    if (happens(22, "faults")) world_.add_fault(now_, random_);
    note(world_.faults_in_words());
  }

  void write_plan() {
    std::string cables = "a_device,a_port,b_device,b_port\n";
    for (int cable = 0; cable < World::kCables; ++cable) {
      if (world_.cables[cable].planned)
        cables += World::end_at(cable, 0) + "," + World::end_at(cable, 1) + "\n";
    }
    std::ranges::replace(cables, ':', ',');
    folder_.write("cables.csv", cables);
    folder_.write(
        "plan.yaml",
        fmt::format("cables: cables.csv\nexpect: [{{speed: 400G}}]\nrules: {{rx-power: {}}}\n"
                    "waivers: [{}]\n",
                    oracle_.judges_light ? "on" : "off", fmt::join(waivers_, ", ")));
    auditor_.reload_plan();
  }

  void waive_or_edit() {
    if (happens(3, "plan edits")) {
      oracle_.judges_light = !oracle_.judges_light;
    } else if (happens(3, "plan edits")) {
      // A cable leaves the plan and the racks, or comes back to both.
      const int cable = 2 + 3 * static_cast<int>(random_() % 2);
      world_.cables[cable].planned = !world_.cables[cable].planned;
      world_.move(cable, world_.cables[cable].planned ? 0 : -1, now_ + 120);
      oracle_.forget(cable);
    } else if (!waivers_.empty() && random_() % 100 < 10) {
      note("waivers are dropped");
      waivers_.clear();
      oracle_.drop_waivers();
    } else {
      return waive_a_finding();
    }
    write_plan();
  }

  void waive_a_finding() {
    if (random_() % 100 >= 25 || !nightly_is_plain_) return;
    const JsonDocument report(last_report_);
    for (const JsonValue finding : report.root()["findings"].items()) {
      const std::string rule = finding["rule"].text().str();
      const std::string waiver = fmt::format("{{finding: {}}}", finding["id"].text().view());
      if ((rule != "rx-power" && rule != "missing" && rule != "miscabled") ||
          std::ranges::count(waivers_, waiver) > 0) {
        continue;
      }
      ++tally_["waivers"];
      note("waived: " + finding["message"].text().str());
      waivers_.push_back(waiver);
      oracle_.waive(finding, world_);
      write_plan();
      return judge("a check with a new waiver", nightly_, auditor_.check());
    }
  }

  void save(const std::string& folder, const Observation& seen) {
    SavedDevice output = seen.world.output_of(seen.device, seen.at);
    output.gives_optics = seen.has_optics;
    const Timestamp skew = seen.clock == Observation::Clock::ahead    ? 3650 * kDaySeconds
                           : seen.clock == Observation::Clock::behind ? -365 * kDaySeconds
                                                                      : 0;
    save_device(folder_ / folder, output, seen.at + skew);
  }

  void deliver(int device) {
    const std::string folder = "night/" + World::name_of(device);
    std::optional<Observation>& last = last_saved_[device];
    const auto strikes = [&](unsigned percent, const char* what) {
      const bool struck = happens(percent, what);
      if (struck) log_.insert(log_.size() - 1, " of " + World::name_of(device));
      nightly_is_plain_ &= !struck;
      return struck;
    };
    if (device != 4 || !nightly_.outputs.empty()) {
      if (strikes(6, "missed devices")) return;
    }
    if (last && strikes(3, "leftover files")) {
      return save(folder, nightly_.outputs.emplace_back(*last));
    }
    Observation seen{.device = device, .at = now_, .world = world_};
    if (strikes(2, "wrong clocks")) {
      seen.clock = random_() % 2 == 0 ? Observation::Clock::ahead : Observation::Clock::behind;
    } else if (strikes(4, "missed optics")) {
      seen.has_optics = false;
    } else if (last && strikes(2, "copied files")) {
      nightly_.copied = true;
      save_neighbors(folder_ / folder / "lldp-copy.json", last->world.output_of(device, last->at),
                     now_);
    }
    if (last && strikes(2, "leftover files")) {
      save(folder + ".dc1.example.net", nightly_.outputs.emplace_back(*last));
    }
    save(folder, nightly_.outputs.emplace_back(seen));
    last = std::move(seen);
  }

  void audit_the_fabric() {
    remove_all(folder_ / "night");
    nightly_ = {.at = now_};
    nightly_is_plain_ = true;
    for (int device = 0; device < World::kDevices; ++device) deliver(device);
    oracle_.take(world_, nightly_);
    judge("the nightly run", nightly_, auditor_.run("night", now_));
  }

  void look_at_one_host(bool audited) {
    Delivered look{.at = now_, .only = static_cast<int>(random_() % 3), .rechecked = !audited};
    note("it is of " + World::name_of(look.only));
    remove_all(folder_ / "look");
    for (const int device : {look.only, 3, 4}) {
      save("look/" + World::name_of(device),
           look.outputs.emplace_back(Observation{.device = device, .at = now_, .world = world_}));
    }
    oracle_.take(world_, look);
    const std::string host = World::name_of(look.only);
    if (audited) return judge("a partial run", look, auditor_.run("look", now_, host));
    if (const auto report = auditor_.recheck("look", now_, host)) {
      // The page still shows the night's output of the other hosts.
      for (const Observation& seen : nightly_.outputs) {
        if (seen.device < 3 && seen.device != look.only) look.outputs.push_back(seen);
      }
      judge("a re-check", look, *report);
    }
  }

  void judge(const char* what, const Delivered& delivered, const std::string& report,
             bool as_before = false) {
    const Oracle::Faults faults = oracle_.judge(world_, delivered, report);
    const std::string verdict = JsonDocument(report).root()["verdict"].text().str();
    ++tally_["verdicts"];
    ++tally_["verdicts: " + verdict];
    tally_["verdicts that must report a fault"] += oracle_.expects_fault(world_, delivered) ? 1 : 0;
    tally_["verdicts that must pass"] += oracle_.expects_pass(world_, delivered) ? 1 : 0;
    const auto fail = [&](const std::string& kind, const std::string& detail) {
      ++tally_[kind];
      if (std::exchange(has_failed_, true)) return;
      ++tally_["FAILED histories"];
      FAIL_CHECK(fmt::format("seed {}, night {}, {}: {}: {}\n{}{}", seed_, night_, what, kind,
                             detail, log_, report));
    };
    if (!faults.false_passes.empty()) {
      const std::string& hidden = faults.false_passes[0];
      if (verdict == "pass") ++tally_["FALSE passes of " + hidden.substr(0, hidden.find(' '))];
      fail(verdict == "pass" ? "FALSE passes" : "FALSE silences", hidden);
    }
    if (!faults.false_alarms.empty()) fail("FALSE alarms", faults.false_alarms[0]);
    if (as_before && verdict != last_verdict_)
      fail("FALSE changes of verdict", "it was " + last_verdict_);
    note(fmt::format("{}: {}", what, verdict));
    last_verdict_ = verdict;
    last_report_ = report;
  }

  unsigned seed_;
  std::mt19937 random_;
  NightsTally& tally_;
  Scratch folder_;
  Auditor auditor_;
  Timestamp now_;
  int night_ = 0;
  World world_;
  Oracle oracle_;
  Delivered nightly_;
  bool nightly_is_plain_ = true;
  std::array<std::optional<Observation>, World::kDevices> last_saved_;
  std::vector<std::string> waivers_;
  std::string last_verdict_;
  std::string last_report_;
  std::string log_;
  bool has_failed_ = false;
};

TEST_CASE("errors that grew are reported in the rare histories that hide them best") {
  // Re-checks after a clock that was ahead, behind, and behind at the far end. A check after a
  // prune. After a re-check, a night that lacks a tool, and one that has a leftover file. A
  // re-check of a device that missed the night. Re-checks of links that were mended before a night
  // with a wrong clock.
  for (const auto& [seed, nights] : {std::pair(147, 25),
                                     {255, 18},
                                     {735, 11},
                                     {158, 22},
                                     {557, 17},
                                     {456, 7},
                                     {1415, 10},
                                     {1025, 30},
                                     {1701, 27}}) {
    NightsTally tally;
    SiteHistory history(seed, nights, tally);
    for (int night = 0; night < nights; ++night) history.live_a_day();
    CHECK(tally["verdicts that must report a fault"] > 0);
  }
}

TEST_CASE("history campaign") {
  constexpr int kNights = 30;
  const int64_t first = parse_integer(campaign_setting("ZAUDIT_HISTORIES_FIRST", "0")).value();
  const int64_t count = parse_integer(campaign_setting("ZAUDIT_HISTORIES", "6")).value();
  NightsTally tally;
  for (int64_t seed = first; seed < first + count; ++seed) {
    SiteHistory history(seed, kNights, tally);
    for (int night = 0; night < kNights; ++night) history.live_a_day();
  }
  std::string summary = fmt::format("{} histories of {} nights\n", count, kNights);
  for (const auto& [what, times] : tally) summary += fmt::format("{:8} {}\n", times, what);
  MESSAGE(summary);
  CHECK(tally["verdicts that must report a fault"] > count);
  CHECK(tally["verdicts that must pass"] > 0);
}

}  // namespace
}  // namespace zaudit::testing
