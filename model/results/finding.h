#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/plan/plan.h"
#include "model/results/rule_traits.h"
#include "model/severity.h"

namespace zaudit {

/// A port, spelled as the plan spells it where the plan has it. With no port it is a device.
struct Endpoint {
  Text device;
  Text port;

  bool operator==(const Endpoint&) const = default;
};

using Link = std::array<Endpoint, 2>;

/// "leaf001:swp1", or the device alone.
std::string to_string(const Endpoint& end);
/// "gpu0001:gpu0p0 - leaf001:swp1".
std::string to_string(const Link& link);

/// By device and then by port, with numbers in order of value.
bool naturally_before(const Endpoint& a, const Endpoint& b);

/// "rack R12, U30", or as much of it as the plan says.
std::string location_of(const Device& device);
/// The GPU that a planned cable serves, from 0 across the fabric; kNone where it serves none.
uint32_t gpu_of(const Plan& plan, CableId cable);

Endpoint endpoint_of(const Plan& plan, PortId port);
Link link_of(const Plan& plan, CableId cable);

/// What a wrong link does to a design.
enum class FaultKind : uint8_t {
  none,          // the plan has no design, or the finding is not about a wrong link
  wrong_port,    // the right devices and GPU, on another port: the topology holds
  wrong_switch,  // a switch of the right group and plane, but not the planned one
  wrong_rail,    // a GPU on another rail's switch
  wrong_group,   // a NIC port on the other group, so that the NIC may have both on one
  inside_group,  // a link between two switches of one group or tier
  crossed_plane,
  outside_design,  // host to host, a foreign device, or tiers that the design does not join
};
constexpr auto enum_names(FaultKind) {
  return std::array{"none",        "wrong-port",   "wrong-switch",  "wrong-rail",
                    "wrong-group", "inside-group", "crossed-plane", "outside-design"};
}

/// A link's two ends as they were when its fault was first seen. What differs now was tried.
struct FaultOrigin {
  Timestamp at = 0;
  std::array<Text, 2> serials;  // of their modules
  std::array<std::optional<uint64_t>, 2> link_changes;
};

struct Finding {
  std::string id;         // the same from run to run while the rule and the subject are
  std::string_view rule;  // the name in the rule's declaration
  RuleTraits traits;      // that rule's
  Severity severity = Severity::error;
  FaultKind kind = FaultKind::none;
  CableId planned = kNone;    // the planned cable that it is about, if any
  std::optional<Link> cable;  // that cable's ends; for `extra`, the link that was seen
  Endpoint subject;           // for a finding with no cable: the device or port, if any
  std::shared_ptr<const FaultOrigin> origin;  // of a bad signal that an earlier run saw too
  std::vector<Link> seen;                     // each with the planned port first
  std::string message;
  Text advice;        // what to do, or what would settle it
  double amount = 0;  // how much is wrong, where that can grow: a count of errors, or their rate
  std::optional<uint64_t> gpu_pairs;  // of a fault in routes: those with a planned path over it
  std::optional<Timestamp> first_seen;
  Timestamp last_seen = 0;         // of a carried error: when its evidence was captured
  const Waiver* waiver = nullptr;  // in the plan, where one holds
  std::array<bool, 2> shown_at{};  // the ends of `cable` whose own output shows it, where known
  bool from_soak = false;          // a sample of a soak showed it

  bool is_cabling_fault() const { return traits.cabling != CablingFault::none; }
  /// Whether it asks for work on a link that is in the right ports.
  bool needs_remedy() const {
    return traits.remedy != Remedy::none && planned != kNone && waiver == nullptr &&
           severity != Severity::info;
  }
};

/// Where the finding's cable is seen to go, in order: "leaf1:swp9".
std::vector<Text> far_ends_of(const Finding& finding);

/// An entry for the plan's `waivers` that covers the finding as it stands, in one line of YAML.
std::string waiver_to_paste(const Finding& finding);

/// A fault as it stood when a waiver first matched it.
struct WaivedFault {
  Text waiver;  // what the waiver names. Empty for any, in a run that did not record it
  Text finding;
  Severity severity = Severity::error;  // as its rule gave it, whatever the plan sets
  std::vector<Text> far_ends;

  template <class Self, class Visitor>
  static void fields(Self& self, Visitor&& visit) {
    visit("waiver", self.waiver);
    visit("finding", self.finding);
    visit("severity", self.severity);
    visit("far_ends", self.far_ends);
  }
};

/// The planned devices of the finding's cable or subject, each once.
std::vector<const Device*> devices_named_by(const Plan& plan, const Finding& finding);

}  // namespace zaudit
