#include "audit/web/outcome.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "audit/web/subnet_dumps.h"
#include "base/strings.h"
#include "rules/resolve/faceplates.h"

namespace zaudit {
namespace {

constexpr size_t kMostOutcomeLines = 3;  // of one kind

/// What one or more silent devices did, and what the person in the aisle can do about it.
std::string_view silence_in_words(std::optional<FailureCause> cause) {
  if (!cause) return "could not be asked, so old output still counts. Tell the engineer";
  switch (*cause) {
    case FailureCause::login:
      return "refused the login. Tell the engineer";
    case FailureCause::host_key:
      return "showed a key that zaudit does not trust. Tell the engineer";
    case FailureCause::permission:
      return "did not let zaudit read the neighbours. Tell the engineer";
    case FailureCause::no_lldpd:
      return "had no LLDP running. After a restart, wait a minute. Else tell the engineer";
    case FailureCause::wrong_device:
      return "answered under another name. Check the management cable, or tell the engineer";
    default:
      return "did not answer. Check the power and the management cable, or tell the engineer";
  }
}

/// A dump of its subnet answers for a device that has only InfiniBand cables.
void account_for_subnets(const RecheckOrder& order, const Fabric& fabric, RecheckOutcome& outcome) {
  const auto is_dumped = [&](DeviceId device) { return fabric.devices[device].infiniband; };
  std::erase_if(outcome.answered, is_dumped);
  std::erase_if(outcome.failed, [&](const SilentDevice& it) { return is_dumped(it.device); });
  for (const DeviceId device : order.devices | std::views::filter(is_dumped)) {
    if (is_dumped_since(fabric.devices[device], outcome.dumped_at)) {
      outcome.answered.push_back(device);
    } else if (fabric.devices[device].host) {
      continue;  // no dump shows a host whose cables are out
    } else if (const std::optional<TableStatus>& walk = outcome.failed_walk) {
      outcome.failed.push_back(
          {device, walk->cause, "the subnet could not be walked: " + walk->reason,
           "could not be seen, since the walk of the InfiniBand subnet failed. Tell the engineer"});
    } else if (outcome.dumped_at) {
      outcome.failed.push_back(
          {device, FailureCause::unreachable, "the dump of the subnet does not show it",
           "did not show in the InfiniBand subnet. Check the power and the uplinks, or tell the "
           "engineer"});
    } else {
      outcome.failed.push_back({device, {}, "the plan's collect list has no host to walk from"});
    }
  }
}

size_t proven_steps(const Task& task) {
  return std::ranges::count(task.steps, true, &TaskStep::proven);
}

class OutcomeWriter {
 public:
  OutcomeWriter(const RecheckOrder& order, const LiveView& view, RecheckOutcome& outcome)
      : order_(order),
        plan_(view.report.plan),
        fabric_(view.report.fabric),
        findings_(view.report.result.findings),
        carried_(view.report.result.carried),
        faceplates_(faceplates_of(plan_, fabric_)),
        outcome_(outcome) {
    for (const Task& task : view.tasks) {
      const auto is_asked = [&](DeviceId device) {
        return std::ranges::binary_search(order.devices, device);
      };
      if (order.concerns(task)) {
        tasks_.push_back(&task);
      } else if (task.number > order.last_number && task.kind != TaskKind::doubt &&
                 std::ranges::any_of(task.devices, is_asked)) {
        raised_.push_back(&task);
      }
    }
    std::ranges::copy_if(tasks_, std::back_inserter(left_),
                         [](const Task* task) { return task->progress != Progress::proven; });
  }

  void write() {
    outcome_.open =
        std::ranges::count_if(left_, [&](const Task* task) { return order_.names(*task); });
    const bool all_right =
        left_.empty() && std::ranges::all_of(order_.cables, [&](CableId cable) {
          return is_seen_right(cable) || fabric_.states[cable] == CableState::pending;
        });
    if (!all_right) name_devices_out_of_reach();
    if (order_.cables.empty() && tasks_.size() == 1) {
      outcome_.result = tell_of_task(*tasks_.front());
    } else {
      outcome_.result = tell_of_cables(all_right);
    }
    for (size_t i = 0; i < std::min(raised_.size(), kMostOutcomeLines); ++i) {
      say("There is a new fault, repair {}: {}.", raised_[i]->number, raised_[i]->summary);
      outcome_.result = RecheckResult::changed;
    }
    tell_of_silence();
  }

 private:
  template <class... Values>
  void say(fmt::format_string<Values...> line, Values&&... values) {
    outcome_.lines.push_back(printable(fmt::format(line, std::forward<Values>(values)...)));
  }

  std::string port_words(PortId id) const {
    const FabricPort& port = fabric_.ports[id];
    return fmt::format("{} {}", fabric_.devices[port.device].name.view(),
                       port_in_words(faceplates_.at(port.device, port.name), port.name));
  }

  bool is_seen_right(CableId cable) const {
    return fabric_.states[cable] == CableState::ok &&
           std::ranges::any_of(plan_.cables[cable].ends, [&](PortId end) {
             const FabricPort& port = fabric_.ports[end];
             return port.infiniband == fabric_.devices[port.device].infiniband &&
                    std::ranges::binary_search(outcome_.answered, port.device);
           });
  }

  void name_devices_out_of_reach() {
    for (const DeviceId device : order_.out_of_reach) {
      outcome_.failed.push_back(
          {device, {}, "the plan's collect list leaves it out, so its old table still counts"});
    }
  }

  /// Whether the task asks for a step that it did not ask for before.
  bool has_new_steps(const Task& task) const {
    return std::ranges::any_of(task.steps, [&](const TaskStep& item) {
      return !item.proven && !order_.steps.contains(step_signature(item.step));
    });
  }

  /// Names the task's ports that changed, and are still wrong. Returns whether there are any.
  bool tell_of_strays(const Task& task) {
    // The ports that the steps touch come first, since the technician stands at those.
    std::vector<PortId> ports;
    for (const TaskStep& item : task.steps) {
      std::ranges::copy(item.step.planned_ports, std::back_inserter(ports));
    }
    for (const CableId cable : task.cables) {
      std::ranges::copy(plan_.cables[cable].ends, std::back_inserter(ports));
    }
    std::set<PortId> told;
    size_t strays = 0;
    for (const PortId port : ports) {
      const auto before = order_.peers.find(port);
      if (before == order_.peers.end() || told.contains(port) || strays == kMostOutcomeLines)
        continue;
      const PortId peer = fabric_.ports[port].peer;
      const PortId wanted = plan_.planned_peer(port);
      const Endpoint now = peer == kNone ? Endpoint() : fabric_.endpoint(peer);
      if (before->second == now || peer == wanted) continue;
      if (peer != kNone) {
        say("{} now goes to {}. The plan wants {}.", port_words(port), port_words(peer),
            port_words(wanted));
      } else if (fabric_.ports[port].answered) {
        say("{} now has no link. A new link can take 30 s to show.", port_words(port));
      } else {
        continue;
      }
      told.insert({port, peer == kNone ? wanted : peer});
      ++strays;
    }
    return strays > 0;
  }

  RecheckResult tell_of_task(const Task& task) {
    if (task.progress == Progress::proven) {
      say("Proven. This repair is done.");
      return RecheckResult::proven;
    }
    if (task.progress == Progress::unproven) {
      say("Not proven. Do not repeat a step that you have done.");
      if (outcome_.failed.empty()) {
        say("{}. Re-check in a minute.", task.kind == TaskKind::health
                                             ? "The fresh readings are not enough yet"
                                             : "The devices do not show whether it is mended");
      }
      return RecheckResult::unproven;
    }
    const size_t proven = proven_steps(task);
    const bool gained = task.steps.size() - proven < order_.steps.size();
    if (has_new_steps(task) && !(gained && proven > 0)) {
      say("Something has changed, but the repair is not done. Follow the new steps.");
      if (task.kind == TaskKind::wiring && tell_of_strays(task)) {
        outcome_.lines.front() = "A plug is not where the step said. Follow the new steps.";
      }
      return RecheckResult::changed;
    }
    if (proven > 0) {
      say("{} of {} {} proven. Go on with step {}.",
          proven == 1 ? "Step 1" : fmt::format("Steps 1 to {}", proven), task.steps.size(),
          proven == 1 ? "is" : "are", proven + 1);
      return RecheckResult::progress;
    }
    if (!outcome_.failed.empty()) {
      say("Not proven. Do not repeat a step that you have done.");
      return RecheckResult::unproven;
    }
    if (task.kind == TaskKind::wiring) {
      say("Nothing has changed. If you have done the step, wait 30 s and re-check. Do not "
          "do it again.");
    } else if (task.counts) {
      say("The counters have grown since the last check: {}.", task.summary);
      say("Work on the link makes them grow too. Leave it for a minute, and re-check. If they grow "
          "again, go on with the next step.");
    } else {
      say("The fault still shows: {}.{}", task.summary,
          task.steps.size() > 1 ? " If you have done a step, go on with the next." : "");
    }
    return RecheckResult::unchanged;
  }

  /// The findings on the cables that were asked about, other than their states.
  std::vector<const Finding*> health_findings(const std::vector<Finding>& among) const {
    std::vector<const Finding*> found;
    for (const Finding& finding : among) {
      if (finding.needs_remedy() && std::ranges::binary_search(order_.cables, finding.planned)) {
        found.push_back(&finding);
      }
    }
    return found;
  }

  void tell_of_one_cable(CableId cable) {
    const auto finding = std::ranges::find_if(findings_, [&](const Finding& each) {
      return each.planned == cable && each.is_cabling_fault();
    });
    if (is_seen_right(cable)) {
      say("This cable is right.");
    } else if (fabric_.states[cable] == CableState::ok) {
      say("This cable is not proven again.");
    } else {
      say("This cable is {}.", name_of(fabric_.states[cable]));
      if (finding != findings_.end()) say("{}.", finding->message);
    }
  }

  void tell_of_many_cables() {
    std::vector<std::string> others;
    for (const CableState state : {CableState::miscabled, CableState::missing,
                                   CableState::unverified, CableState::pending}) {
      const int64_t count =
          std::ranges::count(order_.cables, state, [&](CableId id) { return fabric_.states[id]; });
      if (count > 0) others.push_back(fmt::format("{} {}", with_commas(count), name_of(state)));
    }
    const int64_t right =
        std::ranges::count_if(order_.cables, [&](CableId cable) { return is_seen_right(cable); });
    say("{} of {} {} right{}{}.", with_commas(right), count_of(order_.cables.size(), "cable"),
        right == 1 ? "is" : "are", others.empty() ? "" : "; ", list_of(others));
  }

  RecheckResult tell_of_cables(bool all_right) {
    if (order_.cables.size() == 1) tell_of_one_cable(order_.cables.front());
    if (order_.cables.size() > 1) tell_of_many_cables();
    const std::vector<const Finding*> unhealthy = health_findings(findings_);
    for (size_t i = 0; i < std::min(unhealthy.size(), kMostOutcomeLines); ++i) {
      say("{}.", unhealthy[i]->message);
    }
    const std::vector<const Finding*> unmeasured = health_findings(carried_);
    for (size_t i = 0; i < std::min(unmeasured.size(), kMostOutcomeLines); ++i) {
      say("This fault was not measured again: {}.", unmeasured[i]->message);
    }
    const size_t proven = tasks_.size() - left_.size();
    if (!tasks_.empty()) {
      std::vector<std::string> numbers;
      for (const Task* task : left_) numbers.push_back(std::to_string(task->number));
      say("{} of {} proven.{}", proven, count_of(tasks_.size(), "repair"),
          left_.empty() ? "" : fmt::format(" Not done: repair {}.", list_of(numbers)));
    }
    if (all_right && unhealthy.empty()) {
      if (!unmeasured.empty()) return RecheckResult::unproven;
      // A doubt that is settled leaves the checklist.
      if (outcome_.lines.empty()) say("Proven. Nothing is left to do here.");
      return RecheckResult::proven;
    }
    if (!outcome_.failed.empty()) return RecheckResult::unproven;
    const auto is_new = [&](const Task* task) { return has_new_steps(*task); };
    if (std::ranges::any_of(left_, is_new)) {
      say("Some steps are new. Read them before you go on.");
      return RecheckResult::changed;
    }
    const auto is_begun = [](const Task* task) { return proven_steps(*task) > 0; };
    return std::ranges::any_of(tasks_, is_begun) ? RecheckResult::progress
                                                 : RecheckResult::unchanged;
  }

  void tell_of_silence() {
    std::map<std::string_view, std::vector<std::string>> devices;
    for (const SilentDevice& silent : outcome_.failed) {
      const Device& device = plan_.devices[silent.device];
      devices[silent.advice.empty() ? silence_in_words(silent.cause) : silent.advice].push_back(
          device.name.str() + (device.rack.empty() ? "" : " (" + location_of(device) + ")"));
    }
    for (const auto& [words, names] : devices) say("{} {}.", list_of(names, 4), words);
  }

  const RecheckOrder& order_;
  const Plan& plan_;
  const Fabric& fabric_;
  const std::vector<Finding>& findings_;
  const std::vector<Finding>& carried_;
  const Faceplates faceplates_;
  RecheckOutcome& outcome_;
  std::vector<const Task*> tasks_;   // that the order concerns
  std::vector<const Task*> left_;    // those of them that are not proven
  std::vector<const Task*> raised_;  // others that came to light at the devices that were asked
};

}  // namespace

void explain_outcome(const RecheckOrder& order, const LiveView& view, RecheckOutcome& outcome) {
  std::erase_if(outcome.failed, [&](const SilentDevice& silent) {
    if (!has_given_evidence(view.report, silent.device)) return false;
    outcome.answered.push_back(silent.device);
    return true;
  });
  account_for_subnets(order, view.report.fabric, outcome);
  std::ranges::sort(outcome.answered);
  OutcomeWriter(order, view, outcome).write();
}

}  // namespace zaudit
