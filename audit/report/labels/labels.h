#pragma once

#include <functional>
#include <ostream>
#include <vector>

#include "io/table.h"
#include "model/plan/faceplate.h"

// What a cabling crew prints. A Sheet points into the job.
namespace zaudit {

/// The cables that have an end on one of the chosen devices.
struct LabelJob {
  const Plan& plan;
  std::vector<bool> chosen;  // by device
  std::string server_url;    // for QR codes; empty for none

  bool has(const Cable& cable) const {
    return chosen[plan.ports[cable.ends[0]].device] || chosen[plan.ports[cable.ends[1]].device];
  }
};

/// "790-742-569", which is easier to read aloud.
std::string grouped_piece_number(uint32_t number);
/// "r01 U12", or as much of it as the plan gives.
std::string rack_and_unit(const Device& device);
/// The words, and then " (r01 U12)" where the place is known.
std::string with_place(const std::string& words, const std::string& place);
/// "leaf001 cage 32, leg 2 (Ethernet250)", or "gpu0001:gpu0p0" where no cage is known.
std::string label_port(const Plan& plan, const Faceplates& faceplates, PortId port);
/// That, with its place.
std::string label_line(const Plan& plan, const Faceplates& faceplates, PortId port);
/// "pp1:12 (r01 U44), pp2:7", from that end of its cable; empty where it passes no panel.
std::string panels_from(const Plan& plan, PortId port);

/// A row for each end of each cable.
Sheet label_sheet(const LabelJob& job);

struct LabelLine {
  enum class Style : uint8_t { plain, bold, small };
  std::string text;
  Style style = Style::plain;
};
/// What the label at each end of each cable says.
void each_label_text(const LabelJob& job,
                     const std::function<void(PortId, std::vector<LabelLine>)>& visit);

enum class Paper : uint8_t { a4, letter };
/// Pages of address labels: 21 on A4, or 30 on Letter.
void write_label_pages(std::ostream& out, const LabelJob& job, Paper paper);

// A pull list has, for each rack, the pieces with an end in it. A breakout assembly is one piece.
Sheet pull_sheet(const LabelJob& job);
void write_pull_text(std::ostream& out, const LabelJob& job);
/// Each rack starts a page.
void write_pull_pages(std::ostream& out, const LabelJob& job);

}  // namespace zaudit
