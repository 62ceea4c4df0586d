#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "audit/report/labels/labels.h"
#include "audit/report/print/qr_code.h"
#include "base/strings.h"
#include "base/units.h"
#include "io/html.h"
#include "model/results/finding.h"
#include "plan/assemblies.h"

namespace zaudit {
namespace {

/// One thing to pull: a cable, or a breakout assembly.
struct Piece {
  PortId start = kNone;
  std::vector<PortId> legs;  // its far ends, in the order of its lanes
};

struct RackPulls {
  std::string rack;
  std::vector<uint32_t> own;       // indexes of the pieces that start in it
  std::vector<uint32_t> arriving;  // and of those that start in another rack
};

struct PullList {
  std::vector<Piece> pieces;
  std::vector<uint32_t> numbers;  // by cable
  Faceplates faceplates;
  std::vector<RackPulls> racks;
};

std::vector<Piece> pieces_of(const Plan& plan) {
  const std::vector<PortId> starts = assembly_starts(plan);
  std::vector<uint32_t> indexes(plan.ports.size(), kNone);
  std::vector<Piece> pieces;
  for (CableId id = 0; id < plan.cables.size(); ++id) {
    const PortId start = starts[id];
    if (indexes[start] == kNone) {
      indexes[start] = pieces.size();
      pieces.push_back({start});
    }
    const auto [a, b] = plan.cables[id].ends;
    const bool starts_at_a = b != start && plan.ports[a].device == plan.ports[start].device &&
                             plan.ports[a].cage == plan.ports[start].cage;
    pieces[indexes[start]].legs.push_back(starts_at_a ? b : a);
  }
  for (Piece& piece : pieces) {
    std::ranges::sort(piece.legs, {},
                      [&](PortId leg) { return plan.ports[plan.planned_peer(leg)].lane; });
  }
  return pieces;
}

PullList pull_list_of(const LabelJob& job) {
  const Plan& plan = job.plan;
  PullList list{pieces_of(plan), piece_numbers(plan), Faceplates(plan)};
  std::map<std::string_view, RackPulls> racks;
  for (uint32_t index = 0; index < list.pieces.size(); ++index) {
    const Piece& piece = list.pieces[index];
    const auto add = [&](PortId port) {
      if (!job.chosen[plan.ports[port].device]) return;
      const Text& rack = plan.device_of(port).rack;
      RackPulls& pulls = racks[rack];
      auto& pieces = rack == plan.device_of(piece.start).rack ? pulls.own : pulls.arriving;
      if (pieces.empty() || pieces.back() != index) pieces.push_back(index);
    };
    add(piece.start);
    for (const PortId leg : piece.legs) add(leg);
  }
  for (auto& [name, pulls] : racks) {
    pulls.rack = name;
    list.racks.push_back(std::move(pulls));
  }
  std::ranges::stable_sort(list.racks, natural_less, &RackPulls::rack);
  return list;
}

/// A piece in words.
struct PullRow {
  uint32_t number = 0;
  std::string from;
  std::string from_place;
  std::vector<std::string> to;
  size_t legs = 1;
  std::string kind;  // "4 x 200G", with the length, media and part number
  std::string label;
  std::string via;
  Text media;
  Text length;
};

/// "leaf001 cage 7, plug 2 (swp7)", for the plug that has this leg.
std::string plug_in_words(const Plan& plan, const Faceplates& faceplates, PortId leg, size_t legs) {
  CagePosition position = faceplates.at(leg);
  const bool part_of_cage = position.plug != 0 && legs <= position.legs / position.plugs;
  position.leg = 0;
  return fmt::format("{} {}{} ({})", plan.device_of(leg).name.view(), cage_in_words(position),
                     part_of_cage ? fmt::format(", plug {}", position.plug) : "",
                     plan.ports[leg].cage.view());
}

std::vector<std::string> far_ends_in_words(const Plan& plan, const Faceplates& faceplates,
                                           const Piece& piece) {
  const Port& first = plan.ports[piece.legs[0]];
  const auto is_in_first_plug = [&](PortId leg) {
    const Port& port = plan.ports[leg];
    return !port.cage.empty() && port.device == first.device && port.cage == first.cage &&
           faceplates.at(leg).plug == faceplates.at(piece.legs[0]).plug;
  };
  if (piece.legs.size() > 1 && std::ranges::all_of(piece.legs, is_in_first_plug)) {
    return {with_place(plug_in_words(plan, faceplates, piece.legs[0], piece.legs.size()),
                       rack_and_unit(plan.devices[first.device]))};
  }
  std::vector<std::string> ends;
  for (const PortId leg : piece.legs) {
    ends.push_back(label_line(plan, faceplates, leg));
    if (piece.legs.size() > 1)
      ends.back() += fmt::format(" on leg {}", faceplates.at(plan.planned_peer(leg)).leg);
  }
  return ends;
}

PullRow pull_row(const Plan& plan, const PullList& list, uint32_t index) {
  static const CableNotes kNoNotes;
  const Piece& piece = list.pieces[index];
  const Port& start = plan.ports[piece.start];
  const Cable& cable = plan.cables[start.cable];
  const CableNotes& notes = cable.notes ? *cable.notes : kNoNotes;
  const size_t legs = piece.legs.size();
  PullRow row{.number = list.numbers[start.cable],
              .from = legs > 1 ? plug_in_words(plan, list.faceplates, piece.start, legs)
                               : label_port(plan, list.faceplates, piece.start),
              .from_place = rack_and_unit(plan.devices[start.device]),
              .to = far_ends_in_words(plan, list.faceplates, piece),
              .legs = legs,
              .media = notes.media,
              .length = notes.length};
  std::vector<std::string> labels;
  std::vector<std::string> routes;
  const auto add_once = [](std::vector<std::string>& all, const std::string& text) {
    if (!text.empty() && std::ranges::count(all, text) == 0) all.push_back(text);
  };
  for (const PortId leg : piece.legs) {
    add_once(labels, plan.cables[plan.ports[leg].cable].label().str());
    add_once(routes, panels_from(plan, plan.planned_peer(leg)));
  }
  row.label = fmt::format("{}", fmt::join(labels, ", "));
  row.via = fmt::format("{}", fmt::join(routes, "; "));
  if (cable.speed_mbps != 0) {
    row.kind = (legs > 1 ? fmt::format("{} x ", legs) : "") + format_speed(cable.speed_mbps);
  } else {
    row.kind = legs > 1 ? count_of(legs, "lane") : "cable";
  }
  for (const std::string& detail : {notes.length_and_media(), notes.part.str()}) {
    if (!detail.empty()) row.kind += " " + detail;
  }
  return row;
}

std::vector<PullRow> pull_rows(const Plan& plan, const PullList& list, const RackPulls& pulls) {
  std::vector<PullRow> rows;
  for (const uint32_t index : pulls.own) rows.push_back(pull_row(plan, list, index));
  for (const uint32_t index : pulls.arriving) rows.push_back(pull_row(plan, list, index));
  return rows;
}

std::string pull_heading(const RackPulls& pulls, const std::vector<PullRow>& rows) {
  std::map<std::string_view, int64_t> counts;
  for (const PullRow& row : rows) ++counts[row.kind];
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : counts) {
    kinds.push_back(fmt::format("{} of {}", with_commas(count), kind));
  }
  const bool plain = counts.size() == 1 && counts.contains("cable");
  return fmt::format("{}: {}{}{}", pulls.rack.empty() ? "No rack given" : "Rack " + pulls.rack,
                     count_of(rows.size(), "piece"), plain ? "" : " (" + list_of(kinds, 12) + ")",
                     pulls.arriving.empty() ? ""
                                            : fmt::format(", {} from other racks",
                                                          with_commas(pulls.arriving.size())));
}

constexpr std::string_view kPullPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Pull lists</title>
<style>
body { margin: 1em; color: #000; background: #fff; font: 9pt/1.3 sans-serif }
section + section { break-before: page }
h1 { font-size: 13pt }
table { width: 100%; border-collapse: collapse }
th, td { padding: .3em .5em; border-bottom: 1px solid #999; text-align: left; vertical-align: top }
tr { break-inside: avoid }
.qr { float: right; width: 25mm; height: 25mm }
</style>
)";

}  // namespace

Sheet pull_sheet(const LabelJob& job) {
  const auto rows = [&job](const RowSink& add_row) {
    const PullList list = pull_list_of(job);
    for (const RackPulls& pulls : list.racks) {
      size_t count = 0;
      for (const PullRow& row : pull_rows(job.plan, list, pulls)) {
        add_row({pulls.rack, std::to_string(row.number), count++ < pulls.own.size() ? "yes" : "no",
                 row.kind, std::to_string(row.legs), row.label, row.from, row.from_place,
                 fmt::format("{}", fmt::join(row.to, "; ")), row.media, row.length, row.via});
      }
    }
  };
  return {"Pull list",
          {"rack", "piece", "starts_here", "kind", "lanes", "label", "from", "from_place", "to",
           "media", "length", "via"},
          rows};
}

void write_pull_text(std::ostream& out, const LabelJob& job) {
  const PullList list = pull_list_of(job);
  std::set<uint32_t> all;
  for (const RackPulls& pulls : list.racks) {
    all.insert(pulls.own.begin(), pulls.own.end());
    all.insert(pulls.arriving.begin(), pulls.arriving.end());
  }
  out << count_of(all.size(), "piece") << " to pull\n";
  for (const RackPulls& pulls : list.racks) {
    const std::vector<PullRow> rows = pull_rows(job.plan, list, pulls);
    out << '\n' << printable(pull_heading(pulls, rows)) << '\n';
    for (const PullRow& row : rows) {
      out << printable(fmt::format("[ ] {}  {}  {}{}", grouped_piece_number(row.number), row.kind,
                                   with_place(row.from, row.from_place),
                                   row.label.empty() ? "" : "  " + row.label));
      for (const std::string& leg : row.to) {
        out << (row.to.size() == 1 ? "  to " : "\n             to ") << printable(leg);
      }
      if (!row.via.empty()) out << "\n             via " << printable(row.via);
      out << '\n';
    }
  }
}

void write_pull_pages(std::ostream& out, const LabelJob& job) {
  const PullList list = pull_list_of(job);
  out << kPullPageHead;
  for (const RackPulls& pulls : list.racks) {
    std::vector<PullRow> rows = pull_rows(job.plan, list, pulls);
    const bool coded = !job.server_url.empty() && !pulls.rack.empty();
    out << "<section>\n"
        << (coded ? qr_svg(rack_url(job.server_url, pulls.rack)) : "") << "<h1>"
        << escape_html(pull_heading(pulls, rows))
        << "</h1>\n<table>\n<thead><tr><th>Done<th>Piece<th>Kind<th>Label<th>From<th>To</thead>\n";
    for (PullRow& row : rows) {
      if (!row.via.empty()) row.to.push_back("via " + row.via);
      for (std::string& leg : row.to) leg = escape_html(leg);
      out << fmt::format("<tr><td>&#9744;<td>{}<td>{}<td>{}<td>{}<br>{}<td>{}\n",
                         grouped_piece_number(row.number), escape_html(row.kind),
                         escape_html(row.label), escape_html(row.from), escape_html(row.from_place),
                         fmt::join(row.to, "<br>"));
    }
    out << "</table>\n</section>\n";
  }
  out << "</html>\n";
}

}  // namespace zaudit
