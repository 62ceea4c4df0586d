#pragma once

#include <string>
#include <vector>

#include "tests/support/testing.h"

namespace zaudit::testing {

/// The 16-GPU ZCube in plan.yaml, whose devices are reached by running answer.sh with their name.
/// The folder "right" holds what each says when all is well. gpu0001 is in rack R1.
class ScriptedFleet : public Scratch {
 public:
  /// `entry` is added to the plan's one `collect` entry.
  explicit ScriptedFleet(std::string_view entry = "");

  /// Sets what answer.sh does before it prints right/$1.json.
  void first(std::string_view script) const;
  /// `zaudit COMMAND --plan plan.yaml ARGUMENTS`.
  ProcessResult command(const std::string& name, std::vector<std::string> arguments = {},
                        std::vector<std::string> environment = {}) const;
  /// The devices that were asked since the last call, once for each time, in order of name.
  std::vector<std::string> asked() const;
  size_t snapshots() const;
};

}  // namespace zaudit::testing
