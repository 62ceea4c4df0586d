#pragma once

#include "audit/web/guards.h"
#include "audit/web/recheck.h"

namespace zaudit {

/// The page, the JSON API and the metrics. Thread-safe.
class Site {
 public:
  /// Without a rechecker, no device is ever contacted.
  Site(LiveAudit& audit, Rechecker* rechecker) : audit_(audit), rechecker_(rechecker) {}

  /// A failure is a reply too.
  WebReply answer(const WebRequest& request);

 private:
  WebReply show(const WebRequest& request);
  WebReply recheck(const WebRequest& request);

  LiveAudit& audit_;
  Rechecker* rechecker_;
  RateLimit rechecks_{6, std::chrono::seconds(3)};
};

}  // namespace zaudit
