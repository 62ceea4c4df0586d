#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/name_matcher.h"
#include "rules/rule.h"

// What the health rules share: the walk over links, and the plan's expectations.
namespace zaudit {

struct CableEnd {
  PortId port = kNone;  // in the fabric, so it may be one that the plan lacks
  DeviceId device = kNone;
  const PortFacts& facts;  // all empty where the port table lacks the port
};

/// A link that may carry traffic, and the planned cable whose place it takes.
struct LiveLink {
  std::array<PortId, 2> ports{};  // a port of that cable keeps its side
  CableId cable = kNone;          // kNone for an extra link
  bool joined = true;             // false where nothing shows that the two ports lead to each other
};

/// One link before one rule. Whatever is wrong at its two ends becomes one finding.
class CableCase {
 public:
  CableCase(const Evidence& evidence, const LiveLink& link, Findings& findings);

  /// kNone for an extra link.
  CableId id() const { return link_.cable; }
  /// It asks for nothing where the link is extra.
  const Cable& planned() const;
  /// Whether its ends may be compared with each other.
  bool is_joined() const { return link_.joined; }
  const std::array<CableEnd, 2>& ends() const { return ends_; }
  /// "leaf001:swp1".
  std::string name(const CableEnd& end) const;

  /// Of what one end's output shows, or what the two show together.
  void complain(const CableEnd& end, Severity severity, const std::string& what);
  void complain(Severity severity, const std::string& what);
  /// As Findings::measured_port.
  void measured(const CableEnd& end, Measured values);
  /// As Finding::amount. The greatest counts.
  void weigh(double amount) { amount_ = std::max(amount_, amount); }
  bool faulty() const { return !complaints_.empty(); }
  void report(const Text& advice);

 private:
  size_t side_of(const CableEnd& end) const { return end.port == ends_[0].port ? 0 : 1; }

  const Plan& plan_;
  const Fabric& fabric_;
  Findings& findings_;
  LiveLink link_;
  std::array<CableEnd, 2> ends_;
  std::string complaints_;
  std::array<bool, 2> shown_at_{};
  Severity severity_ = Severity::info;
  double amount_ = 0;
};

/// Gives `check` each link that may carry traffic, in the right ports or not, and counts it as
/// measured where `check` returns true. A link for whose ends `has_data` is false is not measured,
/// and costs `check` nothing.
void check_live_links(
    const Evidence& evidence, Findings& findings, const Text& advice,
    const std::function<bool(CableCase&)>& check,
    bool (*has_data)(const FabricPort&) = [](const FabricPort& port) {
      return port.facts != nullptr;
    });

/// The entries of the plan's `expect` that state one value, matched once a device.
class Expected {
 public:
  Expected(const Plan& plan, bool (*states_value)(const Expectation&));

  /// The first entry that matches the end's device; an empty one where none does, or the link is
  /// extra.
  const Expectation& at(const CableCase& cable, const CableEnd& end);
  const Expectation& at(DeviceId device) { return entries_[first_match(device)]; }
  /// The first entry that matches either end's device.
  const Expectation& on(const CableCase& cable);

 private:
  uint32_t first_match(DeviceId device);

  const Plan& plan_;
  std::vector<Expectation> entries_;  // the last is the empty one
  std::optional<NameMatcher> matcher_;
  std::vector<uint32_t> matches_;  // by DeviceId; kNone until asked for
};

}  // namespace zaudit
