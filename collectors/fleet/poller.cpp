#include "collectors/fleet/poller.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <deque>
#include <map>
#include <mutex>
#include <numeric>
#include <random>
#include <set>
#include <thread>
#include <utility>

#include "base/in_order.h"
#include "base/strings.h"
#include "collectors/fleet/limits.h"
#include "collectors/fleet/login_gate.h"
#include "collectors/fleet/more_tables.h"
#include "collectors/fleet/own_names.h"
#include "collectors/fleet/poll_task.h"
#include "collectors/fleet/saved_replies.h"
#include "collectors/fleet/secrets.h"
#include "collectors/saved/import.h"
#include "collectors/transports/ssh_connection.h"
#include "collectors/transports/turns.h"
#include "model/plan/infiniband_marks.h"

namespace zaudit {
namespace {

constexpr std::chrono::milliseconds kRetryPause{500};
constexpr std::chrono::milliseconds kPauseStep{50};

struct Credential {
  Secrets secrets;
  LoginGate* gate = nullptr;
};

/// All of a device's replies have the time at which the first was read.
class ReplyOrigin {
 public:
  ReplyOrigin(const Plan& plan, const PollTask& task) : origin_{source_of(plan, task)} {}

  const Origin& get() {
    if (origin_.captured_at == 0) origin_.captured_at = std::time(nullptr);
    return origin_;
  }

 private:
  Origin origin_;
};

LoginGate::Outcome login_outcome(const Fetched& fetched) {
  const std::optional<Failure>& failure = fetched.replies.front().failure;
  if (!failure) return LoginGate::Outcome::accepted;
  switch (failure->cause) {
    case FailureCause::login:
      return LoginGate::Outcome::refused;
    case FailureCause::permission:
    case FailureCause::no_lldpd:
      return fetched.own_name.empty() ? LoginGate::Outcome::untried : LoginGate::Outcome::accepted;
    default:
      return LoginGate::Outcome::untried;
  }
}

Fetched fetch_with_retries(const Target& target, unsigned retries) {
  for (unsigned attempt = 0;; ++attempt) {
    Fetched fetched = fetch(target);
    const std::optional<Failure>& failure = fetched.replies.front().failure;
    const auto pause = kRetryPause * (attempt + 1);
    if (!fetched.replies.front().gave_nothing() || !failure->retryable ||
        failure->cause == FailureCause::collector || attempt == retries ||
        target.time_left() < 2 * pause) {
      return fetched;
    }
    for (auto left = pause; left.count() > 0; left -= kPauseStep) {
      if (target.is_cancelled()) return fetched;
      std::this_thread::sleep_for(kPauseStep);
    }
  }
}

/// Absent where the credential is stopped. With `connects_first`, the device comes to the gate with
/// its handshake done. A long wait there would use up its time, so it then hangs up and starts
/// anew.
std::optional<Fetched> fetch_through_gate(Target& target, std::chrono::milliseconds time,
                                          GatePass& pass, bool connects_first) {
  constexpr std::chrono::milliseconds kLongestWaitConnected{5000};
  const auto attempt = [&] {
    target.deadline = std::chrono::steady_clock::now() + time;
    return target.is_cancelled() ? failed_fetch({}) : fetch_with_retries(target, target.retries);
  };
  if (connects_first) {
    target.may_log_in = [&pass, patience = std::min(time / 10, kLongestWaitConnected)] {
      return pass.enter(patience);
    };
    if (Fetched fetched = attempt(); !pass.was_kept_out()) return fetched;
  }
  return pass.enter() ? std::optional(attempt()) : std::nullopt;
}

bool starts_no_process(const PollTask& task) {
  return driver_of(task.entry->via) != nullptr;
}

/// Whether it may do better when fewer devices are polled at once.
bool ran_short(const Fetched& fetched) {
  return std::ranges::any_of(fetched.replies, [](const Reply& reply) {
    return reply.failure && reply.failure->cause == FailureCause::collector &&
           reply.failure->retryable;
  });
}

class FleetPoll {
 public:
  FleetPoll(const Plan& plan, std::vector<PollTask> tasks, const PollOptions& options,
            bool asked_before = false)
      : plan_(plan),
        options_(options),
        asked_before_(asked_before),
        own_names_(plan),
        tasks_(std::move(tasks)) {
    for (const PollTask& task : tasks_) {
      if (!credentials_.contains(task.entry)) {
        credentials_[task.entry] = load_credential(*task.entry);
      }
    }
    progress_.total = tasks_.size();
    // A rack that is off, or has another password, should not be all that a credential first meets.
    order_.resize(tasks_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::shuffle(order_.begin(), order_.end(), std::minstd_rand());
  }

  std::vector<DeviceReport> run() {
    const bool has_api = std::ranges::any_of(tasks_, starts_no_process);
    limits_ = fit_to_machine(options_.jobs != 0 ? options_.jobs
                             : has_api          ? kUsualApiJobs
                                                : kUsualJobs);
    std::vector<DeviceReport> reports(tasks_.size());
    // Devices for which this machine had no room are asked again, ever fewer at once.
    for (std::vector<size_t> waiting = order_; !waiting.empty();
         limits_.jobs = std::max(1U, limits_.jobs / 4)) {
      limits_.jobs = std::min<size_t>(limits_.jobs, waiting.size());
      std::vector<size_t> again;
      map_in_order<std::optional<DeviceReport>>(
          waiting.size(), limits_.jobs,
          [&](size_t turn, unsigned /*worker*/) {
            if (is_cancelled()) throw PollCancelled();
            return poll_device(tasks_[waiting[turn]]);
          },
          [&](size_t turn, std::optional<DeviceReport>&& report) {
            if (report) reports[waiting[turn]] = std::move(*report);
            if (!report) again.push_back(waiting[turn]);
          },
          waiting.size());  // so that no device waits for a slow one before it
      waiting = std::move(again);
    }
    if (is_cancelled()) throw PollCancelled();
    return reports;
  }

 private:
  bool is_cancelled() const { return options_.cancelled != nullptr && *options_.cancelled; }

  /// Entries with one user and password share a gate, as they share an account.
  Credential load_credential(const CollectEntry& entry) {
    Secrets secrets = load_secrets(entry);
    LoginGate& gate = entry.password.given() ? options_.logins->gate(entry.user, secrets.password)
                                             : key_gates_.emplace_back(LoginGate::Kind::key);
    return {std::move(secrets), &gate};
  }

  std::vector<TableKind> tables_called_for(const PollTask& task, Fetched& so_far,
                                           ReplyOrigin& origin) const {
    if (options_.where_open.empty()) return {};
    const std::lock_guard turn(parsing_turns());
    for (Reply& reply : so_far.replies) {
      if (reply.report || reply.gave_nothing() || reply.command.name.empty()) continue;
      reply.report = read_reply(reply, origin.get());
    }
    if (!may_leave_port_open(plan_, task.device, so_far.replies)) return {};
    if (task.entry->via == Via::snmp) so_far.replies.front().report.reset();  // more rows join it
    return options_.where_open;
  }

  Fetched fetch_device(const PollTask& task, const Credential& credential,
                       ReplyAllowance& allowance, ReplyOrigin& origin) {
    const Device& device = plan_.devices[task.device];
    std::unique_lock turn(usual_jobs_, std::defer_lock);
    if (options_.jobs == 0 && !starts_no_process(task)) turn.lock();
    LoginGate& gate = *credential.gate;
    if (options_.logins->was_refused(gate, device.name.str())) {
      return failed_fetch({FailureCause::login, "not tried again: it has refused this password"});
    }
    GatePass pass(gate);
    const auto slow_time = options_.slow_timeout.value_or(kSlowTimeouts * options_.timeout);
    const bool is_one_walk = task.is_walk() && task.entry->via == Via::exec;
    Target target{
        .device = device.name.str(),
        .address = address_of(plan_, task),
        .platform = platform_of(plan_, task),
        .entry = *task.entry,
        .secrets = credential.secrets,
        .max_reply = options_.max_reply,
        .wanted = asked_before_ ? Wanted{false, options_.on_demand, true}
                                : wanted_of(plan_, task, options_),
        .cancelled = options_.cancelled,
        .slow_time = slow_time,
        .retries = options_.retries,
        .may_take = [&](size_t bytes) { return allowance.take(bytes); },
        .on_login = [&] { pass.leave(LoginGate::Outcome::accepted); },
        .ssh_folder = &ssh_folder_,
        .more_tables = [&](Fetched& so_far) { return tables_called_for(task, so_far, origin); }};
    if (options_.save_to.empty() && !options_.inspect) {
      target.read_parsed = [&](const DeviceCommand& command, JsonValue reply) {
        return read_parsed_reply(command, reply, origin.get());
      };
    }
    const bool connects_first = starts_no_process(task) && !gate.is_stopped();
    if (connects_first) gate.await_turn_to_connect();
    std::optional<Fetched> fetched = fetch_through_gate(
        target, is_one_walk ? slow_time : options_.timeout, pass, connects_first);
    if (!fetched) {
      return failed_fetch(
          {FailureCause::login,
           fmt::format("not tried: {} devices in a row refused this login", gate.refusals())});
    }
    const LoginGate::Outcome outcome = login_outcome(*fetched);
    if (outcome == LoginGate::Outcome::refused && task.entry->password.given()) {
      options_.logins->note_refusal(gate, target.device);
    }
    pass.leave(outcome);
    return std::move(*fetched);
  }

  /// Absent where the device is to be asked again.
  std::optional<DeviceReport> poll_device(const PollTask& task) {
    const Credential& credential = credentials_.at(task.entry);
    const bool may_wait = limits_.jobs > 1;
    ReplyAllowance allowance(limits_, held_bytes_);
    ReplyOrigin first_read(plan_, task);
    Fetched fetched = fetch_device(task, credential, allowance, first_read);
    if (may_wait && ran_short(fetched)) return std::nullopt;
    if (task.is_walk()) recast_as_walk(fetched);
    const Origin& origin = first_read.get();
    const std::lock_guard turn(parsing_turns());
    ReadReplies read;
    try {
      read = read_own_replies(task, fetched, origin);
    } catch (const std::bad_alloc&) {
      if (may_wait) return std::nullopt;
      fetched = failed_fetch(shortage_failure("out of memory"));
      if (task.is_walk()) recast_as_walk(fetched);
      read = read_own_replies(task, fetched, origin);
    }
    if (!options_.save_to.empty() && !is_cancelled())
      save(fetched, read, credential.secrets, task.entry->user);
    if (options_.inspect) options_.inspect(fetched, read, credential.secrets);
    return finish(std::move(read.report));
  }

  void save(const Fetched& fetched, const ReadReplies& read, const Secrets& secrets,
            std::string_view user) const {
    if (!asked_before_) return save_replies(options_.save_to, fetched, read, secrets, user);
    save_more_replies(options_.save_to, fetched, read, options_.on_demand, secrets, user);
  }

  ReadReplies read_own_replies(const PollTask& task, Fetched& fetched, const Origin& origin) const {
    const Device& device = plan_.devices[task.device];
    ReadReplies read = read_replies(task.is_walk() ? task.walk : device.name, fetched, origin,
                                    credentials_.at(task.entry).secrets);
    if (own_names_.other_owner(task.device, read.report.own_name) == kNone) return read;
    const std::string reason =
        fmt::format("the device at {} calls itself {}; check the addresses and host names",
                    address_of(plan_, task), read.report.own_name.view());
    return discard_replies(device.name, {FailureCause::wrong_device, printable(reason)}, origin);
  }

  DeviceReport finish(DeviceReport report) {
    const std::lock_guard lock(guard_);
    intern_report(report, pool_);
    ++progress_.done;
    if (!main_status(report).has_rows()) ++progress_.failed;
    if (options_.progress) options_.progress(progress_);
    return report;
  }

  const Plan& plan_;
  const PollOptions& options_;
  const bool asked_before_;
  const OwnNames own_names_;
  std::deque<LoginGate> key_gates_;
  std::map<const CollectEntry*, Credential> credentials_;
  std::vector<PollTask> tasks_;
  std::vector<size_t> order_;
  PollLimits limits_;
  std::atomic<size_t> held_bytes_ = 0;
  Turns usual_jobs_{kUsualJobs};
  SshFolder ssh_folder_;

  std::mutex guard_;  // of all below
  TextPool pool_;
  PollProgress progress_;
};

std::vector<PollTask> tasks_for(const Plan& plan, const std::vector<DeviceId>& devices) {
  std::vector<PollTask> tasks;
  for (const DeviceId device : devices) {
    if (const auto* entry = collect_entry_for(plan, device)) tasks.push_back({device, entry});
  }
  return tasks;
}

}  // namespace

const CollectEntry* entry_matching(const Plan& plan, DeviceId device) {
  if (!plan.collect || plan.devices[device].absent) return nullptr;
  const uint32_t index = plan.collect->entry_of[device];
  if (index == kNone || plan.collect->entries[index].via == Via::none) return nullptr;
  return &plan.collect->entries[index];
}

const CollectEntry* collect_entry_for(const Plan& plan, DeviceId device) {
  const CollectEntry* entry = entry_matching(plan, device);
  if (entry == nullptr || !is_infiniband_switch(plan.devices[device])) return entry;
  // A managed one can tell of its management port.
  const bool has_ethernet =
      count_infiniband_cables(plan, device) < plan.devices[device].ports.size();
  return entry->via == Via::snmp && has_ethernet ? entry : nullptr;
}

void check_secrets(const Plan& plan, const std::vector<DeviceId>& devices) {
  std::set<const CollectEntry*> checked = {nullptr};
  for (const DeviceId device : devices) {
    const CollectEntry* entry = entry_matching(plan, device);
    if (checked.insert(entry).second) load_secrets(*entry);
  }
}

std::vector<DeviceReport> poll_devices(const Plan& plan, const std::vector<DeviceId>& devices,
                                       const PollOptions& options) {
  return FleetPoll(plan, tasks_for(plan, devices), options).run();
}

std::vector<DeviceReport> poll_walkers(const Plan& plan, const std::vector<SubnetWalker>& walkers,
                                       const PollOptions& options) {
  std::vector<PollTask> tasks;
  tasks.reserve(walkers.size());
  for (const auto& [device, entry, walk] : walkers) tasks.push_back({device, entry, walk});
  return FleetPoll(plan, std::move(tasks), options).run();
}

bool may_poll_for_more(const Plan& plan, const std::vector<DeviceId>& devices) {
  return !std::ranges::all_of(tasks_for(plan, devices), starts_no_process);
}

void poll_for_more(const Plan& plan, const std::vector<DeviceId>& devices,
                   const PollOptions& options, std::vector<DeviceReport>& reports) {
  std::map<Text, DeviceReport*> by_name;
  for (DeviceReport& report : reports) by_name[report.device] = &report;
  std::vector<DeviceId> asked;
  for (const DeviceId device : devices) {
    const CollectEntry* entry = collect_entry_for(plan, device);
    const auto report = by_name.find(plan.devices[device].name);
    if (entry == nullptr || report == by_name.end()) continue;
    const std::string_view platform = platform_of(plan, {device, entry});
    if (can_give_more(entry->via, platform.empty() ? report->second->platform.view() : platform,
                      options.where_open, *report->second)) {
      asked.push_back(device);
    }
  }
  if (asked.empty()) return;
  PollOptions again = options;
  again.health = false;
  again.on_demand = std::exchange(again.where_open, {});
  for (DeviceReport& more : FleetPoll(plan, tasks_for(plan, asked), again, true).run()) {
    DeviceReport& report = *by_name.at(more.device);
    take_more_tables(report, std::move(more), options.where_open);
  }
}

}  // namespace zaudit
