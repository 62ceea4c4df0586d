#include "audit/web/guards.h"

#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

using HeaderMap = std::map<std::string, std::string>;

/// 0 where the request is let through. The headers outrank those of an ordinary local request.
int guard_status(const std::string& method, HeaderMap headers, std::string_view token = "") {
  headers.insert(
      {{"host", "127.0.0.1:8080"}, {"content-type", "application/json"}, {"content-length", "2"}});
  const auto refusal = refusal_of({.method = method, .path = "/", .headers = headers}, token);
  return refusal ? refusal->status : 0;
}

TEST_CASE("--listen takes a host, a port or both") {
  const ListenAddress defaults{"127.0.0.1", 8080};
  for (const auto& [text, host, port] :
       std::vector<std::tuple<std::string, std::string, int>>{{"0.0.0.0:80", "0.0.0.0", 80},
                                                              {"9000", "127.0.0.1", 9000},
                                                              {":9000", "127.0.0.1", 9000},
                                                              {"localhost", "localhost", 8080},
                                                              {"[::1]:0", "::1", 0},
                                                              {"[::]", "::", 8080},
                                                              {"::1", "::1", 8080}}) {
    INFO(text);
    CHECK(parse_listen_address(text, defaults).host == host);
    CHECK(parse_listen_address(text, defaults).port == port);
  }
  for (const char* text : {"host:", "host:http", "host:65536", "-1"}) {
    CHECK_HAS(error_of([&] { parse_listen_address(text, defaults); }), "expected HOST:PORT");
  }
}

TEST_CASE("only loopback addresses and localhost count as loopback") {
  for (const char* host : {"127.0.0.1", "127.8.9.1", "::1", "LocalHost"}) CHECK(is_loopback(host));
  for (const char* host :
       {"", "0.0.0.0", "::", "192.0.2.1", "127.0.0.1.example", "localhost.example"}) {
    CHECK_FALSE(is_loopback(host));
  }
}

TEST_CASE("without a token, the server answers only under a local name") {
  CHECK(guard_status("GET", {}) == 0);
  CHECK(guard_status("GET", {{"host", "localhost"}}) == 0);
  CHECK(guard_status("GET", {{"host", "[::1]:8080"}}) == 0);
  CHECK(guard_status("GET", {{"host", "other.example:8080"}}) == 403);
  CHECK(guard_status("GET", {{"host", ""}}) == 403);
}

TEST_CASE("a token is taken as a bearer token or as any user's password") {
  const auto status = [](const std::string& authorization) {
    return guard_status("GET", {{"host", "audit.example"}, {"authorization", authorization}},
                        "secret");
  };
  CHECK(status("Bearer secret") == 0);
  CHECK(status("Basic OnNlY3JldA==") == 0);  // ":secret"
  CHECK(status("basic bWU6c2VjcmV0") == 0);  // "me:secret"
  for (const char* wrong : {"", "Bearer", "Bearer secre", "Bearer secrets", "Digest secret",
                            "Basic c2VjcmV0", "Basic c2VjcmV0Og==", "Basic ?"}) {
    CHECK_MESSAGE(status(wrong) == 401, std::string(wrong));
  }
}

TEST_CASE("a POST must be small JSON from this site") {
  for (const auto& [headers, status] : std::vector<std::pair<HeaderMap, int>>{
           {{}, 0},
           {{{"origin", "http://127.0.0.1:8080"}}, 0},
           {{{"origin", "https://proxy.example"}, {"sec-fetch-site", "same-origin"}}, 0},
           {{{"content-type", "Application/JSON; charset=utf-8"}}, 0},
           {{{"origin", "http://other.example"}}, 403},
           {{{"origin", "http://127.0.0.1:8081"}}, 403},
           {{{"origin", "null"}}, 403},
           {{{"sec-fetch-site", "same-site"}}, 403},
           {{{"content-type", "text/plain; application/json"}}, 415},
           {{{"content-length", ""}}, 411},
           {{{"transfer-encoding", "chunked"}}, 411},
           {{{"content-encoding", "gzip"}}, 411},
           {{{"content-length", "-1"}}, 413},
           {{{"content-length", "300000"}}, 413}}) {
    INFO((headers.empty() ? "" : headers.begin()->second));
    CHECK(guard_status("POST", headers) == status);
  }
  CHECK(guard_status("OPTIONS", {}) == 405);
}

TEST_CASE("the rate limit allows a burst, and then one each interval") {
  using std::chrono::seconds;
  RateLimit limit(2, seconds(3));
  const auto wait_at = [&](int second) {
    return limit.admit(RateLimit::Clock::time_point(seconds(second))).count();
  };
  const std::vector<int64_t> waits{wait_at(10), wait_at(10), wait_at(10), wait_at(12), wait_at(13),
                                   wait_at(13), wait_at(99), wait_at(99), wait_at(99)};
  CHECK(waits == std::vector<int64_t>{0, 0, 3, 1, 0, 3, 0, 0, 3});
}

}  // namespace
}  // namespace zaudit::testing
