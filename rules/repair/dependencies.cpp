#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/disjoint_sets.h"
#include "base/sort_unique.h"
#include "base/strings.h"
#include "rules/repair/draft.h"

namespace zaudit {
namespace {

/// A step builds on an earlier one if it handles a port whose plug that one moved. All others give
/// the same result in any order.
void note_prerequisites(std::vector<Draft>& drafts) {
  std::unordered_map<PortId, uint32_t> moved_by;
  for (uint32_t index = 0; index < drafts.size(); ++index) {
    Draft& draft = drafts[index];
    for (const PortId port : draft.touched) {
      const auto earlier = moved_by.find(port);
      if (earlier != moved_by.end()) draft.repair.after.push_back(earlier->second);
    }
    sort_unique(draft.repair.after);
    if (!draft.prepares) continue;
    for (const PortId port : draft.touched) moved_by[port] = index;
  }
}

std::vector<uint32_t> first_of_each_family(const std::vector<Draft>& drafts) {
  DisjointSets families(drafts.size());
  for (uint32_t index = 0; index < drafts.size(); ++index) {
    for (const uint32_t earlier : drafts[index].repair.after) {
      const uint32_t a = families.root(earlier);
      const uint32_t b = families.root(index);
      families.join(std::max(a, b), std::min(a, b));
    }
  }
  std::vector<uint32_t> first(drafts.size());
  for (uint32_t index = 0; index < drafts.size(); ++index) first[index] = families.root(index);
  return first;
}

}  // namespace

std::vector<Draft> join_dependent_drafts(std::vector<Draft> drafts) {
  if (std::ranges::none_of(drafts, &Draft::prepares)) return drafts;
  note_prerequisites(drafts);
  const std::vector<uint32_t> first = first_of_each_family(drafts);
  std::vector<bool> joined(drafts.size());
  for (uint32_t index = 0; index < drafts.size(); ++index) {
    const Repair& repair = drafts[index].repair;
    for (const uint32_t earlier : repair.after) {
      if (!std::ranges::includes(drafts[earlier].repair.racks, repair.racks, natural_less)) {
        joined[first[index]] = true;
      }
    }
  }
  std::vector<Draft> kept;
  std::vector<uint32_t> place(drafts.size());
  std::unordered_map<uint32_t, int64_t> followers;
  for (uint32_t index = 0; index < drafts.size(); ++index) {
    if (joined[first[index]] && first[index] != index) {
      kept[place[first[index]]].append(std::move(drafts[index]));
      ++followers[place[first[index]]];
      continue;
    }
    place[index] = kept.size();
    for (uint32_t& earlier : drafts[index].repair.after) earlier = place[earlier];
    kept.push_back(std::move(drafts[index]));
  }
  for (const auto& [index, count] : followers) {
    Repair& repair = kept[index].repair;
    repair.instruction.clear();
    repair.summary += fmt::format(
        ". {} on that, so do these steps in order",
        count == 1 ? "Another fault depends" : with_commas(count) + " more faults depend");
  }
  return kept;
}

}  // namespace zaudit
