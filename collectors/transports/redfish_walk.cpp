// Follows a BMC's links to its server's serial and ports, with one login on one connection.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "collectors/readers/redfish.h"
#include "collectors/transports/address.h"
#include "collectors/transports/http_failure.h"
#include "collectors/transports/transport.h"
#include "io/json_output.h"

namespace zaudit {
namespace {

constexpr const char* kServiceRoot = "/redfish/v1/";
constexpr size_t kMostBmcRequests = 2000;
constexpr size_t kLargestResource = size_t{4} << 20;
constexpr std::chrono::seconds kLogoutTime{10};

std::optional<JsonDocument> resource_in(const HttpReply& reply) {
  std::optional<JsonDocument> document = reply_document(reply.body);
  if (document && !document->root().is_object()) return std::nullopt;
  return document;
}

/// Only the path of a link is followed, so that the token goes to no other host.
std::string path_on_bmc(std::string_view link) {
  link = link.substr(std::min(link.find("/redfish/v1"), link.size()));
  std::string path;
  for (const char c : link.substr(0, link.find('#'))) {
    path +=
        c > ' ' && c <= '~' ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return path;
}

std::string target_of(JsonValue link) {
  return path_on_bmc(link["@odata.id"].string());
}

class BmcWalk {
 public:
  explicit BmcWalk(const Target& target)
      : target_(target),
        url_("https://" + parse_address(target.address).with_port(target.entry.port.value_or(443))),
        deadline_(target.deadline) {}
  BmcWalk(const BmcWalk&) = delete;
  BmcWalk& operator=(const BmcWalk&) = delete;

  /// A BMC has few sessions and keeps each for long, so this one is ended whatever has happened.
  ~BmcWalk() {
    if (session_.empty()) return;
    try {
      HttpRequest request = request_for(session_);
      request.method = "DELETE";
      request.timeout = kLogoutTime;
      request.cancelled = nullptr;
      request.may_take = nullptr;
      connection_.request(request);
    } catch (const std::exception&) {
      // The session is left to time out.
    }
  }

  Fetched fetch() {
    CommandClock clock(target_);
    Reply reply{{.name = "redfish", .when = When::health, .summary = "GET /redfish/v1/..."}};
    // The service root needs no login, and says where to log in.
    const HttpReply opening = connection_.request(request_for(kServiceRoot));
    if (const auto failure = transfer_failure(target_, opening)) return failed_fetch(*failure);
    const std::optional<JsonDocument> open_root = resource_in(opening);
    if (opening.status != 401 && (!opening.succeeded() || !open_root)) {
      return failed_fetch(opening.status >= 500
                              ? status_failure(opening.status, "")
                              : Failure{FailureCause::unreadable, "it has no Redfish service"});
    }
    if (const auto failure = log_in(open_root ? open_root->root() : JsonValue())) {
      return failed_fetch(*failure);
    }
    deadline_ = clock.deadline_for(reply.command);
    walk(opening.succeeded() ? keep(opening) : get(kServiceRoot));
    if (!has_system_) {
      return failed_fetch(
          failure_.value_or(Failure{FailureCause::unreadable, "its BMC lists no system"}));
    }
    reply.bytes = "[" + bodies_ + "]\n";
    reply.seconds = clock.seconds();
    Fetched fetched;
    fetched.replies.push_back(std::move(reply));
    if (failure_) fetched.replies.push_back({{TableKind::ports, "ports", failed_}, "", failure_});
    return fetched;
  }

 private:
  HttpRequest request_for(const std::string& path) const {
    HttpRequest request{.url = url_ + path,
                        .headers = {"Accept: application/json", "OData-Version: 4.0"},
                        .ca_file = target_.entry.ca_file,
                        .verify_tls = target_.entry.verify_tls,
                        .timeout = time_until(deadline_),
                        .max_reply = std::min(target_.max_reply, kLargestResource),
                        .cancelled = target_.cancelled,
                        .may_take = target_.may_take};
    if (!token_.empty()) request.headers.push_back("X-Auth-Token: " + token_);
    if (has_no_sessions_) {
      request.user = target_.entry.user;
      request.password = target_.secrets.password;
    }
    return request;
  }

  std::optional<Failure> log_in(JsonValue root) {
    const std::string stated = target_of(root["Links"]["Sessions"]);
    HttpRequest request =
        request_for(stated.empty() ? "/redfish/v1/SessionService/Sessions" : stated);
    request.headers.emplace_back("Content-Type: application/json");
    request.body =
        fmt::format(R"({{"UserName":{},"Password":{}}})", json_string(target_.entry.user),
                    json_string(target_.secrets.password));
    request.cancelled = nullptr;  // a session that is opened must be known, to be ended
    const HttpReply reply = connection_.request(request);
    if (auto failure = transfer_failure(target_, reply)) return failure;
    if (reply.succeeded()) {
      token_ = reply.header("x-auth-token");
      session_ = path_on_bmc(reply.header("location"));
      const std::optional<JsonDocument> session = resource_in(reply);
      if (session_.empty() && session) session_ = target_of(session->root());
    }
    has_no_sessions_ = token_.empty();
    if (reply.succeeded() || reply.status == 404 || reply.status == 405 || reply.status == 501) {
      return std::nullopt;
    }
    if (bmc_complaint(reply, "MessageId").ends_with("SessionLimitExceeded")) {
      return Failure{FailureCause::unreachable, "its BMC has no free session"};
    }
    Failure failure = status_failure(reply.status, bmc_complaint(reply, "Message"));
    // Some refuse a password with 400 or 403.
    if (reply.status == 400 || reply.status == 403) failure.cause = FailureCause::login;
    return failure;
  }

  JsonValue keep(const HttpReply& reply) {
    std::optional<JsonDocument> document = resource_in(reply);
    if (!document) return {};
    bodies_.append(bodies_.empty() ? "" : ",\n").append(document->root().json());
    return documents_.emplace_back(std::move(*document)).root();
  }

  /// `ends`: no later request could do better.
  void fail(const std::string& path, const Failure& failure, bool ends) {
    ended_ = ends;
    if (failure_ && !ends) return;
    failure_ = failure;
    failed_ = "GET " + path;
  }

  /// Absent where it was fetched before, or cannot be. BMCs have links that lead nowhere.
  JsonValue get(const std::string& path, bool may_be_refused = false) {
    if (path.empty() || ended_ || !visited_.insert(path).second) return {};
    if (visited_.size() > kMostBmcRequests || bodies_.size() > target_.max_reply) {
      fail(path, {FailureCause::cut_off, "its BMC has more resources than the limit"}, true);
      return {};
    }
    HttpReply reply = connection_.request(request_for(path));
    for (unsigned tries = 0;
         tries < target_.retries && (reply.end == HttpEnd::unreachable || reply.status == 503);
         ++tries) {
      reply = connection_.request(request_for(path));
    }
    if (const auto failure = transfer_failure(target_, reply)) {
      fail(path, *failure, true);
    } else if (reply.succeeded()) {
      if (path != kServiceRoot) target_.on_login();
      const JsonValue resource = keep(reply);
      if (!resource) fail(path, {FailureCause::cut_off, "the reply is no JSON object"}, false);
      return resource;
    } else if (reply.status == 401 || (reply.status != 404 && !may_be_refused)) {
      fail(path, status_failure(reply.status, bmc_complaint(reply, "Message")),
           reply.status == 401);
    }
    return {};
  }

  /// With `whole`, the BMC is asked to send the members along, if it can.
  std::vector<JsonValue> members_of(const std::string& path, bool whole = true) {
    JsonValue page;
    if (whole && expands_ && !path.empty()) page = get(path + "?$expand=.($levels=1)", true);
    if (!page) page = get(path);
    std::vector<JsonValue> members;
    for (; page; page = get(path_on_bmc(page["Members@odata.nextLink"].string()))) {
      for (const JsonValue link : page["Members"].items()) {
        const JsonValue member = redfish_type(link).empty() ? get(target_of(link)) : link;
        if (member) members.push_back(member);
      }
    }
    return members;
  }

  void walk_adapters(JsonValue holder) {
    const std::string path = target_of(holder["NetworkAdapters"]);
    if (!adapter_lists_.insert(path).second) return;
    for (const JsonValue adapter : members_of(path)) {
      std::vector<JsonValue> ports = members_of(target_of(adapter["Ports"]));
      if (ports.empty()) ports = members_of(target_of(adapter["NetworkPorts"]));
      const auto lacks_mac = [](JsonValue port) {
        return port["Ethernet"]["AssociatedMACAddresses"].items().size() != 1 &&
               port["PortProtocol"].string() != "InfiniBand";
      };
      if (ports.empty() || std::ranges::any_of(ports, lacks_mac)) {
        members_of(target_of(adapter["NetworkDeviceFunctions"]));
      }
    }
  }

  /// What matters most comes first, since a slow BMC's time may run out.
  void walk(JsonValue root) {
    expands_ = root["ProtocolFeaturesSupported"]["ExpandQuery"]["NoLinks"].boolean() == true;
    const std::vector<JsonValue> systems = members_of(target_of(root["Systems"]), false);
    has_system_ = !systems.empty();
    for (const JsonValue system : systems) {
      if (system["Manufacturer"].string().starts_with("Dell")) {
        members_of(
            path_on_bmc(redfish_path(system)) + "/NetworkPorts/Oem/Dell/DellSwitchConnections",
            false);
      }
      for (const JsonValue link : system["Links"]["Chassis"].items()) {
        walk_adapters(get(target_of(link)));
      }
      members_of(target_of(system["EthernetInterfaces"]));
    }
    for (const JsonValue manager : members_of(target_of(root["Managers"]), false)) {
      members_of(target_of(manager["EthernetInterfaces"]));
      members_of(target_of(manager["DedicatedNetworkPorts"]));
      get(target_of(manager["Oem"]["Supermicro"]["LLDP"]), true);
    }
    // On some boards each NIC is a chassis of its own. A tray of GPUs has dozens, and no NIC.
    for (const JsonValue link : get(target_of(root["Chassis"]))["Members"].items()) {
      if (!contains(redfish_path(link), "/HGX_")) walk_adapters(get(target_of(link)));
    }
  }

  const Target& target_;
  const std::string url_;
  Deadline deadline_;
  HttpConnection connection_;
  std::string token_;
  std::string session_;
  bool has_no_sessions_ = false;  // each request then carries the password
  bool expands_ = false;
  bool has_system_ = false;
  bool ended_ = false;
  std::set<std::string> visited_;
  std::set<std::string> adapter_lists_;
  std::vector<JsonDocument> documents_;
  std::string bodies_;
  std::optional<Failure> failure_;
  std::string failed_;  // the request
};

}  // namespace

Fetched fetch_by_redfish(const Target& target) {
  return BmcWalk(target).fetch();
}

}  // namespace zaudit
