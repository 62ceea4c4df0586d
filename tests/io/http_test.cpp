#include "io/http.h"

#include <future>

#include "tests/support/http_server.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

ServedReply echo_body(const ServedRequest& request) {
  return {.body = request.method + " " + request.body};
}

TEST_CASE("a request carries its headers, login and body") {
  const HttpServer server(echo_body);
  CHECK(http_request({.url = server.url() + "/a?b=c"}).body == "GET ");
  const HttpReply reply = http_request({.url = server.url(),
                                        .headers = {"Content-Type: application/json"},
                                        .body = "{}",
                                        .user = "audit",
                                        .password = "p:w"});
  CHECK(reply.succeeded());
  CHECK(reply.body == "POST {}");
  const std::vector<ServedRequest> seen = server.requests();
  REQUIRE(seen.size() == 2);
  CHECK(seen[0].query.at("b") == "c");
  CHECK(seen[1].header("content-type") == "application/json");
  CHECK(seen[1].has_login("audit", "p:w"));
}

TEST_CASE("a redirect is not followed") {
  const HttpServer server([](const ServedRequest&) {
    return ServedReply{.status = 302, .headers = {{"Location", "/elsewhere"}}};
  });
  const HttpReply reply = http_request({.url = server.url()});
  CHECK(reply.status == 302);
  CHECK_FALSE(reply.succeeded());
  CHECK(server.requests().size() == 1);
}

TEST_CASE("TLS is verified unless that is turned off") {
  const HttpServer server(echo_body, Scheme::https);
  const HttpServer other(echo_body, Scheme::https);
  CHECK(http_request({.url = server.url()}).end == HttpEnd::untrusted);
  CHECK(http_request({.url = server.url(), .ca_file = other.ca_file()}).end == HttpEnd::untrusted);
  CHECK(server.requests().empty());
  CHECK(http_request({.url = server.url(), .ca_file = server.ca_file()}).succeeded());
  CHECK(http_request({.url = server.url(), .verify_tls = false}).succeeded());
}

TEST_CASE("a reply is bounded in size and time, and can be cancelled") {
  std::promise<void> released;
  const HttpServer server([held = released.get_future().share()](const ServedRequest& request) {
    if (request.path == "/hang") held.wait();
    return ServedReply{.body = std::string(1000, 'x')};
  });
  CHECK(http_request({.url = server.url(), .max_reply = 1000}).succeeded());
  CHECK(http_request({.url = server.url(), .max_reply = 999}).end == HttpEnd::too_much_output);
  const std::string hanging = server.url() + "/hang";
  CHECK(http_request({.url = hanging, .timeout = std::chrono::milliseconds(50)}).end ==
        HttpEnd::timed_out);
  const std::atomic<bool> cancelled = true;
  CHECK(http_request({.url = hanging, .cancelled = &cancelled}).end == HttpEnd::cancelled);
  released.set_value();
}

TEST_CASE("what is not a plain HTTP request is not sent") {
  const Scratch scratch;
  const std::string file = scratch.write("file", "content");
  CHECK(http_request({.url = "file://" + file}).end == HttpEnd::unreachable);
  const HttpServer server(echo_body);
  CHECK_HAS(http_request({.url = server.url(), .headers = {"A: b\r\nC: d"}}).cause, "line break");
  CHECK(server.requests().empty());
}

}  // namespace
}  // namespace zaudit::testing
