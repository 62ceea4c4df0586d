#include <nlohmann/json.hpp>

#include "audit/report/check/json_parts.h"
#include "audit/report/check/report.h"
#include "audit/report/print/json_list.h"

namespace zaudit {
namespace {

Json locations_json(const Plan& plan, const Finding& finding) {
  Json locations = Json::array();
  for (const Device* device : devices_named_by(plan, finding)) {
    if (device->rack.empty() && !device->unit) continue;
    locations.push_back({{"device", device->name},
                         {"rack", device->rack},
                         {"unit", device->unit ? Json(*device->unit) : Json()}});
  }
  return locations;
}

Json snapshot_json(const Report& report) {
  const SnapshotInfo& info = report.snapshot.info;
  const AuditResult& result = report.result;
  return {{"id", info.id},
          {"stored_at", time_json(info.stored_at)},
          {"captured_at", time_json(result.evidence_at)},
          {"age_seconds", evidence_age_json(result)},
          {"devices", report.snapshot.devices.size()},
          {"whole", info.whole()}};
}

Json proofs_json(const ProofCounts& counts) {
  Json proofs = Json::object();
  for (size_t i = 0; i < counts.size(); ++i) proofs[enum_names(Proof{}).at(i)] = counts.at(i);
  return proofs;
}

Json report_head_json(const Report& report) {
  const AuditResult& result = report.result;
  const SnapshotInfo& info = report.snapshot.info;
  Json head = {
      {"version", 1},
      {"verdict", name_of(result.verdict)},
      {"cables", counts_json(result.cables)},
      {"proven_from_both_ends", result.cables.both_ends},
      {"unhealthy_links", result.cables.unhealthy},
      {"proofs", proofs_json(result.cables.proofs)},
      {"obstacles", result.obstacles},
      {"acceptance", result.acceptance},
      {"plan", report.plan.source},
      {"checked_at", time_json(result.checked_at)},
      {"snapshot", snapshot_json(report)},
      {"scope",
       info.whole() ? Json() : Json{{"request", info.scope_text}, {"devices", info.scope}}}};
  for (const Condition& condition : result.zcube) {
    head["zcube"][std::string(condition.name)] = name_of(condition.holds);
  }
  for (const Condition& condition : result.zcube) {
    if (!condition.detail.empty())
      head["zcube_details"][std::string(condition.name)] = condition.detail;
  }
  head["coverage"] = coverage_json(result);
  return head;
}

Json pattern_json(const Pattern& pattern) {
  return {{"name", pattern.name},
          {"summary", pattern.summary},
          {"likely_cause", pattern.likely_cause},
          {"repairs", pattern.repairs}};
}

Json finding_json(const Plan& plan, const Finding& finding) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(20);
  json["id"] = finding.id;
  json["rule"] = finding.rule;
  json["severity"] = name_of(finding.severity);
  json["message"] = finding.message;
  if (finding.cable) json["cable"] = link_json(*finding.cable);
  if (!finding.subject.device.empty()) json["device"] = finding.subject.device;
  if (!finding.subject.port.empty()) json["port"] = finding.subject.port;
  Json& seen = json["seen"] = Json::array();
  for (const Link& link : finding.seen) seen.push_back(link_json(link));
  if (finding.kind != FaultKind::none) json["kind"] = name_of(finding.kind);
  if (finding.planned != kNone) {
    if (const uint32_t gpu = gpu_of(plan, finding.planned); gpu != kNone) {
      json["gpu"] = gpu + 1;
      json["rail"] = gpu % plan.gpus_per_host();
    }
    if (const Text label = plan.cables[finding.planned].label(); !label.empty())
      json["label"] = label;
  }
  if (Json locations = locations_json(plan, finding); !locations.empty()) {
    json["locations"] = std::move(locations);
  }
  if (finding.gpu_pairs) json["gpu_pairs"] = *finding.gpu_pairs;
  if (!finding.advice.empty()) json["advice"] = finding.advice;
  if (finding.first_seen) json["first_seen"] = format_time(*finding.first_seen);
  if (finding.last_seen != 0) json["last_seen"] = format_time(finding.last_seen);
  json["waived"] = finding.waiver != nullptr;
  if (const Waiver* waiver = finding.waiver) {
    json["waiver"] = {{"reason", waiver->reason},
                      {"expires", time_json(waiver->until.value_or(0))}};
  } else {
    json["waiver_to_paste"] = waiver_to_paste(finding);
  }
  return json;
}

Json step_end_json(const Endpoint& end, const CagePosition& position) {
  Json json = endpoint_json(end);
  if (!position.cage.empty()) json["cage"] = position.cage;
  if (position.plug != 0) json["plug"] = position.plug;
  if (position.leg != 0) json["leg"] = position.leg;
  return json;
}

Json step_json(const Step& step) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(4);
  json["action"] = name_of(step.action);
  if (step.task != InspectTask::none) json["task"] = name_of(step.task);
  json["a"] = step_end_json(step.a, step.positions[0]);
  if (!step.b.device.empty()) json["b"] = step_end_json(step.b, step.positions[1]);
  json["text"] = step.text;
  for (const LegMove& move : step.moves) {
    json["moves"].push_back({{"from", endpoint_json(move.from)}, {"to", endpoint_json(move.to)}});
  }
  if (!step.part.empty()) json["part"] = step.part;
  if (!step.command.empty()) json["command"] = step.command;
  if (!step.panel.empty()) json["panel"] = step.panel;
  return json;
}

Json repair_json(const AuditResult& result, const Repair& repair) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(10);
  json["cause"] = repair.cause;
  json["summary"] = repair.summary;
  Json& findings = json["findings"] = Json::array();
  for (const uint32_t index : repair.findings) findings.push_back(result.findings[index].id);
  Json& steps = json["steps"] = Json::array();
  for (const Step& step : repair.steps) steps.push_back(step_json(step));
  if (!repair.instruction.empty()) json["instruction"] = repair.instruction;
  json["rack"] = repair.rack;
  json["racks"] = repair.racks;
  if (!repair.after.empty()) json["after"] = repair.after;
  Json& gpus = json["gpus"] = Json::array();
  for (const uint32_t gpu : repair.gpus) gpus.push_back(gpu + 1);
  json["gpu_count"] = repair.gpu_count;
  json["gpu_pairs"] = repair.gpu_pairs;
  return json;
}

}  // namespace

Json endpoint_json(const Endpoint& end) {
  Json json;
  json["device"] = end.device.str();
  if (!end.port.empty()) json["port"] = end.port.str();
  return json;
}

Json link_json(const Link& link) {
  Json json = Json::array();
  for (const Endpoint& end : link) json.push_back(endpoint_json(end));
  return json;
}

Json counts_json(const CableCounts& counts) {
  return {{"planned", counts.planned},       {"ok", counts.ok},
          {"miscabled", counts.miscabled},   {"missing", counts.missing},
          {"unverified", counts.unverified}, {"pending", counts.pending},
          {"extra", counts.extra},           {"ignored", counts.ignored}};
}

Json coverage_json(const AuditResult& result) {
  Json coverage = Json::object();
  for (const Coverage& rule : result.coverage) {
    coverage[rule.rule] = {{"measured", rule.measured}, {"not_measured", rule.not_measured}};
  }
  return coverage;
}

Json time_json(Timestamp time) {
  return time == 0 ? Json() : Json(format_time(time));
}

Json evidence_age_json(const AuditResult& result) {
  return result.evidence_at == 0 ? Json() : Json(result.checked_at - result.evidence_at);
}

void write_json(const Report& report, std::ostream& out) {
  const AuditResult& result = report.result;
  const Json head = report_head_json(report);
  const char* separator = "{\n";
  for (const auto& [key, value] : head.items()) {
    out << std::exchange(separator, ",\n") << "  \"" << key << "\": " << compact_json(value);
  }
  JsonList findings("findings", out);
  for (const Finding& finding : result.findings) findings.add(finding_json(report.plan, finding));
  findings.close();
  JsonList carried("carried", out);
  for (const Finding& finding : result.carried) carried.add(finding_json(report.plan, finding));
  carried.close();
  JsonList patterns("patterns", out);
  for (const Pattern& pattern : result.patterns) patterns.add(pattern_json(pattern));
  patterns.close();
  JsonList repairs("repairs", out);
  for (const Repair& repair : result.repairs) repairs.add(repair_json(result, repair));
  repairs.close();
  out << "\n}\n";
}

}  // namespace zaudit
