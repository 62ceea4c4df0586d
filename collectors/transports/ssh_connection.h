#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "collectors/transports/transport.h"
#include "io/temporary_folder.h"

namespace zaudit {

/// Runs commands on one device with the system's OpenSSH client, which never prompts.
class SshConnection {
 public:
  /// With `shared`, the connection stays open for further commands until this object goes.
  /// Throws Error for an address that is not safe to pass on.
  SshConnection(const Target& target, bool shared);
  SshConnection(const SshConnection&) = delete;
  SshConnection& operator=(const SshConnection&) = delete;
  ~SshConnection();

  ProcessResult run(const std::string& command, std::string input = "") const;
  /// What went wrong with ssh itself, as against the command that it ran.
  std::optional<Failure> failure_of(const ProcessResult& result) const;

 private:
  void forbid_prompts();
  const std::filesystem::path& private_folder();

  const Target& target_;
  std::string host_;
  std::vector<std::string> options_;
  std::vector<std::string> environment_;
  std::optional<TemporaryFolder> folder_;
  std::filesystem::path control_socket_;
};

}  // namespace zaudit
