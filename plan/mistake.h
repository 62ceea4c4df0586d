#pragma once

#include <string>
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

}  // namespace zaudit
