#pragma once

#include <string>
#include <string_view>

namespace zaudit {

/// Text that stays text inside an element or a quoted attribute. Control and direction characters,
/// and bytes that are not UTF-8, are spelled out as `printable` does.
std::string escape_html(std::string_view text);

}  // namespace zaudit
