#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>

namespace zaudit {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP raise a flag and do not end the program, so that it
/// can clean up first. There is one at a time.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  std::atomic<bool>& flag() const;
  /// False where it was interrupted.
  bool sleep_until(std::chrono::steady_clock::time_point time) const;

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace zaudit
