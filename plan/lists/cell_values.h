#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/plan/plan.h"

// Values as people and inventories write them in a list.
namespace zaudit {

/// Whether a spreadsheet made this of a port such as 1/1: 1-Jan, 1/1/2026, 01.01. or 46023.
bool looks_like_date(std::string_view text);

/// #REF!, #N/A and the like, or a formula that was never worked out.
bool is_failed_formula(std::string_view text);

/// "" for what people type where there is nothing to say: "-", "n/a", "TBD".
std::string_view unless_placeholder(std::string_view text);

/// What stands between blanks, commas, semicolons and bars.
std::vector<std::string> cell_items(std::string_view cell);

/// Reads "switch", "l3leaf", "GPU server" and the like.
Role listed_role(std::string_view text);
/// What to tell the user of a role that is a slip for one that zaudit knows; else "".
std::string misspelt_role(std::string_view text);

enum class CableStatus : uint8_t { laid, planned, decommissioned };
CableStatus listed_status(std::string_view text);

/// By name or description. Null where it is none that zaudit knows.
const Platform* listed_platform(std::string_view text);
/// What to tell the user of such a platform.
std::string unknown_platform(std::string_view text);
/// Reads "12", "12.5", "U12", "RU 12" or "12U"; of a range such as "12-15", its first unit.
std::optional<uint32_t> listed_unit(std::string_view text);
/// In Mb/s. People write 400 for 400G, and programs write 400000.
std::optional<uint32_t> listed_speed(std::string_view text);
/// Without the prefix length that inventories add.
std::string_view listed_address(std::string_view text);

}  // namespace zaudit
