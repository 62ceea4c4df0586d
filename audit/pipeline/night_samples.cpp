#include "audit/pipeline/night_samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "audit/version.h"
#include "base/digest.h"
#include "base/packed_numbers.h"
#include "base/prefetch.h"
#include "model/plan/host_profile.h"
#include "rules/resolve/baselines.h"

namespace zaudit {
namespace {

/// A port is packed as these bits, and then what they announce, in their order.
enum PackedPart : uint16_t {
  kHeard = 1 << 0,
  kSilent = 1 << 1,
  kNeighborTime = 1 << 2,  // it differs from the last port's of that device
  kCounted = 1 << 3,
  kSampleTime = 1 << 4,  // likewise, with the uptime and formats
  kNoLink = 1 << 5,
  kPlannedPeer = 1 << 6,
  kOtherPeer = 1 << 7,
};

/// What most ports share with the last one of their device.
struct DeviceTimes {
  Timestamp neighbors_at = 0;
  Timestamp sampled_at = 0;
  std::optional<uint64_t> uptime_seconds;
  Text formats;
};

/// All that the samples depend on, beside the snapshot's rows. A plan's digest lacks some of what
/// tells its ports apart.
std::string key_of(const Plan& plan, std::string_view digest, const SnapshotInfo& snapshot) {
  NumberPacker key;
  key.add_text(fmt::format("{} {} {} {}", version(), kCounters.size(), snapshot.stored_at,
                           digest.empty() ? plan_digest(plan) : std::string(digest)));
  for (const Port& port : plan.ports) {
    key.add_text(port.cage);
    key.add(port.lane);
    key.add(port.legs);
    key.add(plan.cables[port.cable].infiniband ? 1 : 0);
  }
  if (!plan.host_profile) return sha256(key.bytes());
  for (const ProfileGpu& gpu : plan.host_profile->gpus) {
    for (const ProfilePort& port : gpu.ports) {
      key.add_text(fmt::format("{} {} {}", port.ordinal, port.cage.view(), port.rdma_name.view()));
    }
  }
  return sha256(key.bytes());
}

/// Adds a bit for each value that is there, and then those.
template <size_t kSize>
void pack_stated(const std::array<std::optional<uint64_t>, kSize>& values, NumberPacker& packer) {
  uint64_t stated = 0;
  for (size_t i = 0; i < kSize; ++i) stated |= values[i] ? uint64_t{1} << i : 0;
  packer.add(stated);
  for (const std::optional<uint64_t>& value : values) {
    if (value) packer.add(*value);
  }
}

void unpack_stated(std::span<std::optional<uint64_t>> values, NumberUnpacker& packed) {
  const uint64_t stated = packed.take();
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = (stated >> i & 1) != 0 ? std::optional(packed.take()) : std::nullopt;
  }
}

void pack_endpoint(const Endpoint& end, NumberPacker& packer) {
  packer.add_text(end.device);
  packer.add_text(end.port);
}

void pack_counters(const Plan& plan, const Fabric& fabric, PortId id, uint16_t parts,
                   DeviceTimes& last, NumberPacker& packer) {
  const PortSample sample = counts_of(plan, fabric, id);
  const PortId peer = fabric.ports[id].peer;
  parts |= kCounted | (sample.no_link ? kNoLink : 0);
  if (sample.at != last.sampled_at || sample.uptime_seconds != last.uptime_seconds ||
      sample.formats != last.formats) {
    parts |= kSampleTime;
    last = {last.neighbors_at, sample.at, sample.uptime_seconds, sample.formats};
  }
  if (peer != kNone) {
    parts |= id < plan.ports.size() && peer == plan.planned_peer(id) ? kPlannedPeer : kOtherPeer;
  }
  packer.add(parts);
  if ((parts & kNeighborTime) != 0) packer.add(last.neighbors_at);
  if ((parts & kSampleTime) != 0) {
    packer.add(sample.at);
    pack_stated(std::array{sample.uptime_seconds}, packer);
    packer.add_text(sample.formats);
  }
  if ((parts & kOtherPeer) != 0) pack_endpoint(fabric.endpoint(peer), packer);
  pack_stated(std::array{sample.rx_bytes}, packer);
  pack_stated(sample.counts, packer);
}

bool is_counted(const FabricPort& port) {
  return port.facts != nullptr && has_counters(port.facts->readings);
}

void unpack_counters(uint64_t parts, DeviceTimes& last, NumberUnpacker& packed,
                     PortSample& sample) {
  if ((parts & kSampleTime) != 0) {
    last.sampled_at = static_cast<Timestamp>(packed.take());
    unpack_stated({&last.uptime_seconds, 1}, packed);
    if (const std::string_view formats = packed.take_text(); last.formats != formats)
      last.formats = formats;
  }
  sample.at = last.sampled_at;
  sample.uptime_seconds = last.uptime_seconds;
  sample.formats = last.formats;
  sample.no_link = (parts & kNoLink) != 0;
  sample.audited = true;
  if ((parts & kOtherPeer) != 0) {
    sample.peer_device = packed.take_text();
    sample.peer_port = packed.take_text();
  }
  unpack_stated({&sample.rx_bytes, 1}, packed);
  unpack_stated(sample.counts, packed);
}

}  // namespace

/// How many ports have counters, each planned port in its order, and then by name the others that
/// have counters.
std::string NightSamples::pack(const Plan& plan, const Fabric& fabric) {
  if (std::ranges::none_of(fabric.ports, is_counted)) return {};
  NumberPacker packer;
  std::vector<DeviceTimes> devices(plan.devices.size());
  DeviceTimes unplanned;
  size_t counted = 0;
  const auto fetch = [&](PortId id) { prefetch_counts(fabric, id); };
  for_each_prefetched(fabric.ports.size(), fetch, [&](PortId id) {
    const FabricPort& port = fabric.ports[id];
    counted += is_counted(port) ? 1 : 0;
    if (id >= plan.ports.size()) {
      if (!is_counted(port)) return;
      pack_endpoint(fabric.endpoint(id), packer);
      pack_counters(plan, fabric, id, 0, unplanned, packer);
      return;
    }
    DeviceTimes& last = devices[plan.ports[id].device];
    uint16_t parts = port.heard ? kHeard : port.answered ? kSilent : 0;
    const Timestamp neighbors_at = fabric.neighbors_at(id);
    if (std::exchange(last.neighbors_at, neighbors_at) != neighbors_at) parts |= kNeighborTime;
    if (is_counted(port)) {
      pack_counters(plan, fabric, id, parts, last, packer);
    } else {
      packer.add(parts);
      if ((parts & kNeighborTime) != 0) packer.add(neighbors_at);
    }
  });
  NumberPacker head;
  head.add(counted);
  return head.bytes() + packer.bytes();
}

void NightSamples::keep(const Plan& plan, std::string_view digest, const SnapshotInfo& snapshot,
                        const std::string& packed, Database& database) {
  if (packed.empty()) return;
  const std::string key = key_of(plan, digest, snapshot);
  if (database.packed_samples_key(snapshot.id) == key) return;
  database.keep_packed_samples(snapshot.id, key, packed);
}

std::shared_ptr<const NightSamples> NightSamples::read(const Plan& plan, std::string_view digest,
                                                       const SnapshotInfo& snapshot,
                                                       const Database& database) {
  if (database.packed_samples_key(snapshot.id).empty()) return nullptr;
  const std::string bytes = database.packed_samples(snapshot.id, key_of(plan, digest, snapshot));
  if (bytes.empty()) return nullptr;
  const auto night = std::make_shared<NightSamples>();
  night->snapshot_ = snapshot.id;
  night->stored_at_ = snapshot.stored_at;
  night->unpack(plan, bytes);
  return night;
}

void NightSamples::unpack(const Plan& plan, std::string_view bytes) {
  NumberUnpacker packed(bytes);
  const auto add_sample = [&](uint64_t parts, DeviceTimes& last) {
    unpack_counters(parts, last, packed, samples_.emplace_back());
    samples_.back().stored_at = stored_at_;
    return static_cast<uint32_t>(samples_.size() - 1);
  };
  samples_.reserve(std::min<size_t>(packed.take(), bytes.size()));
  planned_.resize(plan.ports.size());
  std::vector<DeviceTimes> devices(plan.devices.size());
  for (PortId id = 0; id < plan.ports.size(); ++id) {
    DeviceTimes& last = devices[plan.ports[id].device];
    const uint64_t parts = packed.take();
    if ((parts & kNeighborTime) != 0) last.neighbors_at = static_cast<Timestamp>(packed.take());
    planned_[id].neighbors_at = last.neighbors_at;
    if ((parts & (kHeard | kSilent)) != 0) planned_[id].heard = (parts & kHeard) != 0;
    if ((parts & kCounted) != 0) planned_[id].sample = add_sample(parts, last);
    if ((parts & (kCounted | kPlannedPeer)) == (kCounted | kPlannedPeer)) {
      const PortId peer = plan.planned_peer(id);
      samples_.back().peer_device = plan.device_of(peer).name;
      samples_.back().peer_port = plan.ports[peer].name;
    }
  }
  for (DeviceTimes last; !packed.empty();) {
    const Text device = packed.take_text();
    const Text port = packed.take_text();
    unplanned_.try_emplace({device, port}, add_sample(packed.take(), last));
  }
}

const PortSample* NightSamples::counters_of(const Fabric& later, PortId port) const {
  uint32_t sample = kNone;
  if (port < planned_.size()) {
    sample = planned_[port].sample;
  } else if (const Endpoint end = later.endpoint(port);
             unplanned_.contains({end.device, end.port})) {
    sample = unplanned_.at({end.device, end.port});
  }
  return sample != kNone ? &samples_[sample] : nullptr;
}

std::optional<PortSample> NightSamples::neighbor_sample_of(PortId port) const {
  const PlannedPort& planned = planned_[port];
  if (!planned.heard) return std::nullopt;
  return PortSample{.at = planned.neighbors_at, .stored_at = stored_at_, .heard = planned.heard};
}

}  // namespace zaudit
