// A run through patch panels may be listed a segment a row. This makes one cable of each such run.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/strings.h"
#include "model/media.h"
#include "model/platforms/platform.h"
#include "model/results/finding.h"
#include "plan/lists/cable_list.h"

namespace zaudit {
namespace {

/// A panel's port without its side: "12" of "front 12", "Rear-12" and "R12".
struct PanelSocket {
  std::string number;
  char side = 0;  // 'f', 'r', or 0 where the name does not say
};

PanelSocket panel_socket(std::string_view name) {
  constexpr auto kSides = std::to_array<std::pair<std::string_view, char>>(
      {{"front", 'f'}, {"rear", 'r'}, {"back", 'r'}, {"port", 0}});
  PanelSocket socket{std::string(name)};
  for (const auto& [word, side] : kSides) {
    const size_t at = lower(socket.number).find(word);
    if (at == std::string::npos) continue;
    socket.number.erase(at, word.size());
    if (side != 0) socket.side = side;
  }
  constexpr std::string_view kFiller = " -_./():";
  socket.number.erase(0, socket.number.find_first_not_of(kFiller));
  socket.number.erase(socket.number.find_last_not_of(kFiller) + 1);
  const char first = socket.number.empty() ? ' ' : lower(socket.number[0]);
  if (socket.side == 0 && (first == 'f' || first == 'r') && socket.number.size() > 1 &&
      is_digit(socket.number[1])) {
    socket = {socket.number.substr(1), first};
  }
  if (socket.number.empty()) socket.number = name;
  return socket;
}

/// The sum is a bare number where its parts are, as the list's other lengths then are too.
void add_segment_length(const CableNotes& segment, CableNotes& run) {
  if (run.length_m == 0 || segment.length_m == 0) {
    run.length_m = 0;
    run.length = {};
    return;
  }
  run.length_m += segment.length_m;
  const bool bare = is_digit(run.length.view().back()) && is_digit(segment.length.view().back());
  run.length = bare ? fmt::format("{:g}", run.length_m) : format_length(run.length_m);
}

class RunJoiner {
 public:
  RunJoiner(Plan& plan, ListPlaces& places, Mistakes& mistakes)
      : plan_(plan), places_(places), mistakes_(mistakes), dropped_(plan.cables.size()) {}

  void run() {
    settle_doubled_ports();
    listed_ = plan_;
    pair_panel_ports();
    plan_.clear_cabling();
    for (Device device : listed_.devices) {
      device.ports.clear();
      if (device.role != Role::panel) plan_.devices[plan_.add_device(device.name)] = device;
    }
    std::vector<ListPlaces::Place> places;
    for (CableId id = 0; id < listed_.cables.size(); ++id) {
      const auto [a, b] = listed_.cables[id].ends;
      if (dropped_[id] || (is_on_panel(a) && is_on_panel(b))) continue;
      if (join_run_from(is_on_panel(a) ? b : a)) places.push_back(places_.cables[id]);
    }
    places_.cables = std::move(places);
    if (plan_.cables.empty() && mistakes_.errors() == 0) {
      throw Error(places_.file, "", "it lists no cables but those between panels");
    }
  }

 private:
  using PortKey = std::pair<DeviceId, std::string>;

  bool is_on_panel(PortId port) const { return listed_.device_of(port).role == Role::panel; }

  PortKey key_of(PortId port) const {
    const Port& end = listed_.ports[port];
    if (!is_on_panel(port)) return {end.device, canonical_port(nullptr, end.name)};
    const std::string number = lower(panel_socket(end.name).number);
    const auto value = parse_integer(number);
    return {end.device, value ? std::to_string(*value) : number};
  }

  void report(CableId cable, const char* kind, std::string text) {
    mistakes_.add(
        {Severity::error, kind, places_.file_of(cable), places_.of(cable), std::move(text)});
  }

  void report_used_twice(PortId port, PortId holder) {
    const CableId cable = plan_.ports[port].cable;
    report(cable, "port-used-twice",
           fmt::format("{} goes to {} here, and to {} in {}", to_string(endpoint_of(plan_, port)),
                       to_string(endpoint_of(plan_, plan_.planned_peer(port))),
                       to_string(endpoint_of(plan_, plan_.planned_peer(holder))),
                       places_.mention(plan_.ports[holder].cable, places_.file_of(cable))));
    dropped_[cable] = true;
  }

  /// Only a panel's port may be in two rows.
  void settle_doubled_ports() {
    for (DoubledPort& doubled : places_.doubled) {
      if (plan_.devices[doubled.device].role == Role::panel) continue;
      dropped_[doubled.cable] = true;
      mistakes_.add(std::move(doubled.mistake));
    }
    places_.doubled.clear();
  }

  void pair_panel_ports() {
    if (std::ranges::count(plan_.devices, Role::panel, &Device::role) == 0) return;
    std::set<std::array<PortKey, 2>> segments;
    std::map<PortKey, PortId> holders;
    for (CableId id = 0; id < plan_.cables.size(); ++id) {
      if (dropped_[id]) continue;
      const auto [a, b] = plan_.cables[id].ends;
      const std::array keys = {key_of(a), key_of(b)};
      // A segment may be listed from both its ends.
      dropped_[id] = !segments.insert({std::ranges::min(keys), std::ranges::max(keys)}).second;
      for (size_t side = 0; side < 2 && !dropped_[id]; ++side) {
        const PortId port = side == 0 ? a : b;
        const auto [entry, added] = holders.try_emplace(keys[side], port);
        if (added) continue;
        const PortId holder = entry->second;
        const char face = panel_socket(plan_.ports[port].name).side;
        if (!is_on_panel(port) || through_.contains(holder) ||
            (face != 0 && face == panel_socket(plan_.ports[holder].name).side)) {
          report_used_twice(port, holder);
        } else {
          through_[port] = holder;
          through_[holder] = port;
        }
      }
    }
  }

  PanelPort described(PanelPort stop) const {
    const Device& panel = listed_.devices[listed_.find_device(stop.panel)];
    stop.rack = panel.rack;
    stop.unit = panel.unit;
    return stop;
  }

  /// Adds what a segment's row says to the run's notes. The run enters it at `start`.
  void take_segment(PortId start, Cable& run, CableNotes& notes) const {
    static const CableNotes kNoNotes;
    const Cable& segment = listed_.cables[listed_.ports[start].cable];
    const CableNotes& own = segment.notes ? *segment.notes : kNoNotes;
    const size_t near = segment.ends[0] == start ? 0 : 1;
    if (!is_on_panel(start)) {
      notes = own;
      notes.panels.clear();
    } else {
      if (!own.label.empty() && !contains(notes.label, own.label)) {
        notes.label =
            notes.label.empty() ? own.label : Text(notes.label.str() + " / " + own.label.str());
      }
      for (const auto field : {&CableNotes::part, &CableNotes::shuffle, &CableNotes::media}) {
        if ((notes.*field).empty()) notes.*field = own.*field;
      }
      add_segment_length(own, notes);
    }
    for (const auto field : CableNotes::kOfEachEnd) {
      if (!is_on_panel(start)) (notes.*field)[0] = (own.*field)[near];
      (notes.*field)[1] = (own.*field)[1 - near];
    }
    for (size_t i = 0; i < own.panels.size(); ++i) {
      notes.panels.push_back(described(own.panels[near == 0 ? i : own.panels.size() - 1 - i]));
    }
    if (run.speed_mbps == 0) run.speed_mbps = segment.speed_mbps;
    run.unlaid = run.unlaid || segment.unlaid;
    run.infiniband = run.infiniband || segment.infiniband;
  }

  bool join_run_from(PortId start) {
    Cable run;
    CableNotes notes;
    PortId end = kNone;
    for (PortId at = start;;) {
      take_segment(at, run, notes);
      dropped_[listed_.ports[at].cable] = true;
      end = listed_.planned_peer(at);
      if (!is_on_panel(end)) break;
      notes.panels.push_back(
          described({listed_.device_of(end).name, panel_socket(listed_.ports[end].name).number}));
      const auto next = through_.find(end);
      if (next == through_.end()) {
        report(listed_.ports[end].cable, "patch-panel",
               fmt::format(
                   "the run from {} ends at {}; add the row that leads on from that port of "
                   "the panel",
                   to_string(endpoint_of(listed_, start)), to_string(endpoint_of(listed_, end))));
        return false;
      }
      at = next->second;
    }
    const auto device = [&](PortId port) {
      return plan_.find_device(listed_.device_of(port).name);
    };
    Cable& cable = plan_.cables[plan_.add_cable(device(start), listed_.ports[start].name,
                                                device(end), listed_.ports[end].name)];
    run.ends = cable.ends;
    run.notes = notes.panels.empty() ? listed_.cables[listed_.ports[start].cable].notes
                                     : std::make_shared<const CableNotes>(std::move(notes));
    cable = std::move(run);
    return true;
  }

  Plan& plan_;
  Plan listed_;  // as the rows have it; `plan_` is made anew
  ListPlaces& places_;
  Mistakes& mistakes_;
  std::vector<bool> dropped_;         // by listed cable: faulty, repeated, or in a run already
  std::map<PortId, PortId> through_;  // each side of a panel's port, to the other
};

}  // namespace

void join_panel_runs(Plan& plan, ListPlaces& places, Mistakes& mistakes) {
  if (!places.doubled.empty() || std::ranges::count(plan.devices, Role::panel, &Device::role) > 0) {
    RunJoiner(plan, places, mistakes).run();
  }
}

}  // namespace zaudit
