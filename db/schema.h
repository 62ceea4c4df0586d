#pragma once

#include <span>
#include <string_view>

namespace zaudit {

/// Entry n takes a database from version n to n + 1. A released entry never changes.
std::span<const std::string_view> migrations();

}  // namespace zaudit
