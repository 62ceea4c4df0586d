#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <queue>
#include <tuple>

#include "base/sort_unique.h"
#include "rules/repair/instructions.h"
#include "rules/repair/modules.h"
#include "rules/repair/reach.h"
#include "rules/repair/tangle.h"

namespace zaudit {
namespace {

/// How a plug gets to its port, the simplest way first.
enum class Way : uint8_t {
  by_hand,
  in_box,        // the leg shares a plug, and its run has a panel or a shuffle box
  out_of_reach,  // it, or the plug that it displaces, must come out and be run anew
  as_fibres,     // the leg shares a plug, and parts from the others at a place that is not known
};

/// Bringing a plug to the port that it belongs in, or else running the cable anew. Any of a
/// tangle's choices leads to the fewest steps, so the cheapest for the technician goes first.
struct PlugChoice {
  bool new_cable = false;
  Way way = Way::by_hand;
  uint8_t distance = 0;
  bool displaces = false;  // a swap, where a move would handle one plug
  bool other_side = false;

  auto operator<=>(const PlugChoice&) const = default;
};

class Untangler {
 public:
  explicit Untangler(Rewiring& rewiring)
      : rewiring_(rewiring),
        plan_(rewiring.plan),
        traced_(rewiring.port_count()),
        on_other_side_(rewiring.port_count()),
        disturbed_(rewiring.fabric.devices.size()) {
    // Without a design, a device's cables stand for its GPUs.
    for (PortId port = 0; port < plan_.ports.size(); ++port) {
      const Port& end = plan_.ports[port];
      if (plan_.gpus() == 0 || (end.gpu != kNone && end.nic_port == 0) ||
          plan_.ports[plan_.planned_peer(port)].gpu != kNone) {
        ++disturbed_[end.device];
      }
    }
  }

  void untangle(PortId start, std::vector<Draft>& drafts) {
    if (traced_[start] ||
        (rewiring_.peer(start) == kNone && rewiring_.wanted_peer(start) == kNone)) {
      return;
    }
    const Tangle tangle = trace_tangle(rewiring_, start);
    for (const PortId port : tangle.ports) traced_[port] = true;
    if (tangle.ports.size() == 2 && rewiring_.content(start) != Content::plug &&
        !is_missing(tangle.ports[0], tangle.ports[1]))
      return;
    const size_t side = side_cost(tangle, 1) < side_cost(tangle, 0) ? 1 : 0;
    for (size_t index = 0; index < tangle.ports.size(); ++index) {
      on_other_side_[tangle.ports[index]] = index % 2 != side;
    }
    draft_ = {};
    if (replace_crossed_cable(tangle)) return drafts.push_back(std::move(draft_));
    describe_tangle(rewiring_, tangle, side, draft_);
    panel_ = panel_for(tangle, side);
    std::vector<PortId> ports = tangle.ports;
    std::ranges::sort(ports);
    for (const PortId port : ports) draft_.take_extra(rewiring_, port);
    draft_.repair.steps.reserve((ports.size() - 1) / 2);
    remove_surplus(tangle);
    for (const PortId port : ports) offer(port);
    work_through_choices();
    for (const PortId port : ports) {
      if (rewiring_.is_settled(port)) draft_.take(rewiring_, plan_.ports[port].cable);
    }
    if (draft_.repair.steps.size() > 1) add_shift_instruction(tangle.ring);
    if (!draft_.repair.steps.empty()) drafts.push_back(std::move(draft_));
  }

 private:
  /// Lanes without plugs, then devices, racks and GPUs: the fewer the better.
  using SideCost = std::tuple<bool, bool, bool, uint64_t, PortId>;

  SideCost side_cost(const Tangle& tangle, size_t which) const {
    const std::vector<PortId> ports = tangle.side(which);
    std::vector<DeviceId> devices;
    bool lanes = false;
    for (const PortId port : ports) {
      devices.push_back(rewiring_.device_of(port));
      lanes = lanes || rewiring_.shares_plug(port);
    }
    sort_unique(devices);
    uint8_t distance = 0;
    uint64_t gpus = 0;
    for (const DeviceId device : devices) {
      distance = std::max(distance, rewiring_.distance(devices[0], device));
      gpus += disturbed_[device];
    }
    return {lanes, distance > 0, distance > 1, gpus, std::ranges::min(ports)};
  }

  void add_step(Action action, PortId a, PortId b) { carry_out(rewiring_, action, a, b, draft_); }

  /// Both ends of its cables are on one plug each, and all that is wrong is inside that one cable.
  bool replace_crossed_cable(const Tangle& tangle) {
    const PortId port = std::ranges::min(tangle.ports);
    if (!tangle.ring || !rewiring_.shares_plug(port) || !panels_on_run(rewiring_, port).empty() ||
        !rewiring_.is_planned_plug_to_plug(port)) {
      return false;
    }
    const std::vector<PortId> here = rewiring_.plug_mates(port);
    const std::vector<PortId> there = rewiring_.plug_mates(plan_.planned_peer(port));
    std::vector<PortId> crossed;
    for (const PortId leg : here) {
      if (!rewiring_.is_planned(leg) || rewiring_.is_right(leg)) continue;
      if (std::ranges::count(there, rewiring_.peer(leg)) == 0) return false;
      crossed.push_back(leg);
    }
    const std::string ends =
        fmt::format("{} and {}", seat_of_device(rewiring_, port, Handled::plug),
                    seat_of_device(rewiring_, there[0], Handled::plug));
    draft_.repair.cause = "crossed-legs";
    draft_.repair.summary = "The cable between " + ends + " has its legs crossed";
    Step& step = draft_.repair.steps.emplace_back(cable_replacement(rewiring_, crossed));
    if (!is_one_piece(rewiring_.media(port))) {
      step.text += " If a module has several plugs, first see whether they are in the wrong order.";
    }
    draft_.place = rewiring_.device_of(port);
    for (const PortId leg : crossed) {
      draft_.take(rewiring_, plan_.ports[leg].cable);
      for (const PortId end : {leg, rewiring_.peer(leg)}) {
        traced_[end] = true;
        draft_.touched.push_back(end);
        draft_.needs_hands_at(rewiring_, end);
      }
    }
    return true;
  }

  /// A panel is the place for a ring that has no plugs within one rack at either end.
  Text panel_for(const Tangle& tangle, size_t side) const {
    const std::vector<PortId> ports = tangle.side(side);
    if (!tangle.ring || rewiring_.notes(ports[0]).panels.empty()) return {};
    const SideCost cost = side_cost(tangle, side);
    return std::get<0>(cost) || std::get<2>(cost) ? shared_panel(rewiring_, ports) : Text();
  }

  /// The plugs of a shifted row are quicker to move one after another than to exchange in pairs.
  void add_shift_instruction(bool ring) {
    const std::vector<Step>& steps = draft_.repair.steps;
    for (const std::vector<Misplaced>& view : draft_.views) {
      const auto is_here = [&](const Step& step) {
        const Text& device = rewiring_.endpoint(view[0].to).device;
        return step.action <= Action::move && step.panel.empty() && step.a.device == device &&
               step.b.device == device;
      };
      if (view.size() != steps.size() + (ring ? 1 : 0) || !std::ranges::all_of(steps, is_here)) {
        continue;
      }
      std::map<PortId, PortId> home;
      for (const auto& [from, to] : view) home[from] = to;
      const auto start = std::ranges::find_if(view, [&](const Misplaced& plug) {
        return ring || !std::ranges::binary_search(view, plug.from, {}, &Misplaced::to);
      });
      std::vector<PortId> seats = {start->from};
      while (seats.size() <= steps.size() && home.contains(seats.back())) {
        seats.push_back(home[seats.back()]);
      }
      const auto is_bare = [&](PortId port) { return rewiring_.shares_plug(port); };
      if (seats.size() <= steps.size() || std::ranges::any_of(seats, is_bare)) continue;
      draft_.repair.instruction = shift_instruction(rewiring_, seats, ring, Handled::port);
      return;
    }
  }

  /// A chain with a plug in a spare port at both ends has one cable too many.
  void remove_surplus(const Tangle& tangle) {
    const auto is_surplus = [&](PortId port) {
      return rewiring_.wanted_peer(port) == kNone && rewiring_.peer(port) != kNone;
    };
    const PortId first = tangle.ports.front();
    const PortId last = tangle.ports.back();
    if (!is_surplus(first) || !is_surplus(last)) return;
    const PortId spare = on_other_side_[first] ? first : last;
    const PortId far = rewiring_.peer(spare);
    add_step(Action::remove, std::min(spare, far), std::max(spare, far));
  }

  /// One end's word is enough, as it is for the cable's state.
  bool is_missing(PortId a, PortId b) const {
    const std::array contents = {rewiring_.content(a), rewiring_.content(b)};
    return std::ranges::min(contents) == Content::empty &&
           std::ranges::max(contents) <= Content::unseen;
  }

  Way way_from(PortId source, PortId target) const {
    if (!panel_.empty()) return Way::in_box;
    if (rewiring_.shares_plug(target) || rewiring_.shares_plug(source)) {
      const CableNotes& notes = rewiring_.notes(target);
      return notes.shuffle.empty() && notes.panels.empty() ? Way::as_fibres : Way::in_box;
    }
    const bool within_reach =
        reaches(rewiring_, source, target) && reaches(rewiring_, target, source);
    return within_reach ? Way::by_hand : Way::out_of_reach;
  }

  /// A leg only leaves its port. Any other cable comes out of the hall.
  void take_out_short_cable(PortId source, PortId target) {
    const PortId port = reaches(rewiring_, source, target) ? target : source;
    const PortId far = rewiring_.peer(port);
    add_step(Action::remove, std::min(port, far), std::max(port, far));
    if (!rewiring_.shares_plug(far)) {
      draft_.repair.steps.back().text +=
          " It may be too short for the run that it would have to make.";
    }
    for (const PortId end : {port, far, target}) offer_both_ends(end);
  }

  std::optional<PlugChoice> choice_for(PortId target) const {
    const PortId wanted = rewiring_.wanted_peer(target);
    if (wanted == kNone || rewiring_.is_right(target) ||
        !rewiring_.is_open(plan_.ports[target].cable)) {
      return std::nullopt;
    }
    const Content here = rewiring_.content(target);
    const PortId source = rewiring_.peer(wanted);
    if (is_missing(target, wanted)) return PlugChoice{.new_cable = true};
    if (source == kNone || here > Content::empty) return std::nullopt;
    if (!panel_.empty() && on_other_side_[target]) return std::nullopt;
    return PlugChoice{
        .way = way_from(source, target),
        .distance = rewiring_.distance(rewiring_.device_of(target), rewiring_.device_of(source)),
        .displaces = here == Content::plug,
        .other_side = on_other_side_[target]};
  }

  void offer(PortId target) {
    if (const auto choice = choice_for(target)) choices_[*choice].push(target);
  }

  void offer_both_ends(PortId port) {
    if (port == kNone || rewiring_.wanted_peer(port) == kNone) return;
    offer(port);
    offer(rewiring_.wanted_peer(port));
  }

  void work_through_choices() {
    while (!choices_.empty()) {
      const auto cheapest = choices_.begin();
      const PlugChoice choice = cheapest->first;
      const PortId target = cheapest->second.front();
      cheapest->second.pop();
      if (cheapest->second.empty()) choices_.erase(cheapest);
      // A step offers anew whatever it changed, so a stale choice can go.
      if (const auto now = choice_for(target); now != choice) {
        // What a leg can reach also changes when another leg of its cable moves.
        if (now && now->way != choice.way) offer(target);
        continue;
      }
      const PortId wanted = rewiring_.wanted_peer(target);
      const PortId source = rewiring_.peer(wanted);
      const PortId displaced = rewiring_.peer(target);
      if (choice.new_cable) {
        add_step(Action::connect, target, wanted);
      } else if (!panel_.empty()) {
        swap_at_panel(rewiring_, std::min(target, source), std::max(target, source), panel_,
                      draft_);
      } else if (choice.way == Way::out_of_reach) {
        take_out_short_cable(source, target);
      } else if (choice.displaces) {
        add_step(Action::swap, std::min(target, source), std::max(target, source));
      } else if (choice.way != Way::by_hand && !rewiring_.shares_plug(wanted)) {
        // Another leg of the breakout cable goes into the port at the fan-out end.
        add_step(Action::remove, wanted, source);
        add_step(Action::connect, wanted, target);
      } else {
        add_step(Action::move, source, target);
      }
      offer_both_ends(source);
      offer_both_ends(displaced);
    }
  }

  Rewiring& rewiring_;
  const Plan& plan_;
  std::vector<bool> traced_;
  std::vector<bool> on_other_side_;
  std::vector<uint32_t> disturbed_;  // by device: the GPUs that work on it may disturb
  std::map<PlugChoice, std::queue<PortId>> choices_;  // the ports that each sort would mend
  Text panel_;  // where the tangle in hand is mended, if at a panel
  Draft draft_;
};

}  // namespace

void draft_plug_steps(Rewiring& rewiring, std::vector<Draft>& drafts) {
  Untangler untangler(rewiring);
  for (const CableId cable : rewiring.faulty_cables()) {
    for (const PortId end : rewiring.plan.cables[cable].ends) {
      if (rewiring.is_open(cable)) untangler.untangle(end, drafts);
    }
  }
}

}  // namespace zaudit
