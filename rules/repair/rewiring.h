#pragma once

#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/media.h"
#include "model/results/audit_result.h"
#include "rules/resolve/fabric.h"

namespace zaudit {

class Expected;

/// What the evidence shows in a port.
enum class Content : uint8_t {
  plug,     // its far end is known
  empty,    // or as good as empty: a dead cable looks the same
  unseen,   // nobody looked, or nobody could have seen a cable there
  unknown,  // something is there, or the port is not set up to show it
};

/// The fabric as it will be after the steps so far, and the findings that no repair has taken yet.
/// Ports have the fabric's ids.
class Rewiring {
 public:
  Rewiring(const Plan& planned, const Fabric& seen, const std::vector<Finding>& findings);

  const Plan& plan;
  const Fabric& fabric;
  const Faceplates faceplates;

  size_t port_count() const { return ports_.size(); }
  bool is_planned(PortId port) const { return port < plan.ports.size(); }
  DeviceId device_of(PortId port) const { return ports_[port].device; }
  const Text& name_of_port(PortId port) const {
    return port < fabric.ports.size() ? fabric.ports[port].name
                                      : added_names_[port - fabric.ports.size()];
  }
  Endpoint endpoint(PortId port) const {
    return {fabric.devices[device_of(port)].name, name_of_port(port)};
  }
  /// Empty for a foreign device, and where the plan does not say.
  const Text& rack_of(DeviceId device) const;
  /// 0 for one device, 1 for one rack, else 2.
  uint8_t distance(DeviceId a, DeviceId b) const;
  /// Its planned ports, then the others that are known.
  std::vector<PortId> ports_of(DeviceId device) const;

  CagePosition position(PortId port) const;
  /// Whether the port is one of several legs on a plug, so that it cannot be re-plugged there.
  bool shares_plug(PortId port) const;
  /// The known ports of its cage, or of its plug, in the order of their legs. It is among them.
  std::span<const PortId> cage_mates(PortId port) const;
  std::vector<PortId> plug_mates(PortId port) const;
  /// Whether all the legs of its plug are planned to go to one plug.
  bool is_planned_plug_to_plug(PortId port) const;

  /// Of the cable that is planned for the port; all empty for any other port.
  const CableNotes& notes(PortId port) const;
  /// The patterns that the plan's `expect` gives for the module in a planned port.
  const std::vector<std::string>& expected_parts(PortId port) const;
  /// What the port's table says; all empty where it says nothing.
  const PortFacts& facts(PortId port) const;
  /// What its module says that it is, or else what the plan says.
  Media media(PortId port) const;

  PortId peer(PortId port) const { return ports_[port].peer; }
  Content content(PortId port) const { return ports_[port].content; }
  /// The port that it should be linked to; kNone for a spare port, or one of an absent device.
  PortId wanted_peer(PortId port) const;
  bool is_right(PortId port) const {
    return is_planned(port) && ports_[port].peer == ports_[port].planned_peer;
  }

  /// Whether the evidence says nothing of the cable that is planned for the port.
  bool is_unverified(PortId port) const {
    return is_planned(port) && fabric.states[plan.ports[port].cable] == CableState::unverified;
  }
  /// Whether a planned port has its cable, or is empty and waits for an absent device.
  bool is_settled(PortId port) const {
    return is_right(port) ||
           (is_planned(port) && content(port) == Content::empty && wanted_peer(port) == kNone);
  }

  /// Exchanges what is in two ports, be it a plug or nothing.
  void exchange(PortId a, PortId b);
  void connect(PortId a, PortId b);
  void remove(PortId port);
  /// A spare port that no evidence has named.
  PortId add_port(DeviceId device, const Text& name, Content content);

  /// The cables that had an unwaived finding at the start.
  const std::vector<CableId>& faulty_cables() const { return faulty_; }
  bool is_open(CableId cable) const { return open_[cable] != kNone; }
  /// Whether the finding asks for work on a link that stays in its ports.
  bool is_remedied(const Finding& finding) const;
  /// These return the index of the finding, which is then no longer open; kNone where none is.
  uint32_t take_finding(CableId cable);
  uint32_t take_extra_finding(PortId port);
  /// One end of each extra link whose finding is open.
  std::vector<PortId> open_extras() const;

 private:
  /// A tangle leads from port to port at random, so what a step asks of one is kept together.
  struct PortState {
    PortId peer = kNone;
    PortId planned_peer = kNone;
    DeviceId device = kNone;
    Content content = Content::plug;
    mutable std::optional<bool> shares_plug;
    bool awaits_device = false;  // its cable is not laid yet, or has an end on an absent device
  };

  void note_contents();
  void note_findings(const std::vector<Finding>& findings);

  std::vector<PortState> ports_;
  std::vector<Text> added_names_;
  std::unordered_map<DeviceId, std::vector<PortId>> unplanned_;
  mutable std::unordered_map<DeviceId, std::map<Text, std::vector<PortId>>> cages_;  // as asked for
  mutable std::unordered_map<PortId, std::vector<PortId>> lone_ports_;
  std::shared_ptr<Expected> expected_;
  std::vector<CableId> faulty_;
  std::vector<uint32_t> open_;         // by cable: its finding
  std::map<PortId, uint32_t> extras_;  // at both ends of an extra link: its finding
};

}  // namespace zaudit
