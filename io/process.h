#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <vector>

#include "io/file.h"

namespace zaudit {

struct ProcessRequest {
  std::vector<std::string> arguments;    // the program is found on PATH; no shell is involved
  std::vector<std::string> environment;  // NAME=value, laid over this process's own
  std::string directory;                 // empty for the current one
  std::string input;
  std::chrono::milliseconds timeout = std::chrono::minutes(2);
  size_t max_output = kMaxFileBytes;
  const std::atomic<bool>* cancelled = nullptr;
};

enum class ProcessEnd { exited, killed, not_started, timed_out, too_much_output, cancelled };

struct ProcessResult {
  ProcessEnd end = ProcessEnd::exited;
  int status = -1;  // the exit status, or the signal that killed it
  std::string out;
  std::string err;  // for not_started, the cause

  bool succeeded() const { return end == ProcessEnd::exited && status == 0; }
};

/// Runs a program in a session of its own, so that it cannot prompt on the terminal. Where it has
/// to be stopped, its children are stopped with it. Safe to call from several threads.
ProcessResult run_process(const ProcessRequest& request);

}  // namespace zaudit
