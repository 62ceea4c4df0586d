#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "audit/web/live_audit.h"

namespace zaudit {

/// What to collect afresh. It holds no address: only the plan says how a device is reached.
struct RecheckOrder {
  // What the request named.
  std::vector<std::string> repairs;  // keys of tasks
  std::vector<std::string> racks;
  std::vector<CableId> cables;  // of its racks, devices and ports; rising

  std::vector<DeviceId> devices;       // to ask, rising; each has an entry, or is InfiniBand's
  std::vector<DeviceId> out_of_reach;  // concerned, with an old table, but with no entry

  // How things stood, for the outcome to say what changed.
  std::map<PortId, Endpoint> peers;  // of the planned ports of all the devices concerned
  std::set<std::string> steps;       // the signatures of those that were left to do
  uint32_t last_number = 0;          // of any task

  /// Whether the request named the task, by one of its keys.
  bool names(const Task& task) const;
  /// Or by one of its racks.
  bool asks_for(const Task& task) const;
  /// Or named one of its cables.
  bool concerns(const Task& task) const;
};

/// Equal for two steps that ask for the same work, however they are worded.
std::string step_signature(const Step& step);

/// Reads the body of POST /api/recheck. Throws Error where it names anything that the plan or the
/// checklist lacks, or nothing that can be collected.
RecheckOrder read_recheck_order(std::string_view body, const LiveView& view);

}  // namespace zaudit
