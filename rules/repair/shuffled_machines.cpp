#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "rules/repair/draft.h"

namespace zaudit {

void join_shuffled_machines(const Rewiring& rewiring, std::vector<Draft>& drafts) {
  const Plan& plan = rewiring.plan;
  const auto exchanges_devices = [](const Draft& draft) {
    return draft.repair.instruction.empty() && !draft.repair.steps.empty() &&
           std::ranges::all_of(draft.repair.steps, [](const Step& step) {
             return step.action == Action::swap_devices;
           });
  };
  if (std::ranges::none_of(drafts, exchanges_devices)) return;
  std::vector<bool> named(rewiring.fabric.devices.size());
  for (const Match& match : rewiring.fabric.matches) {
    if (match.device != kNone && match.was_named()) named[match.device] = true;
  }
  const auto is_nameless_host = [&](const Endpoint& end) {
    const DeviceId id = plan.find_device(end.device);
    return id != kNone && !named[id] && rewiring.fabric.devices[id].host;
  };
  const auto is_shuffle = [&](const Draft& draft) {
    return exchanges_devices(draft) &&
           std::ranges::all_of(draft.repair.steps, [&](const Step& step) {
             return is_nameless_host(step.a) && is_nameless_host(step.b);
           });
  };
  const auto first = std::ranges::find_if(drafts, is_shuffle);
  if (first == drafts.end()) return;
  const auto rest = std::stable_partition(first + 1, drafts.end(), std::not_fn(is_shuffle));
  for (Draft& other : std::span(rest, drafts.end())) first->append(std::move(other));
  Repair& repair = first->repair;
  std::set<std::string> hosts;
  for (const Step& step : repair.steps) hosts.insert({step.a.device.str(), step.b.device.str()});
  std::vector<std::string> names(hosts.begin(), hosts.end());
  std::ranges::sort(names, natural_less);
  repair.summary = fmt::format("{} with no name stand in other places than the plan gives them: {}",
                               count_of(names.size(), "server"), list_of(names, 4));
  repair.instruction = kIdentifyInstruction;
  first->moves_nothing = true;
  drafts.erase(rest, drafts.end());
}

}  // namespace zaudit
