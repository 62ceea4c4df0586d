#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "rules/checks/health/cable_case.h"
#include "rules/resolve/infiniband/view.h"

namespace zaudit {
namespace {

const InfinibandPort& infiniband_port(const Evidence& evidence, const CableEnd& end) {
  static const InfinibandPort kUnseen;
  const std::vector<InfinibandPort>& ports = evidence.fabric.infiniband->ports;
  return end.port < ports.size() ? ports[end.port] : kUnseen;
}

std::string rate_in_words(uint32_t width, IbSpeed speed) {
  return fmt::format("{}x {} ({})", width, name_of(speed), format_speed(width * lane_mbps(speed)));
}

void check_link_rates(const Evidence& evidence, Findings& findings) {
  Expected expected(evidence.plan, [](const Expectation& e) { return e.speed_mbps.has_value(); });
  const Text advice =
      "Clean and reseat both ends. If the link stays slow, replace the cable. If it is meant to be "
      "this slow, give its speed in the plan.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    const InfinibandPort& link = infiniband_port(evidence, cable.ends()[0]);
    if (!cable.is_joined() || link.width == 0 || link.speed == IbSpeed::unknown) return false;
    // The rule for speeds has judged it, and the plan knows what the cable is rated for.
    const bool is_planned = cable.planned().speed_mbps != 0 || expected.on(cable).speed_mbps;
    // No adapter or switch is built for one lane.
    const bool is_known = is_planned || link.max_width != 0 || link.width == 1;
    for (const CableEnd& end : cable.ends()) cable.measured(end, is_known);
    if (is_planned || !is_known) return is_known;
    const uint32_t width = std::max<uint32_t>(link.width, link.max_width);
    const IbSpeed speed = std::max(link.speed, link.max_speed);
    const std::string runs =
        fmt::format("{} to {} runs at {}", cable.name(cable.ends()[0]), cable.name(cable.ends()[1]),
                    rate_in_words(link.width, link.speed));
    if (link.width < width || lane_mbps(link.speed) < lane_mbps(speed)) {
      cable.complain(Severity::error, fmt::format("{}, and both ports can do {}", runs,
                                                  rate_in_words(width, speed)));
    } else if (link.max_width == 0) {
      cable.complain(Severity::error, runs + ", on one lane only");
    }
    return true;
  });
}

void report_unmanaged_subnets(const Evidence& evidence, const std::vector<size_t>& waiting,
                              Findings& findings) {
  const std::vector<InfinibandSubnet>& subnets = evidence.fabric.infiniband->subnets;
  for (size_t id = 0; id < subnets.size(); ++id) {
    if (waiting[id] == 0 || subnets[id].first_switch == kNone) continue;
    const Text& name = evidence.plan.devices[subnets[id].first_switch].name;
    Finding& finding = findings.on(
        {name, {}}, fmt::format("The subnet of {} has no subnet manager: {} up, and none is Active",
                                name.view(), count_of(waiting[id], "link")));
    finding.severity = Severity::warning;
    finding.advice = "Start a subnet manager. The cables can be checked without one.";
  }
}

void check_link_states(const Evidence& evidence, Findings& findings) {
  if (!evidence.fabric.infiniband) return;
  const std::vector<InfinibandSubnet>& subnets = evidence.fabric.infiniband->subnets;
  std::vector<size_t> waiting(subnets.size());
  const Text advice =
      "Check again after the subnet manager's next sweep. If the state stays, read its log for "
      "this port.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    bool measured = false;
    for (const CableEnd& end : cable.ends()) {
      const InfinibandPort& port = infiniband_port(evidence, end);
      if (!is_up(port.state)) continue;
      if (!subnets[port.subnet].managed) {
        ++waiting[port.subnet];
        return false;
      }
      measured = true;
      cable.measured(end, 1);
      if (port.state == IbState::active) continue;
      cable.complain(end, Severity::error,
                     fmt::format("{} is in the state {}, not Active", cable.name(end),
                                 port.state == IbState::armed ? "Armed" : "Initialize"));
    }
    return measured;
  });
  report_unmanaged_subnets(evidence, waiting, findings);
}

void check_stuck_counters(const Evidence& evidence, Findings& findings) {
  struct NarrowCounter {
    std::optional<uint64_t> IbReadings::* member;
    uint64_t top;
    std::string_view name;
  };
  constexpr std::array kCounters = {
      NarrowCounter{&IbReadings::symbol_errors, UINT16_MAX, "symbol errors"},
      NarrowCounter{&IbReadings::receive_errors, UINT16_MAX, "receive errors"},
      NarrowCounter{&IbReadings::link_downs, UINT8_MAX, "link-downs"}};
  const Text advice =
      "Clear the port's counters with perfquery -R, and check again. If they grow, clean and "
      "reseat both ends.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    bool measured = true;
    for (const CableEnd& end : cable.ends()) {
      const IbReadings* row = infiniband_port(evidence, end).counters;
      measured = measured && row != nullptr;
      cable.measured(end, row != nullptr);
      for (const NarrowCounter& counter : kCounters) {
        if (row == nullptr || row->wide_counters || row->*counter.member != counter.top) continue;
        cable.complain(end, Severity::error,
                       fmt::format("{} has counted {} {}, and cannot count more", cable.name(end),
                                   with_commas(static_cast<int64_t>(counter.top)), counter.name));
      }
    }
    return measured;
  });
}

}  // namespace

Rule link_rate_rule() {
  return {.name = "link-rate",
          .purpose =
              "An InfiniBand link with no planned speed has fewer or slower lanes than both its "
              "ports can do",
          .needs = "iblinkinfo or ibdiagnet's database, or a planned speed",
          .reads = {TableKind::infiniband},
          .traits = {.remedy = Remedy::signal, .links = LinkKinds::infiniband},
          .run = check_link_rates};
}

Rule link_state_rule() {
  return {.name = "link-state",
          .purpose =
              "An InfiniBand link is up and not Active. A subnet with no manager gets one warning",
          .needs = "iblinkinfo or ibdiagnet",
          .reads = {TableKind::infiniband},
          .traits = {.links = LinkKinds::infiniband},
          .run = check_link_states};
}

Rule stuck_counter_rule() {
  return {.name = "stuck-counter",
          .purpose = "An InfiniBand error counter is at its top, so new errors cannot be seen",
          .needs = "ibqueryerrors, ibdiagnet's database or a host's sysfs, for both ends",
          .reads = {TableKind::ib_readings},
          .traits = {.links = LinkKinds::infiniband},
          .run = check_stuck_counters};
}

}  // namespace zaudit
