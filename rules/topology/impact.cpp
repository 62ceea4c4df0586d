#include "rules/topology/impact.h"

#include <algorithm>
#include <map>

#include "base/sort_unique.h"

namespace zaudit {
namespace {

constexpr uint64_t pairs_among(uint64_t count) {
  return count * (count - 1) / 2;
}

constexpr uint64_t cell_key(uint32_t multi_rail, uint32_t single_rail) {
  return uint64_t{multi_rail} << 32 | single_rail;
}

uint64_t count_at(const std::unordered_map<uint64_t, uint64_t>& counts, uint64_t key) {
  const auto entry = counts.find(key);
  return entry == counts.end() ? 0 : entry->second;
}

/// The pairs that lose both of their two paths, given the lost hops (row, column) of a grid of
/// GPU counts. Hops (a, s) and (b, t) are both paths of the GPUs in cells (a, t) and (b, s).
uint64_t pairs_lost_twice(const std::vector<std::vector<uint32_t>>& lost_in_row,
                          const std::vector<std::vector<uint32_t>>& grid) {
  uint64_t twice = 0;
  std::vector<uint8_t> lost(grid[0].size());
  for (size_t a = 0; a < grid.size(); ++a) {
    for (const uint32_t column : lost_in_row[a]) lost[column] = 1;
    for (size_t b = 0; b < a; ++b) {
      uint64_t in_a = 0;
      uint64_t in_b = 0;
      uint64_t same_column = 0;
      for (const uint32_t column : lost_in_row[a]) in_b += grid[b][column];
      for (const uint32_t column : lost_in_row[b]) {
        in_a += grid[a][column];
        same_column += uint64_t{lost[column]} * grid[a][column] * grid[b][column];
      }
      twice += in_a * in_b - same_column;
    }
    for (const uint32_t column : lost_in_row[a]) lost[column] = 0;
  }
  return twice;
}

}  // namespace

Impact::Impact(const Plan& plan, const Hops& hops, size_t most_listed)
    : plan_(plan), hops_(hops), most_listed_(most_listed) {
  if (plan.gpus() == 0) return;
  if (plan.zcube) levels_ = plan.zcube->partial ? 2 : plan.zcube->levels;
  note_places();
  for (uint32_t gpu = 0; gpu < plan.gpus(); ++gpu) {
    if (std::ranges::count(places_of(gpu), kNone) > 0) continue;
    ++present_;
    for (const Place place : places_of(gpu)) members_[place].push_back(gpu);
    if (plan.zcube) {
      ++cells_[cell_of(gpu)];
    } else {
      ++pods_[switches_[places_of(gpu)[0]]->number / std::max(1U, plan.clos->radix / 2)];
    }
  }
}

void Impact::note_places() {
  std::map<std::pair<SwitchGroup, uint32_t>, Place> known;
  places_.assign(plan_.devices.size(), kNone);
  for (DeviceId id = 0; id < plan_.devices.size(); ++id) {
    if (!hops_.is_switch(id)) continue;
    const Device& device = plan_.devices[id];
    const auto [entry, added] = known.try_emplace({device.group, device.number}, known.size());
    if (added) switches_.push_back(&device);
    places_[id] = entry->second;
  }
  members_.resize(switches_.size());
  gpu_places_.assign(size_t{plan_.gpus()} * levels_, kNone);
  for (PortId id = 0; id < plan_.ports.size(); ++id) {
    const Port& port = plan_.ports[id];
    if (port.gpu == kNone || port.nic_port >= levels_ || plan_.device_of(id).absent) continue;
    gpu_places_[size_t{port.gpu} * levels_ + port.nic_port] =
        places_[plan_.ports[plan_.planned_peer(id)].device];
  }
}

uint64_t Impact::cell_of(uint32_t gpu) const {
  const std::span<const Place> places = places_of(gpu);
  return plan_.zcube->first_port == SwitchGroup::multi_rail ? cell_key(places[0], places[1])
                                                            : cell_key(places[1], places[0]);
}

uint64_t Impact::gpus_in_cell(uint64_t cell) const {
  return count_at(cells_, cell);
}

void Impact::measure(std::span<const CableId> cables, Repair& repair,
                     std::span<const CableId> unrouted) {
  if (plan_.gpus() == 0) return;
  Loss loss;
  std::vector<uint32_t> own;
  std::vector<Place> switches;
  for (const CableId cable : cables) {
    const bool lost =
        hops_.state(cable) == Holds::fail || std::ranges::binary_search(unrouted, cable);
    const auto [a, b] = plan_.cables[cable].ends;
    Place first = places_[plan_.ports[a].device];
    Place second = places_[plan_.ports[b].device];
    if (const PortId port = hops_.gpu_end(cable); port != kNone) {
      const uint32_t gpu = plan_.ports[port].gpu;
      if (std::ranges::count(places_of(gpu), kNone) > 0) continue;
      own.push_back(gpu);
      if (!lost) continue;
      loss.gpus.push_back(gpu);
      loss.gpu_hops.emplace_back(gpu, port == a ? second : first);
    } else if (first != kNone && second != kNone) {
      switches.insert(switches.end(), {first, second});
      if (switches_[first]->group > switches_[second]->group) std::swap(first, second);
      if (lost) loss.switch_hops.emplace_back(first, second);
    }
  }
  sort_unique(loss.gpus);
  sort_unique(loss.gpu_hops);
  sort_unique(loss.switch_hops);
  sort_unique(own);
  sort_unique(switches);
  list_gpus(std::move(own), switches, repair);
  repair.gpu_pairs = plan_.zcube ? zcube_pairs_at_gpus(loss) + zcube_pairs_across_switches(loss)
                                 : clos_pairs(loss);
}

void Impact::list_gpus(std::vector<uint32_t> own, const std::vector<Place>& switches,
                       Repair& repair) {
  const bool by_formula = listed_ >= most_listed_ && levels_ <= 2;
  if (!by_formula) {
    std::vector<uint32_t> all = own;
    for (const Place place : switches) {
      all.insert(all.end(), members_[place].begin(), members_[place].end());
    }
    sort_unique(all);
    repair.gpu_count = all.size();
    repair.gpus = listed_ < most_listed_ ? std::move(all) : std::move(own);
    listed_ += repair.gpus.size();
    return;
  }
  uint64_t count = std::ranges::count_if(own, [&](uint32_t gpu) {
    return std::ranges::none_of(
        places_of(gpu), [&](Place place) { return std::ranges::binary_search(switches, place); });
  });
  std::vector<Place> single_rail = switches;
  std::erase_if(single_rail,
                [&](Place place) { return switches_[place]->group != SwitchGroup::single_rail; });
  for (const Place place : switches) {
    count += members_[place].size();
    if (switches_[place]->group != SwitchGroup::multi_rail) continue;
    for (const Place other : single_rail) count -= gpus_in_cell(cell_key(place, other));
  }
  repair.gpu_count = count;
  repair.gpus = std::move(own);
}

/// Every pair with a cut-off GPU, but for those that share a switch which both still reach.
uint64_t Impact::zcube_pairs_at_gpus(const Loss& loss) const {
  Counts hurt_on_switch;
  Counts cut_from_switch;
  std::map<uint64_t, std::array<uint64_t, 3>> in_cell;  // cut from either switch, and hurt
  for (const uint32_t gpu : loss.gpus) {
    for (const Place place : places_of(gpu)) ++hurt_on_switch[place];
    ++in_cell[cell_of(gpu)][2];
  }
  for (const auto& [gpu, place] : loss.gpu_hops) {
    ++cut_from_switch[place];
    for (const size_t level : {0, 1}) {
      if (places_of(gpu)[level] == place) ++in_cell[cell_of(gpu)][level];
    }
  }
  uint64_t pairs = pairs_among(present_) - pairs_among(present_ - loss.gpus.size());
  for (const auto& [place, hurt] : hurt_on_switch) {
    const uint64_t all = members_[place].size();
    pairs -= pairs_among(all - count_at(cut_from_switch, place)) - pairs_among(all - hurt);
  }
  // GPUs that share both switches have a planned path through each.
  for (const auto& [cell, counts] : in_cell) {
    const uint64_t all = gpus_in_cell(cell);
    pairs += pairs_among(all - counts[0]) + pairs_among(all - counts[1]) -
             2 * pairs_among(all - counts[2]);
  }
  return pairs;
}

/// The pairs of unhurt GPUs that share no switch, and lose a hop between the two groups.
uint64_t Impact::zcube_pairs_across_switches(const Loss& loss) const {
  if (loss.switch_hops.empty()) return 0;
  Counts hurt_on_switch;
  Counts hurt_in_cell;
  for (const uint32_t gpu : loss.gpus) {
    for (const Place place : places_of(gpu)) ++hurt_on_switch[place];
    ++hurt_in_cell[cell_of(gpu)];
  }
  const auto on_switch = [&](Place place) {
    return members_[place].size() - count_at(hurt_on_switch, place);
  };
  const auto in_cell = [&](Place row, Place column) {
    return gpus_in_cell(cell_key(row, column)) - count_at(hurt_in_cell, cell_key(row, column));
  };
  uint64_t pairs = 0;
  std::map<Place, std::vector<uint32_t>> rows;
  std::unordered_map<Place, uint32_t> columns;
  for (const auto& [row, column] : loss.switch_hops) {
    if (switches_[column]->group != SwitchGroup::single_rail || on_switch(row) == 0) continue;
    const uint64_t both = in_cell(row, column);
    pairs += (on_switch(row) - both) * (on_switch(column) - both);
    rows[row].push_back(columns.try_emplace(column, columns.size()).first->second);
  }
  if (rows.size() < 2 || columns.size() < 2) return pairs;
  std::vector<std::vector<uint32_t>> lost_in_row;
  std::vector<std::vector<uint32_t>> grid;
  for (auto& [row, lost] : rows) {
    lost_in_row.push_back(std::move(lost));
    std::vector<uint32_t>& counts = grid.emplace_back(columns.size());
    for (const auto& [column, index] : columns) counts[index] = in_cell(row, column);
  }
  return pairs - pairs_lost_twice(lost_in_row, grid);
}

/// A pair uses every uplink of its two leaves, and of its two pods where they differ. So a pair
/// keeps all its paths when both GPUs are whole as far up as the tier where they meet.
uint64_t Impact::clos_pairs(const Loss& loss) const {
  const uint32_t pod_size = std::max(1U, plan_.clos->radix / 2);
  const auto pod_of = [&](Place place) {
    return plan_.clos->tiers == 3 ? switches_[place]->number / pod_size : 0;
  };
  struct Branch {
    uint64_t hurt = 0;  // its GPUs that are not whole up to here
    bool cut = false;   // it has lost an uplink
  };
  std::map<Place, Branch> leaves;
  std::map<uint32_t, Branch> pods;
  for (const uint32_t gpu : loss.gpus) ++leaves[places_of(gpu)[0]].hurt;
  for (const auto& [lower, upper] : loss.switch_hops) {
    (switches_[lower]->group == SwitchGroup::leaf ? leaves[lower] : pods[pod_of(lower)]).cut = true;
  }
  uint64_t kept_below = 0;
  const auto climb = [&](const Branch& branch, uint64_t all) {
    if (branch.cut) kept_below += pairs_among(all - branch.hurt);
    return branch.cut ? all : branch.hurt;
  };
  for (const auto& [place, leaf] : leaves) {
    pods[pod_of(place)].hurt += climb(leaf, members_[place].size());
  }
  uint64_t hurt = 0;
  for (const auto& [number, pod] : pods) hurt += climb(pod, count_at(pods_, number));
  return pairs_among(present_) - pairs_among(present_ - hurt) - kept_below;
}

}  // namespace zaudit
