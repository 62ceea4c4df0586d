// LLDP-MIB or LLDP-V2-MIB in a saved walk.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "collectors/lldp/tlv.h"
#include "collectors/parse/words.h"
#include "collectors/readers/aliased_ports.h"
#include "collectors/readers/formats.h"
#include "collectors/readers/neighbor_table.h"
#include "collectors/readers/port_table.h"
#include "collectors/readers/snmp_walk.h"
#include "model/mac.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

/// The two MIBs name their columns alike, after "lldp" or "lldpV2". A neighbour's index is a time
/// mark, a port number and a serial number. In the second the port is an ifIndex, and the group
/// address that the frame was sent to comes before the serial number.
struct LldpMib {
  const SnmpWalk& walk;
  bool is_second =
      walk.column("lldpRemTable").empty() &&
      !(walk.column("lldpV2RemTable").empty() &&
        (walk.column("lldpV2LocChassisId").empty() || !walk.column("lldpLocChassisId").empty()));

  size_t index_length() const { return is_second ? 4 : 3; }
  std::string named(std::string_view name) const {
    return fmt::format("{}{}", is_second ? "lldpV2" : "lldp", name);
  }
  std::vector<SnmpCell> column(std::string_view name) const { return walk.column(named(name)); }
  const SnmpValue& value(std::string_view name, const Oid& index = {0}) const {
    return walk.value(named(name), index);
  }
  bool goes_past(std::string_view name) const { return walk.goes_past(named(name)); }
};

/// Names LLDP's own port numbers, which need not be ifIndexes.
class LocalPortNames {
 public:
  explicit LocalPortNames(const LldpMib& mib) : mib_(mib) {
    const SnmpWalk& walk = mib.walk;
    for (const std::string_view column : {"ifName", "ifDescr"}) {
      for (const SnmpCell& cell : walk.column(column)) {
        if (cell.index.size() != 1 || cell.value->text().empty()) continue;
        names_.try_emplace(cell.index[0], cell.value->text());
        by_name_[canonical_port(nullptr, cell.value->text())].insert(cell.index[0]);
      }
    }
    for (const SnmpCell& cell : walk.column("ifPhysAddress")) {
      if (cell.index.size() == 1) by_mac_[cell.value->mac().str()].insert(cell.index[0]);
    }
  }

  /// Empty where the walk does not settle it.
  Text operator[](uint32_t number) const {
    const auto subtype = port_subtype_numbered(mib_.value("LocPortIdSubtype", {number}).integer());
    Text id = spelled_id(mib_.value("LocPortId", {number}).bytes, subtype);
    const Text description = mib_.value("LocPortDesc", {number}).text();
    if (id.empty()) return by_number(number);
    if (subtype == IdSubtype::interface_name) return id;
    if (mib_.is_second && !name_at(number).empty()) return name_at(number);
    const auto index = parse_integer(id);
    const bool is_mac = parse_mac(id).has_value();
    Text name =
        is_mac ? among(by_mac_, id, number) : among(by_name_, canonical_port(nullptr, id), number);
    if (name.empty() && index == number) name = by_number(number);
    // A description is free text that may name the far end's port, so it comes last.
    if (name.empty()) name = among(by_name_, canonical_port(nullptr, description), number);
    if (!name.empty()) return name;
    if (!is_mac && !index && subtype != IdSubtype::interface_alias) return id;
    // lldpd describes a port by its name.
    return names_.empty() && is_mac && !contains(description, " ") ? description : Text();
  }

 private:
  using Indexes = StringMap<std::set<uint32_t>>;

  Text name_at(std::optional<int64_t> index) const {
    const auto found = names_.find(index.value_or(-1));
    return found == names_.end() ? Text() : found->second;
  }

  /// The one interface with that key; of several, the one whose ifIndex is the port's number.
  Text among(const Indexes& indexes, std::string_view key, uint32_t number) const {
    const auto found = indexes.find(key);
    if (found == indexes.end()) return {};
    if (found->second.size() == 1) return name_at(*found->second.begin());
    return found->second.contains(number) ? name_at(number) : Text();
  }

  /// The number is a bridge port's or an ifIndex. Where it could be either, they must agree.
  Text by_number(uint32_t number) const {
    if (mib_.is_second) return name_at(number);
    Text bridged = name_at(mib_.walk.value("dot1dBasePortIfIndex", {number}).integer());
    Text direct = name_at(number);
    if (direct.empty()) return bridged;
    return bridged.empty() || bridged == direct ? direct : Text();
  }

  const LldpMib& mib_;
  std::map<int64_t, Text> names_;
  Indexes by_name_;
  Indexes by_mac_;
};

/// Some agents cut every string to 16 octets.
size_t mib_string_limit(const LldpMib& mib) {
  constexpr size_t kShortLimit = 16;
  size_t longest = 0;
  for (const auto column : {"RemPortId", "RemPortDesc", "RemSysName", "RemSysDesc"}) {
    for (const SnmpCell& cell : mib.column(column)) {
      longest = std::max(longest, cell.value->bytes.size());
    }
  }
  return longest == kShortLimit ? kShortLimit : SIZE_MAX;
}

Neighbor mib_neighbor(const LldpMib& mib, const Oid& index, size_t limit) {
  const auto value = [&](std::string_view column) -> auto& { return mib.value(column, index); };
  Neighbor row{.system_name = value("RemSysName").text(),
               .system_description = value("RemSysDesc").text(),
               .port_description = value("RemPortDesc").text(),
               .chassis_subtype = chassis_subtype_numbered(value("RemChassisIdSubtype").integer()),
               .port_subtype = port_subtype_numbered(value("RemPortIdSubtype").integer())};
  row.chassis_id = spelled_id(value("RemChassisId").bytes, row.chassis_subtype);
  row.port_id = spelled_id(value("RemPortId").bytes, row.port_subtype);
  row.name_cut = row.system_name.view().size() == limit;
  row.port_id_cut = row.port_id.view().size() == limit;
  return row;
}

/// These tables' indexes go on from a neighbour's.
void add_mib_extras(const LldpMib& mib, std::map<Oid, Neighbor>& rows) {
  const size_t length = mib.index_length();
  const auto row_of = [&](Oid index) {
    if (index.size() <= length) return rows.end();
    index.resize(length);
    return rows.find(index);
  };
  for (const auto& [index, value] : mib.column("RemManAddrIfSubtype")) {
    const auto row = row_of(index);
    const bool is_ipv4 = index.size() >= length + 5 && index[length] == 1;
    if (row == rows.end() || !is_ipv4 || !row->second.management_address.empty()) continue;
    row->second.management_address =
        fmt::format("{}", fmt::join(index.end() - 4, index.end(), "."));
  }
  for (const auto& [index, value] : mib.column("RemOrgDefInfo")) {
    const auto row = row_of(index);
    if (row == rows.end() || index.size() != length + 5) continue;
    read_organization_tlv(index[length] << 16 | index[length + 1] << 8 | index[length + 2],
                          static_cast<uint8_t>(index[length + 3]), value->bytes, row->second);
  }
}

/// A walk goes column by column, so one that stops early has rows with no port ID or no name.
std::string why_mib_is_cut(const LldpMib& mib, size_t rows, std::string_view text) {
  if (!mib.walk.fault().empty()) return mib.walk.fault();
  if (rows == 0) {
    const auto inserts = mib.value("StatsRemTablesInserts").counter();
    const auto gone = mib.value("StatsRemTablesDeletes").counter().value_or(0) +
                      mib.value("StatsRemTablesAgeouts").counter().value_or(0);
    if (inserts ? *inserts <= gone : mib.goes_past("RemTable")) return "";
    return "the walk does not reach LLDP-MIB's table of neighbours";
  }
  const bool goes_on = !mib.column("RemSysDesc").empty() || !mib.column("RemSysCapEnabled").empty();
  if (mib.column("RemPortId").size() < rows ||
      (!goes_on && (mib.column("RemSysName").size() < rows || !text.ends_with('\n')))) {
    return "the walk stops inside LLDP-MIB's table of neighbours";
  }
  return "";
}

void read_lldp_mib(const Output& output, DeviceReport& report) {
  const SnmpWalk walk(output.bytes);
  const LldpMib mib{walk};
  const auto own_subtype = chassis_subtype_numbered(mib.value("LocChassisIdSubtype").integer());
  const Text own_name = walk.value("sysName").text();
  describe_device(own_name.empty() ? mib.value("LocSysName").text() : own_name,
                  spelled_id(mib.value("LocChassisId").bytes, own_subtype),
                  walk.value("sysDescr").bytes + mib.value("LocSysDesc").bytes, report);
  const size_t limit = mib_string_limit(mib);
  std::map<Oid, Neighbor> rows;
  for (const auto column : {"RemChassisIdSubtype", "RemChassisId", "RemPortId", "RemSysName"}) {
    for (const SnmpCell& cell : mib.column(column)) {
      if (!rows.contains(cell.index)) rows[cell.index] = mib_neighbor(mib, cell.index, limit);
    }
  }
  add_mib_extras(mib, rows);
  NeighborTable table;
  table.unresolved(why_mib_is_cut(mib, rows.size(), output.bytes));
  const LocalPortNames names(mib);
  const std::map<uint32_t, AliasedPort> aliased = aliased_ports(walk);
  std::set<std::string> seen;  // an agent may list a row again under each time mark
  for (auto& [index, row] : rows) {
    // Agents leave out the time mark, or all but the port number.
    const uint32_t number = index[index.size() - std::min(index.size(), mib.index_length() - 1)];
    row.port = names[number];
    if (const auto port = aliased.find(number);
        port != aliased.end() && port->second.alias == row.port) {
      row.port = port->second.name;
    }
    if (row.port.empty()) {
      table.skip(fmt::format("local port number {}, which the walk does not name", number));
    } else if (seen.insert(fmt::format("{} {} {} {}", number, index.back(), row.chassis_id.view(),
                                       row.port_id.view()))
                   .second) {
      table.add(std::move(row));
    }
  }
  table.store(report);
  if (aliased.empty()) return;
  PortTable ports;
  for (const auto& [index, port] : aliased) ports[port.name].alias = port.alias;
  ports.store_details(report);
}

bool is_lldp_mib(const Output& output) {
  return is_walk_of(output.bytes,
                    {"0.8802.1.1.2.1.", "lldpRem", "lldpLoc", "lldpV2", "3.111.2.802.1.1.13.1."});
}

}  // namespace

const Format kLldpMib{"lldp-mib", Syntax::text, is_lldp_mib, read_lldp_mib};

}  // namespace zaudit
