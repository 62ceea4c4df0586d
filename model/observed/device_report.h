#pragma once

#include <array>
#include <optional>

#include "model/mac.h"
#include "model/observed/failed_command.h"
#include "model/observed/infiniband.h"
#include "model/observed/mac_entry.h"
#include "model/observed/neighbor.h"
#include "model/observed/pci_device.h"
#include "model/observed/port_facts.h"
#include "model/observed/routing.h"
#include "model/observed/table.h"

/// Every kind of table, a row each: its name and its TableSpec. The name is that of its TableKind,
/// of its member in DeviceReport, of its key in a dump and of its `kind` in the database.
#define ZAUDIT_TABLES(TABLE)                 \
  TABLE(neighbors, kNeighborSpec)            \
  TABLE(ports, kPortSpec)                    \
  TABLE(pci, kPciSpec)                       \
  TABLE(addresses, kAddressSpec)             \
  TABLE(bgp, kBgpSpec)                       \
  TABLE(routes, kRouteSpec)                  \
  TABLE(route_rules, kRouteRuleSpec)         \
  TABLE(arp, kArpSpec)                       \
  TABLE(macs, kMacSpec)                      \
  TABLE(failed_commands, kFailedCommandSpec) \
  TABLE(infiniband, kIbPortSpec)             \
  TABLE(ib_readings, kIbReadingsSpec)        \
  TABLE(ib_adapters, kIbAdapterSpec)

namespace zaudit {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ZAUDIT_KIND(name, spec) name,
#define ZAUDIT_NAME(name, spec) #name,
#define ZAUDIT_LISTED(name, spec) TableKind::name,
#define ZAUDIT_MEMBER(name, spec) Table<decltype(spec)::Row> name;
#define ZAUDIT_VISIT(name, spec) visit(TableKind::name, spec, &DeviceReport::name);
// NOLINTEND(bugprone-macro-parentheses)

enum class TableKind : uint8_t { ZAUDIT_TABLES(ZAUDIT_KIND) };
constexpr auto enum_names(TableKind) {
  return std::array{ZAUDIT_TABLES(ZAUDIT_NAME)};
}
constexpr std::array kTableKinds = {ZAUDIT_TABLES(ZAUDIT_LISTED)};

/// All that one device said in one snapshot.
struct DeviceReport {
  Text device;      // the name that it is filed under
  Text own_name;    // the name that it gives itself, where its output says
  Text chassis_id;  // its own, where its output says
  Text platform;    // as its output shows it; a name from model/platforms
  std::optional<uint64_t> uptime_seconds;
  ZAUDIT_TABLES(ZAUDIT_MEMBER)
  Text serial;  // of its chassis

  bool operator==(const DeviceReport&) const = default;

  /// Its facts that are in no table.
  template <class Self, class Visitor>
  static void fields(Self& self, Visitor&& visit) {
    visit("device", self.device);
    visit("own_name", self.own_name);
    visit("chassis_id", self.chassis_id);
    visit("platform", self.platform);
    visit(Field("serial").unique(), self.serial);
  }
  template <class Self, class Visitor>
  static void changing_fields(Self& self, Visitor&& visit) {
    visit("uptime_seconds", self.uptime_seconds);
  }
};

/// Calls visit(kind, spec, member) for each kind of table. `report.*member` is the table.
template <class Visitor>
void for_each_table(Visitor&& visit){ZAUDIT_TABLES(ZAUDIT_VISIT)}

#undef ZAUDIT_KIND
#undef ZAUDIT_NAME
#undef ZAUDIT_LISTED
#undef ZAUDIT_MEMBER
#undef ZAUDIT_VISIT

/// In the order of kTableKinds.
std::array<TableStatus*, kTableKinds.size()> statuses_of(DeviceReport& report);
std::array<const TableStatus*, kTableKinds.size()> statuses_of(const DeviceReport& report);
TableStatus& status_of(DeviceReport& report, TableKind kind);
const TableStatus& status_of(const DeviceReport& report, TableKind kind);
size_t row_count(const DeviceReport& report, TableKind kind);
/// Whether any of its tables is complete or partial.
bool has_any_rows(const DeviceReport& report);
/// The table that tells whether the device answered: its neighbours, unless it was asked only about
/// InfiniBand.
const TableStatus& main_status(const DeviceReport& report);
/// Whether it holds nothing but what its device saw of InfiniBand subnets, and so needs no owner.
bool speaks_only_of_subnets(const DeviceReport& report);
/// Of its chassis and its physical ports, each once.
std::vector<Mac> own_macs(const DeviceReport& report);
/// What a table's rows are called in messages: "neighbours".
std::string_view noun_of(TableKind kind);

}  // namespace zaudit
