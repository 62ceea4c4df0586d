#include "rules/checks/health/cable_case.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "base/prefetch.h"

namespace zaudit {
namespace {

bool is_up(const FabricPort& port) {
  return port.facts != nullptr && port.facts->link_up == true;
}

CableEnd cable_end(const Fabric& fabric, const LiveLink& link, size_t side) {
  static const PortFacts kNothingSaid;
  const FabricPort& port = fabric.ports[link.ports[side]];
  // A port that is dark, or linked to a third, says nothing of this cable.
  const bool speaks = link.joined ? port.facts != nullptr : is_up(port) && port.peer == kNone;
  return {link.ports[side], port.device, speaks ? *port.facts : kNothingSaid};
}

/// Links in the wrong ports. Each takes the place of one of the cables that it spoils, its host's
/// if it has one, so that a finding on it keeps its id when the plug is moved.
struct WrongLinks {
  std::unordered_map<CableId, LiveLink> by_cable;
  std::vector<LiveLink> extra;

  WrongLinks(const Plan& plan, const Fabric& fabric) {
    std::vector<PortId> ports;
    for (CableId cable = 0; cable < plan.cables.size(); ++cable) {
      if (fabric.states[cable] != CableState::miscabled) continue;
      for (const PortId end : plan.cables[cable].ends) {
        if (fabric.ports[end].peer != kNone) ports.push_back(end);
      }
    }
    std::ranges::stable_partition(
        ports, [&](PortId port) { return fabric.devices[fabric.ports[port].device].host; });
    std::vector<bool> placed(ports.empty() ? 0 : fabric.ports.size());
    for (const PortId port : ports) {
      const PortId peer = fabric.ports[port].peer;
      const CableId cable = plan.ports[port].cable;
      const bool first = plan.cables[cable].ends[0] == port;
      const LiveLink link{first ? std::array{port, peer} : std::array{peer, port}, cable};
      if (!placed[port] && by_cable.try_emplace(cable, link).second) {
        placed[port] = placed[peer] = true;
      }
    }
    for (const PortId port : ports) {
      const PortId peer = fabric.ports[port].peer;
      if (!placed[port]) extra.push_back({{port, peer}});
      placed[port] = placed[peer] = true;
    }
    for (const auto& ends : fabric.extras) extra.push_back({ends});
  }
};

}  // namespace

CableCase::CableCase(const Evidence& evidence, const LiveLink& link, Findings& findings)
    : plan_(evidence.plan),
      fabric_(evidence.fabric),
      findings_(findings),
      link_(link),
      ends_{cable_end(fabric_, link, 0), cable_end(fabric_, link, 1)} {}

const Cable& CableCase::planned() const {
  static const Cable kNothingAsked;
  return link_.cable != kNone ? plan_.cables[link_.cable] : kNothingAsked;
}

std::string CableCase::name(const CableEnd& end) const {
  return to_string(fabric_.endpoint(end.port));
}

void CableCase::complain(Severity severity, const std::string& what) {
  complain(ends_[0], severity, what);
  shown_at_ = {true, true};
}

void CableCase::complain(const CableEnd& end, Severity severity, const std::string& what) {
  shown_at_[side_of(end)] = true;
  if (faulty()) complaints_ += "; ";
  complaints_ += what;
  severity_ = std::max(severity_, severity);
}

void CableCase::measured(const CableEnd& end, Measured values) {
  findings_.measured_port(id() != kNone ? planned().ends[side_of(end)] : end.port, values);
}

void CableCase::report(const Text& advice) {
  const Link seen = {fabric_.endpoint(link_.ports[0]), fabric_.endpoint(link_.ports[1])};
  Finding& finding = id() != kNone ? findings_.on_cable(id(), std::move(complaints_))
                                   : findings_.on_link(seen, std::move(complaints_));
  if (id() != kNone && link_.ports != planned().ends) {
    finding.seen = {link_.ports[0] == planned().ends[0] ? seen : Link{seen[1], seen[0]}};
  }
  finding.severity = severity_;
  finding.shown_at = shown_at_;
  finding.amount = amount_;
  finding.advice = advice;
}

void check_live_links(const Evidence& evidence, Findings& findings, const Text& advice,
                      const std::function<bool(CableCase&)>& check,
                      bool (*has_data)(const FabricPort&)) {
  const Fabric& fabric = evidence.fabric;
  const auto judge = [&](const LiveLink& link) {
    if (!findings.applies_to(fabric.ports[link.ports[0]])) return;
    if (!has_data(fabric.ports[link.ports[0]]) && !has_data(fabric.ports[link.ports[1]])) {
      return findings.count(false);
    }
    CableCase cable(evidence, link, findings);
    findings.count(check(cable) && link.joined);
    if (cable.faulty()) cable.report(advice);
  };
  const auto has_unknown_link = [&](PortId port) {
    return is_up(fabric.ports[port]) && fabric.ports[port].peer == kNone;
  };
  const WrongLinks wrong(evidence.plan, fabric);
  const auto fetch = [&](CableId id) {
    for (const PortId end : evidence.plan.cables[id].ends) prefetch(fabric.ports[end].facts);
  };
  for_each_prefetched(evidence.plan.cables.size(), fetch, [&](CableId id) {
    const CableState state = fabric.states[id];
    const auto& ends = evidence.plan.cables[id].ends;
    if (state == CableState::ok) {
      judge({ends, id});
    } else if (const auto link = wrong.by_cable.find(id); link != wrong.by_cable.end()) {
      judge(link->second);
    } else if (state == CableState::unverified ||
               (state == CableState::miscabled && std::ranges::any_of(ends, has_unknown_link))) {
      judge({ends, id, false});
    }
  });
  for (const LiveLink& link : wrong.extra) judge(link);
}

Expected::Expected(const Plan& plan, bool (*states_value)(const Expectation&)) : plan_(plan) {
  std::ranges::copy_if(plan.policy.expect, std::back_inserter(entries_), states_value);
  if (!entries_.empty()) {
    std::vector<std::string_view> selectors;
    for (const Expectation& entry : entries_) selectors.push_back(entry.match);
    matcher_.emplace(selectors, plan.device_names());
    matches_.assign(plan.devices.size(), kNone);
  }
  entries_.emplace_back();
}

const Expectation& Expected::at(const CableCase& cable, const CableEnd& end) {
  return cable.id() == kNone ? entries_.back() : entries_[first_match(end.device)];
}

const Expectation& Expected::on(const CableCase& cable) {
  const auto& [a, b] = cable.ends();
  return *std::min(&at(cable, a), &at(cable, b));
}

uint32_t Expected::first_match(DeviceId device) {
  const auto none = static_cast<uint32_t>(entries_.size() - 1);
  if (device >= matches_.size()) return none;
  if (matches_[device] == kNone) {
    const std::vector<uint32_t> matching = matcher_->selectors_of(plan_.devices[device].name);
    matches_[device] = matching.empty() ? none : matching.front();
  }
  return matches_[device];
}

}  // namespace zaudit
