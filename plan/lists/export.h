#pragma once

#include <ostream>

#include "io/table.h"
#include "model/plan.h"

// A plan's cables in other programs' terms. A Sheet points into its plan.
namespace zaudit {

/// zaudit's own columns: the four that are needed, then those of which the plan says something.
Sheet cable_sheet(const Plan& plan);
/// For NetBox's bulk import of cables.
Sheet netbox_sheet(const Plan& plan);
/// Each port that is not a host's, with its cage, breakout, speed and peer.
Sheet switch_port_sheet(const Plan& plan);

void write_json_list(std::ostream& out, const Plan& plan);
/// As Cumulus PTM reads it. Throws Error on a name that DOT cannot spell.
void write_dot_list(std::ostream& out, const Plan& plan);

/// In the format of that name: csv, xlsx, dot, netbox, json or ports.
void write_cable_list(std::ostream& out, const Plan& plan, std::string_view format);

}  // namespace zaudit
