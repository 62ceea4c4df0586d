#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "collectors/platforms/driver.h"
#include "collectors/transports/failure.h"
#include "io/process.h"
#include "model/observed/device_report.h"
#include "model/plan/collect_settings.h"

// A transport fetches a device's replies as bytes. It reads none of them.
namespace zaudit {

/// The values of an entry's secrets.
struct Secrets {
  std::string password;
  std::string community;
  std::string privacy_password;
  std::string enable_password;
};

class SshFolder;
struct Fetched;

std::chrono::milliseconds time_until(Deadline deadline);

/// One attempt on one device.
struct Target {
  std::string device;
  std::string address;        // as the plan gives it, and not yet checked
  std::string_view platform;  // empty where the plan does not say
  const CollectEntry& entry;
  const Secrets& secrets;
  Deadline deadline;  // for the login, and the commands that are always sent
  size_t max_reply = kMaxFileBytes;
  Wanted wanted;
  const std::atomic<bool>* cancelled = nullptr;
  std::chrono::seconds slow_time{180};  // for all other commands together
  unsigned retries = 0;
  /// Asked before reply bytes are kept. Where it refuses, the reply fails as a shortage.
  std::function<bool(size_t bytes)> may_take;
  /// Asked by an API once it is connected, before each request. Where it refuses, nothing is sent.
  std::function<bool()> may_log_in;
  /// Called as soon as the device is known to have taken the login, perhaps more than once.
  std::function<void()> on_login = [] {};
  SshFolder* ssh_folder = nullptr;
  /// For a transport that can ask on over the same connection: the further tables that the first
  /// replies call for.
  std::function<std::vector<TableKind>(Fetched& so_far)> more_tables;
  /// For a transport that parses a batch of replies. Where this gives a report, the reply needs no
  /// bytes.
  std::function<std::optional<DeviceReport>(const DeviceCommand&, JsonValue)> read_parsed;

  std::chrono::milliseconds time_left() const { return time_until(deadline); }
  bool is_cancelled() const { return cancelled != nullptr && *cancelled; }
};

/// Times one device's commands. The slow ones have their own time, from the first of them on.
class CommandClock {
 public:
  explicit CommandClock(const Target& target) : target_(target) {}

  /// To be called as the command is sent.
  Deadline deadline_for(const DeviceCommand& command);
  /// Since then.
  double seconds() const;

 private:
  const Target& target_;
  Deadline started_;
  std::optional<Deadline> slow_deadline_;
};

struct Reply {
  DeviceCommand command;  // with no name where it asks for no table
  std::string bytes;
  std::optional<Failure> failure;  // with one, the bytes are what came before it
  double seconds = 0;
  std::optional<DeviceReport> report;  // where it was read while the device was still being asked

  bool gave_nothing() const { return failure && bytes.empty(); }
};

/// The first reply is the neighbour table's. The device has failed if that one gave nothing.
struct Fetched {
  std::vector<Reply> replies;
  std::string own_name;  // where the transport can ask for it
  std::string platform;  // where the transport has found it out
};

/// A device that gave nothing.
Fetched failed_fetch(Failure failure);
Failure too_large_failure(const Target& target);
/// For a command that an earlier one's failure has kept from being sent.
Failure unsent_failure(const Failure& earlier);
/// Whether a refusal only says that the command's table is empty.
bool says_no_rows(const DeviceCommand& command, std::string_view complaint);
/// Why a program was stopped or never ran. Empty where it exited, with any status.
std::optional<Failure> process_failure(const Target& target, std::string_view program,
                                       const ProcessResult& result);

// Each is safe from several threads. Error is thrown for what cannot even be tried.
Fetched fetch_by_ssh(const Target& target);
Fetched fetch_by_snmp(const Target& target);
Fetched fetch_by_api(const Target& target);
Fetched fetch_by_exec(const Target& target);
Fetched fetch_by_redfish(const Target& target);

/// Uses the transport that the target's entry names. What that throws becomes a failure.
Fetched fetch(const Target& target);

}  // namespace zaudit
