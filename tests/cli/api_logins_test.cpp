// A password is tried on a few switches before the others get it.
#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "tests/cli/mock_switch.h"

namespace zaudit::testing {
namespace {

/// Six switches with one password, behind one server.
ProcessResult collect_six(const HttpServer& server, const std::string& password) {
  const Scratch folder;
  folder.write("cables.csv",
               "a_device,a_port,b_device,b_port\nsw1,e1,sw2,e1\nsw3,e1,sw4,e1\nsw5,e1,sw6,e1\n");
  folder.write("plan.yaml",
               fmt::format("cables: cables.csv\ncollect: [{{match: '*', via: eapi, user: audit, "
                           "address: '127.0.0.1:{}', password_env: PW, ca_file: {}}}]\n",
                           server.port(), server.ca_file()));
  return folder.zaudit({"collect", "--plan", "plan.yaml", "--timeout", "10"}, {"PW=" + password});
}

TEST_CASE("switches that are connected already get no password that three have refused") {
  const HttpServer server([](const ServedRequest&) { return ServedReply{401}; }, Scheme::https);
  const ProcessResult result = collect_six(server, "guess");
  CHECK_HAS(result.err, "not tried: 3 devices in a row refused this login");
  CHECK(server.requests().size() == 3);
}

TEST_CASE("a switch that waits long for the first logins connects anew") {
  MockSwitch mock = healthy_eos();
  mock.replies["show hostname"] = R"({"hostname": "localhost"})";
  std::atomic<int> arrived = 0;
  std::atomic<int> while_unproven = 0;
  const HttpServer server(
      [&](const ServedRequest& request) {
        // Longer than a tenth of the timeout, for which a connected switch waits.
        if (++arrived <= 3) std::this_thread::sleep_for(std::chrono::seconds(2));
        int none = 0;
        while_unproven.compare_exchange_strong(none, arrived);
        return mock.eapi(request);
      },
      Scheme::https);
  const ProcessResult result = collect_six(server, "s3cret");
  CHECK_HAS(result.err, "6 devices, 6 neighbours");
  CHECK(while_unproven <= 3);
  CHECK(server.requests().size() == 6 * 3);
}

}  // namespace
}  // namespace zaudit::testing
