#pragma once

#include <vector>

#include "collectors/fleet/poller.h"
#include "model/snapshot.h"

// Fresh evidence for a part of the fabric.
namespace zaudit {

/// These devices and those at the far ends of their planned cables, in the plan's order.
std::vector<DeviceId> with_planned_peers(const Plan& plan, const std::vector<DeviceId>& devices);

/// poll_devices of these devices and their planned peers: all that their cables are judged by.
/// Pass the same options to each call, so that a refused password is not tried again.
std::vector<DeviceReport> recollect(const Plan& plan, const std::vector<DeviceId>& devices,
                                    const PollOptions& options = {});

/// Replaces all that the snapshot holds of each polled device, under whichever name it was filed.
/// A failure replaces a table too, since old evidence must not pass for new. Every Fabric that was
/// resolved from the snapshot is void afterwards.
void lay_over(const Plan& plan, Snapshot& snapshot, std::vector<DeviceReport> fresh);

}  // namespace zaudit
