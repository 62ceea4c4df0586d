#include "tests/support/gpu_server.h"

#include <fmt/format.h>

#include <array>

#include "io/file.h"

namespace zaudit::testing {

std::vector<SysfsDevice> gpu_server() {
  constexpr std::array kNicBuses = {0x0c, 0x2a, 0x41, 0x58, 0x86, 0xa5, 0xbd, 0xd5};
  std::vector<SysfsDevice> devices;
  for (size_t gpu = 0; gpu < kNicBuses.size(); ++gpu) {
    const int bus = kNicBuses[gpu];
    const auto behind_switch = [&](int port) {
      return fmt::format("pci0000:{0:02x}/0000:{0:02x}:01.0/0000:{1:02x}:00.0/0000:{2:02x}:0{3}.0",
                         bus - 3, bus - 2, bus - 1, port);
    };
    devices.push_back(
        {behind_switch(1), fmt::format("0000:{:02x}:00.0", bus + 3), "0x030200", "0x10de"});
    for (size_t port = 0; port < 2; ++port) {
      devices.push_back({behind_switch(0), fmt::format("0000:{:02x}:00.{}", bus, port), "0x020000",
                         "0x15b3", fmt::format("gpu{}p{}", gpu, port),
                         fmt::format("mlx5_{}", 2 * gpu + port)});
    }
  }
  devices.push_back({"pci0000:00/0000:00:1c.0", "0000:02:00.0", "0x030000", "0x1a03"});
  devices.push_back(
      {"pci0000:09/0000:09:02.0", "0000:1f:00.0", "0x020000", "0x15b3", "storage0", "mlx5_16"});
  devices.push_back({devices[1].bridges, "0000:0c:00.2", "0x020000", "0x15b3", "vf0"});
  devices.back().virtual_function = true;
  return devices;
}

void write_sysfs(const std::filesystem::path& folder, const std::vector<SysfsDevice>& devices) {
  const auto put = [](const std::filesystem::path& path, const std::string& value) {
    create_directories(path.parent_path());
    write_file(path, value + "\n");
  };
  const auto link = [](const std::filesystem::path& path, const std::filesystem::path& target) {
    create_directories(path.parent_path());
    create_directory_symlink(target.lexically_relative(path.parent_path()), path);
  };
  for (const SysfsDevice& device : devices) {
    const auto home = folder / "devices" / device.bridges / device.address;
    put(home / "class", device.class_code);
    put(home / "vendor", device.vendor);
    put(home / "device", "0x1021");
    put(home / "numa_node", "1");
    put(home / "current_link_speed", device.link_speed);
    put(home / "current_link_width", device.link_width);
    put(home / "max_link_speed", "32.0 GT/s PCIe");
    put(home / "max_link_width", "16");
    link(folder / "bus/pci/devices" / device.address, home);
    if (device.virtual_function) link(home / "physfn", home.parent_path());
    if (!device.rdma_name.empty())
      put(home / "infiniband" / device.rdma_name / "fw_ver", "28.39.1002");
    if (device.netdev.empty()) continue;
    put(home / "net" / device.netdev / "ifindex", "2");
    link(folder / "class/net" / device.netdev / "device", home);
  }
}

}  // namespace zaudit::testing
