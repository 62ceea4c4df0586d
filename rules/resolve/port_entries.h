#pragma once

#include <functional>
#include <vector>

#include "rules/resolve/device_identity.h"

namespace zaudit {

/// The port that a device means by a name in its own tables.
using LocalPort = std::function<PortId(DeviceId, const Text&)>;

/// The rows of ARP, ND and MAC tables and the unnumbered BGP sessions, in the order of their ports.
std::vector<PortEntry> place_entries(const std::vector<FiledReport>& reports,
                                     const LocalPort& local_port);

}  // namespace zaudit
