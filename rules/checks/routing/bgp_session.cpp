#include <fmt/format.h>

#include <algorithm>

#include "base/sort_unique.h"
#include "base/strings.h"
#include "model/plan/addresses.h"
#include "rules/checks/routing/routed_links.h"
#include "rules/rule.h"

namespace zaudit {
namespace {

struct SessionFault {
  CableId cable = kNone;
  LinkSession session;
};

std::string wrong_peer_words(const Plan& plan, const LinkSession& session) {
  const BgpSession& row = *session.row;
  const DeviceId wanted = plan.ports[plan.planned_peer(session.port)].device;
  const std::string found = !row.peer_name.empty()        ? row.peer_name.str()
                            : !row.peer_router_id.empty() ? "router " + row.peer_router_id.str()
                                                          : "a peer";
  const SwitchAddresses* planned = switch_addresses(plan, wanted);
  return fmt::format("is with {}{}, and the plan has {}{} there", found,
                     row.peer_asn ? fmt::format(" in AS {}", *row.peer_asn) : "",
                     plan.devices[wanted].name.view(),
                     planned != nullptr ? fmt::format(" in AS {}", planned->asn) : "");
}

/// What is wrong, and what to do.
std::pair<std::string, std::string> session_fault_words(const Plan& plan,
                                                        const LinkSession& session) {
  const std::string here = to_string(endpoint_of(plan, session.port));
  const std::string there = to_string(endpoint_of(plan, plan.planned_peer(session.port)));
  if (session.state == SessionState::not_configured) {
    return {fmt::format("{} has no BGP session configured towards {}", here, there),
            fmt::format("Configure the session on {}, as `zaudit plan config` writes it.", here)};
  }
  if (session.state == SessionState::wrong_peer) {
    return {fmt::format("the BGP session on {} {}", here, wrong_peer_words(plan, session)),
            fmt::format("See that {} leads to {}, and that the peer has its planned name and AS.",
                        here, there)};
  }
  const std::string subject = fmt::format("the BGP session on {} towards {}", here, there);
  if (session.row->state == BgpState::shut_down) {
    return {subject + " is shut down", fmt::format("Enable the BGP session on {}.", here)};
  }
  return {fmt::format("{} is down (state {})", subject, name_of(session.row->state)),
          fmt::format("See that BGP runs on {} and {}, and that each expects the other's AS.", here,
                      there)};
}

class SessionCheck {
 public:
  SessionCheck(const Evidence& evidence, Findings& findings)
      : plan_(evidence.plan),
        fabric_(evidence.fabric),
        findings_(findings),
        asked_(asks_for_rule(plan_, kBgpSessionRule)),
        sessions_(plan_.devices.size()),
        faults_(plan_.devices.size()) {}

  void run() {
    RoutedLinks links(plan_, fabric_);
    std::vector<SessionFault> all;
    std::vector<bool> in_doubt(plan_.devices.size());
    for (CableId cable = 0; cable < plan_.cables.size(); ++cable) {
      if (fabric_.states[cable] == CableState::miscabled) check_tolerated(cable, links);
      if (fabric_.states[cable] == CableState::out_of_scope || links.is_down(cable)) continue;
      const LinkSession session = links.session_on(cable);
      const bool measured = session.state != SessionState::unknown;
      if (measured || plans_session(plan_, cable) || lacks_tables(cable)) findings_.count(measured);
      for (const PortId end : plan_.cables[cable].ends) {
        if (shows_session(end, measured, links)) findings_.measured_port(end, 1);
        sessions_[plan_.ports[end].device] += measured ? 1 : 0;
        if (!measured && plans_session(plan_, cable)) in_doubt[plan_.ports[end].device] = true;
        if (session.is_faulty()) faults_[plan_.ports[end].device].push_back({cable, session});
      }
      if (session.is_faulty()) all.push_back({cable, session});
    }
    std::vector<bool> reported(plan_.cables.size());
    for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
      if (sessions_[id] > 0) findings_.measured_device(id, in_doubt[id] ? 1 : 3);
      report_whole_device(id, reported);
    }
    for (const auto& [cable, session] : all) {
      if (reported[cable]) continue;
      auto [message, advice] = session_fault_words(plan_, session);
      Finding& finding = findings_.on_cable(cable, std::move(message));
      finding.shown_at[plan_.cables[cable].ends[0] == session.port ? 0 : 1] = true;
      finish(finding, std::move(advice));
    }
  }

 private:
  /// A plan may let a link pass on other ports. A session there that expects the planned peer stays
  /// down, and then no other error says that the link is unused.
  void check_tolerated(CableId cable, RoutedLinks& links) {
    const RuleSetting* setting = setting_for(plan_, "wrong-port");
    if (setting == nullptr || !plans_session(plan_, cable)) return;
    if (setting->enabled && setting->severity.value_or(Severity::error) == Severity::error) return;
    const LinkSession session = links.session_on(cable);
    const bool measured = session.state != SessionState::unknown;
    findings_.count(measured);
    for (const PortId end : plan_.cables[cable].ends) {
      if (shows_session(end, measured, links)) findings_.measured_port(end, 1);
    }
    if (!session.is_faulty() || session.state == SessionState::wrong_peer) return;
    // It is on the port, since it can be mended while the cable stays where it is.
    const Endpoint here = endpoint_of(plan_, session.port);
    finish(
        findings_.on(here, fmt::format("no BGP session is up on {}, whose cable is not as planned",
                                       to_string(here))),
        fmt::format("Only if the cable in {} is to stay there: set its session to the AS of the "
                    "switch that it reaches.",
                    to_string(here)));
  }

  /// Whether this end's own table would show a fault. A session that no plan asks for is also
  /// mended by taking it away.
  bool shows_session(PortId end, bool measured, const RoutedLinks& links) const {
    if (!has_session_rows(fabric_.devices[plan_.ports[end].device])) return false;
    return measured || (!plans_session(plan_, plan_.ports[end].cable) &&
                        links.lists_all_sessions(plan_.ports[end].device));
  }

  /// A link between switches of which nothing could be learnt, though the plan asks.
  bool lacks_tables(CableId cable) const {
    return asked_ && !plan_.addresses &&
           std::ranges::all_of(plan_.cables[cable].ends, [&](PortId port) {
             const FabricDevice& device = fabric_.devices[plan_.ports[port].device];
             return !device.host && !has_session_rows(device);
           });
  }

  /// Where a device has lost every session, with several peers, the cause is in that device.
  void report_whole_device(DeviceId id, std::vector<bool>& reported) {
    const std::vector<SessionFault>& faults = faults_[id];
    if (faults.size() != sessions_[id] || !fabric_.devices[id].in_scope) return;
    std::vector<std::string> peers;
    for (const SessionFault& fault : faults) {
      const auto [a, b] = plan_.cables[fault.cable].ends;
      const DeviceId far = plan_.ports[plan_.ports[a].device == id ? b : a].device;
      // A session that the far end has shut has its own cause.
      const bool shut_there = fault.session.row != nullptr &&
                              fault.session.row->state == BgpState::shut_down &&
                              plan_.ports[fault.session.port].device == far;
      if (reported[fault.cable] || shut_there) return;
      peers.push_back(plan_.devices[far].name.str());
    }
    sort_unique(peers);
    if (peers.size() < 2) return;
    for (const SessionFault& fault : faults) reported[fault.cable] = true;
    const Text& name = plan_.devices[id].name;
    finish(findings_.on({name}, fmt::format("none of the {} of {} is up as planned: {}",
                                            count_of(faults.size(), "BGP session"), name.view(),
                                            session_fault_words(plan_, faults[0].session).first)),
           fmt::format("See that BGP runs on {}, with its right AS and neighbours.", name.view()));
  }

  void finish(Finding& finding, std::string advice) const {
    finding.advice = std::move(advice);
    if (!asked_) finding.severity = Severity::warning;
  }

  const Plan& plan_;
  const Fabric& fabric_;
  Findings& findings_;
  bool asked_;
  std::vector<size_t> sessions_;                   // by device: those that were measured
  std::vector<std::vector<SessionFault>> faults_;  // by device
};

void check_bgp_sessions(const Evidence& evidence, Findings& findings) {
  if (!asks_for_rule(evidence.plan, kBgpSessionRule) &&
      std::ranges::none_of(evidence.fabric.devices, has_session_rows)) {
    return;
  }
  SessionCheck(evidence, findings).run();
}

}  // namespace

Rule bgp_session_rule() {
  return {.name = kBgpSessionRule,
          .purpose =
              "Each planned link between switches has an established session with the right peer. "
              "Without `addresses`, each session that is configured on a planned link is up (a "
              "warning, unless the plan names this rule)",
          .needs = "The BGP neighbours of either end; for a numbered session, also its addresses",
          .reads = {TableKind::bgp, TableKind::addresses},
          .traits = {.for_acceptance = Required::with_addresses, .routing = RoutingFault::setting},
          .run = check_bgp_sessions};
}

}  // namespace zaudit
