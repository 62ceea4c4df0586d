#pragma once

#include "audit/report/page_printer.h"
#include "audit/report/report.h"

namespace zaudit {

/// The findings rule by rule, the gravest first. A rule with many is summarised.
void print_findings(const Report& report, PagePrinter& page);

}  // namespace zaudit
