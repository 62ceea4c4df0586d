#include "plan/designs/addressing.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/error.h"
#include "base/strings.h"
#include "plan/designs/generate.h"

namespace zaudit {
namespace {

/// The addresses of one group, counted from the start of its plane. Sizes are powers of two.
struct GroupBlock {
  std::vector<uint32_t> switches;  // their indexes in the layout
  uint64_t per_switch = 1;
  uint64_t offset = 0;

  uint64_t size() const { return per_switch * std::bit_ceil(switches.size()); }
};

class AddressLayout {
 public:
  AddressLayout(const Layout& layout, const IpPrefix& prefix)
      : prefix_(prefix), numbers_(numbers_in_groups(layout)) {
    std::vector<uint32_t> links(layout.switches.size());
    for (const uint32_t index : layout.gpu_switches) link_numbers_.push_back(links[index]++);
    for (uint32_t index = 0; index < links.size(); ++index) {
      GroupBlock& group = groups_[layout.switches[index]];
      group.switches.push_back(index);
      group.per_switch = std::max(group.per_switch, std::bit_ceil(uint64_t{2} * links[index]));
    }
    for (auto& entry : groups_) {
      GroupBlock& group = entry.second;
      group.offset = divide_up(plane_size_, group.size()) * group.size();
      plane_size_ = group.offset + group.size();
    }
    plane_size_ = std::bit_ceil(plane_size_);
  }

  uint64_t plane_size() const { return plane_size_; }
  uint32_t index_of(SwitchGroup group, uint32_t number) const {
    return groups_.at(group).switches[number];
  }
  /// Among the GPU links of its switch, by the link's place in Layout::gpu_switches.
  uint32_t link_number(size_t place) const { return link_numbers_[place]; }

  IpPrefix block(uint32_t plane, uint64_t offset, uint64_t size) const {
    return {prefix_.bits + IpBits{plane} * plane_size_ + offset,
            static_cast<uint8_t>(prefix_.width() - std::countr_zero(size)), prefix_.family};
  }
  IpPrefix group_prefix(uint32_t plane, SwitchGroup group) const {
    return block(plane, groups_.at(group).offset, groups_.at(group).size());
  }
  IpPrefix switch_prefix(uint32_t plane, SwitchGroup group, uint32_t index) const {
    const GroupBlock& of = groups_.at(group);
    return block(plane, of.offset + numbers_[index] * of.per_switch, of.per_switch);
  }

 private:
  IpPrefix prefix_;
  std::vector<uint32_t> numbers_;
  std::vector<uint32_t> link_numbers_;
  std::map<SwitchGroup, GroupBlock> groups_;
  uint64_t plane_size_ = 0;
};

SwitchGroup far_group_of(SwitchGroup group) {
  if (group == SwitchGroup::multi_rail) return SwitchGroup::single_rail;
  return group == SwitchGroup::single_rail ? SwitchGroup::multi_rail : SwitchGroup::leaf;
}

void require_room(const IpPrefix& prefix, uint64_t addresses) {
  const int longest = prefix.width() - std::countr_zero(addresses);
  if (prefix.length <= longest) return;
  throw Error(fmt::format("{} is too small: this design needs a /{}, which has {} addresses",
                          format_prefix(prefix), longest, with_commas(addresses)));
}

}  // namespace

AddressPlan assign_addresses(const Plan& plan, const Layout& layout, const IpPrefix& prefix,
                             uint32_t first_asn) {
  const AddressLayout blocks(layout, prefix);
  require_room(prefix, blocks.plane_size() * std::bit_ceil(layout.planes));
  AddressPlan addresses{.fabric = prefix};
  addresses.switches.resize(plan.devices.size());
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    const Device& device = plan.devices[id];
    if (device.group == SwitchGroup::none) continue;
    const uint32_t index = blocks.index_of(device.group, device.number);
    const auto serial = static_cast<uint32_t>(device.plane * layout.switches.size() + index);
    const IpPrefix own = blocks.switch_prefix(device.plane, device.group, index);
    constexpr uint32_t kFirstIpv6RouterId = 0x0a000001;  // 10.0.0.1; only a name, never routed
    addresses.switches[id] = {
        .prefix = own,
        .far_group = blocks.group_prefix(device.plane, far_group_of(device.group)),
        .plane = blocks.block(device.plane, 0, blocks.plane_size()),
        .asn = first_asn + serial,
        .router_id = prefix.family == IpFamily::ipv4 ? static_cast<uint32_t>(own.bits)
                                                     : kFirstIpv6RouterId + serial};
  }
  addresses.offsets.resize(plan.ports.size(), kNone);
  for (PortId id = 0; id < plan.ports.size(); ++id) {
    const Port& port = plan.ports[id];
    if (port.gpu == kNone) continue;
    const PortId peer = plan.planned_peer(id);
    const size_t place =
        size_t{port.gpu} * layout.ports_per_plane + port.nic_port % layout.ports_per_plane;
    const uint32_t index = layout.gpu_switches[place];
    const IpPrefix block =
        blocks.switch_prefix(port.nic_port / layout.ports_per_plane, layout.switches[index], index);
    // A cable list may take a GPU elsewhere than its design does, which is reported as a mistake.
    if (block != addresses.switches[plan.ports[peer].device].prefix) continue;
    addresses.offsets[peer] =
        static_cast<uint32_t>(block.bits - prefix.bits) + 2 * blocks.link_number(place);
    addresses.offsets[id] = addresses.offsets[peer] + 1;
  }
  return addresses;
}

void require_usable_asns(const Layout& layout, uint32_t first_asn) {
  const uint64_t switches = layout.switches.size() * layout.planes;
  for (const uint64_t reserved : {23456U, 65535U, UINT32_MAX}) {
    if (reserved < first_asn || reserved >= first_asn + switches) continue;
    throw Error(fmt::format(
        "{} need one AS number each, and from {} on they would reach the reserved number {}; "
        "private numbers start at {}",
        count_of(static_cast<int64_t>(switches), "switch"), first_asn, reserved, kFirstPrivateAsn));
  }
}

}  // namespace zaudit
