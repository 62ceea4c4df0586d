#include "rules/resolve/port_identity.h"

#include <algorithm>

#include "base/strings.h"
#include "rules/resolve/breakouts.h"
#include "rules/resolve/far_ports.h"
#include "rules/resolve/port_entries.h"

namespace zaudit {
namespace {

class PortIdentifier {
 public:
  PortIdentifier(const Plan& plan, Fabric& fabric)
      : plan_(plan), fabric_(fabric), ports_(plan, fabric), schemes_(fabric.devices.size()) {}

  void run(const std::vector<FiledReport>& reports) {
    for (const auto& [device, report] : reports) ports_.add_port_table(device, report->ports);
    auto match = fabric_.matches.begin();
    for (const auto& [device, report] : reports) {
      for (const Neighbor& neighbor : report->neighbors.rows) {
        (match++)->from = ports_.local_port(device, neighbor.port);
      }
    }
    identify_far_ports(plan_, ports_, fabric_);
    fabric_.entries = place_entries(reports, [&](DeviceId device, const Text& name) {
      return ports_.local_port(device, name);
    });
    note_schemes();
    for (DeviceId device = 0; device < plan_.devices.size(); ++device) settle_identity(device);
  }

 private:
  /// By which a device names its ports.
  struct Schemes {
    bool planned = false;
    bool other = false;
  };

  /// Only names on fabric links count against a device: a host whose fabric cables are all out
  /// still has its management port, under a name unlike the planned ones.
  void note_schemes() {
    const auto note = [&](DeviceId device, const Spelling& name, bool faces_plan) {
      const DevicePorts& known = ports_.of(device);
      Schemes& uses = schemes_[device];
      if (uses.planned || name.logical) return;
      const auto same_cage = [&](const auto& port) {
        return ports_.spelled()[port.second]->cage == name.cage;
      };
      uses.planned = known.has_shape(name) ||
                     (name.cage != kNone && std::ranges::any_of(known.planned, same_cage));
      uses.other |= faces_plan && !is_management_port(fabric_.devices[device].platform, name.name);
    };
    for (PortId port = 0; port < fabric_.ports.size(); ++port) {
      const DeviceId device = fabric_.ports[port].device;
      if (fabric_.ports[port].facts != nullptr)
        note(device, *ports_.spelled()[port], ports_.of(device).whole_table);
    }
    for (const Match& match : fabric_.matches) {
      const bool sees_plan =
          ports_.is_planned(match.to) || (match.to == kNone && match.device < plan_.devices.size());
      note(fabric_.ports[match.from].device, *ports_.spelled()[match.from], sees_plan);
      if (match.to != kNone) {
        note(match.device, *ports_.spelled()[match.to], ports_.is_planned(match.from));
      } else if (match.device != kNone && sends_a_name(match)) {
        note(match.device,
             ports_.spellings().reported(match.device, sent_port_name(*match.neighbor)),
             ports_.is_planned(match.from));
      }
    }
  }

  bool sends_a_name(const Match& match) const {
    const Neighbor& neighbor = *match.neighbor;
    const Text& sent = sent_port_name(neighbor);
    return !ports_.sends_alias(match.device) && !neighbor.port_id_cut &&
           !parse_integer(neighbor.port_id) &&
           neighbor.port_subtype != IdSubtype::id_or_description && !parse_mac(sent) &&
           !contains(sent, " ");
  }

  void settle_identity(DeviceId id) {
    const DevicePorts& known = ports_.of(id);
    FabricDevice& device = fabric_.devices[id];
    device.other_naming = !known.planned.empty() && schemes_[id].other && !schemes_[id].planned;
    if (known.others.empty() && known.guessed.empty()) return;
    for (const auto& [key, port] : known.planned) {
      FabricPort& entry = fabric_.ports[port];
      if (known.whole_table && entry.facts == nullptr && !device.other_naming && !entry.silent) {
        entry.identity = PortIdentity::not_configured;
      }
    }
    std::vector<PortId> present;
    for (const auto* listed : {&known.others, &known.guessed}) {
      for (const auto& [key, port] : *listed) {
        FabricPort& entry = fabric_.ports[port];
        if (entry.identity == PortIdentity::logical) continue;
        if (device.other_naming) entry.identity = PortIdentity::unfamiliar;
        present.push_back(port);
      }
    }
    mark_other_breakouts(plan_, id, present, ports_.spelled(), fabric_);
  }

  const Plan& plan_;
  Fabric& fabric_;
  KnownPorts ports_;
  std::vector<Schemes> schemes_;  // by DeviceId
};

}  // namespace

void identify_ports(const Plan& plan, const std::vector<FiledReport>& reports, Fabric& fabric) {
  PortIdentifier(plan, fabric).run(reports);
}

}  // namespace zaudit
