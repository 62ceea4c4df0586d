#pragma once

#include <vector>

#include "rules/repair/rewiring.h"

// The stages of a work order. Each takes the open findings that it can explain, and plans its
// steps on the fabric that the earlier stages leave.
namespace zaudit {

constexpr std::string_view kIdentifyInstruction =
    "Move nothing. Run zaudit identify, which says what stands where, and give its table to the "
    "plan as `devices`.";

/// A plug, by the port that it is in and the port that it belongs in.
struct Misplaced {
  PortId from = kNone;
  PortId to = kNone;
};

/// A repair, with what ordering, patterns and impact need to know of it.
struct Draft {
  Repair repair;
  DeviceId place = kNone;       // where the work starts
  bool prepares = false;        // later repairs may build on the fabric that it leaves
  bool resolves_port = false;   // it asks for evidence, and mends no known fault
  bool moves_nothing = false;   // its instruction, unlike its steps, is work at a desk
  std::vector<CableId> cables;  // those that are known to be at fault
  std::vector<PortId> touched;  // the ports whose plugs its steps handle
  /// The fault as each end sees it, where all its plugs at that end are on one device.
  std::vector<std::vector<Misplaced>> views;

  /// These make the open finding, if there is one, this repair's.
  void take(Rewiring& rewiring, CableId cable);
  void take_extra(Rewiring& rewiring, PortId port);
  void needs_hands_in(const Text& rack);
  /// In the rack of the port's device, which becomes `place` if there is none yet.
  void needs_hands_at(const Rewiring& rewiring, PortId port);
  /// Takes over the other's steps, after its own, and all that goes with them.
  void append(Draft other);
};

/// Devices, then modules, then plugs of several legs, that are in each other's places.
void draft_exchanges(Rewiring& rewiring, std::vector<Draft>& drafts);
/// Makes one repair of the exchanges of servers that have no name: they were racked as they came.
void join_shuffled_machines(const Rewiring& rewiring, std::vector<Draft>& drafts);
/// Racks in which no device shows life, or no server does.
void draft_dark_racks(Rewiring& rewiring, const std::vector<Finding>& findings,
                      std::vector<Draft>& drafts);
/// Devices on which no cable is seen, of those with more than `most_spared` planned ports.
void draft_dark_devices(Rewiring& rewiring, size_t most_spared, std::vector<Draft>& drafts);
/// Cages that are empty, and modules that send no light.
void draft_dead_modules(Rewiring& rewiring, std::vector<Draft>& drafts);
/// Switches that are alive, with none of their planned links, or none of those to other switches.
void draft_unlinked_switches(Rewiring& rewiring, std::vector<Draft>& drafts);
/// Cages, then plugs, on which no cable is seen.
void draft_dark_cages(Rewiring& rewiring, std::vector<Draft>& drafts);
/// Unplugs the breakout cables that end in the wrong rack, so that they can be laid anew.
void draft_stranded_cables(Rewiring& rewiring, std::vector<Draft>& drafts);
/// The fewest plug steps that mend every cable whose two ports are known.
void draft_plug_steps(Rewiring& rewiring, std::vector<Draft>& drafts);
/// Links with no planned port at either end.
void draft_extra_cables(Rewiring& rewiring, std::vector<Draft>& drafts);
/// Has each repair that unplugs a switch's last link to the others say so first.
void warn_of_last_uplinks(const Rewiring& rewiring, std::vector<Draft>& drafts);
/// Links in the right ports whose signal is bad.
void draft_signal_repairs(const Rewiring& rewiring, const std::vector<Finding>& findings,
                          std::vector<Draft>& drafts);
/// Links in the right ports that have a wrong module or a wrong setting.
void draft_part_repairs(const Rewiring& rewiring, const std::vector<Finding>& findings,
                        std::vector<Draft>& drafts);
/// What to collect or look at for all that is left.
void draft_inspections(Rewiring& rewiring, const std::vector<Finding>& findings,
                       std::vector<Draft>& drafts);
/// Addresses, sessions and routes. It comes last, as some routes wait for a cable's repair.
void draft_routing_repairs(const Rewiring& rewiring, const std::vector<Finding>& findings,
                           std::vector<Draft>& drafts);
bool needs_routing_repair(const Finding& finding);

/// Joins repairs that build on each other where a rack's own list could otherwise have one without
/// the other. The rest note, in `repair.after`, the indexes of those that they build on.
std::vector<Draft> join_dependent_drafts(std::vector<Draft> drafts);

/// The mistakes that many of the repairs repeat. The drafts are in their final order.
std::vector<Pattern> find_patterns(const Rewiring& rewiring, const std::vector<Draft>& drafts);

}  // namespace zaudit
