#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace zaudit {

/// Keeps one credential from being refused so often that its account locks. Thread-safe.
class LoginGate {
 public:
  enum class Kind {
    /// Until it is accepted, and after any refusal, only as many logins run at once as may still
    /// be refused. Three refusals in a row stop it.
    password,
    /// It locks no account, so it stops only where ten devices refuse it and none has taken it.
    key,
  };
  enum class Outcome { accepted, refused, untried };

  explicit LoginGate(Kind kind) : kind_(kind) {}

  /// Waits until a login may be tried. False where the credential is stopped, or where
  /// `patience` runs out.
  bool enter(std::optional<std::chrono::milliseconds> patience = {});
  bool is_stopped() const;
  /// For those who connect before they enter. Handshakes that start together all end late, so they
  /// start one after the other for as long as a password is unproven.
  void await_turn_to_connect();
  /// Ends a login that enter allowed.
  void leave(Outcome outcome);
  unsigned refusals() const;

 private:
  bool is_spent() const;
  bool has_room() const;

  const Kind kind_;
  mutable std::mutex guard_;
  std::condition_variable changed_;
  unsigned running_ = 0;
  unsigned refusals_ = 0;  // since it was last accepted
  bool proven_ = false;
  std::chrono::steady_clock::time_point next_connection_;
};

/// One device's place at a gate. It is given up as soon as the login is taken, so that the first
/// devices' slow commands keep no other waiting.
class GatePass {
 public:
  explicit GatePass(LoginGate& gate) : gate_(gate) {}
  GatePass(const GatePass&) = delete;
  GatePass& operator=(const GatePass&) = delete;
  ~GatePass() { leave(LoginGate::Outcome::untried); }

  /// As LoginGate::enter. Once it has been true, it stays so.
  bool enter(std::optional<std::chrono::milliseconds> patience = {});
  void leave(LoginGate::Outcome outcome);
  bool was_kept_out() const { return state_ == State::kept_out; }

 private:
  enum class State { outside, kept_out, inside, through };

  LoginGate& gate_;
  State state_ = State::outside;
};

}  // namespace zaudit
