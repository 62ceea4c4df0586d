#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/strings.h"
#include "rules/checks/health/cable_case.h"

namespace zaudit {
namespace {

void check_bit_error_rates(const Evidence& evidence, Findings& findings) {
  const double warning = findings.limit("warning");
  const double error = findings.limit("error");
  const Text advice = "Clean and reseat both ends. If the rate stays, replace the cable or module.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    bool measured = true;
    for (const CableEnd& end : cable.ends()) {
      const std::optional<double> rate = end.facts.readings.pre_fec_ber;
      measured = measured && rate;
      cable.measured(end, rate.has_value());
      if (!rate || *rate <= std::min(warning, error)) continue;
      const bool fails = *rate > error;
      cable.weigh(*rate);
      cable.complain(end, fails ? Severity::error : Severity::warning,
                     fmt::format("{} has a pre-FEC bit error rate of {:.1e}, over {:.1e}",
                                 cable.name(end), *rate, fails ? error : warning));
    }
    return measured;
  });
}

struct PowerLimits {
  double margin_db;
  double spread_db;
  double dark_dbm;
};

struct LaneRange {
  size_t weakest = 0;
  size_t strongest = 0;
};

/// The extremes among the lanes that the link uses. A module also lists lanes that the link does
/// not use: the rest of a breakout cage, or half or more of them at a lower speed.
LaneRange extreme_lanes(const std::vector<double>& lanes, bool breakout, double dark_dbm) {
  const auto lit = static_cast<size_t>(
      std::ranges::count_if(lanes, [&](double power) { return power > dark_dbm; }));
  const bool dark_are_unused = lit > 0 && (breakout || 2 * lit <= lanes.size());
  const auto strongest = static_cast<size_t>(std::ranges::max_element(lanes) - lanes.begin());
  LaneRange range{strongest, strongest};
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    if (dark_are_unused && lanes[lane] <= dark_dbm) continue;
    if (lanes[lane] < lanes[range.weakest]) range.weakest = lane;
  }
  return range;
}

/// The ports that share each module, by its serial.
class SharedModules {
 public:
  explicit SharedModules(const Fabric& fabric) : fabric_(fabric) {}

  /// Whether each port of the end's module lists other lanes, and so only its own.
  bool is_divided(const CableEnd& end) const {
    return std::ranges::any_of(ports_of(end), [&](PortId other) {
      return !std::ranges::equal(lanes_at(other), end.facts.readings.rx_power_dbm,
                                 [](double a, double b) { return std::abs(a - b) < 0.5; });
    });
  }

  /// Four lit lanes of eight, with no laser bias to tell, are divided as those of a four-lane
  /// module. Where the other port then has light and no link, they are all this port's.
  std::vector<double> lanes_of(const CableEnd& end) const {
    std::vector<double> lanes = end.facts.readings.rx_power_dbm;
    if (lanes.size() != 2 || !end.facts.readings.tx_bias_ma.empty()) return lanes;
    const std::span<const PortId> ports = ports_of(end);
    if (ports.size() != 2) return lanes;
    const PortId id = ports[0] == end.port ? ports[1] : ports[0];
    const FabricPort& other = fabric_.ports[id];
    if (natural_less(end.facts.name, other.facts->name) && other.peer == kNone && !other.heard &&
        other.facts->link_up != true) {
      lanes.insert(lanes.end(), lanes_at(id).begin(), lanes_at(id).end());
    }
    return lanes;
  }

 private:
  const std::vector<double>& lanes_at(PortId port) const {
    return fabric_.ports[port].facts->readings.rx_power_dbm;
  }
  std::string_view serial_at(PortId port) const { return fabric_.ports[port].facts->module_serial; }
  void sort_ports() const {
    ports_.resize(fabric_.devices.size());
    for (PortId id = 0; id < fabric_.ports.size(); ++id) {
      const FabricPort& port = fabric_.ports[id];
      if (port.facts != nullptr && !port.facts->module_serial.empty() && !lanes_at(id).empty()) {
        ports_[port.device].push_back(id);
      }
    }
    for (std::vector<PortId>& ports : ports_) {
      std::ranges::stable_sort(ports, {}, [&](PortId port) { return serial_at(port); });
    }
  }
  std::span<const PortId> ports_of(const CableEnd& end) const {
    if (ports_.empty()) sort_ports();
    return std::ranges::equal_range(ports_[end.device], end.facts.module_serial.view(), {},
                                    [&](PortId port) { return serial_at(port); });
  }

  const Fabric& fabric_;
  // By DeviceId, in the order of their serials. Only breakouts need it, so it is made on demand.
  mutable std::vector<std::vector<PortId>> ports_;
};

/// Returns whether the end could be checked against its module's alarms.
bool check_received_light(const Plan& plan, const SharedModules& modules, CableCase& cable,
                          const CableEnd& end, const PowerLimits& limits) {
  if (end.facts.readings.rx_power_dbm.empty()) return false;
  const std::vector<double> lanes = modules.lanes_of(end);
  const bool breakout = lanes.size() > 1 && end.port < plan.ports.size() &&
                        !plan.ports[end.port].cage.empty() && !modules.is_divided(end);
  const auto [weakest, strongest] = extreme_lanes(lanes, breakout, limits.dark_dbm);
  const auto receives = [&](size_t lane) {
    return fmt::format("{} receives {:.2f} dBm{}", cable.name(end), lanes[lane],
                       lanes.size() > 1 ? fmt::format(" on lane {}", lane + 1) : "");
  };
  const std::optional<double> low = end.facts.rx_low_alarm_dbm;
  const std::optional<double> high = end.facts.rx_high_alarm_dbm;
  cable.measured(end, low ? 3 : 1);
  // Readings have two decimals; this keeps binary rounding from crossing a limit.
  constexpr double kRounding = 1e-6;
  if (low && lanes[weakest] < *low) {
    cable.complain(end, Severity::error,
                   fmt::format("{}, under its low alarm of {:.2f}", receives(weakest), *low));
  } else if (high && lanes[strongest] > *high) {
    cable.complain(end, Severity::error,
                   fmt::format("{}, over its high alarm of {:.2f}", receives(strongest), *high));
  } else if (low && lanes[weakest] - *low < limits.margin_db - kRounding) {
    cable.complain(end, Severity::warning,
                   fmt::format("{}, within {:g} dB of its low alarm of {:.2f}", receives(weakest),
                               limits.margin_db, *low));
  } else if (const double spread = lanes[strongest] - lanes[weakest];
             spread > limits.spread_db + kRounding) {
    cable.complain(end, Severity::warning,
                   fmt::format("{}, {:.2f} dB less than on lane {}", receives(weakest), spread,
                               strongest + 1));
  }
  return low.has_value();
}

void check_rx_power(const Evidence& evidence, Findings& findings) {
  const PowerLimits limits{findings.limit("margin_db"), findings.limit("spread_db"),
                           findings.limit("dark_dbm")};
  const Text advice =
      "Inspect and clean the connectors, and look for a tight bend. If the reading stays, replace "
      "the fibre or the far end's module.";
  const SharedModules modules(evidence.fabric);
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    const bool first = check_received_light(evidence.plan, modules, cable, cable.ends()[0], limits);
    return check_received_light(evidence.plan, modules, cable, cable.ends()[1], limits) && first;
  });
}

void check_optic_parts(const Evidence& evidence, Findings& findings) {
  Expected expected(evidence.plan, [](const Expectation& e) { return !e.optic_parts.empty(); });
  const Text advice = "Fit the planned module, or add this part to the plan.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    const CableNotes* notes = cable.planned().notes.get();
    size_t planned_ends = 0;
    size_t read_ends = 0;
    for (size_t side = 0; side < 2; ++side) {
      const CableEnd& end = cable.ends()[side];
      std::vector<std::string> own;
      if (notes != nullptr && !notes->module_parts[side].empty()) {
        own.push_back(notes->module_parts[side].str());
      }
      const std::vector<std::string>& wanted =
          own.empty() ? expected.at(cable, end).optic_parts : own;
      const Text& part = end.facts.module_part;
      cable.measured(end, wanted.empty() || !part.empty());
      if (wanted.empty()) continue;
      ++planned_ends;
      if (part.empty()) continue;
      ++read_ends;
      const auto fits = [&](const std::string& pattern) { return matches_pattern(pattern, part); };
      if (std::ranges::none_of(wanted, fits)) {
        cable.complain(end, Severity::error,
                       fmt::format("{} holds a {}, where the plan has {}", cable.name(end),
                                   part.view(), fmt::join(wanted, " or ")));
      }
    }
    return planned_ends > 0 && read_ends == planned_ends;
  });
}

}  // namespace

Rule ber_rule() {
  return {.name = "ber",
          .purpose = "A receiver's bit error rate before FEC is high",
          .needs = "The pre-FEC BER of both ends",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::signal},
          .limits = {{"warning", 1e-6, "a higher rate is a warning"},
                     {"error", 1e-5, "a higher rate is an error"}},
          .run = check_bit_error_rates};
}

Rule rx_power_rule() {
  return {.name = "rx-power",
          .purpose =
              "A module receives light outside its own alarm limits. Light near the low alarm, or "
              "uneven lanes, get a warning",
          .needs = "The received power and the low alarm of both ends' modules",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::signal},
          .limits = {{"margin_db", 2, "a lane nearer than this to the low alarm is a warning"},
                     {"spread_db", 2, "lanes further apart than this are a warning"},
                     {"dark_dbm", -30, "a lane at or under this has no light, and may be unused"}},
          .run = check_rx_power};
}

Rule optic_part_rule() {
  return {.name = "optic-part",
          .purpose = "A module's part number is not one that the plan allows there",
          .needs = "A planned part, and the part number of each module that has one planned",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::module},
          .run = check_optic_parts};
}

}  // namespace zaudit
