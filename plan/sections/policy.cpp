#include <fmt/format.h>
#include <re2/re2.h>

#include "base/strings.h"
#include "plan/sections/sections.h"

namespace zaudit {
namespace {

constexpr size_t kMaxRewrites = 1000;
constexpr size_t kMaxRewriteBytes = 30'000;
constexpr int kMaxRewriteProgram = 10'000;  // RE2's instructions; a usual pattern has some dozens

std::string read_nonempty_text(const YamlNode& node) {
  std::string text(trim(node.text()));
  if (text.empty()) node.fail("expected text, found nothing");
  return text;
}

/// "DEVICE", "DEVICE:PORT" or {device, port}.
IgnoreRule read_ignore_rule(const YamlNode& node) {
  if (node.is_map()) {
    node.allow_keys({"device", "port"});
    if (!node["device"] && !node["port"]) node.fail("give a device, a port or both");
    return {node["device"].text_or("*"), node["port"].text_or("*")};
  }
  const std::string text = read_nonempty_text(node);
  const size_t colon = text.find(':');
  if (colon == std::string::npos) return {text};
  if (colon == 0 || colon + 1 == text.size()) node.fail("expected DEVICE or DEVICE:PORT");
  return {text.substr(0, colon), text.substr(colon + 1)};
}

std::vector<Rewrite> read_rewrites(const YamlNode& list,
                                   const std::vector<std::string_view>& keys) {
  std::vector<Rewrite> rewrites;
  const std::vector<YamlNode> nodes = list.items();
  if (nodes.size() > kMaxRewrites) {
    list.fail(fmt::format("it is over the limit of {} patterns", with_commas(kMaxRewrites)));
  }
  for (const YamlNode& node : nodes) {
    node.allow_keys(keys);
    Rewrite rewrite{node["match"].text(), node["to"].text(), node["device"].text_or("*")};
    // RE2 takes a kilobyte or more for each \pL before it weighs the pattern.
    if (rewrite.pattern.size() > kMaxRewriteBytes) {
      node["match"].fail(
          fmt::format("the pattern is over the limit of {} bytes", with_commas(kMaxRewriteBytes)));
    }
    const RE2 pattern(rewrite.pattern, RE2::Quiet);
    if (pattern.error_code() == RE2::ErrorPatternTooLarge ||
        pattern.ProgramSize() > kMaxRewriteProgram) {
      node["match"].fail(fmt::format("the pattern compiles to over the limit of {} steps",
                                     with_commas(kMaxRewriteProgram)));
    }
    if (!pattern.ok()) node["match"].fail("not a regular expression: " + pattern.error());
    std::string cause;
    if (!pattern.CheckRewriteString(rewrite.replacement, &cause)) {
      node["to"].fail(fmt::format("a backslash takes the number of a group, and the pattern has {}",
                                  count_of(pattern.NumberOfCapturingGroups(), "group")));
    }
    rewrites.push_back(std::move(rewrite));
  }
  return rewrites;
}

/// "off", or a severity.
void read_rule_level(const YamlNode& node, RuleSetting& setting) {
  const std::string word = node.is_scalar() ? lower(node.text()) : "";
  if (word == "off" || word == "false") {
    setting.enabled = false;
  } else if (word != "on" && word != "true") {
    setting.severity = static_cast<Severity>(node.choice({"info", "warning", "error", "off"}));
  }
}

RuleSetting read_rule_setting(const YamlNode& node) {
  RuleSetting setting{.place = node.place()};
  if (!node.is_map()) {
    read_rule_level(node, setting);
    return setting;
  }
  for (const auto& [key, value] : node.members()) {
    if (key == "severity") {
      read_rule_level(value, setting);
    } else if (key == "enabled") {
      setting.enabled = value.boolean() && setting.enabled;
    } else if (nearest_word(key, {"severity"}) == "severity") {
      value.fail("unknown key; did you mean \"severity\"?");
    } else {
      setting.limits[key] = value.decimal();
    }
  }
  return setting;
}

/// A priority, a list of them, or "off".
uint32_t read_pfc_priorities(const YamlNode& node) {
  if (node.is_scalar() && (lower(node.text()) == "off" || lower(node.text()) == "none")) return 0;
  uint32_t bits = 0;
  for (const YamlNode& priority : node.items()) bits |= 1U << priority.integer(0, 7);
  return bits;
}

Expectation read_expectation(const YamlNode& node) {
  node.allow_keys({"match", "speed", "mtu", "fec", "pfc", "optic_parts"});
  Expectation expected{.match = node["match"].text_or("*"),
                       .fec = lower(node["fec"].text_or("")),
                       .optic_parts = node["optic_parts"].texts(),
                       .place = node.place()};
  if (node["speed"]) expected.speed_mbps = node["speed"].speed_mbps();
  if (node["mtu"]) expected.mtu = node["mtu"].integer(68, 65535);
  if (node["pfc"]) expected.pfc_priorities = read_pfc_priorities(node["pfc"]);
  return expected;
}

/// A bare date holds to the end of that day.
Timestamp read_waiver_end(const YamlNode& node) {
  const std::string text(trim(node.text()));
  const std::optional<Timestamp> time = parse_time(text);
  if (!time) node.fail(fmt::format("expected a date such as 2027-03-01, found \"{}\"", text));
  constexpr Timestamp kDay = 86'400;
  return contains(text, ":") ? *time : *time + kDay;
}

Waiver read_waiver(const YamlNode& node) {
  node.allow_keys({"finding", "rule", "device", "port", "severity", "seen", "until", "reason"});
  const auto optional_text = [&](std::string_view key) {
    return node.has(key) ? read_nonempty_text(node[key]) : "";
  };
  Waiver waiver{.finding = optional_text("finding"),
                .rule = optional_text("rule"),
                .device = optional_text("device"),
                .port = optional_text("port"),
                .reason = node["reason"].text_or(""),
                .place = node.place()};
  if (waiver.finding.empty() && waiver.rule.empty()) {
    node.fail("a waiver names a finding by its id, or a rule (\"*\" for any) and a device pattern");
  }
  if (node.has("severity")) waiver.severity = node["severity"].choice<Severity>();
  for (const YamlNode& end : node["seen"].items()) waiver.seen.push_back(read_nonempty_text(end));
  if (node.has("until")) waiver.until = read_waiver_end(node["until"]);
  return waiver;
}

}  // namespace

Policy read_policy(const YamlNode& root) {
  Policy policy;
  for (const YamlNode& node : root["ignore"].items())
    policy.ignore.push_back(read_ignore_rule(node));
  for (const YamlNode& node : root["no_lldp"].items()) {
    policy.no_lldp.push_back(read_ignore_rule(node));
  }
  root["rewrite"].allow_keys({"devices", "ports"});
  policy.device_rewrites = read_rewrites(root["rewrite"]["devices"], {"match", "to"});
  policy.port_rewrites = read_rewrites(root["rewrite"]["ports"], {"match", "to", "device"});
  for (const auto& [name, node] : root["rules"].members()) {
    policy.rules[name] = read_rule_setting(node);
  }
  for (const YamlNode& node : root["expect"].items())
    policy.expect.push_back(read_expectation(node));
  for (const YamlNode& node : root["waivers"].items()) policy.waivers.push_back(read_waiver(node));
  root["acceptance"].allow_keys({"require"});
  if (const YamlNode required = root["acceptance"]["require"]) {
    policy.acceptance_require = required.texts();
  }
  return policy;
}

}  // namespace zaudit
