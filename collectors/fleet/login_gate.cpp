#include "collectors/fleet/login_gate.h"

namespace zaudit {
namespace {

constexpr unsigned kPasswordRefusals = 3;
constexpr unsigned kKeyRefusals = 10;

}  // namespace

bool LoginGate::is_spent() const {
  return kind_ == Kind::password ? refusals_ >= kPasswordRefusals
                                 : refusals_ >= kKeyRefusals && !proven_;
}

bool LoginGate::has_room() const {
  if (kind_ == Kind::key) return !is_spent();
  return (proven_ && refusals_ == 0) || running_ + refusals_ < kPasswordRefusals;
}

bool LoginGate::enter() {
  std::unique_lock lock(guard_);
  // Refusals come back sooner than tables do, so a login that is still running may yet clear them.
  changed_.wait(lock, [&] { return has_room() || running_ == 0; });
  if (is_spent()) return false;
  ++running_;
  return true;
}

void LoginGate::leave(Outcome outcome) {
  const std::lock_guard lock(guard_);
  --running_;
  if (outcome == Outcome::refused) ++refusals_;
  if (outcome == Outcome::accepted) {
    refusals_ = 0;
    proven_ = true;
  }
  changed_.notify_all();
}

unsigned LoginGate::refusals() const {
  const std::lock_guard lock(guard_);
  return refusals_;
}

}  // namespace zaudit
