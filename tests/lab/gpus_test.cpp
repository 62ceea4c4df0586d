#include "tests/lab/managed_lab.h"
#include "tests/support/gpu_server.h"

namespace zaudit::testing {
namespace {

TEST_CASE("a port on another GPU's NIC is found both over SSH and locally") {
  if (!lab_available({"sshd", "ssh", "ssh-keygen"})) return;
  ManagedLab lab({LabCable{{"gpu0001", "gpu0p0"}, {"leaf001", "swp1"}}});
  std::vector<SysfsDevice> server = gpu_server();
  std::swap(server[1].netdev, server[25].netdev);
  write_sysfs(lab.files() / "sys", server);
  lab.output("gpu0001", {"mount", "--bind", lab.files() / "sys", "/sys"});
  lab.start_sshd({"gpu0001"});
  lab.files().write("plan.yaml",
                    std::string(kZCube16Plan) +
                        "collect:\n"
                        "  - {match: gpu0001, via: ssh, user: root, ssh_config: ssh_config}\n");
  for (const ProcessResult& run :
       {lab.audit({"run", "--plan", "plan.yaml"}),
        lab.zaudit("gpu0001", {"run", "--plan", "plan.yaml", "--local"})}) {
    CHECK_MESSAGE(run.status == 1, run.err);
    CHECK_HAS(run.out, "gpu0001:gpu0p0 is planned for GPU 0, but is on the NIC 0000:1f:00.0");
  }
}

}  // namespace
}  // namespace zaudit::testing
