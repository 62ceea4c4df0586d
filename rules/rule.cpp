#include "rules/rule.h"

#include <fmt/format.h>

#include <stdexcept>

namespace zaudit {
namespace {

/// FNV-1a. People keep these ids in their waivers, so the function never changes.
uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

std::string key_of(const Endpoint& end) {
  return end.device.str() + '\n' + end.port.str() + '\n';
}

/// The same whichever end a plan lists first.
std::string key_of(const Link& link) {
  const std::string a = key_of(link[0]);
  const std::string b = key_of(link[1]);
  return a < b ? a + b : b + a;
}

}  // namespace

const RuleSetting* setting_for(const Plan& plan, std::string_view rule) {
  const auto set = plan.policy.rules.find(rule);
  return set == plan.policy.rules.end() ? nullptr : &set->second;
}

bool is_enabled(const Plan& plan, std::string_view rule) {
  const RuleSetting* setting = setting_for(plan, rule);
  return setting == nullptr || setting->enabled;
}

Findings::Findings(const Rule& rule, const Evidence& evidence, AuditResult& result)
    : rule_(rule), plan_(evidence.plan), fabric_(evidence.fabric), result_(result) {
  result.measurements.push_back({.rule = rule.name});
}

double Findings::limit(std::string_view name) const {
  if (const RuleSetting* setting = setting_for(plan_, rule_.name)) {
    const auto& limits = setting->limits;
    if (const auto value = limits.find(std::string(name)); value != limits.end()) {
      return value->second;
    }
  }
  for (const Limit& declared : rule_.limits) {
    if (declared.name == name) return declared.fallback;
  }
  throw std::logic_error(fmt::format("rule {} declares no limit {}", rule_.name, name));
}

Finding& Findings::on_cable(CableId cable, std::string message) {
  Finding& finding = on_link(link_of(plan_, cable), std::move(message));
  finding.planned = cable;
  return finding;
}

Finding& Findings::on_link(const Link& link, std::string message) {
  Finding& finding = add(key_of(link), std::move(message));
  finding.cable = link;
  return finding;
}

Finding& Findings::on(const Endpoint& subject, std::string message, std::string_view aspect) {
  Finding& finding = add(key_of(subject).append(aspect), std::move(message));
  finding.subject = subject;
  return finding;
}

void Findings::count(bool measured) {
  if (result_.coverage.empty() || result_.coverage.back().rule != rule_.name) {
    result_.coverage.push_back({.rule = rule_.name});
  }
  ++(measured ? result_.coverage.back().measured : result_.coverage.back().not_measured);
}

void Findings::measured_port(PortId port, Measured values) {
  std::vector<Measured>& ports = result_.measurements.back().ports;
  if (ports.empty()) ports.resize(fabric_.ports.size());
  ports[port] = values;
}

void Findings::measured_device(DeviceId device, Measured values) {
  std::vector<Measured>& devices = result_.measurements.back().devices;
  if (devices.empty()) devices.resize(fabric_.devices.size());
  devices[device] = values;
}

void Findings::measured_tables() {
  for (DeviceId id = 0; id < fabric_.devices.size(); ++id) {
    const DeviceReport* report = fabric_.devices[id].report;
    Measured values = 0;
    for (size_t i = 0; report != nullptr && i < rule_.reads.size(); ++i) {
      const TableStatus& status = status_of(*report, rule_.reads[i]);
      values |= (status.state == TableState::complete ? 3 : status.has_rows() ? 1 : 0) << 2 * i;
    }
    measured_device(id, values);
  }
}

Finding& Findings::add(std::string_view key, std::string message) {
  Finding& finding = result_.findings.emplace_back();
  finding.id = fmt::format("{}-{:016x}", rule_.name, stable_hash(key));
  finding.rule = rule_.name;
  finding.traits = rule_.traits;
  finding.severity = rule_.severity;
  finding.message = std::move(message);
  finding.message.shrink_to_fit();  // there may be millions
  return finding;
}

}  // namespace zaudit
