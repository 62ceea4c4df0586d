// The recipes of examples/fan-out, with one of three hosts refusing connections.
#include <fmt/format.h>

#include "tests/lab/managed_lab.h"

namespace zaudit::testing {
namespace {

TEST_CASE("Ansible and ClusterShell fan the local collector out") {
  if (!lab_available({"sshd", "ssh", "ansible-playbook", "clush", "openssl"})) return;
  ManagedLab lab({{{"node1", "p1"}, {"node2", "p1"}}, {{"node2", "p2"}, {"node3", "p1"}}});
  lab.start_sshd({"node1", "node2"});
  lab.files().write("plan.csv",
                    "a_device,a_port,b_device,b_port\nnode1,p1,node2,p1\nnode2,p2,node3,p1\n");
  lab.files().write("dumps/node3.json", "left from last night");
  const std::string collector = zaudit_path().replace_filename("zaudit-collect");
  const std::string folder = lab.files().path();
  const std::string ssh_options = fmt::format("-F {}/ssh_config", folder);
  const std::vector<std::string> environment = {
      fmt::format("PATH={}:/usr/sbin:/usr/bin:/bin", zaudit_path().parent_path().string()),
      "PWD=" + folder,
      "LC_ALL=C.UTF-8",
      "COLLECTOR=" + collector,
      "ANSIBLE_PIPELINING=1",
      "ANSIBLE_PYTHON_INTERPRETER=/usr/bin/python3",
      "ANSIBLE_SSH_ARGS=" + ssh_options};

  const std::vector<std::vector<std::string>> recipes = {
      {"ansible-playbook", "-i", "node1,node2,node3", "-e", "collector=" + collector,
       source_path("examples/fan-out/ansible.yaml")},
      {source_path("examples/fan-out/clustershell.sh"), "-w", "node[1-3]", "-o", ssh_options}};
  for (const std::vector<std::string>& recipe : recipes) {
    const ProcessResult fanned = lab.run(Lab::kAuditor, recipe, environment);
    INFO(fanned.out, fanned.err);
    const ProcessResult checked = lab.audit({"check", "--plan", "plan.csv", "--acceptance"});
    CHECK(checked.status == 3);
    CHECK_HAS(checked.out, "lacks the view of node3 for 1 cable");
    CHECK(lab.audit({"check", "--plan", "plan.csv"}).status == 0);
    std::filesystem::remove(lab.files() / "zaudit.db");
  }
  CHECK_FALSE(exists(lab.files() / "dumps/node3.json"));

  const ProcessResult own = lab.zaudit("node1", {"run", "--plan", "plan.csv", "--local"});
  CHECK(own.status == 0);
  CHECK_HAS(own.out, "1 of 1 cable ok");
  CHECK_HAS(own.out, "--local on node1");
  CHECK_HAS(lab.zaudit("node1", {"run", "--plan", "plan.csv", "--local", "--device", "x"}).err,
            "it has no device named x");
}

}  // namespace
}  // namespace zaudit::testing
