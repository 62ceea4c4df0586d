#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace zaudit {

/// Lets so many threads do a thing at once. A std::lock_guard holds one turn.
class Turns {
 public:
  explicit Turns(unsigned count) : free_(count) {}

  void lock() {
    std::unique_lock lock(guard_);
    freed_.wait(lock, [&] { return free_ > 0; });
    --free_;
  }
  void unlock() {
    const std::lock_guard lock(guard_);
    ++free_;
    freed_.notify_one();
  }

 private:
  std::mutex guard_;
  std::condition_variable freed_;
  unsigned free_;
};

/// A parsed tree takes many times the memory of its text, so few of a poll's threads may hold one.
/// One more than there are cores keeps those busy while a turn is handed on.
inline Turns& parsing_turns() {
  static Turns turns(std::clamp(std::thread::hardware_concurrency() + 1, 2U, 8U));
  return turns;
}

}  // namespace zaudit
