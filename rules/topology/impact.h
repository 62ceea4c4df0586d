#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "model/results/repair.h"
#include "rules/topology/hops.h"

namespace zaudit {

/// Counts what a set of faulty cables costs, as if the rest of the fabric were right. The work
/// grows with the cables given, and not with the GPU pairs. GPUs of absent hosts do not count.
class Impact {
 public:
  /// Past `most_listed` GPUs in all, repairs list only those whose own cables are at fault.
  Impact(const Plan& plan, const Hops& hops, size_t most_listed = 1'000'000);

  /// Fills in the repair's GPUs and pairs. The hops of `unrouted`, which is sorted, count as lost.
  void measure(std::span<const CableId> cables, Repair& repair,
               std::span<const CableId> unrouted = {});

 private:
  /// A switch's place in a plane. Planes are alike, and a pair counts once for all of them.
  using Place = uint32_t;
  using Hop = std::pair<Place, Place>;  // the lower tier, or the multi-rail switch, first
  using Counts = std::unordered_map<uint64_t, uint64_t>;

  /// The hops that are lost. Each list is sorted and has no repeats.
  struct Loss {
    std::vector<uint32_t> gpus;
    std::vector<std::pair<uint32_t, Place>> gpu_hops;
    std::vector<Hop> switch_hops;
  };

  void note_places();
  std::span<const Place> places_of(uint32_t gpu) const {
    return {gpu_places_.data() + size_t{gpu} * levels_, levels_};
  }
  uint64_t cell_of(uint32_t gpu) const;
  uint64_t gpus_in_cell(uint64_t cell) const;
  void list_gpus(std::vector<uint32_t> own, const std::vector<Place>& switches, Repair& repair);
  uint64_t zcube_pairs_at_gpus(const Loss& loss) const;
  uint64_t zcube_pairs_across_switches(const Loss& loss) const;
  uint64_t clos_pairs(const Loss& loss) const;

  const Plan& plan_;
  const Hops& hops_;
  size_t most_listed_;
  uint32_t levels_ = 1;  // a NIC's ports in one plane
  uint64_t present_ = 0;
  size_t listed_ = 0;
  std::vector<Place> places_;                   // by device
  std::vector<const Device*> switches_;         // by place
  std::vector<std::vector<uint32_t>> members_;  // by place: its GPUs
  std::vector<Place> gpu_places_;               // by GPU and level; kNone for an absent GPU
  Counts cells_;                                // ZCube: GPUs by their two lowest switches
  Counts pods_;                                 // Clos: GPUs by pod
};

}  // namespace zaudit
