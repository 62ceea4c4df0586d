#pragma once

#include "io/json_output.h"
#include "model/results/audit_result.h"

// The pieces of the JSON report, for whatever else shows them.
namespace zaudit {

/// A device has no "port".
Json endpoint_json(const Endpoint& end);
Json link_json(const Link& link);
Json counts_json(const CableCounts& counts);
Json coverage_json(const AuditResult& result);
/// Null for 0.
Json time_json(Timestamp time);
/// In seconds; null where there is no evidence.
Json evidence_age_json(const AuditResult& result);

}  // namespace zaudit
