#include "audit/cli/interrupts.h"

#include <algorithm>
#include <thread>

namespace zaudit {
namespace {

std::atomic<bool> interrupt_arrived = false;

}  // namespace

Interrupts::Interrupts() {
  interrupt_arrived = false;
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt_arrived = true; };
  action.sa_flags = SA_RESTART;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &before_[i]);
    const bool under_nohup = kSignals[i] == SIGHUP && before_[i].sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(kSignals[i], &action, nullptr);
  }
}

Interrupts::~Interrupts() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
}

std::atomic<bool>& Interrupts::flag() const {
  return interrupt_arrived;
}

bool Interrupts::sleep_until(std::chrono::steady_clock::time_point time) const {
  constexpr std::chrono::milliseconds kStep{50};
  using Clock = std::chrono::steady_clock;
  while (!interrupt_arrived && Clock::now() < time) {
    std::this_thread::sleep_until(std::min(time, Clock::now() + kStep));
  }
  return !interrupt_arrived;
}

}  // namespace zaudit
