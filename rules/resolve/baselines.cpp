#include "rules/resolve/baselines.h"

#include <fmt/format.h>

#include <cmath>

#include "base/prefetch.h"
#include "base/strings.h"

namespace zaudit {
namespace {

PortSample with_names(PortSample sample, const Fabric& fabric, PortId id) {
  const FabricPort& port = fabric.ports[id];
  sample.device = fabric.devices[port.device].name;
  sample.port = port.name;
  if (port.peer != kNone) {
    sample.peer_device = fabric.devices[fabric.ports[port.peer].device].name;
    sample.peer_port = fabric.ports[port.peer].name;
  }
  return sample;
}

bool is_linked_to(const PortSample& before, const Text& device, const Text& port) {
  return !before.no_link && (before.peer_device.empty() || device.empty() ||
                             (before.peer_device == device && before.peer_port == port));
}

}  // namespace

Timestamp sampled_at(const Fabric& fabric, PortId id) {
  const FabricPort& port = fabric.ports[id];
  if (port.facts != nullptr && port.facts->readings.sampled_at)
    return *port.facts->readings.sampled_at;
  const DeviceReport* report = fabric.devices[port.device].report;
  return report != nullptr ? report->ports.status.captured_at : 0;
}

PortSample sample_of(const Plan& plan, const Fabric& fabric, PortId id) {
  return with_names(counts_of(plan, fabric, id), fabric, id);
}

void prefetch_counts(const Fabric& fabric, PortId id) {
  if (const PortFacts* facts = fabric.ports[id].facts) prefetch(&facts->readings);
}

PortSample counts_of(const Plan& plan, const Fabric& fabric, PortId id) {
  const FabricPort& port = fabric.ports[id];
  PortSample sample{.at = sampled_at(fabric, id), .stored_at = fabric.stored_at};
  if (const DeviceReport* report = fabric.devices[port.device].report) {
    sample.uptime_seconds = report->uptime_seconds;
    // Nearly all ports have the formats of the one before, and share its text.
    thread_local Text formats;
    if (formats != report->ports.status.format) formats = report->ports.status.format;
    sample.formats = formats;
  }
  if (port.facts == nullptr) return sample;
  const PortReadings& readings = port.facts->readings;
  sample.rx_bytes = readings.rx_bytes;
  for (size_t i = 0; i < kCounters.size(); ++i) sample.counts[i] = readings.*kCounters[i];
  const CableState state =
      id < plan.ports.size() ? fabric.states[plan.ports[id].cable] : CableState::unverified;
  const bool faulty = state == CableState::missing || state == CableState::pending ||
                      (state == CableState::miscabled && port.facts->link_up != true);
  sample.no_link = port.peer == kNone && (faulty || port.facts->link_up == false);
  return sample;
}

std::optional<PortSample> neighbor_sample_of(const Fabric& fabric, PortId id) {
  const FabricPort& port = fabric.ports[id];
  if (!port.heard && !port.answered) return std::nullopt;
  return with_names(
      {.at = fabric.neighbors_at(id), .stored_at = fabric.stored_at, .heard = port.heard}, fabric,
      id);
}

bool is_sampled(const Plan& plan, const Fabric& fabric, PortId id) {
  const FabricPort& port = fabric.ports[id];
  return port.facts != nullptr && has_counters(port.facts->readings) &&
         (id < plan.ports.size() || (port.peer != kNone && !port.ignored));
}

bool is_same_link(const PortSample& before, const PortSample& now) {
  return is_linked_to(before, now.peer_device, now.peer_port);
}

bool is_same_link(const PortSample& before, const Fabric& now, PortId id) {
  if (now.ports[id].peer == kNone) return !before.no_link;
  const FabricPort& peer = now.ports[now.ports[id].peer];
  return is_linked_to(before, now.devices[peer.device].name, peer.name);
}

bool lacks_format_of(const PortSample& sample, const PortSample& other) {
  const std::string present = ", " + sample.formats.str() + ",";
  return !other.formats.empty() &&
         std::ranges::any_of(split(other.formats, ','), [&](std::string_view format) {
           return !contains(present, fmt::format(" {},", trim(format)));
         });
}

Timestamp time_of(const PortSample& before, const PortSample& now) {
  if (!before.uptime_seconds || now.uptime_seconds < before.uptime_seconds ||
      before.stored_at - before.at <= kSameRoundSeconds) {
    return before.latest_time();
  }
  const auto ran = static_cast<double>(*now.uptime_seconds - *before.uptime_seconds);
  const auto since_stored = static_cast<double>(now.latest_time() - before.stored_at);
  return std::abs(ran - since_stored) <= kSameCaptureSeconds ? before.stored_at : before.at;
}

bool has_restarted(const PortSample& before, const PortSample& now, double slack) {
  if (!now.uptime_seconds) return false;
  const Timestamp elapsed = now.latest_time() - time_of(before, now);
  return now.uptime_seconds < before.uptime_seconds ||
         static_cast<double>(*now.uptime_seconds) + slack < static_cast<double>(elapsed);
}

const PortSample* Baselines::of(const Plan& plan, const Fabric& fabric, PortId port,
                                Counter counter) const {
  const auto& [planned, unplanned] = counters_[index_of(counter)];
  if (port < plan.ports.size()) return port < planned.size() ? planned[port].get() : nullptr;
  const auto found = unplanned.find(to_string(fabric.endpoint(port)));
  return found != unplanned.end() ? found->second.get() : nullptr;
}

void Baselines::set(const Plan& plan, const Fabric& fabric, PortId port, Counter counter,
                    std::shared_ptr<const PortSample> sample) {
  auto& [planned, unplanned] = counters_[index_of(counter)];
  planned.resize(plan.ports.size());
  (port < planned.size() ? planned[port] : unplanned[to_string(fabric.endpoint(port))]) =
      std::move(sample);
  empty_ = false;
}

void Baselines::take(const Plan& plan, const Fabric& fabric, PortId port) {
  if (!is_sampled(plan, fabric, port)) return;
  const auto sample = std::make_shared<PortSample>(sample_of(plan, fabric, port));
  // What is read next is later, even where this one's clock was ahead.
  if (is_from_future(sample->at, sample->stored_at)) sample->at = sample->stored_at;
  for (size_t i = 0; i < kCounters.size(); ++i) {
    if (sample->counts[i]) set(plan, fabric, port, kCounters[i], sample);
  }
}

}  // namespace zaudit
