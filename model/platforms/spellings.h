#pragma once

#include <string>
#include <string_view>

// The ways in which platforms let one port be spelled. Each gives a lower-case key.
namespace zaudit {

/// The name alone, for platforms that shorten nothing.
std::string literal_spelling(std::string_view port);
/// Writes out a shortened port type: Et1, Gi1/0/1, XGE1/0/1, "ethernet 1/1".
std::string expanded_spelling(std::string_view port);
/// Drops logical unit 0, which stands for the port itself.
std::string junos_spelling(std::string_view port);
/// Reads e1-1 as ethernet-1/1.
std::string srlinux_spelling(std::string_view port);
/// For a device of unknown platform: all of these, but Linux's eth1 stays apart from Ethernet1.
std::string cautious_spelling(std::string_view port);

}  // namespace zaudit
