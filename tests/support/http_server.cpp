#include "tests/support/http_server.h"

#include <httplib.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "base/strings.h"
#include "tests/support/child_order.h"

namespace zaudit::testing {
namespace {

std::unique_ptr<httplib::Server> make_tls_server(const Scratch& folder) {
  make_certificate(folder);
  return std::make_unique<httplib::SSLServer>((folder / "certificate.pem").c_str(),
                                              (folder / "key.pem").c_str());
}

ServedRequest served_request(const httplib::Request& from) {
  ServedRequest request{.method = from.method,
                        .target = from.target,
                        .path = from.path,
                        .query = {from.params.begin(), from.params.end()},
                        .body = from.body,
                        .client_port = from.remote_port};
  for (const auto& [name, value] : from.headers) request.headers[lower(name)] = value;
  return request;
}

}  // namespace

void make_certificate(const Scratch& folder) {
  const ProcessResult made =
      run_process({.arguments = {"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                 "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2", "-subj",
                                 "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                                 "key.pem", "-out", "certificate.pem"},
                   .directory = folder.path()});
  REQUIRE_MESSAGE(made.succeeded(), "openssl: ", made.err);
}

std::string ServedRequest::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

bool ServedRequest::has_login(const std::string& user, const std::string& password) const {
  return header("authorization") ==
         httplib::make_basic_authentication_header(user, password).second;
}

struct HttpServer::State {
  Scratch folder;
  Scheme scheme = Scheme::http;
  int port = 0;
  std::unique_ptr<httplib::Server> server;
  std::thread listener;
  std::mutex guard;
  std::vector<ServedRequest> requests;
};

HttpServer::HttpServer(Handler handler, Scheme scheme) : state_(std::make_unique<State>()) {
  std::signal(SIGPIPE, SIG_IGN);
  State& state = *state_;
  state.scheme = scheme;
  state.server =
      scheme == Scheme::https ? make_tls_server(state.folder) : std::make_unique<httplib::Server>();
  const auto answer = [&state, handler = std::move(handler)](const httplib::Request& from,
                                                             httplib::Response& to) {
    const ServedRequest request = served_request(from);
    {
      const std::lock_guard lock(state.guard);
      state.requests.push_back(request);
    }
    order_through_child();
    const ServedReply reply = handler(request);
    order_through_child();
    to.status = reply.status;
    for (const auto& [name, value] : reply.headers) to.set_header(name, value);
    to.set_content(reply.body, reply.content_type);
  };
  state.server->Get(".*", answer).Post(".*", answer).Delete(".*", answer).set_tcp_nodelay(true);
  state.port = state.server->bind_to_any_port("127.0.0.1");
  REQUIRE(state.port > 0);
  state.listener = std::thread([&state] { state.server->listen_after_bind(); });
  // A server that is not yet running cannot be stopped.
  while (!state.server->is_running()) std::this_thread::yield();
}

HttpServer::~HttpServer() {
  state_->server->stop();
  state_->listener.join();
}

int HttpServer::port() const {
  return state_->port;
}

std::string HttpServer::url() const {
  return std::string(state_->scheme == Scheme::https ? "https" : "http") +
         "://127.0.0.1:" + std::to_string(port());
}

std::string HttpServer::ca_file() const {
  return state_->folder / "certificate.pem";
}

std::vector<ServedRequest> HttpServer::requests() const {
  const std::lock_guard lock(state_->guard);
  return state_->requests;
}

}  // namespace zaudit::testing
