#pragma once

#include <filesystem>
#include <string>
#include <vector>

// A made-up GPU server, as sysfs shows one.
namespace zaudit::testing {

struct SysfsDevice {
  std::string bridges;  // "pci0000:08/0000:08:01.0"
  std::string address;
  std::string class_code;
  std::string vendor;
  std::string netdev;
  std::string rdma_name;
  std::string link_speed = "32.0 GT/s PCIe";
  std::string link_width = "16";
  bool virtual_function = false;
};

/// Eight GPUs, each behind a PCIe switch with a two-port NIC, at the addresses of `hgx-h100-oci`.
/// GPU n is item 3n, and its ports gpu<n>p0 and gpu<n>p1 follow it. A BMC's VGA device, a storage
/// NIC and a virtual function come last.
std::vector<SysfsDevice> gpu_server();

/// Makes the folder look like /sys on that server.
void write_sysfs(const std::filesystem::path& folder, const std::vector<SysfsDevice>& devices);

}  // namespace zaudit::testing
