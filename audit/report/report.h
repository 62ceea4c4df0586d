#pragma once

#include <ostream>

#include "model/audit_result.h"
#include "rules/resolve/fabric.h"

namespace zaudit {

/// What every writer is given.
struct Report {
  const Plan& plan;
  const Snapshot& snapshot;
  const Fabric& fabric;
  const AuditResult& result;
  bool colour = false;
  bool every_finding = false;  // the text lists them all, where it would summarise
};

void write_text(const Report& report, std::ostream& out);
void write_json(const Report& report, std::ostream& out);

}  // namespace zaudit
