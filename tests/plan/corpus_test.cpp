#include "tests/plan/plans.h"

namespace zaudit::testing {

TEST_CASE("the corpus's cable lists load") {
  struct Sample {
    const char* file;
    size_t cables;
    const char* device;
    const char* port;
    const char* peer;
  };
  for (const Sample& sample : std::vector<Sample>{
           {"dot/lldpq-small.dot", 46, "Leaf2", "swp62s1", "Spine2:swp8s1"},
           {"dot/lldpq-large.dot", 439, "oobm-spine-02", "swp4s1", "border-02:swp8"},
           {"links-csv/avd-dual-dc.csv", 46, "dc1-leaf1a", "Ethernet2", "dc1-spine2:Ethernet1"},
           {"links-csv/sonic-lab-links.csv", 77, "str-msn2700-01", "Ethernet4",
            "str-7260-10:Ethernet2"},
           {"containerlab/clos01.yml", 4, "client2", "eth1", "leaf2:e1-2"},
           {"containerlab/clos02.yml", 16, "spine4", "e1-3", "superspine2:e1-2"}}) {
    const auto path = corpus_path(sample.file);
    if (!path) return;
    INFO(path->string());
    const Plan plan = load_plan(*path);
    CHECK(plan.cables.size() == sample.cables);
    CHECK(peer_of(plan, sample.device, sample.port) == sample.peer);
  }
}

}  // namespace zaudit::testing
