#include "audit/pipeline/poll.h"

#include <algorithm>
#include <ctime>

#include "audit/pipeline/subnet_walks.h"
#include "rules/resolve/open_devices.h"

namespace zaudit {

std::vector<DeviceReport> poll_fabric(const Plan& plan, const std::vector<DeviceId>& devices,
                                      PollOptions options) {
  for (const TableKind table : kTablesWhereOpen) {
    if (std::ranges::count(options.on_demand, table) == 0) options.where_open.push_back(table);
  }
  Snapshot polled{.devices = poll_devices(plan, devices, options)};
  polled.info.stored_at = std::time(nullptr);
  if (may_poll_for_more(plan, devices)) {
    poll_for_more(plan, devices_left_open(plan, resolve(plan, polled)), options, polled.devices);
  }
  if (options.walk_subnets) walk_subnets(plan, devices, options, polled);
  return std::move(polled.devices);
}

}  // namespace zaudit
