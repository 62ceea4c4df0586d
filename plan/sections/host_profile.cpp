#include "model/plan/host_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "model/pci_address.h"
#include "plan/named_file.h"
#include "plan/sections/sections.h"

namespace zaudit {
namespace {

struct BuiltInProfile {
  std::string_view name;
  std::string_view yaml;
};

// From NVIDIA's DGX H100 user guide, and the H100 topology that Oracle publishes in oci-hpc.
constexpr auto kBuiltInProfiles = std::to_array<BuiltInProfile>({
    {"dgx-h100", R"(gpus:
  - {nic: "18:00", rdma: mlx5_0, cage: "OSFP 4 port 2"}
  - {nic: "40:00", rdma: mlx5_3, cage: "OSFP 3 port 2"}
  - {nic: "4f:00", rdma: mlx5_4, cage: "OSFP 3 port 1"}
  - {nic: "5e:00", rdma: mlx5_5, cage: "OSFP 4 port 1"}
  - {nic: "9a:00", rdma: mlx5_6, cage: "OSFP 1 port 2"}
  - {nic: "c0:00", rdma: mlx5_9, cage: "OSFP 2 port 2"}
  - {nic: "ce:00", rdma: mlx5_10, cage: "OSFP 2 port 1"}
  - {nic: "dc:00", rdma: mlx5_11, cage: "OSFP 1 port 1"}
)"},
    {"hgx-h100-oci", R"(gpus:
  - {gpu: "0f:00.0", nic: "0c:00", rdma: [mlx5_0, mlx5_1]}
  - {gpu: "2d:00.0", nic: "2a:00", rdma: [mlx5_3, mlx5_4]}
  - {gpu: "44:00.0", nic: "41:00", rdma: [mlx5_5, mlx5_6]}
  - {gpu: "5b:00.0", nic: "58:00", rdma: [mlx5_7, mlx5_8]}
  - {gpu: "89:00.0", nic: "86:00", rdma: [mlx5_9, mlx5_10]}
  - {gpu: "a8:00.0", nic: "a5:00", rdma: [mlx5_12, mlx5_13]}
  - {gpu: "c0:00.0", nic: "bd:00", rdma: [mlx5_14, mlx5_15]}
  - {gpu: "d8:00.0", nic: "d5:00", rdma: [mlx5_16, mlx5_17]}
)"},
});

/// An address with no function means function 0.
PciAddress read_pci_address(const YamlNode& node) {
  const std::string text = node.text();
  const auto address = parse_pci_address(contains(text, ".") ? text : text + ".0");
  if (!address) {
    node.fail(fmt::format(R"(expected a PCI address such as "0000:18:00.0", found "{}")",
                          printable(text)));
  }
  return *address;
}

/// A list names each port's. One value serves all, where `nic` counts its functions up from it.
std::vector<YamlNode> one_for_each_port(const YamlNode& node, size_t ports) {
  if (!node.is_list()) return {ports, node};
  if (node.items().size() != ports) {
    node.fail(fmt::format("found {}, but the design gives a GPU {}",
                          count_of(node.items().size(), "value"), count_of(ports, "port")));
  }
  return node.items();
}

class ProfileReader {
 public:
  explicit ProfileReader(size_t ports_a_gpu) : ports_a_gpu_(ports_a_gpu) {}

  ProfileGpu read_gpu(const YamlNode& node, size_t index) {
    node.allow_keys({"gpu", "nic", "cage", "rdma"});
    ProfileGpu gpu;
    if (node["gpu"]) gpu.address = claim(read_pci_address(node["gpu"]), node["gpu"], index);
    const std::vector<YamlNode> nics = one_for_each_port(node["nic"], ports_a_gpu_);
    const std::vector<YamlNode> cages = one_for_each_port(node["cage"], ports_a_gpu_);
    std::vector<std::string> rdma_names = node["rdma"].texts();
    rdma_names.resize(ports_a_gpu_);
    for (size_t port = 0; port < ports_a_gpu_; ++port) {
      PciAddress address = read_pci_address(nics[port]);
      if (!node["nic"].is_list()) address.function += port;
      const Text function = claim(address, nics[port], index);
      if (function == gpu.address) nics[port].fail("that is the GPU's own address");
      const auto ordinal = std::ranges::count(gpu.ports, function, &ProfilePort::function);
      gpu.ports.push_back(
          {function, static_cast<uint32_t>(ordinal), cages[port].text_or(""), rdma_names[port]});
    }
    return gpu;
  }

 private:
  Text claim(const PciAddress& address, const YamlNode& node, size_t gpu) {
    const std::string text = format_pci_address(address);
    if (!parse_pci_address(text)) node.fail("a card has 8 functions at most; list each port's");
    if (const size_t owner = owners_.try_emplace(address, gpu).first->second; owner != gpu) {
      node.fail(fmt::format("{} is given for both GPU {} and GPU {}", text, owner, gpu));
    }
    return text;
  }

  size_t ports_a_gpu_;
  std::map<PciAddress, size_t> owners_;
};

/// The profile that a name or a path stands for.
YamlNode named_profile(const YamlNode& node, Mistakes& mistakes) {
  const auto read = [&] {
    const NamedFile file = named_file(node);
    return parse_yaml(read_named_file(file, mistakes), file.path.string());
  };
  if (node.is_map()) return read();
  const std::string name = node.text();
  std::vector<std::string> known;
  for (const BuiltInProfile& profile : kBuiltInProfiles) {
    if (equal_ignoring_case(profile.name, name)) return parse_yaml(profile.yaml, name);
    known.emplace_back(profile.name);
  }
  if (std::error_code unknown; !exists(node.path(), unknown)) {
    node.fail(fmt::format("\"{}\" is no file, and the built-in profiles are {}", printable(name),
                          list_of(known)));
  }
  return read();
}

}  // namespace

void read_host_profile(const YamlNode& node, Plan& plan, Mistakes& mistakes) {
  if (plan.gpus() == 0) node.fail("a profile needs a design, which says what port serves each GPU");
  const YamlNode root = node.is_scalar() || node.has("file") ? named_profile(node, mistakes) : node;
  root.allow_keys({"name", "gpus"});  // the name is only for people
  const std::vector<YamlNode> gpus = root["gpus"].items();
  if (gpus.size() != plan.gpus_per_host()) {
    node.fail(fmt::format("the profile has {}, but the design gives a host {}",
                          count_of(gpus.size(), "GPU"), plan.gpus_per_host()));
  }
  size_t ports_a_gpu = 1;
  for (const Port& port : plan.ports)
    ports_a_gpu = std::max<size_t>(ports_a_gpu, port.nic_port + 1);
  HostProfile profile;
  ProfileReader reader(ports_a_gpu);
  for (const YamlNode& gpu : gpus)
    profile.gpus.push_back(reader.read_gpu(gpu, profile.gpus.size()));
  plan.host_profile = std::make_shared<const HostProfile>(std::move(profile));
}

}  // namespace zaudit
