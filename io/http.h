#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <vector>

#include "io/file.h"

namespace zaudit {

struct HttpRequest {
  std::string url;                   // http or https
  std::vector<std::string> headers;  // "Accept: application/json"
  std::string body;                  // with one, the request is a POST
  std::string user;                  // for basic authentication
  std::string password;
  std::string ca_file;  // empty for the system's authorities
  bool verify_tls = true;
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  size_t max_reply = kMaxFileBytes;
  const std::atomic<bool>* cancelled = nullptr;
};

enum class HttpEnd { answered, unreachable, untrusted, timed_out, too_much_output, cancelled };

struct HttpReply {
  HttpEnd end = HttpEnd::answered;
  int status = 0;
  std::string body;
  std::string cause;  // where it was not answered; it holds no secret

  bool succeeded() const { return end == HttpEnd::answered && status / 100 == 2; }
};

/// Follows no redirect, so that a secret goes only where it was sent. Safe from several threads.
HttpReply http_request(const HttpRequest& request);

}  // namespace zaudit
