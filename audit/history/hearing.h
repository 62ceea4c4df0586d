#pragma once

#include "db/run.h"
#include "rules/resolve/fabric.h"

// Whether a snapshot heard enough, at some place, for the absence of a fault there to count.
namespace zaudit {

/// Finds a fabric's devices and ports by the names that it gives them. Most runs ask for few, so it
/// indexes only as it is asked.
class FabricIndex {
 public:
  explicit FabricIndex(const Fabric& fabric) : fabric_(fabric) {}

  const Fabric& fabric() const { return fabric_; }
  /// kNone where the fabric has none.
  DeviceId device(std::string_view name);
  PortId port(const Endpoint& end);

 private:
  struct PortsByName {
    std::vector<PortId> ids;
    bool sorted = false;
  };

  const Fabric& fabric_;
  std::unordered_map<std::string_view, DeviceId> devices_;
  std::vector<PortsByName> ports_;  // by DeviceId
};

/// The value of RecordedFinding::evidence for a finding that this fabric shows.
uint32_t evidence_for(const RecordedFinding& finding, FabricIndex& index);

/// Whether this fabric would show the finding, were its fault still there.
bool would_show(const RecordedFinding& finding, FabricIndex& index);

}  // namespace zaudit
