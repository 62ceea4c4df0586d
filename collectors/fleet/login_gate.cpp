#include "collectors/fleet/login_gate.h"

#include <algorithm>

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

bool LoginGate::enter(std::optional<std::chrono::milliseconds> patience) {
  std::unique_lock lock(guard_);
  // Refusals come back sooner than tables do, so a login that is still running may yet clear them.
  const auto is_decided = [&] { return has_room() || running_ == 0; };
  if (patience && !changed_.wait_for(lock, *patience, is_decided)) return false;
  changed_.wait(lock, is_decided);
  if (is_spent()) return false;
  ++running_;
  return true;
}

bool LoginGate::is_stopped() const {
  const std::lock_guard lock(guard_);
  return is_spent() && running_ == 0;
}

void LoginGate::await_turn_to_connect() {
  constexpr std::chrono::milliseconds kGap{3};  // about the CPU time of a handshake
  std::unique_lock lock(guard_);
  if (kind_ == Kind::key || proven_) return;
  const auto turn = std::max(next_connection_, std::chrono::steady_clock::now());
  next_connection_ = turn + kGap;
  changed_.wait_until(lock, turn, [&] { return proven_; });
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

bool GatePass::enter(std::optional<std::chrono::milliseconds> patience) {
  if (state_ < State::inside) state_ = gate_.enter(patience) ? State::inside : State::kept_out;
  return !was_kept_out();
}

void GatePass::leave(LoginGate::Outcome outcome) {
  if (state_ != State::inside) return;
  state_ = State::through;
  gate_.leave(outcome);
}

}  // namespace zaudit
