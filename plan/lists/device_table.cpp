#include "plan/lists/device_table.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/strings.h"
#include "model/infiniband/guid.h"
#include "model/plan/inventory.h"
#include "model/platforms/platform.h"
#include "plan/lists/cell_values.h"
#include "plan/lists/columns.h"
#include "plan/lists/device_finder.h"

namespace zaudit {
namespace {

enum class DeviceColumn : uint8_t {
  name,
  role,
  platform,
  address,
  rack,
  unit,
  aliases,
  macs,
  serial,
  guid
};
constexpr auto enum_names(DeviceColumn) {
  return std::array{"name", "role",    "platform", "address", "rack",
                    "unit", "aliases", "macs",     "serial",  "guid"};
}

// By DeviceColumn, the likeliest first.
constexpr std::array<std::string_view, 10> kDeviceHeaders = {
    "name devicename hostname device host nodename node",
    "role devicerole type",
    "platform os nos",
    "address managementaddress managementip mgmtip mgmtaddress ipaddress primaryip ip",
    "rack rackname rackid cabinet",
    "unit rackunit u ru position elevation",
    "aliases alias",
    "macs mac macaddresses macaddress chassisid",
    "serial serialnumber serialno sn servicetag",
    "guid guids nodeguid systemguid"};

std::optional<ColumnIndexes<DeviceColumn>> read_device_header(const SheetRow& row) {
  const std::vector<std::string> keys = header_keys(row);
  ColumnIndexes<DeviceColumn> columns;
  size_t found = 0;
  for (size_t field = 0; field < kDeviceHeaders.size(); ++field) {
    const size_t column = column_headed(keys, kDeviceHeaders[field]);
    columns[static_cast<DeviceColumn>(field)] = column;
    if (column != kNoColumn) ++found;
  }
  if (columns[DeviceColumn::name] == kNoColumn || found < 2) return std::nullopt;
  return columns;
}

class DeviceTableReader {
 public:
  DeviceTableReader(std::string file, Plan& plan, Mistakes& mistakes)
      : file_(std::move(file)),
        plan_(plan),
        mistakes_(mistakes),
        finder_(plan),
        rows_(plan.devices.size()) {}

  void read_row(const SheetRow& row) {
    row_ = &row;
    if (row.sheet != sheet_) columns_.reset();
    sheet_ = row.sheet;
    const DeviceId id = columns_ ? finder_.find(cell(DeviceColumn::name)) : kNone;
    if (id != kNone) {
      read_device(id);
    } else if (const auto header = read_device_header(row)) {
      columns_ = header;
      headed_ = true;
    } else if (columns_ && !cell(DeviceColumn::name).empty() && !row.text(0).starts_with('#')) {
      if (strangers_.empty()) first_stranger_ = row.place();
      strangers_.emplace_back(cell(DeviceColumn::name).substr(0, 60));
    }
  }

  void finish() {
    if (!headed_) {
      throw Error(file_, "",
                  "found no header with `name` and one or more of role, platform, address, rack, "
                  "unit, aliases, macs, serial and guid");
    }
    if (strangers_.empty()) return;
    mistakes_.add({Severity::warning, "device-not-in-plan", file_, first_stranger_,
                   fmt::format("the plan has no cable for {} of this table: {}",
                               count_of(strangers_.size(), "device"), list_of(strangers_))});
  }

 private:
  std::string_view cell(DeviceColumn column) const {
    return unless_placeholder(row_->text((*columns_)[column]));
  }

  void report(Severity severity, std::string kind, DeviceColumn column, std::string text) {
    mistakes_.add(
        {severity, std::move(kind), file_, row_->place((*columns_)[column]), std::move(text)});
  }

  void read_device(DeviceId id) {
    Device& device = plan_.devices[id];
    std::string said;
    for (size_t field = 1; field < kDeviceHeaders.size(); ++field) {
      said.append(cell(static_cast<DeviceColumn>(field))).append("\n");
    }
    if (auto& [place, before] = rows_[id]; place.empty()) {
      rows_[id] = {row_->place(), said};
    } else {
      report(said == before ? Severity::warning : Severity::error, "listed-twice",
             DeviceColumn::name, fmt::format("{} is also in {}", device.name.view(), place));
      return;
    }
    read_role(device);
    read_platform(device);
    if (const auto text = cell(DeviceColumn::address); !text.empty()) {
      device.address = listed_address(text);
    }
    if (!cell(DeviceColumn::rack).empty()) device.rack = racks_.intern(cell(DeviceColumn::rack));
    if (const std::string_view text = cell(DeviceColumn::unit); !text.empty()) {
      device.unit = listed_unit(text);
      if (!device.unit) {
        report(Severity::warning, "bad-unit", DeviceColumn::unit,
               fmt::format("\"{}\" is not a rack unit such as 12 or U12", text));
      }
    }
    read_aliases(id);
    read_macs(id);
    read_serial(id);
    read_guids(id);
  }

  void read_serial(DeviceId id) {
    const std::string_view text = cell(DeviceColumn::serial);
    if (serial_key(text).empty()) return;
    const DeviceId owner = serial_owners_.try_emplace(serial_key(text), id).first->second;
    if (owner == id) {
      plan_.devices[id].serial = text;
    } else {
      // Members of a stack or trays of one chassis may rightly share one.
      report(Severity::warning, "shared-identity", DeviceColumn::serial,
             fmt::format("{} is also the serial of {}, so it identifies neither", text,
                         plan_.devices[owner].name.view()));
      plan_.devices[owner].serial = {};
    }
  }

  void read_guids(DeviceId id) {
    for (const std::string& item : cell_items(cell(DeviceColumn::guid))) {
      const std::optional<Guid> guid = parse_guid(item);
      if (!guid) {
        report(Severity::warning, "bad-guid", DeviceColumn::guid,
               fmt::format("\"{}\" is not an InfiniBand GUID", item));
      } else if (const DeviceId owner = guid_owners_.try_emplace(*guid, id).first->second;
                 owner != id) {
        report(Severity::error, "shared-identity", DeviceColumn::guid,
               fmt::format("{} is also the GUID of {}", item, plan_.devices[owner].name.view()));
      } else {
        plan_.devices[id].guids.push_back(*guid);
      }
    }
  }

  void read_role(Device& device) {
    const Role role = listed_role(cell(DeviceColumn::role));
    if (role == Role::unknown) {
      if (std::string slip = misspelt_role(cell(DeviceColumn::role)); !slip.empty()) {
        report(Severity::warning, "unknown-role", DeviceColumn::role, std::move(slip));
      }
      return;
    }
    if (plan_.gpus() == 0 || role == device.role) {
      device.role = role;
      return;
    }
    report(Severity::error, "role-conflict", DeviceColumn::role,
           fmt::format("{} is a {} in the design, not a {}", device.name.view(),
                       name_of(device.role), name_of(role)));
  }

  void read_platform(Device& device) {
    const std::string_view text = cell(DeviceColumn::platform);
    if (text.empty()) return;
    if (const Platform* platform = listed_platform(text)) {
      device.platform = platform;
    } else if (device.role != Role::host) {
      // In a design, the platform decides what the ports are called.
      report(plan_.gpus() == 0 ? Severity::warning : Severity::error, "unknown-platform",
             DeviceColumn::platform, unknown_platform(text));
    }
  }

  void read_aliases(DeviceId id) {
    for (const std::string& alias : cell_items(cell(DeviceColumn::aliases))) {
      DeviceId owner = finder_.find(alias);
      if (owner == kNone || !equal_ignoring_case(plan_.devices[owner].name, alias)) {
        owner = alias_owners_.try_emplace(lower(alias), id).first->second;
      }
      if (owner == id) {
        plan_.devices[id].aliases.emplace_back(alias);
      } else {
        report(Severity::error, "shared-identity", DeviceColumn::aliases,
               fmt::format("{} already names {}", alias, plan_.devices[owner].name.view()));
      }
    }
  }

  void read_macs(DeviceId id) {
    const std::string_view text = cell(DeviceColumn::macs);
    const bool single = parse_mac(text).has_value();
    for (const std::string& item : single ? std::vector{std::string(text)} : cell_items(text)) {
      const std::optional<Mac> mac = parse_mac(item);
      if (!mac) {
        report(Severity::error, "bad-mac", DeviceColumn::macs,
               fmt::format("\"{}\" is not a MAC address", item));
      } else if (const DeviceId owner = mac_owners_.try_emplace(*mac, id).first->second;
                 owner != id) {
        report(Severity::error, "shared-identity", DeviceColumn::macs,
               fmt::format("{} is also the MAC of {}", item, plan_.devices[owner].name.view()));
      } else {
        plan_.devices[id].macs.push_back(*mac);
      }
    }
  }

  std::string file_;
  Plan& plan_;
  Mistakes& mistakes_;
  DeviceFinder finder_;
  std::vector<std::pair<std::string, std::string>> rows_;  // by device: its row's place and cells
  const SheetRow* row_ = nullptr;
  std::string sheet_;
  std::optional<ColumnIndexes<DeviceColumn>> columns_;
  bool headed_ = false;
  TextPool racks_;
  StringMap<DeviceId> alias_owners_;
  std::unordered_map<Mac, DeviceId> mac_owners_;
  std::unordered_map<Guid, DeviceId> guid_owners_;
  StringMap<DeviceId> serial_owners_;
  std::vector<std::string> strangers_;
  std::string first_stranger_;
};

}  // namespace

void read_device_table(const NamedFile& file, Plan& plan, Mistakes& mistakes) {
  DeviceTableReader reader(file.path.string(), plan, mistakes);
  read_table(file.path.string(), read_named_file(file, mistakes),
             [&](const SheetRow& row) { reader.read_row(row); });
  reader.finish();
  plan.has_device_table = true;
}

}  // namespace zaudit
