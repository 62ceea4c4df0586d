#include "rules/checks/health/transmitter.h"

#include <algorithm>
#include <span>

#include "model/media.h"

namespace zaudit {

bool is_unlit(double dbm) {
  // Modules give -30 to -40 dBm for no light at all.
  constexpr double kUnlitDbm = -30;
  return dbm <= kUnlitDbm;
}

bool sends_no_light(const PortFacts& port) {
  constexpr double kLeastBiasMa = 0.5;
  const PortReadings& readings = port.readings;
  // A copper cable has no laser, and gives zeros for one.
  if (media_in(port.module_type) == Media::copper) return false;
  if (readings.tx_power_dbm.empty()) {
    return !readings.tx_bias_ma.empty() && std::ranges::max(readings.tx_bias_ma) < kLeastBiasMa;
  }
  // A module lists lanes that it lacks, or that other ports have, a half at a time.
  std::span<const double> lanes = readings.tx_power_dbm;
  while (lanes.size() > 1) {
    const size_t half = lanes.size() / 2;
    if (std::ranges::all_of(lanes.subspan(half), is_unlit)) {
      lanes = lanes.first(half);
    } else if (std::ranges::all_of(lanes.first(half), is_unlit)) {
      lanes = lanes.subspan(half);
    } else {
      break;
    }
  }
  return std::ranges::any_of(lanes, is_unlit);
}

std::optional<double> weak_transmit_dbm(const PortFacts& port) {
  constexpr double kMarginDb = 2;
  constexpr double kSpreadDb = 3;
  std::vector<double> lit = port.readings.tx_power_dbm;
  std::erase_if(lit, is_unlit);
  if (lit.empty()) return std::nullopt;
  const auto [weakest, strongest] = std::ranges::minmax(lit);
  const bool near_alarm = port.tx_low_alarm_dbm && weakest < *port.tx_low_alarm_dbm + kMarginDb;
  return near_alarm || strongest - weakest > kSpreadDb ? std::optional(weakest) : std::nullopt;
}

bool sends_enough_light(const PortFacts& port) {
  return !port.readings.tx_power_dbm.empty() && !sends_no_light(port) && !weak_transmit_dbm(port);
}

bool gets_no_light(const PortFacts& port) {
  const std::vector<double>& lanes = port.readings.rx_power_dbm;
  return !lanes.empty() && std::ranges::all_of(lanes, is_unlit);
}

bool is_too_hot(const PortFacts& port) {
  return port.temperature_alarm_c && port.readings.temperature_c >= *port.temperature_alarm_c;
}

}  // namespace zaudit
