#include "audit/report/check/sign_off.h"

#include <nlohmann/json.hpp>

#include "audit/report/check/json_parts.h"
#include "audit/report/print/json_list.h"
#include "audit/version.h"
#include "db/database.h"

namespace zaudit {
namespace {

template <class Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json signed_finding(const Finding& finding) {
  Json json = {{"id", finding.id},
               {"rule", finding.rule},
               {"severity", name_of(finding.severity)},
               {"message", finding.message}};
  if (finding.last_seen != 0) json["last_seen"] = format_time(finding.last_seen);
  if (finding.waiver != nullptr) {
    json["reason"] = finding.waiver->reason;
    json["until"] = time_json(finding.waiver->until.value_or(0));
  }
  return json;
}

Json signed_soak(const Report& report, const Soak* soak) {
  if (soak == nullptr) return nullptr;
  const TrafficCounts traffic = count_traffic(report.fabric, *soak);
  return {{"began", format_time(soak->began_at())},
          {"ended", format_time(soak->ended_at())},
          {"seconds", soak->ended_at() - soak->began_at()},
          {"samples", soak->samples()},
          {"cables_loaded", traffic.loaded},
          {"cables_idle", traffic.idle},
          {"cables_not_measured", traffic.not_measured}};
}

Json old_evidence_note(const AuditResult& result) {
  if (!result.accepts_old_evidence()) return nullptr;
  return "The evidence was " + format_duration(result.checked_at - result.evidence_at) +
         " old when it was checked";
}

Json sign_off_head(const Report& report, Timestamp started_at, const Soak* soak) {
  const AuditResult& result = report.result;
  const SnapshotInfo& info = report.snapshot.info;
  const CableCounts& cables = result.cables;
  return {{"version", 1},
          {"zaudit_version", version()},
          {"verdict", name_of(result.verdict)},
          {"acceptance", result.acceptance},
          {"old_evidence", result.accepts_old_evidence()},
          {"evidence_age_seconds", evidence_age_json(result)},
          {"note", old_evidence_note(result)},
          {"obstacles", result.obstacles},
          {"plan", {{"source", report.plan.source}, {"digest", plan_digest(report.plan)}}},
          {"snapshot", {{"id", info.id}, {"source", info.source}}},
          {"scope",
           {{"whole", info.whole()}, {"text", Text(info.scope_text)}, {"devices", info.scope}}},
          {"times",
           {{"started", format_time(started_at)},
            {"oldest_evidence", time_json(result.evidence_at)},
            {"checked", format_time(result.checked_at)}}},
          {"cables",
           {{"planned", cables.planned},
            {"ok", cables.ok},
            {"both_ends", cables.both_ends},
            {"miscabled", cables.miscabled},
            {"missing", cables.missing},
            {"unverified", cables.unverified},
            {"pending", cables.pending},
            {"extra", cables.extra}}},
          {"coverage", coverage_json(result)},
          {"soak", signed_soak(report, soak)}};
}

Json signed_link(const Report& report, CableId id, const Soak* soak) {
  const Cable& cable = report.plan.cables[id];
  const CableState state = report.fabric.states[id];
  const CableTraffic traffic = soak != nullptr ? soak->traffic(id) : CableTraffic();
  const PortFacts unknown;
  Json ends = Json::array();
  for (size_t side = 0; side < 2; ++side) {
    const FabricPort& port = report.fabric.ports[cable.ends[side]];
    const PortFacts& facts = port.facts != nullptr ? *port.facts : unknown;
    Json end = {{"device", report.plan.devices[port.device].name},
                {"port", report.plan.ports[cable.ends[side]].name},
                {"speed_mbps", value_or_null(facts.speed_mbps)},
                {"mtu", value_or_null(facts.mtu)},
                {"module_vendor", facts.module_vendor},
                {"module_part", facts.module_part},
                {"module_serial", facts.module_serial}};
    if (soak != nullptr) end["bytes_sent"] = value_or_null(traffic.sent[side]);
    ends.push_back(std::move(end));
  }
  Json link = {
      {"state", name_of(state)},
      {"both_ends", state == CableState::ok && report.fabric.mutual(cable.ends[0])},
      {"proof",
       state == CableState::ok ? Json(name_of(report.fabric.ports[cable.ends[0]].proof)) : Json()},
      {"label", cable.label()},
      {"ends", std::move(ends)}};
  if (soak != nullptr) link["idle"] = traffic.measured() ? Json(soak->is_idle(traffic)) : Json();
  return link;
}

}  // namespace

TrafficCounts count_traffic(const Fabric& fabric, const Soak& soak) {
  TrafficCounts counts;
  for (CableId cable = 0; cable < fabric.states.size(); ++cable) {
    if (fabric.states[cable] != CableState::ok) continue;
    const CableTraffic traffic = soak.traffic(cable);
    ++(!traffic.measured()     ? counts.not_measured
       : soak.is_idle(traffic) ? counts.idle
                               : counts.loaded);
  }
  return counts;
}

void write_sign_off(const Report& report, Timestamp started_at, const Soak* soak,
                    std::ostream& out) {
  const std::string head = indented_json(sign_off_head(report, started_at, soak));
  out << head.substr(0, head.rfind("\n}"));
  for (const bool waived : {true, false}) {
    JsonList list(waived ? "waivers" : "findings", out);
    for (const Finding& finding : report.result.findings) {
      if ((finding.waiver != nullptr) == waived) list.add(signed_finding(finding));
    }
    list.close();
  }
  JsonList carried("carried", out);
  for (const Finding& finding : report.result.carried) carried.add(signed_finding(finding));
  carried.close();
  JsonList links("links", out);
  for (CableId cable = 0; cable < report.plan.cables.size(); ++cable) {
    if (report.fabric.states[cable] == CableState::out_of_scope) continue;
    links.add(signed_link(report, cable, soak));
  }
  links.close();
  out << "\n}\n";
}

}  // namespace zaudit
