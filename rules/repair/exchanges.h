#pragma once

#include <array>
#include <vector>

#include "rules/repair/draft.h"
#include "rules/repair/wording.h"

// What the search for exchanged devices, modules and plugs hands to those who put it in words.
namespace zaudit {

/// A device, a module or a plug: ports that change places together.
struct Assembly {
  DeviceId device = kNone;
  std::vector<std::pair<uint32_t, PortId>> slots;  // sorted; like ports have the same number

  /// One that stands for them all.
  PortId port() const { return slots.front().second; }
  std::vector<PortId> ports() const;
  /// kNone where it has no such slot.
  PortId port_in(uint32_t slot) const;
};

/// Each assembly has the cables of the next. The last has the first one's in a ring, else none.
struct Chain {
  Action action = Action::swap_devices;
  std::vector<const Assembly*> members;
  bool ring = false;

  /// For a chain of modules or plugs.
  Handled handled() const { return action == Action::swap_cages ? Handled::module : Handled::plug; }
};

/// From the fabric as it is before any step.
std::string summary_of(const Rewiring& rewiring, const Chain& chain);
/// For a chain of modules or plugs whose last member is on a device that was not collected.
Draft draft_of_half_seen(Rewiring& rewiring, const Chain& chain);
/// For one with too many unverified legs to tell. Those are left to the inspections.
Draft draft_of_doubtful(Rewiring& rewiring, const Chain& chain);
/// Exchanges what is in two of the chain's assemblies, and adds that to the draft as a step.
void exchange_assemblies(Rewiring& rewiring, const Chain& chain, const Assembly& a,
                         const Assembly& b, Draft& draft);

/// Hosts that look exchanged pair by pair may be right, and their bundles exchanged at the
/// switches. This makes one repair of each such group. `pairs` has the devices of each draft that
/// exchanges just two, and kNone for the others.
void join_exchanged_bundles(const Rewiring& rewiring,
                            const std::vector<std::array<DeviceId, 2>>& pairs,
                            std::vector<Draft>& drafts);

}  // namespace zaudit
