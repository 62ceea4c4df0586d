#include "rules/infer/infer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/strings.h"
#include "rules/infer/groups.h"

namespace zaudit {
namespace {

using NameRank = SeenLinks::NameRank;

/// One way to number the GPUs.
struct Numbering {
  std::vector<uint32_t> host_numbers;  // from 0, by the grouping's hosts
  uint32_t gpus_per_switch = 0;
  uint32_t multi_rail_port = 0;  // of a plane's two NIC ports
};

/// Where a cable meets a switch: its n-th port for GPUs, or for other switches.
struct SwitchEnd {
  uint32_t group = 0;
  uint32_t number = 0;
  bool for_gpus = false;
  uint32_t position = 0;
};

class CableImplier {
 public:
  CableImplier(const SeenLinks& links, Grouping grouping)
      : links_(links),
        grouping_(std::move(grouping)),
        is_host_(links.devices.size()),
        nic_ports_(grouping_.groups.size()),
        group_size_(grouping_.groups[0].size()),
        gpus_per_host_(grouping_.host_ports[0].size() / nic_ports_) {
    for (const DeviceId host : grouping_.hosts) is_host_[host] = true;
  }

  std::variant<InferredZCube, Refutation> imply() {
    const size_t fitting = choose_numbering();
    size_t host_links = 0;
    for (size_t host = 0; host < grouping_.hosts.size(); ++host) {
      for (const NameRank port : grouping_.host_ports[host]) {
        host_links += links_.end_at(grouping_.hosts[host], port) != nullptr ? 1 : 0;
      }
    }
    // One group's rule alone would fit half.
    if (4 * fitting <= 3 * host_links) {
      return Refutation{"gpu_mapping",
                        fmt::format("only {} of {} fit the multi-rail and single-rail rule",
                                    with_commas(fitting), count_of(host_links, "GPU link"))};
    }
    InferredZCube best = lay_cables(false);
    if (best.other_links > 0) {
      InferredZCube other = lay_cables(true);
      if (other.cables_seen > best.cables_seen) best = std::move(other);
    }
    if (2 * best.cables_seen > best.plan.cables.size()) return best;
    return Refutation{"",
                      "the devices are joined as a ZCube, but the switches' ports are not used in "
                      "the natural order of their names"};
  }

 private:
  SwitchEnd gpu_end(const Numbering& numbering, size_t host, uint32_t index) const {
    const uint32_t gpu = numbering.host_numbers[host] * gpus_per_host_ + index / nic_ports_;
    const uint32_t group = index % nic_ports_;
    const uint32_t k = numbering.gpus_per_switch;
    return group % 2 == numbering.multi_rail_port
               ? SwitchEnd{group, gpu % group_size_, true, gpu / group_size_}
               : SwitchEnd{group, gpu / k, true, gpu % k};
  }
  DeviceId switch_at(const SwitchEnd& end) const { return grouping_.groups[end.group][end.number]; }

  /// By their order, and by the numbers that end their names, which leave room for absent hosts.
  std::vector<std::vector<uint32_t>> ways_to_number_hosts() const {
    std::vector<std::vector<uint32_t>> ways(2);
    std::optional<int64_t> first;
    for (const DeviceId host : grouping_.hosts) {
      std::string_view name = links_.name_of_device(host);
      name = without_domain(name);
      const auto number = parse_integer(trailing_digits(name));
      if (!first) first = number;
      const int64_t offset = number ? *number - *first : -1;
      const bool rises = ways[1].empty() ? offset == 0 : offset > ways[1].back();
      if (rises && offset < 4 * std::ssize(grouping_.hosts)) ways[1].push_back(offset);
      ways[0].push_back(ways[0].size());
    }
    if (ways[1].size() != ways[0].size() || ways[1] == ways[0]) ways.pop_back();
    return ways;
  }

  /// In a cluster that is still filling, the first single-rail switches show the size.
  uint32_t usual_gpu_count(uint32_t group) const {
    std::map<int64_t, size_t> votes = {{0, 0}};
    for (const DeviceId id : grouping_.groups[group]) {
      const int64_t count = std::ranges::count_if(
          links_.ends[id], [&](const SeenLinks::End& end) { return is_host_[end.far_device]; });
      if (count > 0) ++votes[-count];
    }
    return -most_voted(votes);
  }

  size_t count_fitting(const Numbering& numbering) const {
    size_t fitting = 0;
    for (size_t host = 0; host < grouping_.hosts.size(); ++host) {
      for (uint32_t index = 0; index < grouping_.host_ports[host].size(); ++index) {
        const auto* end = links_.end_at(grouping_.hosts[host], grouping_.host_ports[host][index]);
        if (end != nullptr && end->far_device == switch_at(gpu_end(numbering, host, index)))
          ++fitting;
      }
    }
    return fitting;
  }

  size_t choose_numbering() {
    size_t most = 0;
    for (const std::vector<uint32_t>& numbers : ways_to_number_hosts()) {
      const uint32_t gpus = (numbers.back() + 1) * gpus_per_host_;
      const uint32_t least = (gpus + group_size_ - 1) / group_size_;
      for (const uint32_t port : {0, 1}) {
        for (const uint32_t k : std::set{least, std::max(least, usual_gpu_count(1 - port))}) {
          Numbering numbering{numbers, k, port};
          const size_t fitting = count_fitting(numbering);
          if (fitting > most) numbering_ = std::move(numbering);
          most = std::max(most, fitting);
        }
      }
    }
    return most;
  }

  /// Switches whose ports are named alike vote together, and with `by_side` only within their side.
  using Faceplate = std::tuple<std::string_view, uint32_t, bool>;
  Faceplate faceplate_of(DeviceId device, uint32_t group, bool for_gpus, bool by_side) const {
    const bool dark = links_.ends[device].empty();
    return {dark ? usual_shape_ : std::string_view(links_.port_shapes[device]),
            by_side ? group % 2 : 0, for_gpus};
  }

  void elect_ports(bool by_side) {
    std::map<std::string_view, size_t> shapes;
    for (const std::vector<DeviceId>& group : grouping_.groups) {
      for (const DeviceId id : group) shapes[links_.port_shapes[id]] += links_.ends[id].size();
    }
    usual_shape_ = most_voted(shapes);
    std::map<Faceplate, std::map<NameRank, size_t>> votes;
    for (uint32_t group = 0; group < nic_ports_; ++group) {
      for (const DeviceId id : grouping_.groups[group]) {
        const std::array ballots = {&votes[faceplate_of(id, group, false, by_side)],
                                    &votes[faceplate_of(id, group, true, by_side)]};
        for (const SeenLinks::End& end : links_.ends[id]) {
          ++(*ballots[is_host_[end.far_device] ? 1 : 0])[end.port];
        }
      }
    }
    ports_.clear();
    for (const auto& [faceplate, counts] : votes) {
      const auto& [shape, side, for_gpus] = faceplate;
      const auto& rivals = votes.at({shape, side, !for_gpus});
      std::vector<NameRank>& ports = ports_[faceplate];
      for (const auto& [port, count] : counts) {
        const auto rival = rivals.find(port);
        if (rival == rivals.end() || count + (for_gpus ? 1 : 0) > rival->second)
          ports.push_back(port);
      }
      std::ranges::stable_sort(ports, std::greater(),
                               [&, &of = counts](NameRank port) { return of.at(port); });
      const size_t wanted =
          for_gpus ? numbering_.gpus_per_switch : group_size_ * grouping_.links_per_pair;
      ports.resize(std::min(ports.size(), wanted));
      std::ranges::sort(ports);
    }
  }

  void add_devices(Plan& plan) {
    ids_.assign(links_.devices.size(), kNone);
    for (const DeviceId host : grouping_.hosts) {
      ids_[host] = plan.add_device(links_.name_of_device(host));
      plan.devices.back().role = Role::host;
    }
    for (uint32_t group = 0; group < nic_ports_; ++group) {
      for (const DeviceId id : grouping_.groups[group]) {
        ids_[id] = plan.add_device(links_.name_of_device(id));
        Device& device = plan.devices.back();
        device.role = Role::network_switch;
        device.platform = links_.platform_to_list(id);
        device.plane = group / 2;
        device.group = group % 2 == numbering_.multi_rail_port ? SwitchGroup::multi_rail
                                                               : SwitchGroup::single_rail;
      }
    }
    plan.zcube = {.gpus = numbering_.gpus_per_switch * group_size_,
                  .gpus_per_switch = numbering_.gpus_per_switch,
                  .gpus_per_host = gpus_per_host_,
                  .planes = nic_ports_ / 2,
                  .links_per_pair = grouping_.links_per_pair,
                  .first_port = plan.devices[ids_[grouping_.groups[0][0]]].group};
  }

  InferredZCube lay_cables(bool by_side) {
    elect_ports(by_side);
    InferredZCube zcube;
    add_devices(zcube.plan);
    bool complete = true;
    const auto port_at = [&](const SwitchEnd& end) {
      const auto& ports = ports_.at(faceplate_of(switch_at(end), end.group, end.for_gpus, by_side));
      complete = complete && end.position < ports.size();
      return complete ? ports[end.position] : 0;
    };
    const auto lay = [&](DeviceId device, NameRank port, const SwitchEnd& far) {
      const NameRank far_port = port_at(far);
      if (!complete) return;
      zcube.plan.add_cable(ids_[device], links_.port_names[port], ids_[switch_at(far)],
                           links_.port_names[far_port]);
      const SeenLinks::End* end = links_.end_at(device, port);
      if (end != nullptr && end->far_device == switch_at(far) && end->far_port == far_port) {
        ++zcube.cables_seen;
      }
    };
    for (size_t host = 0; host < grouping_.hosts.size(); ++host) {
      for (uint32_t index = 0; index < grouping_.host_ports[host].size(); ++index) {
        lay(grouping_.hosts[host], grouping_.host_ports[host][index],
            gpu_end(numbering_, host, index));
      }
    }
    const uint32_t bundle = grouping_.links_per_pair;
    for (uint32_t group = numbering_.multi_rail_port; group < nic_ports_; group += 2) {
      for (uint32_t number = 0; number < group_size_; ++number) {
        for (uint32_t position = 0; position < group_size_ * bundle; ++position) {
          const SwitchEnd near{group, number, false, position};
          lay(switch_at(near), port_at(near),
              {group ^ 1, position / bundle, false, number * bundle + position % bundle});
        }
      }
    }
    if (!complete) zcube.cables_seen = 0;
    zcube.other_links = links_.count - zcube.cables_seen;
    return zcube;
  }

  const SeenLinks& links_;
  Grouping grouping_;
  std::vector<bool> is_host_;
  uint32_t nic_ports_;
  uint32_t group_size_;
  uint32_t gpus_per_host_;
  Numbering numbering_;
  std::string_view usual_shape_;
  std::map<Faceplate, std::vector<NameRank>> ports_;
  std::vector<DeviceId> ids_;  // in the plan, by the fabric's
};

std::variant<InferredZCube, Refutation> read_as_zcube(const SeenLinks& links,
                                                      const std::vector<bool>& is_host) {
  auto groups = find_groups(links, is_host);
  if (auto* refutation = std::get_if<Refutation>(&groups)) return std::move(*refutation);
  return CableImplier(links, std::move(std::get<Grouping>(groups))).imply();
}

}  // namespace

Inference infer_zcube(const Fabric& fabric) {
  const SeenLinks links(fabric);
  Inference inference{.refutation = {"dual_homed", "no set of devices looks like hosts"}};
  bool first = true;
  for (const std::vector<bool>& is_host : guess_hosts(links)) {
    auto reading = read_as_zcube(links, is_host);
    if (auto* refutation = std::get_if<Refutation>(&reading)) {
      // A wrong guess at the hosts seldom gets as far as the mapping.
      const bool meshed = refutation->condition.empty() || refutation->condition == "gpu_mapping";
      if (std::exchange(first, false) || meshed) inference.refutation = *refutation;
      continue;
    }
    auto& zcube = std::get<InferredZCube>(reading);
    if (!inference.zcube || zcube.cables_seen > inference.zcube->cables_seen) {
      inference.zcube = std::move(zcube);
    }
  }
  return inference;
}

}  // namespace zaudit
