#include "collectors/lldp/wire.h"

#include <fmt/format.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <pcap/pcap.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>

namespace zaudit {
namespace {

constexpr int kLongestFrame = 9216;
constexpr int kCaptureBufferBytes = 512 << 10;

std::string own_program() {
  std::error_code unknown;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", unknown);
  return unknown ? "zaudit" : path.string();
}

/// Lets LLDP's three group addresses through the NIC's filter while the socket is open. Unlike
/// promiscuous mode, this brings no other traffic to the host.
bool join_lldp_groups(int socket, const std::string& port) {
  for (const unsigned char last : {0x0e, 0x03, 0x00}) {
    const packet_mreq group{.mr_ifindex = static_cast<int>(if_nametoindex(port.c_str())),
                            .mr_type = PACKET_MR_MULTICAST,
                            .mr_alen = 6,
                            .mr_address = {0x01, 0x80, 0xc2, 0x00, 0x00, last}};
    if (setsockopt(socket, SOL_PACKET, PACKET_ADD_MEMBERSHIP, &group, sizeof group) != 0) {
      return false;
    }
  }
  return true;
}

bool pass_only_lldp(pcap* handle) {
  bpf_program program{};
  constexpr const char* kFilter = "ether proto 0x88cc or (vlan and ether proto 0x88cc)";
  if (pcap_compile(handle, &program, kFilter, 1, PCAP_NETMASK_UNKNOWN) != 0) return false;
  const bool set = pcap_setfilter(handle, &program) == 0;
  pcap_freecode(&program);
  return set;
}

}  // namespace

PrivilegeError::PrivilegeError()
    : Error(fmt::format("capturing and sending frames takes the CAP_NET_RAW privilege: run it with "
                        "sudo, or grant it once with `sudo setcap cap_net_raw+ep {}`",
                        own_program())) {}

Wire::Wire(std::string port) : port_(std::move(port)), handle_(nullptr, pcap_close) {
  std::array<char, PCAP_ERRBUF_SIZE> cause{};
  handle_.reset(pcap_create(port_.c_str(), cause.data()));
  if (!handle_) throw Error(port_, "cannot open", cause.data());
  pcap* const handle = handle_.get();
  pcap_set_snaplen(handle, kLongestFrame);
  pcap_set_buffer_size(handle, kCaptureBufferBytes);
  pcap_set_immediate_mode(handle, 1);
  const int status = pcap_activate(handle);
  if (status == PCAP_ERROR_PERM_DENIED) throw PrivilegeError();
  if (status == PCAP_ERROR_IFACE_NOT_UP) throw Error(port_, "cannot open", "it is disabled");
  if (status < 0 || pcap_setdirection(handle, PCAP_D_IN) != 0 || !pass_only_lldp(handle) ||
      pcap_setnonblock(handle, 1, cause.data()) != 0) {
    fail("cannot open");
  }
  if (!join_lldp_groups(pcap_fileno(handle), port_)) {
    throw Error(port_, "cannot receive LLDP's group addresses", system_cause(errno));
  }
}

int Wire::descriptor() const {
  return pcap_get_selectable_fd(handle_.get());
}

void Wire::receive(const std::function<void(std::string_view frame)>& take) {
  constexpr int kMostAtOnce = 64;  // so that a flood on one port cannot starve the others
  for (int i = 0; i < kMostAtOnce; ++i) {
    pcap_pkthdr* header = nullptr;
    const u_char* bytes = nullptr;
    const int status = pcap_next_ex(handle_.get(), &header, &bytes);
    if (status < 0) fail("cannot capture");
    if (status == 0) return;
    take({reinterpret_cast<const char*>(bytes), header->caplen});
  }
}

void Wire::send(std::string_view frame) {
  if (pcap_inject(handle_.get(), frame.data(), frame.size()) < 0) fail("cannot send");
}

void Wire::fail(std::string_view action) const {
  throw Error(port_, action, pcap_geterr(handle_.get()));
}

}  // namespace zaudit
