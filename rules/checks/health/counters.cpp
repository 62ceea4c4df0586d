#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "rules/checks/health/cable_case.h"
#include "rules/resolve/baselines.h"

namespace zaudit {
namespace {

constexpr Limit kClockSlack = {"clock_slack", 60,
                               "seconds by which a device's timers may lag the samples' times"};

/// What one counter did between its baseline and now.
struct Growth {
  uint64_t count = 0;
  bool cleared = false;  // it began anew, so all of its count is new
  int64_t elapsed = 0;
};

/// The counters of a link's two ends, each beside its own baseline.
class LinkCounters {
 public:
  LinkCounters(const Evidence& evidence, const CableCase& cable, double slack) : slack_(slack) {
    const auto counts = [](const CableEnd& end) { return has_counters(end.facts.readings); };
    if (std::ranges::none_of(cable.ends(), counts)) return;
    for (size_t side = 0; side < 2; ++side) {
      const CableEnd& end = cable.ends()[side];
      now_[side] = counts_of(evidence.plan, evidence.fabric, end.port);
      for (size_t i = 0; i < kCounters.size(); ++i) {
        if (!(end.facts.readings.*kCounters[i])) continue;
        const PortSample* before =
            evidence.baselines->of(evidence.plan, evidence.fabric, end.port, kCounters[i]);
        if (before == nullptr || before->at > now_[side].at) continue;
        before_[side][i] = before;
        relinked_ = relinked_ || !is_same_link(*before, evidence.fabric, end.port);
      }
    }
  }

  /// Absent where there is nothing to compare with, or the baseline is the very same sample.
  std::optional<Growth> growth(size_t side, Counter counter) const {
    const size_t i = index_of(counter);
    const PortSample* before = before_[side][i];
    if (before == nullptr || relinked_) return std::nullopt;
    const PortSample& now = now_[side];
    if (now.at == before->at && now.reads_like(*before)) return std::nullopt;
    const bool restarted = has_restarted(*before, now, slack_);
    const bool cleared = restarted || now.counts[i] < before->counts[i];
    // A lower count may be only another tool's, where one that answered before has not.
    if (cleared && !restarted && lacks_format_of(now, *before)) return std::nullopt;
    return Growth{*now.counts[i] - (cleared ? 0 : *before->counts[i]), cleared,
                  std::max<int64_t>(0, now.latest_time() - time_of(*before, now))};
  }

  /// Whether the device at `side` has restarted since a baseline of the end `since`. The two ends'
  /// baselines may lie weeks apart.
  bool restarted(size_t side, size_t since) const {
    const PortSample* last = nullptr;  // most counters share one
    return std::ranges::any_of(before_[since], [&](const PortSample* before) {
      if (before == nullptr || std::exchange(last, before) == before) return false;
      const Timestamp time = time_of(*before, now_[since]);
      const auto shows_it = [&](const PortSample* own) {
        return own != nullptr && time - own->latest_time() <= kSameRoundSeconds &&
               has_restarted(*own, now_[side], slack_);
      };
      return has_restarted({.at = time}, now_[side], slack_) ||
             std::ranges::any_of(before_[side], shows_it);
    });
  }

 private:
  double slack_;
  std::array<PortSample, 2> now_;
  std::array<std::array<const PortSample*, kCounters.size()>, 2> before_{};
  bool relinked_ = false;
};

/// As check_live_links. With no earlier sample at all, no link is measured.
void check_counters(const Evidence& evidence, Findings& findings, const Text& advice, double slack,
                    const std::function<bool(CableCase&, const LinkCounters&)>& check) {
  const bool has_baselines = evidence.baselines != nullptr && !evidence.baselines->empty();
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    return has_baselines && check(cable, LinkCounters(evidence, cable, slack));
  });
}

std::string period_of(const Evidence& evidence, const Growth& growth) {
  return fmt::format(fmt::runtime(evidence.soak ? "in a soak of {}" : "in the last {}"),
                     format_duration(growth.elapsed));
}

std::string counted(uint64_t number, std::string_view noun) {
  return count_of(static_cast<int64_t>(std::min<uint64_t>(number, INT64_MAX)), noun);
}

/// Where the count of codewords is no total, each change of it stands for one at least.
std::optional<Growth> uncorrectable_growth(const LinkCounters& counters, size_t side,
                                           const PortReadings& now, double slack) {
  if (!now.fec_uncorrectable_changes) {
    return counters.growth(side, &PortReadings::fec_uncorrectable);
  }
  std::optional<Growth> changes = counters.growth(side, &PortReadings::fec_uncorrectable_changes);
  const auto moved = counters.growth(side, &PortReadings::fec_uncorrectable_changed_at);
  if (changes && changes->count == 0 && !changes->cleared && moved && !moved->cleared &&
      static_cast<double>(moved->count) > slack && now.fec_uncorrectable > 0U) {
    changes->count = 1;
  }
  return changes;
}

constexpr std::array kErrorNouns = {"CRC error", "uncorrectable codeword", "symbol error",
                                    "receive error"};

struct ErrorLimits {
  std::array<double, kErrorNouns.size()> allowed;
  double slack;
};

/// Returns whether the end was measured.
bool check_errors_at(const Evidence& evidence, CableCase& cable, const LinkCounters& counters,
                     size_t side, const ErrorLimits& limits) {
  const CableEnd& end = cable.ends()[side];
  const PortReadings& now = end.facts.readings;
  const std::array growths = {counters.growth(side, &PortReadings::crc_errors),
                              uncorrectable_growth(counters, side, now, limits.slack),
                              counters.growth(side, &PortReadings::symbol_errors),
                              counters.growth(side, &PortReadings::receive_errors)};
  Measured compared = 0;
  std::vector<std::string> grown;
  const Growth* told = nullptr;
  for (size_t kind = 0; kind < growths.size(); ++kind) {
    const std::optional<Growth>& growth = growths[kind];
    if (!growth) continue;
    compared |= 1 << kind;
    if (static_cast<double>(growth->count) <= limits.allowed[kind]) continue;
    grown.push_back((kind == 1 && now.fec_uncorrectable_changes ? "at least " : "") +
                    counted(growth->count, kErrorNouns[kind]));
    cable.weigh(static_cast<double>(growth->count));
    if (told == nullptr || growth->elapsed > told->elapsed) told = &*growth;
  }
  if (told != nullptr) {
    // A link makes some errors as it comes up, and a receiver while its far end restarts.
    const bool restarted = counters.restarted(side, side);
    const bool far_restarted = !restarted && counters.restarted(1 - side, side);
    const bool excused = !evidence.soak && (restarted || far_restarted);
    const std::string when = restarted       ? "since its device restarted"
                             : told->cleared ? "since its counters were cleared"
                                             : period_of(evidence, *told);
    cable.complain(end, excused ? Severity::warning : Severity::error,
                   fmt::format("{} counted {} {}{}", cable.name(end), list_of(grown), when,
                               far_restarted ? ", and its far end has restarted" : ""));
    if (excused && far_restarted) compared = 0;
  }
  cable.measured(end, compared);
  return compared != 0;
}

void check_link_errors(const Evidence& evidence, Findings& findings) {
  const ErrorLimits limits{{findings.limit("crc"), findings.limit("uncorrectable"),
                            findings.limit("symbol"), findings.limit("receive")},
                           findings.limit(kClockSlack.name)};
  const Text advice = "Clean and reseat both ends. If errors go on, replace the cable or module.";
  check_counters(evidence, findings, advice, limits.slack,
                 [&](CableCase& cable, const LinkCounters& counters) {
                   const bool first = check_errors_at(evidence, cable, counters, 0, limits);
                   return check_errors_at(evidence, cable, counters, 1, limits) && first;
                 });
}

struct Flaps {
  Growth growth;       // its count is how often the link went down
  bool exact = false;  // a timer shows only the last time
};

std::optional<Flaps> flaps_at(const LinkCounters& counters, size_t side, const PortReadings& now,
                              double slack) {
  if (auto changes = counters.growth(side, &PortReadings::link_changes)) {
    // The first change of a count that began anew may be the link coming up.
    changes->count = changes->count / 2 + (changes->cleared ? 0 : changes->count % 2);
    return Flaps{*changes, true};
  }
  auto timer = counters.growth(side, &PortReadings::seconds_since_change);
  if (!timer || timer->elapsed == 0) return std::nullopt;
  const auto steady_for = static_cast<double>(*now.seconds_since_change);
  const auto elapsed = static_cast<double>(timer->elapsed);
  timer->count = steady_for >= elapsed ? 0 : 1;
  const bool sure = timer->count == 0 || timer->cleared || steady_for + slack < elapsed;
  return sure ? std::optional(Flaps{*timer}) : std::nullopt;
}

/// A cable that has worked in this soak, and does not now, has flapped whatever its counters say.
void report_outages(const Evidence& evidence, Findings& findings, const Text& advice) {
  const Plan& plan = evidence.plan;
  const Fabric& fabric = evidence.fabric;
  for (CableId cable = 0; cable < plan.cables.size(); ++cable) {
    const CableState state = fabric.states[cable];
    if (state == CableState::ok || evidence.first_sample->states[cable] != CableState::ok) continue;
    const bool down = std::ranges::any_of(plan.cables[cable].ends, [&](PortId end) {
      return fabric.ports[end].facts != nullptr && fabric.ports[end].facts->link_up == false;
    });
    if (!down && state == CableState::unverified) continue;
    Finding& finding = findings.on_cable(
        cable, fmt::format("{} was {} during the soak", to_string(link_of(plan, cable)),
                           state == CableState::miscabled ? "plugged elsewhere" : "down"));
    finding.severity = Severity::error;
    finding.advice = advice;
  }
}

void check_flaps(const Evidence& evidence, Findings& findings) {
  const double allowed = findings.limit("allowed");
  const double slack = findings.limit(kClockSlack.name);
  const Severity severity = evidence.soak ? Severity::error : Severity::warning;
  const Text advice = "Unless someone worked on this link, reseat and clean both ends.";
  check_counters(
      evidence, findings, advice, slack, [&](CableCase& cable, const LinkCounters& counters) {
        for (size_t side = 0; side < 2; ++side) {
          if (!counters.restarted(side, 0) && !counters.restarted(side, 1)) continue;
          if (!evidence.soak) return false;
          const Text& device = evidence.fabric.devices[cable.ends()[side].device].name;
          cable.complain(cable.ends()[side], severity,
                         fmt::format("{} restarted during the soak", device.view()));
          return true;
        }
        std::optional<Flaps> most;
        const CableEnd* witness = nullptr;
        for (size_t side = 0; side < 2; ++side) {
          const CableEnd& end = cable.ends()[side];
          const std::optional<Flaps> flaps = flaps_at(counters, side, end.facts.readings, slack);
          cable.measured(end, flaps.has_value());
          if (!flaps || (most && most->growth.count >= flaps->growth.count)) continue;
          most = flaps;
          witness = &end;
        }
        if (most && static_cast<double>(most->growth.count) > allowed) {
          const uint64_t count = most->growth.count;
          cable.weigh(static_cast<double>(count));
          cable.complain(*witness, severity,
                         fmt::format("{} lost its link {}{} {}", cable.name(*witness),
                                     most->exact ? "" : "at least ",
                                     count == 1 ? "once" : counted(count, "time"),
                                     period_of(evidence, most->growth)));
        }
        return most.has_value();
      });
  if (evidence.first_sample != nullptr) report_outages(evidence, findings, advice);
}

}  // namespace

Rule link_errors_rule() {
  return {.name = "link-errors",
          .purpose =
              "A port's CRC errors, uncorrectable FEC codewords, symbol errors or receive errors "
              "have grown. Around a restart it is a warning",
          .needs = "An error counter of both ends, in this snapshot and an earlier one",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::signal, .counters = true},
          .limits = {{"crc", 0, "new CRC errors that pass"},
                     {"uncorrectable", 0, "new uncorrectable codewords that pass"},
                     {"symbol", 0, "new symbol errors that pass, on InfiniBand"},
                     {"receive", 0, "new receive errors that pass, on InfiniBand"},
                     kClockSlack},
          .run = check_link_errors};
}

Rule flaps_rule() {
  return {.name = "flaps",
          .severity = Severity::warning,
          .purpose =
              "A link has gone down since the last audit, restarts aside. During a soak it is an "
              "error",
          .needs = "One end's count or time of link changes, and an earlier snapshot",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::signal, .link_changes = true, .counters = true},
          .limits = {{"allowed", 0, "flaps that pass"}, kClockSlack},
          .run = check_flaps};
}

}  // namespace zaudit
