#include "tests/cli/mock_switch.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "io/json_input.h"
#include "io/json_output.h"

namespace zaudit::testing {
namespace {

struct EapiRefusal {
  int code = 0;
  std::string_view message;
  std::string_view error;
};

ServedReply eapi_reply(std::string_view member) {
  return {200, fmt::format(R"({{"jsonrpc": "2.0", "id": "zaudit", {}}})", member)};
}

std::string nxapi_output(const MockSwitch& mock, std::string_view command, bool is_json) {
  const auto reply = mock.replies.find(command);
  if (reply == mock.replies.end()) {
    return R"("code": "400", "msg": "Input CLI command error", "clierror": "% Invalid command\n")";
  }
  const std::string& body = reply->second;
  if (body.starts_with("ERROR")) {
    return R"("code": "400", "msg": "CLI execution error", "clierror": )" + json_string(body);
  }
  if (is_json && !body.starts_with('{')) {
    return R"("code": "501", "msg": "Structured output unsupported")";
  }
  return R"("code": "200", "msg": "Success", "body": )" + (is_json ? body : json_string(body));
}

}  // namespace

ServedReply MockSwitch::eapi(const ServedRequest& request) const {
  if (request.method != "POST" || request.path != "/command-api") return {404};
  const JsonDocument call(request.body);
  const JsonValue params = call.root()["params"];
  if (call.root()["jsonrpc"].string() != "2.0" || call.root()["method"].string() != "runCmds" ||
      params["version"].integer() != 1 || params["format"].string() != "json" ||
      (params["stopOnError"] && !knows_stop_on_error)) {
    return eapi_reply(R"("error": {"code": -32602, "message": "Unexpected parameter"})");
  }
  const std::vector<JsonValue> commands = params["cmds"].items();
  std::vector<std::string> results;
  std::string error;
  bool enabled = false;
  for (const JsonValue command : commands) {
    const std::string text((command.is_object() ? command["cmd"] : command).string());
    auto reply = replies.find(fmt::format("{}@{}", text, command["revision"].text().view()));
    if (reply == replies.end()) reply = replies.find(text);
    EapiRefusal refusal;
    if (forbids_all) {
      refusal = {1005, "permission to run command denied", "Unknown role"};
    } else if (text == "enable") {
      enabled = command["input"].string() == enable_password;
      if (!enabled) refusal = {1000, "could not run command", "Bad secret"};
    } else if (text == privileged && !enabled) {
      refusal = {1002, "invalid command", "Invalid input (privileged mode required)"};
    } else if (reply == replies.end()) {
      refusal = {1002, "invalid command", "Invalid input"};
    }
    if (refusal.code == 0) {
      results.push_back(reply == replies.end() ? "{}" : reply->second);
      continue;
    }
    results.push_back(fmt::format(R"({{"errors": ["{}"]}})", refusal.error));
    error = fmt::format(R"("code": {}, "message": "CLI command {} of {} '{}' failed: {}")",
                        refusal.code, results.size(), commands.size(), text, refusal.message);
    if (params["stopOnError"].boolean() != false) break;
  }
  const std::string list = fmt::format("[{}]", fmt::join(results, ","));
  return eapi_reply(error.empty() ? R"("result": )" + list
                                  : fmt::format(R"("error": {{{}, "data": {}}})", error, list));
}

ServedReply MockSwitch::nxapi(const ServedRequest& request) const {
  if (request.method != "POST" || request.path != "/ins") return {404};
  if (request.header("content-type") != "application/json") return {400};
  const JsonDocument call(request.body);
  const JsonValue api = call.root()["ins_api"];
  const std::vector<std::string_view> commands = split(api["input"].string(), ';');
  if (api["version"].string() != "1.0" || api["output_format"].string() != "json" ||
      commands.size() > 10) {
    return {400};
  }
  std::vector<std::string> outputs;
  for (const std::string_view command : commands) {
    outputs.push_back(
        fmt::format(R"({{"input": "{}", {}}})", trim(command),
                    nxapi_output(*this, trim(command), api["type"].string() == "cli_show")));
  }
  if (forbids_all) outputs = {R"({"code": "401", "msg": "Permission denied"})"};
  const std::string output =
      outputs.size() == 1 ? outputs.front() : fmt::format("[{}]", fmt::join(outputs, ","));
  return {
      forbids_all                            ? 401
      : contains(output, R"("code": "400")") ? 400
                                             : 200,
      fmt::format(R"({{"ins_api": {{"version": "1.0", "outputs": {{"output": {}}}}}}})", output)};
}

MockSwitch healthy_eos() {
  return {{{"show hostname", R"({"hostname": "sw1"})"},
           {"show lldp neighbors detail",
            R"({"lldpNeighbors": {"Ethernet1": {"lldpNeighborInfo": [{"systemName": "sw2",
              "neighborInterfaceInfo": {"interfaceIdType": "interfaceName", "interfaceId": "up1"}}]}}})"},
           {"show interfaces", R"({"interfaces": {"Ethernet1": {"hardware": "ethernet",
              "interfaceStatus": "connected", "lineProtocolStatus": "up"}}})"},
           {"show interfaces phy detail", R"({"interfacePhyStatuses": {}})"},
           {kEosOptics, R"({"interfaces": {}})"}}};
}

}  // namespace zaudit::testing
