#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "collectors/fleet/login_gate.h"

namespace zaudit {

/// What has become of each password, from poll to poll. Thread-safe.
class Logins {
 public:
  /// The gate lasts as long as this object does.
  LoginGate& gate(const std::string& user, const std::string& password) {
    const std::lock_guard lock(guard_);
    return gates_.try_emplace({user, password}, LoginGate::Kind::password).first->second;
  }

  void note_refusal(const LoginGate& gate, const std::string& device) {
    const std::lock_guard lock(guard_);
    refusals_.emplace(&gate, device);
  }

  bool was_refused(const LoginGate& gate, const std::string& device) const {
    const std::lock_guard lock(guard_);
    return refusals_.contains({&gate, device});
  }

 private:
  mutable std::mutex guard_;
  std::map<std::pair<std::string, std::string>, LoginGate> gates_;
  std::set<std::pair<const LoginGate*, std::string>> refusals_;
};

}  // namespace zaudit
