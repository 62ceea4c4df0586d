#include "audit/report/labels/labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "audit/report/print/qr_code.h"
#include "base/units.h"
#include "model/results/finding.h"
#include "plan/assemblies.h"

namespace zaudit {
namespace {

/// Visits both ends of each cable, one after the other, so that its labels are printed together.
void each_label(const LabelJob& job, const std::function<void(CableId, PortId)>& visit) {
  for (CableId id = 0; id < job.plan.cables.size(); ++id) {
    if (!job.has(job.plan.cables[id])) continue;
    for (const PortId port : job.plan.cables[id].ends) visit(id, port);
  }
}

}  // namespace

std::string grouped_piece_number(uint32_t number) {
  return fmt::format("{}-{:03}-{:03}", number / 1'000'000, number / 1000 % 1000, number % 1000);
}

std::string rack_and_unit(const Device& device) {
  if (!device.unit) return device.rack.str();
  return fmt::format("{}{}U{}", device.rack.view(), device.rack.empty() ? "" : " ", *device.unit);
}

std::string with_place(const std::string& words, const std::string& place) {
  return place.empty() ? words : words + " (" + place + ")";
}

std::string label_port(const Plan& plan, const Faceplates& faceplates, PortId port) {
  if (faceplates.at(port).cage.empty()) return to_string(endpoint_of(plan, port));
  return plan.device_of(port).name.str() + " " + faceplates.in_words(port);
}

std::string label_line(const Plan& plan, const Faceplates& faceplates, PortId port) {
  return with_place(label_port(plan, faceplates, port), rack_and_unit(plan.device_of(port)));
}

std::string panels_from(const Plan& plan, PortId port) {
  const Cable& cable = plan.cables[plan.ports[port].cable];
  if (!cable.notes) return "";
  std::vector<std::string> stops;
  for (const PanelPort& stop : cable.notes->panels) {
    stops.push_back(with_place(to_string(Endpoint{stop.panel, stop.port}),
                               rack_and_unit({.rack = stop.rack, .unit = stop.unit})));
  }
  if (cable.ends[0] != port) std::ranges::reverse(stops);
  return fmt::format("{}", fmt::join(stops, ", "));
}

Sheet label_sheet(const LabelJob& job) {
  const auto rows = [&job](const RowSink& add_row) {
    const Plan& plan = job.plan;
    const Faceplates faceplates(plan);
    const std::vector<uint32_t> pieces = piece_numbers(plan);
    const auto leg_of = [](const CagePosition& at) {
      return at.leg == 0 ? "" : std::to_string(at.leg);
    };
    each_label(job, [&](CableId id, PortId port) {
      const Cable& cable = plan.cables[id];
      const PortId far = plan.planned_peer(port);
      const Device& here = plan.device_of(port);
      const Device& there = plan.device_of(far);
      const CagePosition near_cage = faceplates.at(port);
      const CagePosition far_cage = faceplates.at(far);
      add_row({std::to_string(id + 1),
               port == cable.ends[0] ? "a" : "b",
               cable.label(),
               here.name,
               plan.ports[port].name,
               here.rack,
               here.unit ? std::to_string(*here.unit) : "",
               there.name,
               plan.ports[far].name,
               there.rack,
               there.unit ? std::to_string(*there.unit) : "",
               cable.speed_mbps == 0 ? "" : format_speed(cable.speed_mbps),
               label_line(plan, faceplates, port),
               "to " + label_line(plan, faceplates, far),
               job.server_url.empty() ? "" : port_url(job.server_url, endpoint_of(plan, port)),
               std::to_string(pieces[id]),
               near_cage.cage,
               leg_of(near_cage),
               far_cage.cage,
               leg_of(far_cage),
               cable.notes ? cable.notes->media : Text(),
               cable.notes ? cable.notes->length : Text(),
               panels_from(plan, port)});
    });
  };
  return {"Labels",
          {"cable",    "end",      "label",    "device",  "port",   "rack",   "unit", "far_device",
           "far_port", "far_rack", "far_unit", "speed",   "line_1", "line_2", "url",  "piece",
           "cage",     "leg",      "far_cage", "far_leg", "media",  "length", "via"},
          rows};
}

void each_label_text(const LabelJob& job,
                     const std::function<void(PortId, std::vector<LabelLine>)>& visit) {
  using enum LabelLine::Style;
  const Plan& plan = job.plan;
  const Faceplates faceplates(plan);
  const std::vector<uint32_t> pieces = piece_numbers(plan);
  each_label(job, [&](CableId id, PortId port) {
    const Cable& cable = plan.cables[id];
    const PortId far = plan.planned_peer(port);
    std::vector<std::string> title = {cable.label().str(), "#" + grouped_piece_number(pieces[id]),
                                      cable.speed_mbps == 0 ? "" : format_speed(cable.speed_mbps),
                                      cable.notes ? cable.notes->length_and_media() : ""};
    std::erase(title, "");
    std::vector<LabelLine> lines = {{fmt::format("{}", fmt::join(title, " ")), small},
                                    {label_port(plan, faceplates, port), bold},
                                    {rack_and_unit(plan.device_of(port)), small},
                                    {"to " + label_port(plan, faceplates, far), plain},
                                    {rack_and_unit(plan.device_of(far)), small}};
    if (const std::string panels = panels_from(plan, port); !panels.empty()) {
      lines.push_back({"via " + panels, small});
    }
    visit(port, std::move(lines));
  });
}

}  // namespace zaudit
