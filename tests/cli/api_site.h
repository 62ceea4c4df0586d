#pragma once

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <set>

#include "base/strings.h"
#include "tests/support/http_server.h"
#include "tests/support/testing.h"

namespace zaudit::testing {

/// sw1, with one cable, behind a server that can keep one command's reply back.
class ApiSite : public Scratch {
 public:
  ApiSite(std::string via, HttpServer::Handler handler, std::string hanging = "")
      : via_(std::move(via)),
        hanging_(std::move(hanging)),
        server_(
            [this, handler = std::move(handler)](const ServedRequest& request) {
              std::unique_lock lock(guard_);
              if (!hanging_.empty() && contains(request.body, hanging_)) {
                ended_.wait(lock, [&] { return hanging_.empty(); });
              }
              return handler(request);
            },
            Scheme::https) {}
  ApiSite(const ApiSite&) = delete;
  ApiSite& operator=(const ApiSite&) = delete;
  ~ApiSite() {
    const std::lock_guard lock(guard_);
    hanging_.clear();
    ended_.notify_all();
  }

  ProcessResult run(std::vector<std::string> arguments, std::string_view settings = "",
                    std::string_view more_plan = "") const {
    write("cables.csv", fmt::format("a_device,a_port,b_device,b_port\nsw1,{},sw2,up1\n",
                                    via_ == "nvue" ? "swp1" : "Ethernet1"));
    write("plan.yaml",
          fmt::format("cables: cables.csv\ncollect: [{{match: sw1, via: {}, user: audit, address: "
                      "'127.0.0.1:{}', password_env: PW, ca_file: {}, {}}}]\n{}",
                      via_, server_.port(), server_.ca_file(), settings, more_plan));
    arguments.insert(arguments.end(), {"--plan", "plan.yaml"});
    return zaudit(std::move(arguments), {"PW=s3cret", "ENABLE=en\"able-secret", "WRONG=guess"});
  }
  std::vector<ServedRequest> requests() const { return server_.requests(); }
  size_t connections() const {
    std::set<int> ports;
    for (const ServedRequest& request : requests()) ports.insert(request.client_port);
    return ports.size();
  }

 private:
  std::string via_;
  std::mutex guard_;
  std::condition_variable ended_;
  std::string hanging_;
  HttpServer server_;
};

}  // namespace zaudit::testing
