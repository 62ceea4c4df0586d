#pragma once

#include <vector>

#include "collectors/transports/transport.h"
#include "model/plan/plan.h"

// The tables that a device is asked for only where LLDP leaves a port open.
namespace zaudit {

/// By what a device's first replies say, each in its `report`. The far ends have not been heard
/// yet, so only a neighbour that names the planned port settles one, and a live spare port counts
/// too.
bool may_leave_port_open(const Plan& plan, DeviceId device, const std::vector<Reply>& replies);

/// Whether a second poll could add any of the tables to the report. An API gets none: it was asked
/// on its one connection.
bool can_give_more(Via via, std::string_view platform, const std::vector<TableKind>& tables,
                   const DeviceReport& report);

/// Moves those tables from a second poll's report to the first's, with the commands that failed.
void take_more_tables(DeviceReport& report, DeviceReport more,
                      const std::vector<TableKind>& tables);

}  // namespace zaudit
