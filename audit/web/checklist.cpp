#include "audit/web/checklist.h"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "base/sort_unique.h"
#include "base/strings.h"

namespace zaudit {
namespace {

bool has_answered_since(const Report& report, const Freshness& freshness, DeviceId device,
                        int64_t revision) {
  return device != kNone && freshness.heard_at[device] > revision &&
         has_given_evidence(report, device);
}

/// Holds earlier tasks against the evidence of now.
class TaskProof {
 public:
  TaskProof(const Report& report, const Freshness& freshness, const HealthFaults& health_faults,
            const std::vector<bool>& misplaced)
      : report_(report),
        freshness_(freshness),
        health_faults_(health_faults),
        misplaced_(misplaced) {
    for (const Finding& finding : report.result.findings) standing_.insert(finding.id);
    for (const FabricPort& port :
         std::span(report.fabric.ports).subspan(report.plan.ports.size())) {
      if (port.heard) occupied_.emplace(report.fabric.devices[port.device].name, port.name);
    }
  }

  bool holds(const TaskStep& step) const {
    return !step.settles.empty() && cables_seen(step.settles, step.ordered_at);
  }

  bool holds(const Task& task) const {
    const auto answered = [&](DeviceId device) {
      return has_answered_since(report_, freshness_, device, task.ordered_at);
    };
    const auto empty = [&](const Endpoint& end) {
      return !occupied_.contains({end.device, end.port});
    };
    const auto witnessed = [&](const Endpoint& end) {
      const DeviceId device = report_.plan.find_device(end.device);
      return answered(device) && report_.fabric.devices[device].is_collected();
    };
    const auto unmeasured = [&](const std::string& id) { return is_unmeasured(id); };
    return !is_denied(task) && cables_seen(task.cables, task.ordered_at) &&
           std::ranges::none_of(task.findings, unmeasured) &&
           std::ranges::all_of(task.subjects, answered) &&
           std::ranges::all_of(task.vacated, empty) &&
           (task.vacated.empty() || std::ranges::any_of(task.vacated, witnessed));
  }

  /// Whether the evidence shows a fault, and not just too little.
  bool is_denied(const Task& task) const {
    const auto stands = [&](const std::string& id) { return standing_.contains(id); };
    return any_wrong(task.cables) || std::ranges::any_of(task.findings, stands);
  }

  bool any_wrong(const std::vector<CableId>& cables) const {
    return std::ranges::any_of(cables, [&](CableId cable) {
      const CableState state = report_.fabric.states[cable];
      return state == CableState::miscabled || state == CableState::missing;
    });
  }

  bool is_unmeasured(std::string_view id) const {
    return health_faults_.is_unsettled(id) && !standing_.contains(id);
  }
  bool is_unverified(CableId cable) const {
    return report_.fabric.states[cable] == CableState::unverified;
  }

 private:
  bool cables_seen(const std::vector<CableId>& cables, int64_t revision) const {
    const Fabric& fabric = report_.fabric;
    const auto sees_afresh = [&](PortId end) {
      return sees_link_since(fabric, freshness_, end, revision);
    };
    return std::ranges::all_of(cables, [&](CableId cable) {
      return fabric.states[cable] == CableState::ok && !misplaced_[cable] &&
             std::ranges::any_of(report_.plan.cables[cable].ends, sees_afresh);
    });
  }

  const Report& report_;
  const Freshness& freshness_;
  const HealthFaults& health_faults_;
  const std::vector<bool>& misplaced_;
  std::unordered_set<std::string_view> standing_;
  std::set<std::pair<std::string_view, std::string_view>> occupied_;  // unplanned ports
};

/// Finds the tasks of now that carry on an earlier one: those with a cable or finding in common.
class Successors {
 public:
  explicit Successors(const std::vector<Task>& ordered) {
    for (size_t i = 0; i < ordered.size(); ++i) {
      kinds_.push_back(ordered[i].kind);
      for (const CableId cable : ordered[i].cables) by_cable_.emplace(cable, i);
      for (const std::string& id : ordered[i].findings) by_finding_.emplace(id, i);
    }
  }

  std::vector<size_t> of(const Task& task) const {
    std::vector<size_t> found;
    for (const std::string& id : task.findings) {
      if (const auto at = by_finding_.find(id); at != by_finding_.end()) {
        found.push_back(at->second);
      }
    }
    // One link may need both a cleaning and a setting, and those stay two tasks.
    if (task.kind != TaskKind::health || found.empty()) {
      for (const CableId cable : task.cables) {
        for (auto [at, end] = by_cable_.equal_range(cable); at != end; ++at) {
          found.push_back(at->second);
        }
      }
    }
    // Devices that stop answering must not take the instructions away.
    std::erase_if(found, [&](size_t index) { return kinds_[index] < task.kind; });
    sort_unique(found);
    return found;
  }

 private:
  std::vector<TaskKind> kinds_;
  std::unordered_multimap<CableId, size_t> by_cable_;
  StringMap<size_t> by_finding_;
};

/// Whether each step after the first is only for where those before it did not help. A proof does
/// not show that any of them was done.
bool has_fallback_steps(const Task& task) {
  return task.steps.size() > 1 && (task.cause == "bad-signal" || task.cause == "one-way");
}

/// The heir is not done before all that the task could not see is seen to be right.
void hand_on_duties(const Task& task, const TaskProof& proof, Task& heir) {
  for (const CableId cable : task.cables) {
    if (proof.is_unverified(cable) && task.kind != TaskKind::doubt) heir.cables.push_back(cable);
  }
  sort_unique(heir.cables);
  for (const std::string& id : task.findings) {
    if (proof.is_unmeasured(id) && task.kind == TaskKind::health) heir.findings.push_back(id);
  }
}

void hand_on_racks(const Task& task, Task& heir) {
  // A device that was silent for a while gives its rack no share in the faults that it hid.
  const bool silence = parse_enum<EvidenceGap>(task.cause) == EvidenceGap::not_collected;
  if (task.kind == TaskKind::doubt && (silence || task.raised_later)) return;
  for (const Text& rack : task.racks) {
    if (!heir.is_in(rack)) heir.racks.push_back(rack);
  }
  std::ranges::sort(heir.racks, natural_less);
}

/// Gives the heir the task's name and its proven steps.
void hand_on_past(Task task, const TaskProof& proof, Task& heir) {
  std::erase_if(task.steps, [&](const TaskStep& step) {
    return !step.proven || step.settles.empty() || proof.any_wrong(step.settles);
  });
  heir.steps.insert(heir.steps.begin(), task.steps.begin(), task.steps.end());
  heir.former_keys.insert(heir.former_keys.end(), task.former_keys.begin(), task.former_keys.end());
  heir.raised_later = heir.raised_later && task.raised_later;
  if (heir.number != 0) {
    heir.former_keys.push_back(std::move(task.key));
    return;
  }
  heir.key = std::move(task.key);
  heir.number = task.number;
}

}  // namespace

/// Where a fresh table is lost, an old one may show again a fault that is mended. Its steps must
/// not come back: an exchange that is done twice is undone.
std::vector<Task> Checklist::freshly_ordered(const Report& report, const Freshness& freshness) {
  std::unordered_set<std::string_view> standing;
  std::unordered_set<std::string_view> stale;
  for (const Finding& finding : report.result.findings) {
    standing.insert(finding.id);
    const auto cleared = cleared_at_.find(finding.id);
    if (cleared == cleared_at_.end()) continue;
    const auto is_fresh = [&](DeviceId device) {
      return has_answered_since(report, freshness, device, cleared->second);
    };
    if (std::ranges::any_of(witnesses_of(report.plan, finding), is_fresh)) {
      cleared_at_.erase(cleared);
    } else {
      stale.insert(finding.id);
    }
  }
  for (const Task& task : tasks_) {
    for (const std::string& id : task.findings) {
      if (task.kind != TaskKind::doubt && !standing.contains(id)) {
        cleared_at_.try_emplace(id, freshness.revision);
      }
    }
  }
  std::vector<Task> ordered = open_tasks(report, freshness.revision);
  std::erase_if(ordered, [&](const Task& task) {
    return task.kind != TaskKind::doubt &&
           std::ranges::any_of(task.findings, [&](const auto& id) { return stale.contains(id); });
  });
  for (Task& task : ordered) {
    task.number = 0;
    task.raised_later = started_;
  }
  return ordered;
}

/// A link is up in the wrong port too, so its state cannot show that a plug was moved.
void Checklist::note_misplaced_cables(const Report& report) {
  misplaced_.resize(report.plan.cables.size());
  for (CableId id = 0; id < misplaced_.size(); ++id) {
    const CableState state = report.fabric.states[id];
    const Proof proof = report.fabric.ports[report.plan.cables[id].ends[0]].proof;
    if (state == CableState::miscabled) misplaced_[id] = true;
    if (state == CableState::ok && proof != Proof::link) misplaced_[id] = false;
  }
}

void Checklist::advance(const Report& report, const Freshness& freshness) {
  std::vector<Task> ordered = freshly_ordered(report, freshness);
  const Successors successors(ordered);
  health_faults_.advance(report);
  note_misplaced_cables(report);
  const TaskProof proof(report, freshness, health_faults_, misplaced_);
  std::unordered_set<std::string> keys;
  std::vector<Task> after;
  for (Task& task : tasks_) {
    keys.insert(task.key);
    keys.insert(task.former_keys.begin(), task.former_keys.end());
    const std::vector<size_t> next = successors.of(task);
    const bool was_proven = task.progress == Progress::proven;
    const bool mended = next.empty() && (was_proven ? !proof.is_denied(task) : proof.holds(task));
    // Doubts that re-checks both raised and settled were never work to be done.
    if (mended && task.kind == TaskKind::doubt && task.raised_later) continue;
    if (mended && has_fallback_steps(task)) task.steps.resize(1);
    for (TaskStep& step : task.steps) step.proven = step.proven || mended || proof.holds(step);
    if (next.empty()) {
      task.progress = mended ? Progress::proven : Progress::unproven;
      after.push_back(std::move(task));
      continue;
    }
    for (const size_t index : next) hand_on_racks(task, ordered[index]);
    const auto unnamed =
        std::ranges::find(next, 0U, [&](size_t index) { return ordered[index].number; });
    Task& heir = ordered[unnamed != next.end() ? *unnamed : next.front()];
    hand_on_duties(task, proof, heir);
    hand_on_past(std::move(task), proof, heir);
  }
  for (Task& task : ordered) {
    if (task.number == 0) {
      task.number = ++last_number_;
      while (!keys.insert(task.key).second) task.key += '+';
    }
    after.push_back(std::move(task));
  }
  std::ranges::sort(after, {}, &Task::number);
  tasks_ = std::move(after);
  started_ = true;
}

}  // namespace zaudit
