#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/error.h"
#include "collectors/fleet/logins.h"
#include "model/observed/device_report.h"
#include "model/plan/plan.h"

namespace zaudit {

struct CollectEntry;

struct PollProgress {
  size_t done = 0;
  size_t failed = 0;  // of those that are done
  size_t total = 0;
};

struct Fetched;
struct ReadReplies;
struct Secrets;

/// How many devices are polled at once, where nobody says. A request to an API costs no process.
constexpr unsigned kUsualJobs = 64;
constexpr unsigned kUsualApiJobs = 256;
/// The slow commands' time, as a multiple of the timeout, where nobody says.
constexpr int kSlowTimeouts = 3;

struct PollOptions {
  unsigned jobs = 0;                 // 0 for the usual. It is lowered to fit the machine's limits
  std::chrono::seconds timeout{60};  // for one device's quick commands, its retries included
  std::optional<std::chrono::seconds> slow_timeout;  // for its other commands together
  unsigned retries = 1;
  size_t max_reply = size_t{64} << 20;
  bool health = true;                 // off to skip the slow commands for optics and counters
  bool walk_subnets = true;           // for poll_fabric
  std::vector<TableKind> on_demand;   // tables that are asked for only where they are named here
  std::vector<TableKind> where_open;  // those that are, where LLDP leaves a port open
  std::filesystem::path save_to;      // empty to keep no raw replies
  const std::atomic<bool>* cancelled = nullptr;
  /// Called after each device, from the poller's threads but one call at a time.
  std::function<void(const PollProgress&)> progress;
  /// Called with each device's replies, from the poller's threads.
  std::function<void(const Fetched&, const ReadReplies&, const Secrets&)> inspect;
  /// Shared by the copies of these options, so that no later poll tries a refused password again.
  std::shared_ptr<Logins> logins = std::make_shared<Logins>();
};

/// Thrown once PollOptions::cancelled is set and every child process has ended.
class PollCancelled : public Error {
 public:
  PollCancelled() : Error("interrupted; nothing was stored") {}
};

/// The first entry of the plan's `collect` list that matches a device. Null where there is none,
/// it says `none`, or the device is marked absent.
const CollectEntry* entry_matching(const Plan& plan, DeviceId device);
/// As entry_matching, for a device that is contacted itself, which an InfiniBand switch is not.
const CollectEntry* collect_entry_for(const Plan& plan, DeviceId device);

/// Throws Error where a secret or a file that these devices' entries name is missing.
void check_secrets(const Plan& plan, const std::vector<DeviceId>& devices);

/// Asks these devices side by side, and gives a report for each that has an entry, in their order.
/// A device that fails gives a report that says why. Throws Error, before it contacts any, where a
/// secret is missing. It uses no database and prints nothing; several polls may run at once.
std::vector<DeviceReport> poll_devices(const Plan& plan, const std::vector<DeviceId>& devices,
                                       const PollOptions& options = {});

/// False where poll_for_more would leave out all of these.
bool may_poll_for_more(const Plan& plan, const std::vector<DeviceId>& devices);
/// Asks these devices for the tables of `where_open`, and adds those to their reports. It leaves
/// out each that has no command for them, and each that is polled by an API.
void poll_for_more(const Plan& plan, const std::vector<DeviceId>& devices,
                   const PollOptions& options, std::vector<DeviceReport>& reports);

/// One who can walk an InfiniBand subnet: a host, or the machine or program of a switch's entry.
struct SubnetWalker {
  DeviceId device = kNone;
  const CollectEntry* entry = nullptr;
  Text walk;  // the name that its report gets
};

/// As poll_devices. Each report has only the dump, or why there is none, and its counters.
std::vector<DeviceReport> poll_walkers(const Plan& plan, const std::vector<SubnetWalker>& walkers,
                                       const PollOptions& options);

}  // namespace zaudit
