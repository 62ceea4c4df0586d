#include "model/finding.h"

namespace zaudit {

std::string to_string(const Endpoint& end) {
  return end.port.empty() ? end.device.str() : end.device.str() + ":" + end.port.str();
}

std::string to_string(const Link& link) {
  return to_string(link[0]) + " - " + to_string(link[1]);
}

Endpoint endpoint_of(const Plan& plan, PortId port) {
  return {plan.device_of(port).name, plan.ports[port].name};
}

Link link_of(const Plan& plan, CableId cable) {
  const auto [a, b] = plan.cables[cable].ends;
  return {endpoint_of(plan, a), endpoint_of(plan, b)};
}

}  // namespace zaudit
