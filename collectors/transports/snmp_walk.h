#pragma once

#include <functional>

#include "collectors/transports/snmp_session.h"

namespace zaudit {

using SnmpNext = std::function<SnmpAnswer(const Oid& after, int count)>;

/// Walks what the formats need of an agent, into one reply of .snmprec text. A walk ends at a
/// repeated OID, and the reply is then marked as cut.
Fetched walk_agent(const Target& target, const SnmpNext& next);

}  // namespace zaudit
