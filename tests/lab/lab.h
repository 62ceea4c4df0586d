#pragma once

#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tests/lab/lab_machine.h"
#include "tests/support/testing.h"

// A fabric of network namespaces and veth pairs, with a stock lldpd on each device:
//
//   if (!lab_available()) return;
//   Lab lab({.cables = zcube16_cables()});
//   lab.files().write("plan.yaml", kZCube16Plan);
//   lab.swap({"gpu0001", "gpu0p0"}, {"gpu0001", "gpu1p0"});
//   lab.wait_for_neighbors();
//   lab.zaudit("gpu0001", {"collect", "--local", "--output", "gpu0001.json"});
//
// Nothing in it touches the real machine's network. What cannot be done throws Error.
namespace zaudit::testing {

struct LabPort {
  std::string device;
  std::string port;

  auto operator<=>(const LabPort&) const = default;
};

struct LabCable {
  LabPort a;
  LabPort b;
};

/// The 48 cables of the 16-GPU ZCube: gpu0001 and gpu0002 with gpu0p0 to gpu7p1, and leaf001 to
/// leaf008 with swp1 to swp8. They are worked out here, apart from the code under test.
std::vector<LabCable> zcube16_cables();

/// Its plan. Further top-level keys can be appended.
constexpr std::string_view kZCube16Plan = R"(version: 1
zcube: {gpus: 16, gpus_per_switch: 4}
switches: {name: "leaf{switch:03}", platform: cumulus}
hosts: {name: "gpu{host:04}", port: "gpu{gpu}p{nic_port}"}
)";

struct LabSetup {
  std::vector<LabCable> cables;
  std::vector<LabPort> empty_ports;     // enabled, with no cable
  std::set<std::string> without_lldpd;  // devices
  std::vector<std::string> lldpd_arguments;
  std::string domain = "lab.example";  // follows each host name; may be empty
  /// Gives each device an eth0 on one bridge in the auditor, which passes no LLDP.
  bool management = false;
};

/// A program that runs in the background until it is stopped or the lab ends.
struct LabDaemon {
  std::string device;
  std::string pid;            // as the device sees it
  std::filesystem::path log;  // its standard output and error
};

/// Whether namespaces can be made and the programs are installed. If not, it reports a skip, which
/// in CI is a failure.
bool lab_available(const std::vector<std::string>& more_programs = {});

class Lab {
 public:
  /// A machine that every lab has beside its devices. It has no port and no lldpd.
  static constexpr const char* kAuditor = "auditor";

  /// Returns once every lldpd has seen its neighbours.
  explicit Lab(LabSetup setup);

  /// In order of name, without the auditor.
  std::vector<std::string> devices() const;
  /// On the management network; the auditor has one too.
  std::string address(const std::string& device) const;
  /// It stays with the port through every change of cables.
  std::string mac(const LabPort& port) const { return ports_.at(port).mac; }
  /// The working folder of all that runs in the lab. Every machine sees the same files.
  const Scratch& files() const { return files_; }

  /// The arguments that run a program in a device, from anywhere outside the lab.
  std::vector<std::string> command(const std::string& device,
                                   const std::vector<std::string>& arguments) const;
  ProcessResult run(const std::string& device, const std::vector<std::string>& arguments,
                    std::vector<std::string> environment = {}) const;
  /// As run, but it must succeed. Returns what it printed.
  std::string output(const std::string& device, const std::vector<std::string>& arguments) const;
  ProcessResult zaudit(const std::string& device, std::vector<std::string> arguments,
                       std::vector<std::string> environment = {}) const;

  /// The program must stay in the foreground: `sshd -D`, `snmpd -f`.
  LabDaemon start(const std::string& device, const std::vector<std::string>& arguments);
  bool running(const LabDaemon& daemon) const;
  void signal(const LabDaemon& daemon, const std::string& name) const;
  /// Sends the signal, and waits for the program to end.
  void stop(const LabDaemon& daemon, const std::string& signal_name = "TERM") const;
  static void wait_for_log(const LabDaemon& daemon, std::string_view text);
  /// Waits until something in the device listens on that TCP or UDP port.
  void wait_for_listener(const std::string& device, int port) const;

  /// Starts lldpd, or starts it anew, with arguments beyond the setup's: {"-x", "-X", SOCKET}.
  void start_lldpd(const std::string& device, std::vector<std::string> arguments = {});
  void stop_lldpd(const std::string& device);
  /// Makes every lldpd send now. Left alone, each sends every 30 s.
  void send_lldp() const;
  /// Waits until each lldpd lists exactly those peers that run lldpd on a link that is up.
  void wait_for_neighbors();

  // Each of these is followed by wait_for_neighbors. A port that changes its cable is made anew,
  // with its MAC but with the default MTU and fresh counters.

  /// Joins two ports, which may be new. A port that was at the far end of either is left empty.
  void plug(const LabPort& a, const LabPort& b);
  /// Takes the cable out. Both ports stay, enabled and with no link.
  void unplug(const LabPort& port);
  /// Exchanges the plugs in two ports that both have a cable.
  void swap(const LabPort& a, const LabPort& b);
  /// Enables or disables a port, and waits until both ends show it. Down and up is a flap.
  void set_enabled(const LabPort& port, bool enabled);
  void set_mtu(const LabPort& port, int mtu) const;

  /// The far end of a port's cable.
  std::optional<LabPort> peer(const LabPort& port) const { return ports_.at(port).peer; }

 private:
  struct Node {
    std::unique_ptr<LabMachine> machine;
    size_t number = 0;
    std::optional<LabDaemon> lldpd;
    std::vector<std::string> lldpd_arguments;
  };
  struct Socket {
    std::string mac;
    std::optional<LabPort> peer;
    bool enabled = true;
  };

  const Node& node(const std::string& device) const;
  void add_machine(const std::string& device);
  void run_ip(const std::string& device, const std::string& commands) const;
  void join_management() const;
  void rewire(const std::vector<LabCable>& cables, std::set<LabPort> emptied);
  std::string veth_end(const LabPort& port);
  bool has_link(const LabPort& port) const;
  void wait_for_links(const std::string& device) const;
  void launch_lldpd(const std::string& device);
  void wait_for_lldpd(const std::string& device) const;
  std::set<std::string> expected_neighbors(const std::string& device) const;
  std::set<std::string> listed_neighbors(const std::string& device) const;

  LabSetup setup_;
  Scratch files_;  // outlives the machines, whose daemons write to it
  std::map<std::string, Node> nodes_;
  std::map<LabPort, Socket> ports_;
  size_t serial_ = 0;  // numbers MACs, logs and the loose ends of empty ports
};

}  // namespace zaudit::testing
