#pragma once

#include <optional>

#include "model/observed/port_facts.h"

// What a module's own monitors say of its health.
namespace zaudit {

/// Whether a lane's power means no light.
bool is_unlit(double dbm);
/// Whether its laser is out: on every lane, or on one among lit ones.
bool sends_no_light(const PortFacts& port);
/// Its weakest lit lane, where that is near its low alarm or far under its other lanes.
std::optional<double> weak_transmit_dbm(const PortFacts& port);
/// Whether it gives its transmit power, and that is fine.
bool sends_enough_light(const PortFacts& port);
/// Whether it measures received light, and gets none.
bool gets_no_light(const PortFacts& port);
bool is_too_hot(const PortFacts& port);

}  // namespace zaudit
