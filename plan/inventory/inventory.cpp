#include "plan/inventory/inventory.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "model/infiniband/guid.h"
#include "model/platforms/platform.h"
#include "plan/inventory/sheet.h"
#include "plan/lists/device_finder.h"

namespace zaudit {
namespace {

std::string spelled_address(const HardwareAddress& address) {
  return address.is_guid ? format_guid(address.value) : format_mac(address.value);
}

class InventoryBuilder {
 public:
  InventoryBuilder(Plan& plan, Mistakes& mistakes)
      : plan_(plan), mistakes_(mistakes), finder_(plan) {
    for (DeviceId id = 0; id < plan.devices.size(); ++id) {
      const Device& device = plan.devices[id];
      if (!device.serial.empty()) listed_serials_.emplace(serial_key(device.serial), id);
      for (const Mac mac : device.macs) listed_macs_.emplace(mac, id);
      for (const Guid guid : device.guids) listed_guids_.emplace(guid, id);
      for (const Text& alias : device.aliases) aliases_.emplace(lower(alias), id);
    }
  }

  void add_sheet(const std::string& file, std::vector<InventoryRow> rows) {
    drop_serials_of_parts(rows);
    // Names and serials are tied first, so that the order of sheets does not matter.
    for (const InventoryRow& row : rows) {
      if (!row.name.empty() && !row.serial.empty()) tie(file, row);
    }
    sheets_.emplace_back(file, std::move(rows));
  }

  void finish() {
    for (const auto& [file, rows] : sheets_) {
      for (const InventoryRow& row : rows) add_row(file, row);
    }
    place_machines();
    for (size_t i = 0; i < machines_.size(); ++i) refuse_macs_of_other_devices(i);
    warn_of_unplanned_ports();
    plan_.inventory = std::make_shared<Inventory>(Inventory{std::move(machines_)});
  }

 private:
  struct Where {
    std::string_view file;
    std::string_view place;
  };
  struct Use {
    size_t machine = 0;
    Text port;
    Where where;
  };

  void report(Severity severity, const char* kind, Where where, std::string text) {
    mistakes_.add(
        {severity, kind, std::string(where.file), std::string(where.place), std::move(text)});
  }

  DeviceId named_device(std::string_view name) {
    if (name.empty()) return kNone;
    const DeviceId id = finder_.find(name);
    const auto alias = aliases_.find(lower(name));
    return id == kNone && alias != aliases_.end() ? alias->second : id;
  }
  std::string name_key(std::string_view name) {
    const DeviceId id = named_device(name);
    return id == kNone ? lower(name) : plan_.devices[id].name.str();
  }

  /// Where one name has several serials in a sheet with a row a port, they are the cards'.
  void drop_serials_of_parts(std::vector<InventoryRow>& rows) {
    StringMap<std::string> serials;
    StringMap<std::set<Text>> ports;
    bool several = false;
    for (const InventoryRow& row : rows) {
      if (row.name.empty() || row.serial.empty()) continue;
      if (row.addresses.empty() || !ports[row.name].insert(row.addresses[0].port).second) return;
      several |= serials.try_emplace(row.name, row.serial).first->second != row.serial;
    }
    for (InventoryRow& row : rows) {
      if (several && !row.name.empty()) row.serial.clear();
    }
  }

  void tie(const std::string& file, const InventoryRow& row) {
    const std::string name = name_key(row.name);
    const std::string& serial = serial_of_name_.try_emplace(name, row.serial).first->second;
    const std::string& owner =
        name_of_serial_.try_emplace(serial_key(row.serial), name).first->second;
    if (owner != name) {
      report(Severity::error, "shared-identity", {file, row.place},
             fmt::format("{} is also the serial of {}", row.serial, owner));
    } else if (serial_key(serial) != serial_key(row.serial)) {
      report(Severity::error, "listed-twice", {file, row.place},
             fmt::format("{} already has the serial {}", row.name, serial));
    }
  }

  size_t machine_of(const std::string& file, const InventoryRow& row) {
    std::string name = name_key(row.name);
    if (const auto tied = name_of_serial_.find(serial_key(row.serial));
        name.empty() && tied != name_of_serial_.end()) {
      name = tied->second;
    }
    const auto [entry, added] = numbers_.try_emplace(
        name.empty() ? "serial " + serial_key(row.serial) : "name " + name, machines_.size());
    if (added) {
      const auto tied = serial_of_name_.find(name);
      machines_.push_back(
          {.name = name, .serial = tied != serial_of_name_.end() ? tied->second : row.serial});
      first_rows_.push_back({file, row.place});
    }
    return entry->second;
  }

  std::string called(size_t machine, const Text& port = {}) const {
    const Machine& it = machines_[machine];
    const std::string whole = it.name.empty() ? "serial " + it.serial.str() : it.name.str();
    return port.empty() ? whole : fmt::format("{} on {}", port.view(), whole);
  }

  void add_row(const std::string& file, const InventoryRow& row) {
    const size_t machine = machine_of(file, row);
    for (const HardwareAddress& address : row.addresses) {
      const auto [entry, added] = uses_.try_emplace({address.value, address.is_guid},
                                                    Use{machine, address.port, {file, row.place}});
      Use& first = entry->second;
      const bool same_machine = first.machine == machine;
      if (!added && same_machine && equal_ignoring_case(first.port, address.port)) continue;
      if (same_machine && first.port.empty()) first.port = address.port;
      // Many switches have one MAC for all their ports.
      const DeviceId device = named_device(machines_[machine].name);
      const bool may_share =
          address.port.empty() || first.port == address.port ||
          (device != kNone && plan_.devices[device].role == Role::network_switch);
      if (same_machine && may_share) {
        machines_[machine].addresses.push_back(address);
      } else {
        report(Severity::error, "shared-identity", {file, row.place},
               fmt::format("{} is used twice: by {}, and by {} in {}{}", spelled_address(address),
                           called(machine, address.port), called(first.machine, first.port),
                           first.where.file == file ? "" : fmt::format("{}, ", first.where.file),
                           first.where.place));
      }
    }
  }

  /// The device table says where a machine stands: by its serial, or by listing all its MACs.
  DeviceId listed_place(const Machine& machine) const {
    const auto by_serial = listed_serials_.find(serial_key(machine.serial));
    if (by_serial != listed_serials_.end()) return by_serial->second;
    std::set<DeviceId> owners;
    for (const HardwareAddress& address : machine.addresses) {
      const auto owner = listed_macs_.find(address.value);
      if (!address.is_guid) owners.insert(owner == listed_macs_.end() ? kNone : owner->second);
    }
    if (owners.empty()) owners = owners_of_guids(machine);
    return owners.size() == 1 ? *owners.begin() : kNone;
  }

  std::set<DeviceId> owners_of_guids(const Machine& machine) const {
    std::set<DeviceId> owners;
    for (const HardwareAddress& address : machine.addresses) {
      const auto owner = listed_guids_.find(address.value);
      owners.insert(owner == listed_guids_.end() ? kNone : owner->second);
    }
    return owners;
  }

  void place_machines() {
    std::vector<bool> taken(plan_.devices.size());
    for (Machine& machine : machines_) {
      machine.device = listed_place(machine);
      if (machine.device != kNone) taken[machine.device] = true;
    }
    std::vector<size_t> strangers;
    std::vector<size_t> renamed;
    for (size_t i = 0; i < machines_.size(); ++i) {
      Machine& machine = machines_[i];
      const DeviceId named = named_device(machine.name);
      if (machine.device == kNone && named != kNone) {
        // Where the sheet has no serial, it may well describe the machine that the table names.
        const bool another = machine.serial.empty()
                                 ? taken[named] && !(plan_.devices[named].macs.empty() &&
                                                     plan_.devices[named].guids.empty())
                                 : taken[named] || !plan_.devices[named].serial.empty();
        if (!another) machine.device = named;
      }
      if (named != kNone && machine.device != named) renamed.push_back(i);
      if (machine.device == kNone && named == kNone && !machine.name.empty())
        strangers.push_back(i);
      if (machine.device != kNone && plan_.devices[machine.device].serial.empty()) {
        plan_.devices[machine.device].serial = machine.serial;
      }
    }
    warn_of(strangers, "device-not-in-plan", "the plan has no cable for");
    warn_of(renamed, "renamed", "the device table outranks this sheet, and has another machine as");
  }

  void warn_of(const std::vector<size_t>& machines, const char* kind, std::string_view words) {
    if (machines.empty()) return;
    std::vector<std::string> names;
    names.reserve(machines.size());
    for (const size_t machine : machines) names.push_back(called(machine));
    report(Severity::warning, kind, first_rows_[machines[0]],
           fmt::format("{} {}", words, list_of(names)));
  }

  void refuse_macs_of_other_devices(size_t index) {
    const Machine& machine = machines_[index];
    for (const HardwareAddress& address : machine.addresses) {
      const auto owner = listed_macs_.find(address.value);
      if (address.is_guid || owner == listed_macs_.end()) continue;
      if (machine.device == kNone || owner->second == machine.device) continue;
      report(Severity::error, "shared-identity", uses_.at({address.value, false}).where,
             fmt::format("{} is used twice: by {}, and by {} in the device table",
                         spelled_address(address), called(index, address.port),
                         plan_.devices[owner->second].name.view()));
    }
  }

  /// A sheet may list spare ports. One that names no planned port at all uses other names.
  void warn_of_unplanned_ports() {
    if (!plan_.policy.port_rewrites.empty() || plan_.host_profile) return;
    std::set<Text> planned;
    for (const Port& port : plan_.ports) planned.insert(port.name);
    std::set<std::string> keys;
    for (const Text& name : planned) keys.insert(canonical_port(nullptr, name));
    std::set<std::string> listed;
    for (const Machine& machine : machines_) {
      for (const HardwareAddress& address : machine.addresses) {
        if (!address.port.empty()) listed.insert(address.port.str());
      }
    }
    const auto is_planned = [&](const std::string& name) {
      return keys.contains(canonical_port(nullptr, name));
    };
    if (listed.empty() || std::ranges::any_of(listed, is_planned)) return;
    report(Severity::warning, "port-not-in-plan", {sheets_.front().first, ""},
           fmt::format("the plan has none of the ports {}, so their addresses show only the "
                       "device. Map the names under rewrite.ports",
                       list_of({listed.begin(), listed.end()})));
  }

  Plan& plan_;
  Mistakes& mistakes_;
  DeviceFinder finder_;
  StringMap<DeviceId> aliases_;
  StringMap<DeviceId> listed_serials_;
  std::unordered_map<Mac, DeviceId> listed_macs_;
  std::unordered_map<Guid, DeviceId> listed_guids_;
  std::vector<std::pair<std::string, std::vector<InventoryRow>>> sheets_;
  StringMap<std::string> serial_of_name_;
  StringMap<std::string> name_of_serial_;
  StringMap<size_t> numbers_;
  std::vector<Machine> machines_;
  std::vector<Where> first_rows_;  // by machine
  std::map<std::pair<uint64_t, bool>, Use> uses_;
};

}  // namespace

void read_inventory(const std::vector<NamedFile>& files, Plan& plan, Mistakes& mistakes) {
  InventoryBuilder builder(plan, mistakes);
  for (const NamedFile& file : files) {
    builder.add_sheet(file.path.string(), read_inventory_sheet(file, plan, mistakes));
  }
  builder.finish();
}

}  // namespace zaudit
