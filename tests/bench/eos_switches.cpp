// Plays the switches of a cable list as EOS switches with eAPI, each on a TLS port of 127.0.0.1.
// Usage: bench_eos_switches CABLES.csv MILLISECONDS_A_REPLY, beside certificate.pem and key.pem.
// It prints a list of devices with their addresses, and runs until its input ends. It then prints
// the most requests and connections that any switch has had. It speaks HTTP itself, since
// cpp-httplib polls each idle connection, and would take the CPU from what is measured.
#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <deque>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <thread>

#include "base/strings.h"
#include "collectors/parse/words.h"
#include "io/json_input.h"

namespace zaudit {
namespace {

struct PlayedPort {
  std::string name;
  std::string peer;
  std::string peer_port;
};

struct PortReply {
  std::string_view command;
  std::string_view key;
  std::string_view row;  // {0} is the port, {1} the peer, {2} its port, {3} a number of the peer
};

constexpr auto kPortReplies = std::to_array<PortReply>({
    {"show lldp neighbors detail", "lldpNeighbors",
     R"("{0}": {{"lldpNeighborInfo": [{{"systemCapabilities": {{"bridge": true, "router": true}},)"
     R"( "lastContactTime": 1767225600.5, "chassisIdType": "macAddress", "chassisId": "0200.0000.{3:04x}",)"
     R"( "systemName": "{1}", "ttl": 120, "systemDescription": "A device of the benchmark",)"
     R"( "neighborInterfaceInfo": {{"interfaceIdType": "interfaceName", "interfaceId": "\"{2}\"",)"
     R"( "interfaceId_v2": "{2}", "linkAggregation8023Status": "capableAndDisabled",)"
     R"( "unknownOrgDefinedTlvs": [], "maxFrameSize": 9236}}, "managementAddresses": []}}]}})"},
    {"show interfaces", "interfaces",
     R"("{0}": {{"name": "{0}", "hardware": "ethernet", "forwardingModel": "routed",)"
     R"( "lineProtocolStatus": "up", "interfaceStatus": "connected", "description": "", "mtu": 9214,)"
     R"( "bandwidth": 200000000000, "duplex": "duplexFull", "lastStatusChangeTimestamp": 1767000000.5,)"
     R"( "interfaceCounters": {{"inOctets": 81234567890, "outOctets": 71234567890, "inDiscards": 0,)"
     R"( "linkStatusChanges": 2, "inputErrorsDetail": {{"runtFrames": 0, "giantFrames": 0,)"
     R"( "fcsErrors": 0, "alignmentErrors": 0, "symbolErrors": 0}}}}}})"},
    {"show interfaces status", "interfaceStatuses",
     R"("{0}": {{"linkStatus": "connected", "bandwidth": 200000000000, "interfaceType": "200GBASE-DR2"}})"},
    {"show lldp", "lldpInterfaces", R"("{0}": {{"txEnabled": true, "rxEnabled": true}})"},
    {"show interfaces phy detail", "interfacePhyStatuses",
     R"("{0}": {{"phyStatuses": [{{"description": {{"location": "line"}}, "preFecBer": {{"value": 1e-10}},)"
     R"( "fec": {{"encoding": "reedSolomon", "correctedCodewords": {{"value": 3, "changes": 3}},)"
     R"( "uncorrectedCodewords": {{"value": 0, "changes": 0, "lastChange": 0.0}}}}}}]}})"},
    {"show interfaces transceiver dom thresholds", "interfaces",
     R"("{0}": {{"mediaType": "200GBASE-DR2", "parameters": {{"rxPower": {{"unit": "dBm", "channels":)"
     R"( {{"1": -0.5, "2": -1.0}}, "threshold": {{"lowAlarm": -9.0, "highAlarm": 6.0}}}}}}}})"},
});

/// The body of the connection's next request; absent at its end.
std::optional<std::string> next_request(SSL* connection) {
  std::string bytes;
  for (std::array<char, 4096> block{};;) {
    const int size = SSL_read(connection, block.data(), block.size());
    if (size <= 0) return std::nullopt;
    bytes.append(block.data(), size);
    const size_t blank = bytes.find("\r\n\r\n");
    if (blank == std::string::npos) continue;
    const std::string head = lower(bytes.substr(0, blank + 2));
    const auto length = parse_integer(between(head, "content-length: ", "\r"));
    std::string body = bytes.substr(blank + 4);
    if (std::ssize(body) >= length.value_or(0)) return body;
  }
}

class PlayedEos {
 public:
  PlayedEos(const std::string& name, const std::vector<PlayedPort>& ports,
            const std::map<std::string, size_t>& numbers, SSL_CTX* tls,
            std::chrono::milliseconds delay) {
    for (const PortReply& reply : kPortReplies) {
      std::vector<std::string> rows;
      for (const PlayedPort& port : ports) {
        rows.push_back(fmt::format(fmt::runtime(reply.row), port.name, port.peer, port.peer_port,
                                   numbers.at(port.peer)));
      }
      replies_[reply.command] =
          fmt::format(R"({{"{}": {{{}}}}})", reply.key, fmt::join(rows, ", "));
    }
    replies_["show hostname"] = fmt::format(R"({{"hostname": "{}"}})", name);
    replies_["show version"] = R"({"bootupTimestamp": 1767000000.0, "uptime": 225600.5})";
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int yes = 1;
    if (setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) != 0 ||
        bind(listener, any, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, any, &size) != 0) {
      std::perror("cannot listen");
      std::_Exit(2);
    }
    std::cout << fmt::format("{},127.0.0.1:{}\n", name, ntohs(address.sin_port));
    std::thread([this, listener, tls, delay] { serve(listener, tls, delay); }).detach();
  }

  size_t requests() const { return requests_; }
  size_t connections() const { return connections_; }

 private:
  void serve(int listener, SSL_CTX* tls, std::chrono::milliseconds delay) {
    for (int client = 0; (client = accept(listener, nullptr, nullptr)) >= 0; close(client)) {
      ++connections_;
      const std::unique_ptr<SSL, decltype(&SSL_free)> connection(SSL_new(tls), SSL_free);
      SSL_set_fd(connection.get(), client);
      if (SSL_accept(connection.get()) != 1) continue;
      while (const std::optional<std::string> request = next_request(connection.get())) {
        ++requests_;
        std::this_thread::sleep_for(delay);
        const std::vector<std::string_view> body = answer(*request);
        size_t size = 0;
        for (const std::string_view piece : body) size += piece.size();
        send(connection.get(),
             fmt::format(
                 "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n",
                 size),
             body);
      }
    }
  }

  /// Long pieces are not copied, since the switches take their CPU time from zaudit.
  static void send(SSL* connection, std::string held, const std::vector<std::string_view>& body) {
    constexpr size_t kLong = 4096;
    const auto write = [&](std::string_view bytes) {
      if (!bytes.empty()) SSL_write(connection, bytes.data(), static_cast<int>(bytes.size()));
    };
    for (const std::string_view piece : body) {
      if (piece.size() < kLong) {
        held += piece;
        continue;
      }
      write(std::exchange(held, {}));
      write(piece);
    }
    write(held);
  }

  /// `show inventory` is refused, as some command is on most switches.
  std::vector<std::string_view> answer(const std::string& request) const {
    const JsonDocument call(request);
    std::vector<std::string_view> results;
    bool failed = false;
    for (const JsonValue command : call.root()["params"]["cmds"].items()) {
      const auto reply = replies_.find((command.is_object() ? command["cmd"] : command).string());
      failed = failed || reply == replies_.end();
      results.push_back(reply == replies_.end() ? R"({"errors": ["Invalid input"]})"
                                                : std::string_view(reply->second));
      if (failed && call.root()["params"]["stopOnError"].boolean() != false) break;
    }
    std::vector<std::string_view> pieces = {
        R"({"jsonrpc": "2.0", "id": "zaudit", )",
        failed ? R"("error": {"code": 1002, "message": "failed", "data": [)" : R"("result": [)"};
    for (const std::string_view result : results) pieces.insert(pieces.end(), {result, ", "});
    pieces.back() = failed ? "]}}" : "]}";
    return pieces;
  }

  std::map<std::string_view, std::string> replies_;
  std::atomic<size_t> requests_ = 0;
  std::atomic<size_t> connections_ = 0;
};

[[noreturn]] void play_switches(const char* cables, std::chrono::milliseconds delay) {
  std::map<std::string, std::vector<PlayedPort>> ports;
  std::ifstream list(cables);
  std::string line;
  for (std::getline(list, line); std::getline(list, line);) {
    const std::vector<std::string_view> views = split(trim(line), ',');
    const std::vector<std::string> cells(views.begin(), views.end());
    ports[cells.at(0)].push_back({cells.at(1), cells.at(2), cells.at(3)});
    ports[cells[2]].push_back({cells[3], cells[0], cells[1]});
  }
  std::map<std::string, size_t> numbers;
  for (const auto& device : ports) numbers.emplace(device.first, numbers.size() + 1);
  SSL_CTX* tls = SSL_CTX_new(TLS_server_method());
  SSL_CTX_use_certificate_chain_file(tls, "certificate.pem");
  SSL_CTX_use_PrivateKey_file(tls, "key.pem", SSL_FILETYPE_PEM);
  std::deque<PlayedEos> switches;
  std::cout << "name,address\n";
  for (const auto& [name, own] : ports) {
    if (name.starts_with("leaf")) switches.emplace_back(name, own, numbers, tls, delay);
  }
  std::cout << '\n' << std::flush;
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  size_t requests = 0;
  size_t connections = 0;
  for (const PlayedEos& played : switches) {
    requests = std::max(requests, played.requests());
    connections = std::max(connections, played.connections());
  }
  std::cout << requests << ' ' << connections << '\n' << std::flush;
  std::_Exit(0);
}

}  // namespace
}  // namespace zaudit

int main(int count, char** arguments) {
  if (count != 3) return 2;
  std::signal(SIGPIPE, SIG_IGN);
  zaudit::play_switches(arguments[1],
                        std::chrono::milliseconds(zaudit::parse_integer(arguments[2]).value_or(0)));
}
