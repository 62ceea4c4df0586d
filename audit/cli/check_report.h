#pragma once

#include "audit/cli/check_options.h"
#include "audit/pipeline/check.h"

// From a stored snapshot to its outputs and exit status.
namespace zaudit {

Exit exit_for(Verdict verdict);

/// Writes the outputs of a stored snapshot's check, records the run where the database may be
/// written, and posts the changes.
Exit report_check(const CheckOptions& check, CheckResult& checked, Database& database);

/// report_check of check_snapshot.
Exit check_and_report(const CheckOptions& check, const Plan& plan, const Snapshot& snapshot,
                      Database& database);

}  // namespace zaudit
