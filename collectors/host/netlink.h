#pragma once

#include <vector>

#include "collectors/host/links.h"

namespace zaudit {

/// What `ip -details link` shows of each interface. Unlike /sys/class/net, it always describes the
/// caller's own network namespace. Throws Error.
std::vector<HostLink> read_netlink_links();

}  // namespace zaudit
