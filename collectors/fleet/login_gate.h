#pragma once

#include <condition_variable>
#include <mutex>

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

  /// Waits until a login may be tried. False where the credential is stopped.
  bool enter();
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
};

}  // namespace zaudit
