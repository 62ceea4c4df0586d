#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "model/fec.h"
#include "model/platforms/platform.h"
#include "rules/checks/health/cable_case.h"

namespace zaudit {
namespace {

/// A setting that both ends must share, as each end reports it.
template <class Value>
using AtEnds = std::array<std::optional<Value>, 2>;

/// "a:1 runs at 100G and b:1 runs at 400G; the plan says 400G", leaving out what is not known.
template <class Value, class Show>
void complain_of_setting(CableCase& cable, std::string_view verb, const AtEnds<Value>& values,
                         const std::optional<Value>& planned, Show show) {
  std::vector<std::string> parts;
  for (size_t side = 0; side < 2; ++side) {
    if (!values[side]) continue;
    const std::string who = values[0] == values[1] ? "each end" : cable.name(cable.ends()[side]);
    parts.push_back(fmt::format("{} {} {}", who, verb, show(*values[side])));
    if (values[0] == values[1]) break;
  }
  cable.complain(Severity::error, list_of(parts));
  if (planned) cable.complain(Severity::error, "the plan says " + show(*planned));
}

template <class Value>
bool ends_differ(const CableCase& cable, const AtEnds<Value>& values) {
  return cable.is_joined() && values[0] && values[1] && *values[0] != *values[1];
}

template <class Value>
bool differs_from_plan(const AtEnds<Value>& values, const std::optional<Value>& planned) {
  return planned && ((values[0] && values[0] != planned) || (values[1] && values[1] != planned));
}

/// A link that is up has one speed and one FEC mode, so one end and the plan are enough.
template <class Value>
bool has_two_to_compare(CableCase& cable, const AtEnds<Value>& values,
                        const std::optional<Value>& planned) {
  for (size_t side = 0; side < 2; ++side) {
    cable.measured(cable.ends()[side], values[side] && (cable.is_joined() || planned));
  }
  return values[0].has_value() + values[1].has_value() + planned.has_value() >= 2;
}

void check_speeds(const Evidence& evidence, Findings& findings) {
  Expected expected(evidence.plan, [](const Expectation& e) { return e.speed_mbps.has_value(); });
  const Text advice =
      "Compare the speed and auto-negotiation settings of both ports, and the modules' rating.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    const uint32_t own = cable.planned().speed_mbps;
    const std::optional<uint32_t> planned = own != 0 ? own : expected.on(cable).speed_mbps;
    const auto& [a, b] = cable.ends();
    const AtEnds<uint32_t> speeds = {a.facts.speed_mbps, b.facts.speed_mbps};
    const auto slow = [&](std::optional<uint32_t> speed) { return speed && speed < planned; };
    if (ends_differ(cable, speeds) || std::ranges::any_of(speeds, slow)) {
      complain_of_setting(cable, "runs at", speeds, planned, format_speed);
    }
    return has_two_to_compare(cable, speeds, planned);
  });
}

/// A vendor's own word proves no difference from another word.
std::optional<std::string> standard_fec(std::string_view word) {
  std::string mode = is_standard_fec_mode(word) ? std::string(word) : fec_mode(word);
  return is_standard_fec_mode(mode) ? std::optional(std::move(mode)) : std::nullopt;
}

void check_fec_modes(const Evidence& evidence, Findings& findings) {
  Expected expected(evidence.plan, [](const Expectation& e) { return !e.fec.empty(); });
  const Text advice = "Set the same FEC mode on both ports.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    const auto& [a, b] = cable.ends();
    if (a.facts.fec.empty() && b.facts.fec.empty()) return false;
    const AtEnds<std::string> modes = {standard_fec(a.facts.fec), standard_fec(b.facts.fec)};
    const std::optional<std::string> planned = standard_fec(expected.on(cable).fec);
    if (ends_differ(cable, modes) || differs_from_plan(modes, planned)) {
      complain_of_setting(cable, "has FEC", modes, planned, std::identity());
    }
    return has_two_to_compare(cable, modes, planned);
  });
}

/// The plan's word, else what the device's platform implies.
Role role_at(const Evidence& evidence, const CableEnd& end) {
  const std::vector<Device>& devices = evidence.plan.devices;
  const Role planned = end.device < devices.size() ? devices[end.device].role : Role::unknown;
  const Platform* platform = evidence.fabric.devices[end.device].platform;
  if (planned != Role::unknown || platform == nullptr) return planned;
  return platform->name == "linux" ? Role::host : Role::network_switch;
}

void compare_mtus(const Evidence& evidence, CableCase& cable, double tolerance) {
  const auto& [a, b] = cable.ends();
  const CableEnd& low = a.facts.mtu < b.facts.mtu ? a : b;
  const CableEnd& high = a.facts.mtu < b.facts.mtu ? b : a;
  const uint32_t gap = *high.facts.mtu - *low.facts.mtu;
  if (gap == 0) return;
  const Role low_role = role_at(evidence, low);
  const Role high_role = role_at(evidence, high);
  const bool host_above = high_role == Role::host && low_role == Role::network_switch;
  const bool host_below =
      low_role != high_role && low_role != Role::network_switch && high_role != Role::host;
  if (host_below || (!host_above && gap <= tolerance)) return;
  cable.complain(host_above ? Severity::error : Severity::warning,
                 fmt::format("{} has MTU {}, above the {} of {}{}", cable.name(high),
                             *high.facts.mtu, *low.facts.mtu, cable.name(low),
                             host_above ? ", which drops its largest packets" : ""));
}

void check_mtus(const Evidence& evidence, Findings& findings) {
  Expected expected(evidence.plan, [](const Expectation& e) { return e.mtu.has_value(); });
  const double tolerance = findings.limit("tolerance");
  const Text advice = "Raise the lower MTU. The cable is not at fault.";
  check_live_links(evidence, findings, advice, [&](CableCase& cable) {
    for (const CableEnd& end : cable.ends()) {
      const std::optional<uint32_t> planned = expected.at(cable, end).mtu;
      cable.measured(end, end.facts.mtu ? (cable.is_joined() ? 3 : 1) : 0);
      if (end.facts.mtu && end.facts.mtu < planned) {
        cable.complain(end, Severity::error,
                       fmt::format("{} has MTU {}, under the plan's {}", cable.name(end),
                                   *end.facts.mtu, *planned));
      }
    }
    const bool both_known = cable.ends()[0].facts.mtu && cable.ends()[1].facts.mtu;
    if (both_known && cable.is_joined() && !cable.faulty())
      compare_mtus(evidence, cable, tolerance);
    return both_known;
  });
}

std::string lossless_priorities(uint32_t bits) {
  std::vector<std::string> set;
  for (uint32_t priority = 0; priority < 8; ++priority) {
    if ((bits >> priority & 1) != 0) set.push_back(std::to_string(priority));
  }
  if (set.empty()) return "no priority";
  return (set.size() == 1 ? "priority " : "priorities ") + list_of(set, 8);
}

bool hears_pfc(const FabricPort& port) {
  return port.neighbor != nullptr && port.neighbor->pfc_priorities;
}

void check_pfc(const Evidence& evidence, Findings& findings) {
  Expected expected(evidence.plan,
                    [](const Expectation& e) { return e.pfc_priorities.has_value(); });
  const auto heard_at = [&](CableCase& cable, size_t side) {
    const FabricPort& port = evidence.fabric.ports[cable.ends()[side].port];
    cable.measured(cable.ends()[side], hears_pfc(port));
    return hears_pfc(port) ? port.neighbor->pfc_priorities : std::nullopt;
  };
  const auto check = [&](CableCase& cable) {
    if (!cable.is_joined()) return false;
    // What an end advertises is in the other end's table.
    const AtEnds<uint32_t> advertised = {heard_at(cable, 1), heard_at(cable, 0)};
    const std::optional<uint32_t> planned = expected.on(cable).pfc_priorities;
    if (ends_differ(cable, advertised) || differs_from_plan(advertised, planned)) {
      complain_of_setting(cable, "has PFC on", advertised, planned, lossless_priorities);
    }
    return advertised[0] && advertised[1];
  };
  check_live_links(evidence, findings, "Enable PFC on the same priorities at both ends.", check,
                   hears_pfc);
}

}  // namespace

Rule speed_rule() {
  return {.name = "speed",
          .purpose = "A link runs under its planned speed, or its ends report different speeds",
          .needs = "The speed of both ends, or of one end and the plan",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::setting, .for_acceptance = Required::always},
          .run = check_speeds};
}

Rule fec_rule() {
  return {.name = "fec",
          .purpose = "A link's FEC mode is not the planned one, or differs between its ends",
          .needs = "The FEC mode of both ends, or of one end and the plan",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::setting, .links = LinkKinds::ethernet},
          .run = check_fec_modes};
}

Rule mtu_rule() {
  return {.name = "mtu",
          .purpose =
              "A port's MTU is under the plan's, or a host's is above its switch's. Two switches "
              "that differ get a warning",
          .needs = "The MTU of both ends",
          .reads = {TableKind::ports},
          .traits = {.remedy = Remedy::setting,
                     .for_acceptance = Required::always,
                     .links = LinkKinds::ethernet},
          .limits = {{"tolerance", 0, "bytes by which two switches may differ with no warning"}},
          .run = check_mtus};
}

Rule pfc_rule() {
  return {.name = "pfc",
          .purpose = "A link's lossless priorities differ between its ends, or from the plan's",
          .needs = "The DCBX PFC TLV of both ends",
          .reads = {TableKind::neighbors},
          .traits = {.remedy = Remedy::setting, .links = LinkKinds::ethernet},
          .run = check_pfc};
}

}  // namespace zaudit
