#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "audit/cli/check_options.h"
#include "audit/cli/scope.h"
#include "audit/pipeline/soak.h"
#include "collectors/fleet/poller.h"

// What `run` adds for --acceptance and --soak.
namespace zaudit {

/// --soak, --interval and --record.
std::vector<Option> sign_off_options();

/// Makes an acceptance run or a soak write its record. `soak`, which may be null, is read only when
/// the record is written. Throws Error where --record is given for neither.
void ask_for_sign_off(const Arguments& arguments, const Soak* soak, CheckOptions& check);

struct SoakTimes {
  std::chrono::seconds duration;
  std::chrono::seconds interval;
};

/// Empty without --soak. Throws Error.
std::optional<SoakTimes> read_soak_times(const Arguments& arguments);

/// Polls until the duration lies between the end of the first sample and the start of the last.
/// Ctrl-C makes it throw PollCancelled.
void take_soak_samples(Soak& soak, SoakTimes times, const std::function<Snapshot()>& poll,
                       bool quiet);

}  // namespace zaudit
