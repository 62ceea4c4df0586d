#pragma once

#include <string>
#include <vector>

#include "rules/repair/rewiring.h"

// The names by which a technician finds things.
namespace zaudit {

/// What a step has in hand.
enum class Handled : uint8_t { port, plug, module };

/// "cage 32, leg 2 (Ethernet250)", "cage 32, plug 1" or "cage 32". A plug or a module that has only
/// one port is called as the port is.
std::string seat_in_words(const Rewiring& rewiring, PortId port, Handled what = Handled::port);
/// "cage 32, leg 2 (Ethernet250) of leaf001", or "gpu0001:gpu0p0" where no cage is known.
std::string seat_of_device(const Rewiring& rewiring, PortId port, Handled what = Handled::port);
/// The same, with "(rack R2, U40)" or as much of that as the plan says.
std::string located_seat(const Rewiring& rewiring, PortId port, Handled what = Handled::port);
/// "leaf001 (rack R2, U40)".
std::string located_device(const Rewiring& rewiring, DeviceId device);
/// "panel PP1 (rack R2, U44)".
std::string located_panel(const PanelPort& at);
/// "port 12 of panel PP1 (rack R2, U44) and ..." for the run that is planned at the port, or "".
std::string panels_on_run(const Rewiring& rewiring, PortId port);
/// The ports of one device in natural order: "cage 1 (swp1), cage 2 (swp2) and 6 more".
std::string port_names(const Rewiring& rewiring, const std::vector<PortId>& ports, size_t most = 5);
/// "cages 1 to 16 and 49", in the order given. Each port stands for its cage.
std::string cage_ranges(const Rewiring& rewiring, const std::vector<PortId>& ports);
/// " (cable C-17, 3 m DAC, part X)", or as much of that as the plan says.
std::string cable_details(const Rewiring& rewiring, PortId port);
/// " This takes down 3 other links.", where the plug or module has such, less those of `own`.
std::string links_taken_down(const Rewiring& rewiring, const std::vector<PortId>& own,
                             Handled what);
/// The message of a finding on a planned cable, with that cable's ends as seat_of_device has them.
std::string message_by_seats(const Rewiring& rewiring, const Finding& finding);
std::string capitalised(std::string words);
/// The words after `lead`, or with a capital where that is empty. They start with a small letter.
std::string opened_by(std::string_view lead, std::string words);

/// A step with the ends and positions of what it handles, and no text yet.
Step step_on(const Rewiring& rewiring, Action action, PortId a, PortId b = kNone,
             Handled what = Handled::port);
Step inspection_of(const Rewiring& rewiring, PortId port, Handled what, InspectTask task,
                   std::string text);

}  // namespace zaudit
