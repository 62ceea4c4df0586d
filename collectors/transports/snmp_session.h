#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collectors/transports/transport.h"

namespace zaudit {

using Oid = std::vector<uint32_t>;

struct SnmpVariable {
  Oid oid;
  std::string record;  // "OID|TYPE|VALUE", as in a .snmprec file; empty past the end of the MIB
};

struct SnmpAnswer {
  std::vector<SnmpVariable> variables;  // none where they did not fit into a packet
  std::optional<Failure> failure;
};

/// A conversation with one agent, v2c or v3 authPriv. Several may be held side by side. It reads
/// and writes none of net-snmp's configuration, MIBs or stored state.
class SnmpSession {
 public:
  explicit SnmpSession(const Target& target);
  ~SnmpSession();

  /// Call it once, first. Throws Error for an address or a setting that cannot be used.
  std::optional<Failure> open();
  /// GETBULK: up to `count` variables that follow `after`.
  SnmpAnswer next(const Oid& after, int count);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zaudit
