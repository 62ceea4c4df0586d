#pragma once

#include <map>
#include <string>

#include "tests/support/http_server.h"

namespace zaudit::testing {

/// A switch's command API. Any command that it has no reply to is invalid.
struct MockSwitch {
  /// By command. A reply that is no JSON object is text. On EOS, "COMMAND@2" is its revision 2.
  std::map<std::string, std::string, std::less<>> replies;
  bool forbids_all = false;
  // EOS
  bool knows_stop_on_error = true;
  std::string privileged;  // a command that needs `enable`
  std::string enable_password;

  /// As Arista's asynceapi reads the replies: with any failure, all results are an error's data.
  ServedReply eapi(const ServedRequest& request) const;
  /// As Cisco's NX-API CLI guide has it: up to ten commands with " ;" between them, an output each.
  ServedReply nxapi(const ServedRequest& request) const;
};

inline constexpr const char* kEosOptics = "show interfaces transceiver dom thresholds";

/// sw1, whose Ethernet1 is up and sees up1 of sw2.
MockSwitch healthy_eos();

}  // namespace zaudit::testing
