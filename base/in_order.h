#pragma once

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

namespace zaudit {

/// Runs work(index, worker) for each index below `count` on `jobs` threads, and gives the results
/// to `take` on the caller's thread in the order of their indexes. Each thread runs at most `lead`
/// results ahead of that. An exception from either function stops the work and reaches the caller.
template <class Result>
void map_in_order(size_t count, unsigned jobs, const std::function<Result(size_t, unsigned)>& work,
                  const std::function<void(size_t, Result&&)>& take, size_t lead = 16) {
  if (jobs <= 1 || count <= 1) {
    for (size_t i = 0; i < count; ++i) take(i, work(i, 0));
    return;
  }
  std::vector<std::optional<Result>> waiting(std::min(count, lead * jobs));
  std::mutex mutex;
  std::condition_variable changed;
  size_t started = 0;
  size_t taken = 0;
  std::exception_ptr failure;

  const auto guarded = [&](const auto& loop) {
    try {
      loop();
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
      changed.notify_all();
    }
  };
  const auto produce = [&](unsigned worker) {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock,
                   [&] { return failure || started == count || started < taken + waiting.size(); });
      if (failure || started == count) return;
      const size_t index = started++;
      lock.unlock();
      Result result = work(index, worker);
      lock.lock();
      waiting[index % waiting.size()] = std::move(result);
      // Waking the caller costs more than a small piece of work, so it gets several at once.
      const bool is_due = started == count || 2 * (started - taken) >= waiting.size();
      if (is_due && waiting[taken % waiting.size()]) changed.notify_all();
    }
  };
  const auto consume = [&] {
    for (size_t index = 0; index < count; ++index) {
      std::unique_lock lock(mutex);
      auto& slot = waiting[index % waiting.size()];
      changed.wait(lock, [&] { return failure || slot; });
      if (failure) return;
      Result result = std::move(*slot);
      slot.reset();
      ++taken;
      lock.unlock();
      changed.notify_all();
      take(index, std::move(result));
    }
  };
  {
    std::vector<std::jthread> threads;
    guarded([&] {
      for (unsigned worker = 0; worker < std::min<size_t>(jobs, count); ++worker) {
        try {
          threads.emplace_back([&, worker] { guarded([&] { produce(worker); }); });
        } catch (const std::system_error&) {
          break;  // the threads that the system allows do all the work
        }
      }
      if (!threads.empty()) return consume();
      for (size_t i = 0; i < count; ++i) take(i, work(i, 0));
    });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace zaudit
