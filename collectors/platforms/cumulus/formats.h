#pragma once

#include "collectors/parse/format.h"
#include "model/plan/device_config.h"

namespace zaudit {

extern const Format kNvueJson, kNcluJson, kNvueTable, kNcluTable;
extern const Format kNvuePort, kNvuePortJson;
extern const Format kNvueInterfaces, kNcluInterfaces, kL1Show;
extern const Format kNvueMacs;

/// The neighbours of one of NVUE's interfaces, by name; false where it lists none.
JsonValue nvue_neighbors_in(JsonValue port);

ConfigFiles write_cumulus_config(const DeviceConfig& config);

}  // namespace zaudit
