#include "rules/repair/exchanges.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "rules/repair/instructions.h"
#include "rules/repair/reach.h"

namespace zaudit {
namespace {

/// Finds assemblies whose cables are those planned for another.
class ExchangeFinder {
 public:
  ExchangeFinder(Rewiring& rewiring, Action action)
      : rewiring_(rewiring), plan_(rewiring.plan), action_(action) {
    if (action_ == Action::swap_devices) {
      gather_devices();
    } else {
      gather_legs();
    }
    for (Assembly& assembly : assemblies_) std::ranges::sort(assembly.slots);
  }

  /// Those that have another's cables slot for slot. Returns, for each draft, the devices of a ring
  /// of two.
  std::vector<std::array<DeviceId, 2>> exchange_like_for_like(std::vector<Draft>& drafts) {
    std::vector<std::array<DeviceId, 2>> pairs;
    for (const std::vector<uint32_t>& chain : find_chains(claims_by_slot())) {
      if (!still_holds(chain) || !is_possible(chain) || is_doubtful(chain)) continue;
      const bool pair = chain.size() == 2 && !is_vacant(chain[1]);
      pairs.push_back({pair ? assemblies_[chain[0]].device : kNone, assemblies_[chain[1]].device});
      drafts.push_back(exchange_along(chain));
    }
    return pairs;
  }

  /// A breakout cable that ends in the wrong rack cannot be mended leg by leg, whatever the order
  /// of its legs. It goes to a cage nearby that is planned for that rack.
  void exchange_by_reach(std::vector<Draft>& drafts) {
    const std::vector<Claim> claims = claims_by_reach();
    for (const std::vector<uint32_t>& chain : find_chains(claims)) {
      const bool closed = claims[chain.back()].home == chain[0] || is_vacant(chain.back());
      if (closed && is_possible(chain)) drafts.push_back(exchange_along(chain));
    }
  }

  /// Where a chain ends on a device that was not collected, it may be part of a ring. Leg by leg it
  /// would be torn out and laid anew, so it waits for the evidence. So does a doubtful chain.
  void hold_half_seen(std::vector<Draft>& drafts) {
    const std::vector<Claim> claims = claims_by_slot();
    for (const std::vector<uint32_t>& indexes : find_chains(claims)) {
      const Assembly& last = assemblies_[indexes.back()];
      const auto is_unseen = [&](PortId leg) { return rewiring_.content(leg) == Content::unseen; };
      Chain chain{.action = action_};
      for (const uint32_t index : indexes) chain.members.push_back(&assemblies_[index]);
      if (claims[indexes[0]].votes >= 2 && !rewiring_.fabric.devices[last.device].is_collected() &&
          std::ranges::all_of(last.ports(), is_unseen)) {
        drafts.push_back(draft_of_half_seen(rewiring_, chain));
      } else if (is_doubtful(indexes) && still_holds(indexes) && is_possible(indexes)) {
        drafts.push_back(draft_of_doubtful(rewiring_, chain));
      }
    }
  }

 private:
  struct Seat {
    uint32_t assembly = kNone;
    uint32_t slot = 0;
  };
  struct Claim {
    uint32_t home = kNone;  // the assembly whose cables it has
    uint32_t votes = 0;
  };

  void seat(PortId port, uint32_t assembly, uint32_t slot) {
    assemblies_[assembly].slots.emplace_back(slot, port);
    seats_[port] = {assembly, slot};
  }

  /// A device in another's place has no right cable, but for one that joins like ports of the two.
  void gather_devices() {
    std::vector<uint32_t> assembly_of(rewiring_.fabric.devices.size(), 0);
    for (PortId port = 0; port < plan_.ports.size(); ++port) {
      if (rewiring_.is_right(port) &&
          plan_.ports[port].name != plan_.ports[rewiring_.peer(port)].name) {
        assembly_of[plan_.ports[port].device] = kNone;
      }
    }
    for (DeviceId id = 0; id < assembly_of.size(); ++id) {
      if (assembly_of[id] == kNone) continue;
      assembly_of[id] = assemblies_.size();
      assemblies_.push_back({.device = id});
    }
    if (assemblies_.size() < 2) return;
    seats_.resize(rewiring_.port_count());
    StringMap<uint32_t> numbers;
    for (PortId port = 0; port < seats_.size(); ++port) {
      const uint32_t assembly = assembly_of[rewiring_.device_of(port)];
      const FabricPort& end = rewiring_.fabric.ports[port];
      if (assembly == kNone || end.ignored) continue;
      if (!rewiring_.is_planned(port) && !end.heard && end.peer == kNone) continue;
      seat(port, assembly, numbers.try_emplace(end.name.str(), numbers.size()).first->second);
    }
  }

  /// The modules, or the plugs, that have a faulty cable or hold one.
  void gather_legs() {
    for (const CableId cable : rewiring_.faulty_cables()) {
      if (!rewiring_.is_open(cable) || rewiring_.fabric.states[cable] == CableState::unverified)
        continue;
      for (const PortId end : plan_.cables[cable].ends) {
        gather_unit_of(end);
        const PortId far = rewiring_.peer(end);
        if (far != kNone && !rewiring_.is_planned(far)) gather_unit_of(far);
      }
    }
  }

  void gather_unit_of(PortId port) {
    if (!seats_.empty() && seats_[port].assembly != kNone) return;
    const CagePosition position = rewiring_.position(port);
    const bool plugs = action_ == Action::swap_plugs;
    if (position.leg == 0) return;
    if (plugs &&
        (position.plug == 0 || !position.shares_plug() || is_one_piece(rewiring_.media(port)))) {
      return;
    }
    seats_.resize(rewiring_.port_count());
    assemblies_.push_back({.device = rewiring_.device_of(port)});
    for (const PortId leg : rewiring_.cage_mates(port)) {
      const CagePosition at = rewiring_.position(leg);
      if (plugs && at.plug != position.plug) continue;
      if (!rewiring_.is_planned(leg) && rewiring_.peer(leg) == kNone && !plugs) continue;
      seat(leg, assemblies_.size() - 1, (at.leg - 1) % (plugs ? at.legs / at.plugs : at.legs));
    }
  }

  /// Where the plug that is in a port belongs, if that is in an assembly.
  Seat home_of(PortId port) const {
    const PortId far = rewiring_.peer(port);
    if (far == kNone || !rewiring_.is_planned(far) || !rewiring_.is_open(plan_.ports[far].cable)) {
      return {};
    }
    return seats_[plan_.planned_peer(far)];
  }

  /// The home that most of an assembly's plugs point to.
  Claim claim_of(uint32_t index) const {
    std::map<uint32_t, uint32_t> votes;
    uint32_t plugs = 0;
    for (const auto& [slot, port] : assemblies_[index].slots) {
      if (rewiring_.peer(port) == kNone || rewiring_.is_right(port)) continue;
      ++plugs;
      const Seat home = home_of(port);
      if (home.assembly != kNone && home.slot == slot) ++votes[home.assembly];
    }
    for (const auto& [home, count] : votes) {
      const uint32_t due = cables_due(home);
      // A module or plug may be planned with only one leg.
      const bool enough = count >= 2 || (due == 1 && action_ != Action::swap_devices);
      if (enough && 2 * count > plugs && 2 * count >= due) return {home, count};
    }
    return {};
  }

  std::vector<Claim> claims_by_slot() const {
    std::vector<Claim> claims;
    for (uint32_t index = 0; index < assemblies_.size(); ++index) claims.push_back(claim_of(index));
    return claims;
  }

  std::vector<Claim> claims_by_reach() const {
    std::vector<uint32_t> stranded;
    std::map<Text, std::vector<uint32_t>> homes;  // by each rack that they are planned for
    for (uint32_t index = 0; index < assemblies_.size(); ++index) {
      const std::vector<PortId> legs = assemblies_[index].ports();
      const std::vector<Text> racks = racks_planned(rewiring_, legs);
      const bool is_spare = !rewiring_.is_planned(std::ranges::min(legs)) && !is_vacant(index);
      const bool is_lost = is_spare || is_stranded(rewiring_, legs);
      if (is_lost) stranded.push_back(index);
      if (!is_lost && !is_vacant(index)) continue;
      for (const Text& rack : racks) homes[rack].push_back(index);
    }
    std::vector<std::tuple<uint8_t, int64_t, uint32_t, uint32_t>> offers;
    for (const uint32_t index : stranded) {
      const std::vector<PortId> legs = assemblies_[index].ports();
      const std::vector<Text> reached = racks_reached(rewiring_, legs);
      const auto votes_for = [&](uint32_t home) {
        return std::ranges::count(legs, home, [&](PortId leg) { return home_of(leg).assembly; });
      };
      const auto offer = [&](uint32_t home) {
        const uint8_t distance =
            rewiring_.distance(assemblies_[index].device, assemblies_[home].device);
        if (distance <= 1) offers.emplace_back(distance, -votes_for(home), index, home);
      };
      // With no racks to go by, a module in a spare cage fills an empty one that has its cables.
      for (const PortId leg : reached.empty() ? legs : std::vector<PortId>()) {
        const uint32_t home = home_of(leg).assembly;
        if (home != kNone && is_vacant(home) && votes_for(home) >= 2) offer(home);
      }
      if (reached.empty()) continue;
      for (const uint32_t home : homes[reached[0]]) {
        if (std::ranges::includes(racks_planned(rewiring_, assemblies_[home].ports()), reached))
          offer(home);
      }
    }
    std::ranges::sort(offers);
    std::vector<Claim> claims(assemblies_.size());
    std::vector<bool> taken(assemblies_.size());
    for (const auto& [distance, votes, index, home] : offers) {
      if (claims[index].home != kNone || taken[home]) continue;
      claims[index].home = home;
      taken[home] = true;
    }
    return claims;
  }

  uint32_t cables_due(uint32_t index) const {
    return std::ranges::count_if(assemblies_[index].slots, [&](const auto& slot) {
      return rewiring_.is_planned(slot.second) &&
             !plan_.may_wait(plan_.cables[plan_.ports[slot.second].cable]);
    });
  }

  /// A device may be renamed into a place of which nothing is known. A module needs an empty cage.
  bool is_vacant(uint32_t index) const {
    return std::ranges::all_of(assemblies_[index].slots, [&](const auto& slot) {
      const Content content = rewiring_.content(slot.second);
      return content == Content::empty ||
             (content == Content::unseen && action_ == Action::swap_devices);
    });
  }

  std::vector<std::vector<uint32_t>> find_chains(const std::vector<Claim>& claims) const {
    std::vector<bool> claimed(assemblies_.size());
    for (const Claim& claim : claims) {
      if (claim.home != kNone) claimed[claim.home] = true;
    }
    std::vector<std::vector<uint32_t>> chains;
    std::vector<bool> chained(assemblies_.size());
    for (const bool rings : {false, true}) {
      for (const uint32_t start : in_order_of_ports()) {
        if (claims[start].home == kNone || claimed[start] != rings) continue;
        std::vector<uint32_t> chain;
        for (uint32_t at = start; at != kNone && !chained[at]; at = claims[at].home) {
          chained[at] = true;
          chain.push_back(at);
        }
        if (chain.size() >= 2) chains.push_back(std::move(chain));
      }
    }
    // Two exchanged switches can make all their hosts look exchanged too.
    std::ranges::stable_sort(chains, {}, [&](const std::vector<uint32_t>& chain) {
      return std::pair(
          -int64_t{claims[chain[0]].votes},
          rewiring_.distance(assemblies_[chain[0]].device, assemblies_[chain[1]].device));
    });
    return chains;
  }

  /// So that a step is the same whichever of its faults was found first.
  std::vector<uint32_t> in_order_of_ports() const {
    std::vector<uint32_t> order(assemblies_.size());
    for (uint32_t index = 0; index < order.size(); ++index) order[index] = index;
    if (action_ == Action::swap_devices) return order;
    std::ranges::sort(order, {}, [&](uint32_t index) { return assemblies_[index].port(); });
    return order;
  }

  bool still_holds(const std::vector<uint32_t>& chain) const {
    uint32_t most_votes = claim_of(chain.back()).votes;
    for (size_t i = 0; i + 1 < chain.size(); ++i) {
      const Claim claim = claim_of(chain[i]);
      if (claim.home != chain[i + 1]) return false;
      most_votes = std::max(most_votes, claim.votes);
    }
    return most_votes >= 2 && (claim_of(chain.back()).home == chain[0] || is_vacant(chain.back()));
  }

  /// An unverified leg may be in its right port, and would go with its module or plug. So it votes
  /// against the exchange.
  bool is_doubtful(const std::vector<uint32_t>& chain) const {
    if (action_ == Action::swap_devices) return false;
    return std::ranges::any_of(chain, [&](uint32_t index) {
      uint32_t unverified = 0;
      uint32_t plugs = 0;
      for (const auto& [slot, port] : assemblies_[index].slots) {
        unverified += rewiring_.is_unverified(port) ? 1 : 0;
        plugs += rewiring_.peer(port) != kNone ? 1 : 0;
      }
      return unverified > 0 && 2 * claim_of(index).votes <= plugs + unverified;
    });
  }

  bool is_possible(const std::vector<uint32_t>& chain) const {
    if (breaks_right_cable(chain)) return false;
    if (action_ == Action::swap_devices) return true;
    // A leg can only be followed into a cage where it has a known port.
    const auto has_legs_of = [&](uint32_t taker, uint32_t giver) {
      return std::ranges::all_of(assemblies_[giver].slots, [&](const auto& slot) {
        return rewiring_.peer(slot.second) == kNone ||
               assemblies_[taker].port_in(slot.first) != kNone;
      });
    };
    for (size_t i = 0; i + 1 < chain.size(); ++i) {
      if (!has_legs_of(chain[i + 1], chain[i]) || !has_legs_of(chain[i], chain.back()))
        return false;
    }
    return true;
  }

  /// Two devices that exchange names keep a cable between their like ports. Modules and plugs are
  /// pulled, which takes any link down.
  bool breaks_right_cable(const std::vector<uint32_t>& chain) const {
    for (size_t i = 0; i < chain.size(); ++i) {
      for (const auto& [slot, port] : assemblies_[chain[i]].slots) {
        if (!rewiring_.is_right(port)) continue;
        if (action_ != Action::swap_devices || chain.size() > 2 ||
            assemblies_[chain[1 - i]].port_in(slot) != rewiring_.peer(port)) {
          return true;
        }
      }
    }
    return false;
  }

  /// Gives the device `taker` a spare port for each port that only `giver` has.
  void make_room(uint32_t taker, uint32_t giver, Content content) {
    std::vector<std::pair<uint32_t, PortId>> added;
    for (const auto& [slot, port] : assemblies_[giver].slots) {
      if (assemblies_[taker].port_in(slot) != kNone) continue;
      added.emplace_back(slot, rewiring_.add_port(assemblies_[taker].device,
                                                  rewiring_.name_of_port(port), content));
    }
    seats_.resize(rewiring_.port_count());
    for (const auto& [slot, port] : added) seat(port, taker, slot);
    if (!added.empty()) std::ranges::sort(assemblies_[taker].slots);
  }

  Draft exchange_along(const std::vector<uint32_t>& indexes) {
    Chain chain{.action = action_, .ring = !is_vacant(indexes.back())};
    for (const uint32_t index : indexes) chain.members.push_back(&assemblies_[index]);
    Draft draft{.place = (chain.ring ? chain.members.front() : chain.members.back())->device};
    draft.repair.cause = name_of(action_);
    draft.repair.summary = summary_of(rewiring_, chain);
    const auto was_collected = [&](const Assembly* member) {
      return rewiring_.fabric.devices[member->device].is_collected();
    };
    const Content spare =
        std::ranges::all_of(chain.members, was_collected) ? Content::empty : Content::unseen;
    for (size_t i = indexes.size() - 1; i > 0; --i) {
      if (action_ == Action::swap_devices) {
        make_room(indexes[i], indexes[i - 1], spare);
        make_room(indexes[i - 1], indexes[i], spare);
      }
      exchange_assemblies(rewiring_, chain, *chain.members[i - 1], *chain.members[i], draft);
    }
    if (action_ != Action::swap_devices) {
      std::vector<PortId> row;
      for (const Assembly* member : chain.members) row.push_back(member->port());
      draft.repair.instruction = shift_instruction(rewiring_, row, chain.ring, chain.handled());
    }
    for (const Assembly* member : chain.members) {
      for (const auto& [slot, port] : member->slots) {
        if (rewiring_.is_settled(port)) {
          draft.take(rewiring_, plan_.ports[port].cable);
          draft.take_extra(rewiring_, port);
        }
        if (!rewiring_.is_right(port) &&
            (rewiring_.is_planned(port) || rewiring_.peer(port) != kNone)) {
          draft.prepares = true;
        }
      }
    }
    return draft;
  }

  Rewiring& rewiring_;
  const Plan& plan_;
  Action action_;
  std::vector<Assembly> assemblies_;
  std::vector<Seat> seats_;  // by port
};

}  // namespace

void draft_exchanges(Rewiring& rewiring, std::vector<Draft>& drafts) {
  const auto pairs = ExchangeFinder(rewiring, Action::swap_devices).exchange_like_for_like(drafts);
  join_exchanged_bundles(rewiring, pairs, drafts);
  join_shuffled_machines(rewiring, drafts);
  ExchangeFinder modules(rewiring, Action::swap_cages);
  modules.exchange_like_for_like(drafts);
  ExchangeFinder plugs(rewiring, Action::swap_plugs);
  plugs.exchange_like_for_like(drafts);
  modules.exchange_by_reach(drafts);
  plugs.exchange_by_reach(drafts);
  modules.hold_half_seen(drafts);
  plugs.hold_half_seen(drafts);
}

}  // namespace zaudit
