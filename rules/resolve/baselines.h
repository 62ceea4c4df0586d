#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "model/observed/port_sample.h"
#include "rules/resolve/fabric.h"

namespace zaudit {

/// The port's counters, with their time and the link that they were counted on.
PortSample sample_of(const Plan& plan, const Fabric& fabric, PortId id);
/// The same with no names, which is quicker.
PortSample counts_of(const Plan& plan, const Fabric& fabric, PortId id);
/// Starts to load what that will read.
void prefetch_counts(const Fabric& fabric, PortId id);
/// That sample's time.
Timestamp sampled_at(const Fabric& fabric, PortId id);
/// Whether the port had a neighbour. Empty where no complete table says.
std::optional<PortSample> neighbor_sample_of(const Fabric& fabric, PortId id);
/// Whether the port has counters that a rule may judge: it is planned, or has a link in scope.
bool is_sampled(const Plan& plan, const Fabric& fabric, PortId id);

/// Mending a cable takes its link down and makes errors, so a link that has changed starts afresh.
bool is_same_link(const PortSample& before, const PortSample& now);
bool is_same_link(const PortSample& before, const Fabric& now, PortId id);
/// Whether a tool that answered for `other` did not for `sample`.
bool lacks_format_of(const PortSample& sample, const PortSample& other);
/// When `before` was taken. Its clock was behind where the uptime has grown by just the time since
/// it was stored.
Timestamp time_of(const PortSample& before, const PortSample& now);
/// Whether the device's uptime shows a restart. Its timers may lag by `slack` seconds.
bool has_restarted(const PortSample& before, const PortSample& now, double slack);

/// For each counter of each port, the earlier sample that it is compared with.
class Baselines {
 public:
  bool empty() const { return empty_; }
  /// Null where there is none.
  const PortSample* of(const Plan& plan, const Fabric& fabric, PortId port, Counter counter) const;
  void set(const Plan& plan, const Fabric& fabric, PortId port, Counter counter,
           std::shared_ptr<const PortSample> sample);
  /// Makes the port's present counters its baselines. One that it lacks keeps its earlier one.
  void take(const Plan& plan, const Fabric& fabric, PortId port);

 private:
  struct OfCounter {
    std::vector<std::shared_ptr<const PortSample>> planned;  // by PortId
    // By name, since their ids change from fabric to fabric.
    StringMap<std::shared_ptr<const PortSample>> unplanned;
  };

  std::array<OfCounter, kCounters.size()> counters_;
  bool empty_ = true;
};

}  // namespace zaudit
