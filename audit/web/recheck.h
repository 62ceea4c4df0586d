#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "audit/web/live_audit.h"
#include "collectors/fleet/poller.h"

namespace zaudit {

/// What to collect afresh. It holds no address: only the plan says how a device is reached.
struct RecheckOrder {
  std::vector<std::string> repairs;    // keys of tasks
  std::vector<DeviceId> devices;       // rising; each has a `collect` entry
  std::vector<PortId> ports;           // whoever these turn out to see is asked as well
  std::vector<DeviceId> out_of_reach;  // concerned, with an old table, but with no entry
};

struct RecheckOutcome {
  std::vector<std::string> answered;
  std::vector<std::pair<std::string, std::string>> failed;  // device and reason
  size_t open = 0;  // of the repairs that were named, those that are not proven
};

/// Reads the body of POST /api/recheck. Throws Error where it names anything that the plan or the
/// checklist lacks, or nothing that can be collected.
RecheckOrder read_recheck_order(std::string_view body, const LiveView& view);

/// Carries out orders one at a time, so that older evidence never follows newer.
class Rechecker {
 public:
  Rechecker(LiveAudit& audit, PollOptions options) : audit_(audit), options_(std::move(options)) {}

  RecheckOutcome run(const RecheckOrder& order);

 private:
  void poll(const std::vector<DeviceId>& devices, RecheckOutcome& outcome);

  LiveAudit& audit_;
  const PollOptions options_;
  std::mutex turn_;
};

}  // namespace zaudit
