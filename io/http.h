#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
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
  /// Asked before each block of the reply is kept. Once it refuses, the reply is only counted, to
  /// tell a lack of memory from a reply that is too large.
  std::function<bool(size_t bytes)> may_take;
  /// Asked once there is a connection. It may wait; where it refuses, the request is cancelled.
  std::function<bool()> may_send;
  std::string method;  // where it is neither GET nor POST
};

enum class HttpEnd {
  answered,
  unreachable,
  untrusted,
  no_resources,  // this machine lacks files or memory
  timed_out,
  too_much_output,
  cancelled,
};

struct HttpReply {
  HttpEnd end = HttpEnd::answered;
  int status = 0;
  std::string body;
  std::string cause;                           // where it was not answered; it holds no secret
  std::map<std::string, std::string> headers;  // by name, in lower case

  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
  bool succeeded() const { return end == HttpEnd::answered && status / 100 == 2; }
};

/// Keeps its connection open from one request to the next. It follows no redirect, so that a secret
/// goes only where it was sent. Several threads may each have their own.
class HttpConnection {
 public:
  HttpReply request(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> curl_{nullptr, nullptr};
};

inline HttpReply http_request(const HttpRequest& request) {
  return HttpConnection().request(request);
}

}  // namespace zaudit
