#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/lab/lab.h"

namespace zaudit::testing {

/// A lab whose devices can be reached by name from the auditor, through stock sshd and snmpd.
/// Its accounts and host names are mounted over /etc inside the machines alone.
class ManagedLab : public Lab {
 public:
  /// The user "audit" has this password and the key of `ssh_config`, and examples/sudoers. It is in
  /// no group that may use lldpcli. Root has the key.
  static constexpr const char* kPassword = "open sesame $1";
  static constexpr const char* kCommunity = "lab-community";
  /// Of the SNMPv3 user "audit", with SHA-256 and AES.
  static constexpr const char* kAuthPassphrase = "lab-auth-phrase";
  static constexpr const char* kPrivacyPassphrase = "lab-priv-phrase";

  explicit ManagedLab(std::vector<LabCable> cables);

  void start_sshd(const std::vector<std::string>& devices);
  /// With lldpd as its AgentX subagent.
  void start_snmpd(const std::vector<std::string>& devices);
  const LabDaemon& sshd(const std::string& device) const { return sshds_.at(device); }
  const LabDaemon& snmpd(const std::string& device) const { return snmpds_.at(device); }

  /// Runs zaudit in the auditor, with the secrets in PASSWORD, COMMUNITY, AUTH and PRIV.
  ProcessResult audit(std::vector<std::string> arguments,
                      std::vector<std::string> environment = {}) const;

 private:
  void write_accounts() const;

  std::map<std::string, LabDaemon> sshds_;
  std::map<std::string, LabDaemon> snmpds_;
};

}  // namespace zaudit::testing
