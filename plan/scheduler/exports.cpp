#include "plan/scheduler/exports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/sort_unique.h"
#include "base/strings.h"
#include "model/plan/host_profile.h"
#include "plan/scheduler/host_tree.h"

namespace zaudit {
namespace {

/// The names that one program takes for one purpose.
class NameRule {
 public:
  NameRule(const Plan& plan, std::string_view purpose, const char* pattern, std::string_view words)
      : source_(plan.source), purpose_(purpose), pattern_(pattern), words_(words) {}

  std::string operator()(std::string_view name) const {
    if (RE2::FullMatch(re2::StringPiece(name.data(), name.size()), pattern_))
      return std::string(name);
    throw Error(source_, "",
                fmt::format("\"{}\" cannot be {}, which {}", printable(name), purpose_, words_));
  }

 private:
  std::string source_;
  std::string_view purpose_;
  RE2 pattern_;
  std::string_view words_;
};

NameRule plain_name_rule(const Plan& plan, std::string_view purpose) {
  return {plan, purpose, "[A-Za-z0-9][A-Za-z0-9._-]*", "holds only letters, digits and \"._-\""};
}

std::vector<std::string> listed_hosts(const SchedulerExport& job, const HostGroup& group,
                                      const NameRule& rule) {
  std::vector<std::string> names;
  for (const DeviceId host : group.hosts) {
    if (job.listed[host]) names.push_back(rule(job.plan.devices[host].name));
  }
  return names;
}

/// Slurm does not start with a file that names no node.
void require_listed_host(const SchedulerExport& job, const HostTree& tree) {
  for (const HostGroup& group : tree.front()) {
    if (std::ranges::any_of(group.hosts, [&](DeviceId host) { return job.listed[host]; })) return;
  }
  throw Error(job.plan.source, "", "every host is absent or left out, so Slurm would have none");
}

std::vector<std::string> tier_label_keys(const SchedulerExport& job, size_t tiers) {
  constexpr std::string_view kTier = "{tier}";
  std::vector<std::string> keys = job.label_keys;
  if (const size_t at = keys[0].find(kTier); keys.size() == 1 && at != std::string::npos) {
    keys.resize(tiers, keys[0]);
    for (size_t tier = 0; tier < tiers; ++tier)
      keys[tier].replace(at, kTier.size(), std::to_string(tier));
  }
  const RE2 valid(
      "([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?");
  for (const std::string& key : keys) {
    if (!RE2::FullMatch(key, valid)) {
      throw Error(fmt::format("\"{}\" is not a Kubernetes label's key, such as example.net/leaf",
                              printable(key)));
    }
    if (std::ranges::count(keys, key) > 1)
      throw Error(fmt::format("the key {} is given twice", key));
  }
  keys.resize(std::min(keys.size(), tiers));
  return keys;
}

std::string_view rdma_name_of(const SchedulerExport& job, PortId port) {
  if (port < job.rdma_names.size() && !job.rdma_names[port].empty()) return job.rdma_names[port];
  const ProfilePort* profile = profile_port(job.plan, port);
  if (profile != nullptr && !profile->rdma_name.empty()) return profile->rdma_name;
  const std::string_view name = job.plan.ports[port].name;
  if (name.starts_with("mlx5_")) return name;
  throw Error(
      job.plan.source, "",
      fmt::format("the RDMA device of {}:{} is not known; give --db a database that has the "
                  "host, or give `hosts.profile` the key `rdma`",
                  job.plan.device_of(port).name.view(), name));
}

}  // namespace

void write_slurm_tree(std::ostream& out, const SchedulerExport& job) {
  const NameRule rule = plain_name_rule(job.plan, "a name in Slurm");
  std::string text = "# topology.conf for TopologyPlugin=topology/tree, by zaudit plan export\n";
  std::vector<std::string> below;  // empty for a group with no listed host, which Slurm refuses
  const HostTree tree = host_tree(job.plan);
  require_listed_host(job, tree);
  for (const std::vector<HostGroup>& tier : tree) {
    std::vector<std::string> names;
    for (const HostGroup& group : tier) {
      std::vector<std::string> children;
      for (const uint32_t child : group.children) {
        if (!below[child].empty()) children.push_back(below[child]);
      }
      const std::vector<std::string> members =
          children.empty() ? listed_hosts(job, group, rule) : children;
      names.push_back(members.empty() ? "" : rule(group.name));
      if (members.empty()) continue;
      text += fmt::format("SwitchName={} {}={}\n", group.name,
                          children.empty() ? "Nodes" : "Switches", compress_hostlist(members));
    }
    below = std::move(names);
  }
  out << text;
}

void write_slurm_blocks(std::ostream& out, const SchedulerExport& job) {
  const NameRule rule = plain_name_rule(job.plan, "a name in Slurm");
  std::string text = "# topology.conf for TopologyPlugin=topology/block, by zaudit plan export\n";
  const HostTree tree = host_tree(job.plan);
  require_listed_host(job, tree);
  size_t blocks = 0;
  size_t smallest = SIZE_MAX;
  for (const HostGroup& group : tree.front()) {
    const std::vector<std::string> hosts = listed_hosts(job, group, rule);
    if (hosts.empty()) continue;
    smallest = std::min(smallest, hosts.size());
    text += fmt::format("BlockName={} Nodes={}\n", rule(group.name), compress_hostlist(hosts));
    ++blocks;
  }
  // slurmctld does not start if a block has fewer nodes than the first size, or if a further size
  // is not a power of two times the first.
  std::vector<size_t> sizes;
  for (size_t joined = 1; joined <= blocks; joined *= 2) sizes.push_back(joined * smallest);
  out << text << fmt::format("BlockSizes={}\n", fmt::join(sizes, ","));
}

void write_kubernetes_labels(std::ostream& out, const SchedulerExport& job) {
  const NameRule node(job.plan, "a Kubernetes node's name", "[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?",
                      "holds only letters, digits, dots and hyphens");
  const NameRule value(job.plan, "a Kubernetes label",
                       "[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?",
                       "has at most 63 letters, digits and \"._-\"");
  const HostTree tree = host_tree(job.plan);
  const std::vector<std::string> keys = tier_label_keys(job, tree.size());
  std::string text;
  for (const HostGroup& nearest : tree.front()) {
    std::string labels;
    const HostGroup* group = &nearest;
    for (size_t tier = 0; tier < keys.size(); ++tier) {
      if (tier > 0) group = &tree[tier][group->parent];
      labels += fmt::format("    \"{}\": \"{}\"\n", keys[tier], value(group->name));
    }
    for (const DeviceId host : nearest.hosts) {
      if (!job.listed[host]) continue;
      // A kubelet registers under its host name in lower case.
      text +=
          fmt::format("---\napiVersion: v1\nkind: Node\nmetadata:\n  name: \"{}\"\n  labels:\n{}",
                      node(lower(job.plan.devices[host].name)), labels);
    }
  }
  out << text;
}

void write_nccl_adapters(std::ostream& out, const SchedulerExport& job) {
  const Plan& plan = job.plan;
  if (plan.gpus() == 0) {
    throw Error(plan.source, "", "--format nccl needs a design, which says what ports serve GPUs");
  }
  const NameRule host_rule = plain_name_rule(plan, "a host's name in this list");
  const NameRule adapter_rule = plain_name_rule(plan, "an RDMA device's name in NCCL_IB_HCA");
  std::string text;
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    if (!job.listed[id]) continue;
    std::vector<std::string> adapters;
    for (const PortId port : plan.devices[id].ports) {
      if (plan.ports[port].gpu != kNone) adapters.push_back(adapter_rule(rdma_name_of(job, port)));
    }
    if (adapters.empty()) continue;
    sort_unique(adapters, natural_less);
    // The second "=" asks for whole names: mlx5_1 would also match mlx5_10.
    text += fmt::format("{} NCCL_IB_HCA=={}\n", host_rule(plan.devices[id].name),
                        fmt::join(adapters, ","));
  }
  out << text;
}

}  // namespace zaudit
