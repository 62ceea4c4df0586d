#include <algorithm>
#include <map>

#include "base/strings.h"
#include "model/media.h"
#include "model/platforms/platform.h"
#include "rules/resolve/faceplates.h"
#include "rules/resolve/indirect_links.h"

namespace zaudit {
namespace {

/// The serial of a whole cable, and the end or leg that a suffix such as "-B" or "(B)" names.
struct CableSerial {
  std::string whole;
  uint8_t leg = 0;  // from 1
};

CableSerial cable_serial(std::string_view printed) {
  constexpr size_t kShortestSerial = 4;
  std::string key = serial_key(printed);
  const std::string_view body =
      key.ends_with(')') ? std::string_view(key).substr(0, key.size() - 1) : std::string_view(key);
  if (body.size() < kShortestSerial) return {};
  const char last = body.back();
  // Digits are not taken for legs: modules of one batch are often numbered so.
  if (body.size() < kShortestSerial + 2 || !contains("-_(", body.substr(body.size() - 2, 1)) ||
      last < 'a' || last > 'h') {
    return {std::move(key)};
  }
  return {std::string(body.substr(0, body.size() - 2)), static_cast<uint8_t>(last - 'a' + 1)};
}

/// A cage that holds one end of a cable.
struct CageEnd {
  DeviceId device = kNone;
  std::map<uint8_t, PortId> legs;  // by number; a whole cage is leg 0
  uint8_t split = 1;               // the ports that the cage has
  uint8_t suffix = 0;
  PortId reader = kNone;  // a port whose row has the serial
};

class SerialMatcher {
 public:
  SerialMatcher(const Plan& plan, Fabric& fabric)
      : plan_(plan),
        fabric_(fabric),
        ports_(fabric.ports),
        faceplates_(faceplates_of(plan, fabric)) {}

  std::vector<Match> run() {
    std::map<std::string, std::vector<PortId>> by_serial;
    for (PortId port = 0; port < ports_.size(); ++port) {
      if (ports_[port].peer == kNone && has_cable_serial(port)) by_serial[serial_at(port).whole];
    }
    by_serial.erase("");
    if (by_serial.empty()) return {};
    for (PortId port = 0; port < ports_.size(); ++port) {
      if (!has_cable_serial(port)) continue;
      const auto entry = by_serial.find(serial_at(port).whole);
      if (entry != by_serial.end()) entry->second.push_back(port);
    }
    constexpr size_t kMostPortsOfCable = 16;
    for (const auto& [serial, ports] : by_serial) {
      if (ports.size() >= 2 && ports.size() <= kMostPortsOfCable) match_cable(ends_of(ports));
    }
    return std::move(matches_);
  }

 private:
  bool is_planned(PortId port) const { return port < plan_.ports.size(); }
  CableSerial serial_at(PortId port) const {
    return cable_serial(ports_[port].facts->module_serial);
  }

  /// Two optics with one serial are copies of one EEPROM, and no cable.
  bool has_cable_serial(PortId port) const {
    const PortFacts* facts = ports_[port].facts;
    if (facts == nullptr || facts->module_serial.empty() || facts->module_present == false) {
      return false;
    }
    const std::string words = facts->module_type.str() + " " + facts->module_part.str();
    const Media media = media_in(words);
    return ports_[port].identity != PortIdentity::logical &&
           (is_one_piece(media) || (media == Media::unknown && optic_reach_in(words).empty()));
  }

  std::vector<CageEnd> ends_of(const std::vector<PortId>& ports) const {
    std::map<std::pair<DeviceId, std::string>, CageEnd> cages;
    for (const PortId port : ports) {
      const DeviceId device = ports_[port].device;
      const Faceplate& faceplate = faceplates_.of(device);
      const CagePosition position = faceplate.at(ports_[port].name);
      const bool split = position.legs > 1;
      CageEnd& end =
          cages[{device, split ? faceplate.cage_name(ports_[port].name) : ports_[port].name.str()}];
      end = {device, std::move(end.legs), position.legs, serial_at(port).leg, port};
      end.legs[split ? position.leg : 0] = port;
    }
    std::vector<CageEnd> ends;
    for (auto& [cage, end] : cages) {
      // Some platforms give a module's serial on the first of its ports alone.
      if (end.split > 1 && end.device < plan_.devices.size()) {
        const Faceplate& faceplate = faceplates_.of(end.device);
        for (const PortId port : plan_.devices[end.device].ports) {
          const Text& name = ports_[port].name;
          if (faceplate.cage_name(name) == cage.second) end.legs[faceplate.at(name).leg] = port;
        }
      }
      ends.push_back(std::move(end));
    }
    std::ranges::stable_sort(ends, std::greater(), &CageEnd::split);
    return ends;
  }

  void match_cable(const std::vector<CageEnd>& ends) {
    if (ends.size() < 2) return;
    const CageEnd& head = ends[0];
    if (ends.size() == 2 && head.split == ends[1].split) return match_straight(head, ends[1]);
    const std::span tails = std::span(ends).subspan(1);
    const auto is_odd = [&](const CageEnd& tail) {
      return tail.split > 1 || tail.device == head.device ||
             (tail.suffix != 0 && std::ranges::count(tails, tail.suffix, &CageEnd::suffix) > 1);
    };
    if (tails.size() > head.split || std::ranges::any_of(tails, is_odd)) return;
    // Where the head is itself "-A", the letters do not count the legs.
    for (const CageEnd& tail : tails) {
      const auto leg = head.legs.find(tail.suffix);
      if (leg != head.legs.end() && head.suffix == 0) {
        add_both(leg->second, tail.reader, head.reader, tail.reader);
      } else if (is_planned(tail.reader) && is_open_to(fabric_, tail.reader, head.device)) {
        add(tail.reader, head.device, kNone, head.reader);
      }
    }
  }

  void match_straight(const CageEnd& a, const CageEnd& b) {
    if (a.device == b.device) return;
    for (const auto& [leg, port] : a.legs) {
      const auto other = b.legs.find(leg);
      if (other == b.legs.end() || may_be_tails(port, other->second)) continue;
      add_both(port, other->second, a.reader, b.reader);
    }
  }

  /// Two tails of a breakout cable have one serial too, and its head may not have been read.
  bool may_be_tails(PortId a, PortId b) const {
    if (is_planned(a) && plan_.planned_peer(a) == b) return false;
    const auto is_planned_tail = [&](PortId port) {
      return is_planned(port) &&
             faceplates_.at(plan_.planned_peer(port)).legs > faceplates_.at(port).legs;
    };
    const auto is_host = [&](PortId port) { return fabric_.devices[ports_[port].device].host; };
    return (is_host(a) && is_host(b)) || (is_planned_tail(a) && is_planned_tail(b));
  }

  void add_both(PortId a, PortId b, PortId a_reader, PortId b_reader) {
    if (!is_planned(a) && !is_planned(b)) return;
    if (!is_open_to(fabric_, a, ports_[b].device) || !is_open_to(fabric_, b, ports_[a].device) ||
        !read_together(ports_[a].device, ports_[b].device)) {
      return;
    }
    add(a, ports_[b].device, b, b_reader);
    add(b, ports_[a].device, a, a_reader);
  }

  /// One cable may have been read in one port, moved, and read in another.
  bool read_together(DeviceId a, DeviceId b) const {
    const auto time = [&](DeviceId id) {
      return fabric_.devices[id].report->ports.status.captured_at;
    };
    return std::abs(time(a) - time(b)) <= kSameRoundSeconds;
  }

  void add(PortId from, DeviceId device, PortId to, PortId far_reader) {
    const FabricPort& port = ports_[from];
    const Neighbor& row = fabric_.indirect_rows.emplace_back(
        Neighbor{.port = port.facts != nullptr ? port.facts->name : port.name,
                 .chassis_id = ports_[far_reader].facts->module_serial,
                 .port_id = faceplates_.of(device).cage_name(ports_[far_reader].name),
                 .protocol = Protocol::module_serial});
    matches_.push_back({&row, from, device, to, DeviceBasis::module_serial,
                        to == kNone ? PortBasis::none : PortBasis::module_serial});
  }

  const Plan& plan_;
  Fabric& fabric_;
  const std::vector<FabricPort>& ports_;
  Faceplates faceplates_;
  std::vector<Match> matches_;
};

}  // namespace

std::vector<Match> match_module_serials(const Plan& plan, Fabric& fabric) {
  return SerialMatcher(plan, fabric).run();
}

}  // namespace zaudit
