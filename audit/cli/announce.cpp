#include <fmt/format.h>

#include <csignal>

#include "audit/cli/command.h"
#include "audit/cli/terminal.h"
#include "audit/version.h"
#include "collectors/host/announcing.h"

namespace zaudit {
namespace {

constexpr int64_t kLongestInterval = 3600;

/// Blocks the signals that end the command, so that it can withdraw first.
sigset_t hold_ending_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // nohup ignores it
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

Exit run_announce(const Arguments& arguments) {
  const int64_t interval = *arguments.seconds("--interval");
  if (interval < 1 || interval > kLongestInterval) {
    throw Error(fmt::format("--interval takes from 1 second to 1 hour, not \"{}\"",
                            arguments.text("--interval")));
  }
  const int64_t duration = arguments.seconds("--for").value_or(INT64_MAX);
  const std::string name = arguments.text("--device");
  Announcer announcer(
      {.host_name = name.empty() ? own_host_name() : name,
       .system_description = fmt::format("Linux, announced by zaudit {}", version()),
       .ports = arguments.list("--port"),
       .interval = interval,
       .note = arguments.has("--quiet") ? +[](std::string_view) {} : print_note});
  const sigset_t ending = hold_ending_signals();
  constexpr timespec kSecond{.tv_sec = 1};
  for (int64_t second = 0; second < duration; ++second) {
    announcer.tick();
    if (sigtimedwait(&ending, nullptr, &kSecond) > 0) break;
  }
  return Exit::pass;
}

}  // namespace

Command announce_command() {
  return {"announce",
          "Send LLDP from a host that has no lldpd, until it is stopped",
          {{.name = "--device",
            .value = "NAME",
            .help = "The name to announce (default: the host name)"},
           {.name = "--port", .value = "PATTERN", .help = "Only on these ports", .many = true},
           {.name = "--interval",
            .value = "SECONDS",
            .help = "The time between frames",
            .fallback = "30"},
           {.name = "--for", .value = "DURATION", .help = "Withdraw and exit after this long"},
           {.name = "--quiet", .help = "Do not list the ports"}},
          run_announce};
}

}  // namespace zaudit
