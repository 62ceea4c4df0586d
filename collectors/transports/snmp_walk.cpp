#include "collectors/transports/snmp_walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace zaudit {
namespace {

constexpr int kBulkRows = 25;
// A switch with 1,024 ports and a neighbour on each gives under 40,000.
constexpr size_t kMaxWalkRows = 500'000;
constexpr size_t kBytesAWalkedRow = 200;  // in memory, beside its text

Oid oid_under(Oid root, const Oid& branch) {
  root.insert(root.end(), branch.begin(), branch.end());
  return root;
}

Oid lldp_mib(const Oid& branch) {
  return oid_under({1, 0, 8802, 1, 1, 2, 1}, branch);
}

Oid mib_2(const Oid& branch) {
  return oid_under({1, 3, 6, 1, 2, 1}, branch);
}

std::vector<Oid> neighbor_subtrees() {
  return {lldp_mib({3}),            // the local system and its ports
          lldp_mib({4, 1}),         // lldpRemTable
          lldp_mib({4, 2}),         // lldpRemManAddrTable
          lldp_mib({4, 4, 1, 4}),   // lldpRemOrgDefInfo, which holds DCBX
          lldp_mib({1, 6, 1, 2})};  // lldpPortConfigAdminStatus
}

/// LLDP-V2-MIB's tables of the same things.
std::vector<Oid> neighbor_v2_subtrees() {
  const Oid root = {1, 3, 111, 2, 802, 1, 1, 13, 1};
  return {oid_under(root, {3}), oid_under(root, {4, 1}), oid_under(root, {4, 2}),
          oid_under(root, {4, 4, 1, 4})};
}

std::vector<Oid> port_subtrees() {
  std::vector<Oid> subtrees;
  // ifDescr, ifType, ifMtu, ifSpeed, ifPhysAddress, ifAdminStatus, ifOperStatus, ifLastChange
  for (uint32_t column = 2; column <= 9; ++column) subtrees.push_back(mib_2({2, 2, 1, column}));
  // ifName, ifHCInOctets, ifHCOutOctets, ifHighSpeed, ifConnectorPresent, ifAlias
  for (const uint32_t column : {1, 6, 10, 15, 17, 18}) {
    subtrees.push_back(mib_2({31, 1, 1, 1, column}));
  }
  subtrees.push_back(mib_2({10, 7, 2, 1, 3}));  // dot3StatsFCSErrors
  subtrees.push_back(mib_2({17, 1, 4, 1, 2}));  // dot1dBasePortIfIndex
  return subtrees;
}

/// A table that is walked on demand.
struct TableMib {
  TableKind table;
  const char* name;
  std::vector<Oid> subtrees;
};

std::vector<TableMib> table_mibs() {
  return {{TableKind::arp, "IP-MIB", {mib_2({4, 22, 1}), mib_2({4, 35, 1})}},
          {TableKind::macs, "BRIDGE-MIB", {mib_2({17, 4, 3, 1}), mib_2({17, 7, 1, 2, 2, 1})}},
          {TableKind::bgp, "BGP4-MIB", {mib_2({15, 2}), mib_2({15, 3, 1})}}};
}

bool is_inside(const Oid& oid, const Oid& root) {
  return oid.size() > root.size() && std::equal(root.begin(), root.end(), oid.begin());
}

struct Walked {
  std::map<Oid, std::string> records;
  std::optional<Failure> failure;
  std::string cut;

  bool has_any_under(const Oid& root) const {
    const auto next = records.upper_bound(root);
    return next != records.end() && is_inside(next->first, root);
  }
};

class Walker {
 public:
  Walker(const Target& target, const SnmpNext& next) : target_(target), next_(next) {}

  Walked walk(const std::vector<Oid>& roots, int bulk = kBulkRows) {
    Walked walked;
    for (const Oid& root : roots) {
      if (!walked.failure) walked.failure = walk_subtree(root, bulk, walked);
    }
    return walked;
  }

  /// For tables of which a part would pass for the whole: a cut is a failure.
  Walked walk_whole(const std::vector<Oid>& roots) {
    Walked walked = walk(roots);
    if (!walked.failure && !walked.cut.empty())
      walked.failure = {FailureCause::cut_off, walked.cut};
    return walked;
  }

 private:
  // Rows need not come in order: some agents sort their indexes wrongly, and still give them all.
  std::optional<Failure> walk_subtree(const Oid& root, int& bulk, Walked& walked) {
    for (Oid last = root;;) {
      SnmpAnswer answer = next_(last, bulk);
      if (answer.failure) return answer.failure;
      if (answer.variables.empty()) {
        if (bulk == 1) return Failure{FailureCause::unreadable, "the agent's answers are empty"};
        bulk /= 2;
      }
      for (SnmpVariable& variable : answer.variables) {
        if (variable.record.empty() || !is_inside(variable.oid, root)) return std::nullopt;
        bytes_ += variable.record.size();
        if (target_.may_take && !target_.may_take(kBytesAWalkedRow + variable.record.size())) {
          return shortage_failure("no memory for its walk");
        }
        last = std::move(variable.oid);
        if (!walked.records.emplace(last, std::move(variable.record)).second) {
          walked.cut = fmt::format("the agent repeats {}", fmt::join(last, "."));
          return std::nullopt;
        }
      }
      if (bytes_ > target_.max_reply) return too_large_failure(target_);
      if (walked.records.size() > kMaxWalkRows) {
        return Failure{FailureCause::cut_off, "the walk goes on past the limit of 500,000 rows"};
      }
    }
  }

  const Target& target_;
  const SnmpNext& next_;
  size_t bytes_ = 0;
};

void add_records(const Walked& walked, std::string& bytes) {
  for (const auto& [oid, record] : walked.records) bytes.append(record).push_back('\n');
}

/// Their rows join the first reply, which has the ports' names. Each is kept whole or not at all.
void walk_more_tables(const Target& target, Walker& walker, Walked& all, Fetched& fetched) {
  std::vector<TableKind> tables = target.wanted.on_demand;
  if (target.more_tables)
    std::ranges::copy(target.more_tables(fetched), std::back_inserter(tables));
  const size_t before = all.records.size();
  for (const auto& [table, name, subtrees] : table_mibs()) {
    if (std::ranges::count(tables, table) == 0) continue;
    Walked more = walker.walk_whole(subtrees);
    if (more.failure || more.records.empty()) {
      fetched.replies.push_back({{.table = table,
                                  .name = std::string(name_of(table)),
                                  .text = fmt::format("walk {}", name),
                                  .may_be_empty = true},
                                 "",
                                 more.failure});
    } else {
      all.records.merge(more.records);
    }
  }
  if (all.records.size() == before) return;
  Reply& first = fetched.replies.front();
  first.bytes.clear();
  add_records(all, first.bytes);
  if (target.wanted.asked_before) {
    first.command.name = "entries";
    first.command.when = When::on_demand;
  }
}

}  // namespace

Fetched walk_agent(const Target& target, const SnmpNext& next) {
  Walker walker(target, next);
  CommandClock clock(target);
  Reply reply{{.name = "neighbors", .summary = "walk LLDP-MIB"}};
  clock.deadline_for(reply.command);
  // sysDescr, sysUpTime, sysName
  Walked system = walker.walk({mib_2({1, 1}), mib_2({1, 3}), mib_2({1, 5})}, 2);
  if (system.failure) return failed_fetch(*system.failure);
  target.on_login();
  Walked all = walker.walk(neighbor_subtrees());
  if (!all.failure && !all.has_any_under(lldp_mib({4, 1}))) {
    Walked second = walker.walk(neighbor_v2_subtrees());
    if (second.failure || !second.records.empty()) all = std::move(second);
  }
  if (all.failure) return failed_fetch(*all.failure);
  if (all.records.empty()) {
    return failed_fetch({FailureCause::no_lldpd,
                         "the agent shows no LLDP-MIB: LLDP is off, or the view lacks 1.0.8802"});
  }
  all.records.merge(system.records);

  Walked ports = walker.walk_whole(port_subtrees());
  if (!ports.failure) all.records.merge(ports.records);

  if (target.wanted.health && !ports.failure) {
    // entPhysicalClass and entPhysicalSerialNum
    Walked parts = walker.walk({mib_2({47, 1, 1, 1, 1, 5}), mib_2({47, 1, 1, 1, 1, 11})});
    if (!parts.failure) all.records.merge(parts.records);
  }

  if (!all.cut.empty()) reply.failure = {FailureCause::cut_off, all.cut};
  reply.seconds = clock.seconds();
  add_records(all, reply.bytes);
  Fetched fetched;
  fetched.replies.push_back(std::move(reply));
  if (ports.failure) {
    fetched.replies.push_back({{TableKind::ports, "ports", "walk IF-MIB"}, "", ports.failure});
  } else {
    walk_more_tables(target, walker, all, fetched);
  }
  return fetched;
}

Fetched fetch_by_snmp(const Target& target) {
  SnmpSession session(target);
  if (auto failure = session.open()) return failed_fetch(*failure);
  return walk_agent(target,
                    [&](const Oid& after, int count) { return session.next(after, count); });
}

}  // namespace zaudit
