#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "io/process.h"

namespace zaudit::testing {

/// Network, host name, mount and process namespaces with their own /run, /sys and /proc. They have
/// no name on the real machine, and vanish with every process in them when this object does, or
/// when the test program dies.
class LabMachine {
 public:
  /// Throws Error where the kernel refuses.
  explicit LabMachine(const std::string& host_name);
  LabMachine(const LabMachine&) = delete;
  LabMachine& operator=(const LabMachine&) = delete;
  ~LabMachine();

  /// Its first process, by which `ip ... netns PID` names it.
  pid_t pid() const { return pid_; }
  /// The arguments that run a program inside it. An empty directory means /.
  std::vector<std::string> command(const std::vector<std::string>& arguments,
                                   const std::string& directory = "") const;

 private:
  pid_t pid_ = -1;
  Descriptor lifeline_;
};

/// Asks until the answer is yes. Returns false after two minutes.
bool eventually(const std::function<bool()>& condition);

}  // namespace zaudit::testing
