#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/severity.h"

namespace zaudit {

/// Something wrong in a plan. With an error the plan contradicts itself, and cannot be checked.
struct Mistake {
  Severity severity = Severity::error;
  std::string kind;  // "port-used-twice"
  std::string file;
  std::string place;  // "row 7", "sheet Links, cell B4"
  std::string text;
};

using Mistakes = std::vector<Mistake>;

/// "FILE: PLACE: TEXT".
std::string to_string(const Mistake& mistake);

/// By file, sheet and row. Those that have no place come last in their file.
void sort_by_place(Mistakes& mistakes);

/// Throws Error, which lists the first few, where any of the mistakes in `file` is an error.
void refuse_errors(std::string_view file, const Mistakes& mistakes);

}  // namespace zaudit
