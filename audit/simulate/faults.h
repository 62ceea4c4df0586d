#pragma once

#include <string>
#include <vector>

#include "audit/simulate/wiring.h"

namespace zaudit {

enum class SimulatedKind : uint8_t {
  swap,         // two plugs of one device
  crossed_nic,  // the two ports of one NIC
  ring,         // three to five plugs of one device, each moved on by one
  move,         // a plug in a spare port of its switch
  unplugged,
  extra,  // a cable between spare ports of two switches
  exchanged_hosts,
  exchanged_cages,
  shuffle,  // every cable; it is never drawn at random
};
constexpr auto enum_names(SimulatedKind) {
  return std::array{"swap",
                    "crossed-nic",
                    "ring",
                    "move",
                    "unplugged",
                    "extra",
                    "exchanged-hosts",
                    "exchanged-cages",
                    "shuffle"};
}

struct AffectedCable {
  std::array<PortId, 2> ends{};  // in the wiring; those of the planned cable, unless it is extra
  TrueState state = TrueState::ok;
};

struct SimulatedFault {
  SimulatedKind kind = SimulatedKind::swap;
  std::string summary;
  std::vector<AffectedCable> cables;
};

/// Every kind but `shuffle`.
std::vector<SimulatedKind> random_fault_kinds();

/// Makes faults that share no cable. The kinds take turns in a random order, less those that the
/// fabric has no room for. A seed gives the same faults on every machine. Throws Error where fewer
/// than `count` fit.
std::vector<SimulatedFault> make_faults(Wiring& wiring, size_t count, uint64_t seed,
                                        std::vector<SimulatedKind> kinds = random_fault_kinds());

/// Gives each cable another one's second end. Throws Error with fewer than two cables.
SimulatedFault shuffle_plugs(Wiring& wiring, uint64_t seed);

}  // namespace zaudit
