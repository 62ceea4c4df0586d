#include "audit/report/check/explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "audit/report/print/page_printer.h"
#include "base/error.h"
#include "model/platforms/platform.h"
#include "rules/resolve/device_names.h"
#include "rules/resolve/faceplates.h"

namespace zaudit {
namespace {

DeviceId device_to_explain(const Fabric& fabric, std::string_view name) {
  DeviceNames names;
  std::vector<std::string_view> known;
  for (DeviceId id = 0; id < fabric.devices.size(); ++id) {
    if (fabric.devices[id].name == name) return id;
    names.add(fabric.devices[id].name, id);
    known.push_back(fabric.devices[id].name);
  }
  if (const auto found = names.find(name).devices; found.size() == 1) return found[0];
  throw Error(fmt::format("--explain: \"{}\" is no one device of the plan or the snapshot{}", name,
                          did_you_mean(name, known)));
}

PortId port_to_explain(const Fabric& fabric, std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    throw Error(fmt::format("--explain: expected DEVICE:PORT, found \"{}\"", text));
  }
  const DeviceId device = device_to_explain(fabric, text.substr(0, colon));
  const Platform* platform = fabric.devices[device].platform;
  const std::string wanted = canonical_port(platform, text.substr(colon + 1));
  std::vector<std::string> names;
  for (PortId id = 0; id < fabric.ports.size(); ++id) {
    const FabricPort& port = fabric.ports[id];
    if (port.device != device) continue;
    if (canonical_port(platform, port.name) == wanted) return id;
    names.push_back(port.name.str());
  }
  std::ranges::sort(names, natural_less);
  throw Error(fmt::format("--explain: {} has no port \"{}\" in the plan or the snapshot; it has {}",
                          fabric.devices[device].name.view(), text.substr(colon + 1),
                          names.empty() ? "none" : list_of(names)));
}

std::string table_in_words(const FabricDevice& device) {
  if (device.report == nullptr || device.report->neighbors.status.state == TableState::absent) {
    return "not collected";
  }
  const TableStatus& status = device.report->neighbors.status;
  std::string text(name_of(status.state));
  if (!status.source.empty()) text += ", from " + status.source;
  if (!status.format.empty()) text += " (" + status.format + ")";
  if (status.captured_at != 0) text += ", " + format_time(status.captured_at);
  return status.reason.empty() ? text : text + ": " + status.reason;
}

std::string facts_in_words(const PortFacts& facts) {
  std::vector<std::string> parts = {facts.name.str()};
  if (facts.link_up) parts.emplace_back(*facts.link_up ? "up" : "down");
  if (facts.enabled == false) parts.emplace_back("disabled");
  if (facts.lldp_enabled == false) parts.emplace_back("LLDP off");
  if (facts.module_present == false) parts.emplace_back("no module");
  if (facts.speed_mbps) parts.push_back(format_speed(*facts.speed_mbps));
  if (facts.mtu) parts.push_back(fmt::format("MTU {}", *facts.mtu));
  if (!facts.mac.empty()) parts.push_back("MAC " + facts.mac.str());
  if (!facts.driver.empty()) parts.push_back("driver " + facts.driver.str());
  return fmt::format("{}", fmt::join(parts, ", "));
}

const char* entry_source(Protocol protocol) {
  return protocol == Protocol::arp   ? "ARP or ND table"
         : protocol == Protocol::bgp ? "BGP sessions"
                                     : "MAC table";
}

std::string neighbor_in_words(const Neighbor& neighbor) {
  if (neighbor.protocol == Protocol::module_serial) {
    return fmt::format("a DAC or AOC with the serial \"{}\"", neighbor.chassis_id.view());
  }
  if (neighbor.is_indirect()) {
    return fmt::format("{} in its {}",
                       (neighbor.port_id.empty() ? neighbor.system_name : neighbor.port_id).view(),
                       entry_source(neighbor.protocol));
  }
  std::vector<std::string> parts;
  const auto add = [&](const char* what, const Text& value,
                       IdSubtype subtype = IdSubtype::unknown) {
    if (value.empty()) return;
    parts.push_back(fmt::format("{} \"{}\"", what, value.view()));
    if (subtype != IdSubtype::unknown) parts.back() += fmt::format(" ({})", name_of(subtype));
  };
  add("name", neighbor.system_name);
  add("chassis ID", neighbor.chassis_id, neighbor.chassis_subtype);
  add("port ID", neighbor.port_id, neighbor.port_subtype);
  add("description", neighbor.port_description);
  return fmt::format("{}", fmt::join(parts, ", "));
}

void explain_match(const Fabric& fabric, const Match& match, PagePrinter& page) {
  page.line("  Sees:").line("    " + neighbor_in_words(*match.neighbor));
  page.line(match.device == kNone
                ? fmt::format("    device unknown: {}", name_of(match.device_basis))
                : fmt::format("    device {}, {}", fabric.devices[match.device].name.view(),
                              name_of(match.device_basis)));
  if (match.to != kNone) {
    page.line(fmt::format("    port {}, {}", fabric.ports[match.to].name.view(),
                          name_of(match.port_basis)));
  } else if (match.device != kNone) {
    page.line(fmt::format("    port unknown: {}", name_of(PortBasis::none)));
  }
  page.line(fmt::format("    {}{}", match.accepted() ? "" : "set aside: ", name_of(match.status)));
}

void explain_end(const Fabric& fabric, const Faceplates& faceplates, PortId id, PagePrinter& page) {
  const FabricPort& port = fabric.ports[id];
  page.line().line(to_string(fabric.endpoint(id)), Ink::bold);
  const std::string cage = cage_in_words(faceplates.at(port.device, port.name));
  if (!cage.empty()) page.line("  Faceplate: " + cage);
  page.line("  Neighbour table: " + table_in_words(fabric.devices[port.device]));
  if (port.facts != nullptr) page.line("  Port table: " + facts_in_words(*port.facts));
  if (port.answered && fabric.matches_at(id).empty()) page.line("  Sees nothing");
  for (const Match& match : fabric.matches_at(id)) explain_match(fabric, match, page);
  constexpr size_t kMostEntries = 8;
  size_t listed = 0;
  for (const PortEntry& entry : fabric.entries_at(id)) {
    if (entry.doubt == EntryDoubt::none || entry.mac == 0 || ++listed > kMostEntries) continue;
    page.line(fmt::format("  Has {} in its {} (set aside: {})", format_mac(entry.mac),
                          entry_source(entry.protocol), name_of(entry.doubt)));
  }
  for (const Match& match : fabric.matches) {
    if (match.to != id || match.from == id) continue;
    page.line(fmt::format(
        "  Is seen by {}{}", to_string(fabric.endpoint(match.from)),
        match.accepted() ? "" : fmt::format(" (set aside: {})", name_of(match.status))));
  }
}

std::string state_in_words(const Report& report, PortId id) {
  const Fabric& fabric = report.fabric;
  const FabricPort& port = fabric.ports[id];
  if (id >= report.plan.ports.size()) {
    if (port.ignored)
      return "It is a management link, leaves the plan from a host, or is named under ignore.";
    return port.peer == kNone ? "It has no link."
                              : "It goes to " + to_string(fabric.endpoint(port.peer)) + ".";
  }
  switch (fabric.states[report.plan.ports[id].cable]) {
    case CableState::ok:
      if (port.proof == Proof::link) {
        return "The plan lists an end under no_lldp, the other port is up, and nothing contradicts "
               "that. The link state does not show what is at the far end.";
      }
      if (port.proof == Proof::serial) return "Both ports hold a DAC or AOC with one serial.";
      if (fabric.mutual(id)) return "Each end sees the other.";
      return to_string(fabric.endpoint(port.neighbor != nullptr ? id : port.peer)) +
             " sees the other end, and nothing contradicts that.";
    case CableState::miscabled:
      return "One of its ports is linked to something else that is identified.";
    case CableState::pending:
      return "The plan marks it as only planned, or one of its devices as absent.";
    case CableState::missing:
      return "An end answered, nothing is seen at either port, and no port table explains that.";
    case CableState::unverified:
      return "The evidence neither proves nor disproves it.";
    case CableState::out_of_scope:
      break;
  }
  return "The snapshot was taken for other devices.";
}

}  // namespace

void write_explanation(const Report& report, std::string_view text, std::ostream& out) {
  const Plan& plan = report.plan;
  const Fabric& fabric = report.fabric;
  const PortId port = port_to_explain(fabric, text);
  const Endpoint end = fabric.endpoint(port);
  PagePrinter page(out, report.colour);
  std::vector<PortId> shown = {port};
  if (port < plan.ports.size()) {
    const CableId cable = plan.ports[port].cable;
    page.line(fmt::format("{}: {}", to_string(link_of(plan, cable)), name_of(fabric.states[cable])),
              Ink::bold);
    if (fabric.states[cable] == CableState::ok) {
      page.put("Proof: ").line(name_of(fabric.ports[port].proof));
    }
    shown.push_back(plan.planned_peer(port));
  } else {
    page.line(
        to_string(end) + ": no cable is planned" + (fabric.ports[port].ignored ? "; ignored" : ""),
        Ink::bold);
  }
  page.line(state_in_words(report, port));
  for (const Finding& finding : report.result.findings) {
    const bool on_cable =
        finding.cable && std::ranges::find(*finding.cable, end) != finding.cable->end();
    if (!on_cable && finding.subject != end) continue;
    page.line(fmt::format("  {}: {}", finding.rule, finding.message));
    if (!finding.advice.empty()) page.put("  -> ").line(finding.advice);
  }
  for (const PortId near : std::vector(shown)) {
    const PortId peer = fabric.ports[near].peer;
    if (peer != kNone && std::ranges::find(shown, peer) == shown.end()) shown.push_back(peer);
  }
  const Faceplates faceplates = faceplates_of(plan, fabric);
  for (const PortId each : shown) explain_end(fabric, faceplates, each, page);
}

}  // namespace zaudit
