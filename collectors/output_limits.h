#pragma once

#include <cstddef>

#include "model/device_report.h"

// Limits on one device's output, far above what real ones give. io/file.h has that on its size.
namespace zaudit {

constexpr int kMostLevels = 1024;  // of XML, as the JSON parser allows of JSON
/// LLDP allows 255 octets, and one that is not UTF-8 is written as four.
constexpr size_t kLongestName = 1024;
constexpr size_t kLongestDescription = 16384;
constexpr size_t kMostNeighborsOnPort = 1024;
constexpr size_t kMostPorts = 65536;
constexpr size_t kMostOutputLines = 8'000'000;

/// Throws Error with the cause alone where a name, a description or a port's neighbours pass them.
void check_limits(const DeviceReport& report);

}  // namespace zaudit
