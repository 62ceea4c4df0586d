#include "rules/resolve/infiniband/subnets.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/disjoint_sets.h"

namespace zaudit {
namespace {

struct DumpRow {
  const IbPort* row;
  const TableStatus* source;
  Timestamp time;
  uint32_t node;
  uint32_t peer_node;
};

class SubnetMerger {
 public:
  Subnets run(const Snapshot& snapshot) {
    list_rows(snapshot);
    drop_outdated_dumps();
    const auto newer = [](const DumpRow& a, const DumpRow& b) { return a.time > b.time; };
    if (!std::ranges::is_sorted(rows_, newer)) std::ranges::stable_sort(rows_, newer);
    port_ids_.reserve(rows_.size());
    subnets_.ports.reserve(rows_.size());
    for (const DumpRow& row : rows_) merge_row(row);
    link_ports();
    number_subnets();
    return std::move(subnets_);
  }

 private:
  uint32_t node_of(const Text& spelled) {
    const std::optional<Guid> guid = parse_guid(spelled);
    if (!guid) return kNone;
    const auto [entry, added] = node_ids_.try_emplace(*guid, subnets_.nodes.size());
    if (added) subnets_.nodes.push_back({.guid = *guid});
    return entry->second;
  }

  void list_rows(const Snapshot& snapshot) {
    for (const DeviceReport& report : snapshot.devices) {
      const TableStatus& status = report.infiniband.status;
      rows_.reserve(std::max(rows_.capacity(), report.infiniband.rows.size()));
      const IbPort* before = nullptr;
      uint32_t node = kNone;
      for (const IbPort& row : report.infiniband.rows) {
        if (before == nullptr || row.guid != before->guid) node = node_of(row.guid);
        before = &row;
        if (node == kNone || row.number == 0) continue;
        rows_.push_back({&row, &status, row.sampled_at.value_or(status.captured_at), node,
                         node_of(row.peer_guid)});
      }
    }
    // A dump from the future may be of any age, so it can dispute the others but not outdate them.
    const auto is_future = [&](const DumpRow& it) {
      return is_from_future(it.time, snapshot.info.stored_at);
    };
    Timestamp latest = 0;
    for (const DumpRow& it : rows_) latest = std::max(latest, is_future(it) ? 0 : it.time);
    for (DumpRow& it : rows_) {
      if (latest != 0 && is_future(it)) it.time = latest;
    }
  }

  /// An adapter may have moved since, so only switches show that two dumps are of one subnet.
  void drop_outdated_dumps() {
    std::vector<bool> is_switch(subnets_.nodes.size());
    for (const DumpRow& it : rows_) {
      if (it.row->type == IbNodeType::network_switch) is_switch[it.node] = true;
    }
    DisjointSets joined(subnets_.nodes.size());
    for (const DumpRow& it : rows_) {
      if (it.peer_node != kNone && is_switch[it.node] && is_switch[it.peer_node]) {
        joined.join(it.node, it.peer_node);
      }
    }
    const auto subnet_of = [&](const DumpRow& it) {
      return joined.root(is_switch[it.node] || it.peer_node == kNone ? it.node : it.peer_node);
    };
    std::vector<Timestamp> newest_whole(subnets_.nodes.size());
    for (const DumpRow& it : rows_) {
      Timestamp& newest = newest_whole[subnet_of(it)];
      if (it.row->whole) newest = std::max(newest, it.time);
    }
    std::erase_if(rows_, [&](const DumpRow& it) {
      return newest_whole[subnet_of(it)] - it.time > kSameCaptureSeconds;
    });
  }

  static bool disagree(const DumpRow& a, const DumpRow& b) {
    const bool a_linked = a.row->peer_number != 0;
    const bool b_linked = b.row->peer_number != 0;
    if (a_linked != b_linked) return is_down((a_linked ? b : a).row->state);
    return a.row->peer_number != b.row->peer_number ||
           (a.peer_node != b.peer_node && a.peer_node != kNone && b.peer_node != kNone);
  }

  /// Of two values of one time, the worse is kept, so that order cannot matter.
  template <class Value>
  static void keep_lower(Value& value, Value other) {
    if (value == Value{} || (other != Value{} && other < value)) value = other;
  }

  void merge_row(const DumpRow& it) {
    const IbPort& row = *it.row;
    SubnetNode& node = subnets_.nodes[it.node];
    if (node.description.empty()) node.description = row.description;
    if (node.node_guid == 0) node.node_guid = parse_guid(row.node_guid).value_or(0);
    node.type = std::max(node.type, row.type);
    node.ports = std::max({node.ports, row.node_ports, row.number});
    const auto [entry, added] = port_ids_.try_emplace({it.node, row.number}, claims_.size());
    if (added) {
      subnets_.ports.push_back(
          {.node = it.node, .number = row.number, .seen_at = it.time, .source = it.source});
      claims_.push_back(&it);
    }
    SubnetPort& port = subnets_.ports[entry->second];
    if (port.seen_at - it.time > kSameCaptureSeconds) return;
    const DumpRow*& claim = claims_[entry->second];
    port.disputed = port.disputed || disagree(*claim, it);
    if (claim->peer_node == kNone && row.peer_number != 0) claim = &it;
    // A state that is given says more than the lack of a link.
    if (port.state == IbState::unlinked && row.state != IbState::unknown) port.state = row.state;
    if (row.state != IbState::unlinked || port.state == IbState::unknown) {
      keep_lower(port.state, row.state);
    }
    keep_lower(port.width, row.width);
    keep_lower(port.speed, row.speed);
    port.max_width = std::max(port.max_width, row.max_width);
    port.max_speed = std::max(port.max_speed, row.max_speed);
    port.whole = port.whole || row.whole;
  }

  /// For a peer of which a dump gives no GUID, and no line of its own.
  uint32_t add_described_peer(uint32_t id, const IbPort& row) {
    const auto [entry, added] =
        described_.try_emplace(row.peer_description.view(), subnets_.nodes.size());
    if (added) subnets_.nodes.push_back({.description = row.peer_description});
    const SubnetPort near = subnets_.ports[id];
    subnets_.ports.push_back({.node = entry->second,
                              .peer = id,
                              .number = row.peer_number,
                              .width = near.width,
                              .speed = near.speed,
                              .seen_at = near.seen_at,
                              .source = near.source});
    return subnets_.ports.size() - 1;
  }

  void link_ports() {
    std::vector<SubnetPort>& ports = subnets_.ports;
    for (uint32_t id = 0; id < claims_.size(); ++id) {
      const DumpRow& claim = *claims_[id];
      if (claim.row->peer_number == 0) continue;
      const auto far = port_ids_.find(std::pair(claim.peer_node, claim.row->peer_number));
      if (claim.peer_node == kNone) {
        const uint32_t described = add_described_peer(id, *claim.row);
        ports[id].peer = described;
      } else if (far != port_ids_.end() && far->second != id) {
        ports[id].peer = far->second;
      } else {
        ports[id].disputed = true;
      }
    }
    for (uint32_t id = 0; id < ports.size(); ++id) {
      if (ports[id].peer == kNone) continue;
      SubnetPort& far = ports[ports[id].peer];
      if (far.peer == id) continue;
      ports[id].disputed = true;
      if (far.seen_at - ports[id].seen_at <= kSameCaptureSeconds) far.disputed = true;
    }
    for (SubnetPort& port : ports) {
      port.disputed = port.disputed || (port.peer != kNone && ports[port.peer].disputed);
      if (!port.disputed) continue;
      port.peer = kNone;
      port.state = IbState::unknown;
    }
  }

  void number_subnets() {
    DisjointSets joined(subnets_.nodes.size());
    for (const SubnetPort& port : subnets_.ports) {
      if (port.peer != kNone) joined.join(port.node, subnets_.ports[port.peer].node);
    }
    std::vector<uint32_t> numbers(subnets_.nodes.size(), kNone);
    for (const SubnetPort& port : subnets_.ports) {
      uint32_t& number = numbers[joined.root(port.node)];
      if (number == kNone) number = subnets_.count++;
      subnets_.nodes[port.node].subnet = number;
    }
  }

  Subnets subnets_;
  std::vector<DumpRow> rows_;
  std::vector<const DumpRow*> claims_;  // by port: the row that says most of its peer
  absl::flat_hash_map<Guid, uint32_t> node_ids_;
  absl::flat_hash_map<std::pair<uint32_t, uint16_t>, uint32_t> port_ids_;
  std::unordered_map<std::string_view, uint32_t> described_;
};

}  // namespace

Subnets current_subnets(const Snapshot& snapshot) {
  return SubnetMerger().run(snapshot);
}

}  // namespace zaudit
