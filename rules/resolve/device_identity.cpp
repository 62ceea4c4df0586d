#include "rules/resolve/device_identity.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/strings.h"
#include "model/observed/merge.h"
#include "model/platforms/platform.h"
#include "rules/resolve/device_kinds.h"
#include "rules/resolve/device_names.h"
#include "rules/resolve/machine_places.h"
#include "rules/resolve/owners.h"

namespace zaudit {
namespace {

/// What one reported system name stands for.
struct NameReading {
  std::string_view reported;
  std::string_view name;
  DeviceNames::Found found;
  const Neighbor* sample = nullptr;  // the one with the lowest chassis ID, whatever the order
  bool several_chassis = false;
  bool cut = false;

  bool picks_one() const {
    return found.devices.size() == 1 && found.basis != DeviceBasis::ambiguous;
  }
};

using ReportsByDevice = std::map<DeviceId, std::vector<const DeviceReport*>>;

class DeviceIdentifier {
 public:
  DeviceIdentifier(const Plan& plan, Fabric& fabric)
      : plan_(plan), fabric_(fabric), planned_(plan) {
    for (DeviceId id = 0; id < plan.devices.size(); ++id) {
      const Device& device = plan.devices[id];
      fabric.devices.push_back({.name = device.name, .platform = device.platform});
      for (const Mac mac : device.macs) planned_macs_.add(mac, id);
      if (!device.serial.empty()) planned_serials_.add(serial_key(device.serial), id);
    }
    for (const Machine& machine : machines_of(plan)) {
      for (const HardwareAddress& address : machine.addresses) {
        if (!address.is_guid) fabric.listed_macs[address.value] = {&machine, machine.device};
      }
    }
  }

  std::vector<FiledReport> run(const Snapshot& snapshot) {
    for (const auto& [device, reports] : reports_by_device(snapshot)) {
      file(device, one_report(reports, snapshot.info.stored_at));
    }
    place_machines();
    std::vector<NameReading*> readings = read_names();
    settle_shared_labels();
    for (size_t i = 0; i < readings.size(); ++i) identify(fabric_.matches[i], *readings[i]);
    identify_by_seen_chassis();
    learn_device_kinds(plan_, fabric_);
    return std::move(filed_);
  }

  ReportsByDevice reports_by_device(const Snapshot& snapshot) {
    ReportsByDevice by_device;
    ReportsByDevice usable;
    for (const DeviceReport& report : snapshot.devices) {
      if (!speaks_only_of_subnets(report)) by_device[owner_of(report, snapshot)].push_back(&report);
    }
    for (auto& [device, reports] : by_device) {
      std::ranges::sort(reports, {}, &DeviceReport::device);
      for (const DeviceReport* report : reports) {
        // leaf1.east and leaf1.west both fit the plan's leaf1, and at most one of them is it.
        const auto rival = [&](const DeviceReport* other) {
          const std::string_view name = report->device;
          return !same_but_for_domain(name, other->device) &&
                 same_but_for_domain(without_domain(name), other->device) &&
                 other->neighbors.status.has_rows() && report->neighbors.status.has_rows();
        };
        if (device == kNone || std::ranges::any_of(reports, rival)) {
          fabric_.unfiled.push_back(report);
        } else {
          usable[device].push_back(report);
        }
      }
    }
    return usable;
  }

 private:
  DeviceId foreign_device(std::string_view name) {
    const auto [entry, added] = foreign_.try_emplace(lower(name), fabric_.devices.size());
    if (added) fabric_.devices.push_back({.name = name});
    return entry->second;
  }

  /// kNone where the report could be several devices', or nobody's.
  DeviceId owner_of(const DeviceReport& report, const Snapshot& snapshot) {
    const auto by_file = planned_.find(report.device, false).devices;
    if (by_file.size() == 1) return by_file[0];
    const bool named = !is_factory_name(bare_name(report.own_name));
    const auto by_own_name = named ? planned_.find(report.own_name, false).devices : by_file;
    if (by_own_name.size() == 1) return by_own_name[0];
    const DeviceId by_serial = planned_serials_.find(serial_key(report.serial));
    if (by_serial != kNone) return by_serial;
    Owners<int> by_mac;
    for (const Mac mac : own_macs(report)) {
      if (const DeviceId owner = planned_macs_.find(mac); owner != kNone) by_mac.add(0, owner);
      const auto listed = fabric_.listed_macs.find(mac);
      if (listed != fabric_.listed_macs.end() && listed->second.device != kNone) {
        by_mac.add(0, listed->second.device);
      }
    }
    if (by_mac.find(0) != kNone) return by_mac.find(0);
    if (!by_file.empty() || !by_own_name.empty()) return kNone;
    const bool states_itself = !report.chassis_id.empty() || plan_.devices.empty();
    const DeviceId among_words = planned_.names().find_within(report.device);
    if (among_words != kNone && !(states_itself && named)) return among_words;
    const bool by_itself = is_factory_name(report.device);
    if (by_itself && !named) return kNone;
    const std::string_view name = by_itself ? bare_name(report.own_name) : report.device.view();
    // Its name may be any word of a file's name, or a jump host's, and a guess must fail no cable.
    const bool is_sure = states_itself || is_seen(name, snapshot) ||
                         (named && is_seen(bare_name(report.own_name), snapshot));
    return is_sure ? foreign_device(name) : kNone;
  }

  /// Whether any device has a neighbour of this name.
  bool is_seen(std::string_view name, const Snapshot& snapshot) {
    if (!seen_names_) {
      seen_names_.emplace();
      std::unordered_set<std::string_view> names;
      for (const DeviceReport& report : snapshot.devices) {
        for (const Neighbor& row : report.neighbors.rows) names.insert(row.system_name);
      }
      for (const std::string_view seen : names) seen_names_->add(bare_name(seen), 0);
    }
    return !seen_names_->find(name).devices.empty();
  }

  /// All output of one device falls under one rule of age, however its name was spelled.
  const DeviceReport& one_report(const std::vector<const DeviceReport*>& reports, Timestamp now) {
    if (reports.size() == 1) return *reports[0];
    std::vector<DeviceReport> copies;
    for (const DeviceReport* report : reports) copies.push_back(*report);
    return *fabric_.merged.emplace_back(
        std::make_shared<DeviceReport>(merge_saved_reports(std::move(copies), now)));
  }

  void file(DeviceId id, const DeviceReport& report) {
    filed_.push_back({id, &report});
    FabricDevice& device = fabric_.devices[id];
    device.report = &report;
    if (device.platform == nullptr) device.platform = find_platform(report.platform);
    if (report.neighbors.status.cause == FailureCause::wrong_device) return;
    for (const Mac mac : own_macs(report)) reported_macs_.add(mac, id);
    if (id >= plan_.devices.size()) collected_.add(device.name, id);
    const std::string_view own_name = bare_name(report.own_name);
    if (!is_factory_name(own_name)) collected_.add(own_name, id);
  }

  void place_machines() {
    if (fabric_.listed_macs.empty()) return;
    const std::vector<DeviceId> places = places_of_machines(plan_, filed_);
    for (auto& [mac, listed] : fabric_.listed_macs) {
      listed.device = places[listed.machine - machines_of(plan_).data()];
      if (listed.device != kNone) reported_macs_.add(mac, listed.device);
    }
  }

  std::vector<NameReading*> read_names() {
    size_t neighbors = 0;
    for (const FiledReport& filed : filed_) neighbors += filed.report->neighbors.rows.size();
    std::vector<NameReading*> readings;
    readings.reserve(neighbors);
    fabric_.matches.reserve(neighbors);
    for (const FiledReport& filed : filed_) {
      for (const Neighbor& neighbor : filed.report->neighbors.rows) {
        fabric_.matches.push_back({.neighbor = &neighbor});
        readings.push_back(&reading_of(neighbor));
      }
    }
    return readings;
  }

  NameReading& reading_of(const Neighbor& neighbor) {
    NameReading& reading = readings_[neighbor.name_cut ? 1 : 0][neighbor.system_name];
    if (reading.sample == nullptr) {
      const std::string_view reported = neighbor.system_name;
      reading = {
          reported, bare_name(reported), planned_.find(reported, neighbor.name_cut), &neighbor,
          false,    neighbor.name_cut};
      if (reading.found.devices.empty() && !is_factory_name(reading.name)) {
        reading.found = {collected_.find(reading.name, reading.cut).devices, DeviceBasis::own_name};
      }
    } else if (reading.sample->chassis_id != neighbor.chassis_id) {
      reading.several_chassis = true;
      if (neighbor.chassis_id < reading.sample->chassis_id) reading.sample = &neighbor;
    }
    return reading;
  }

  static DeviceId owner_among(const Owners<Mac>& owners, const Neighbor& neighbor) {
    if (owners.empty()) return kNone;
    for (const Text* id : {&neighbor.port_id, &neighbor.chassis_id, &neighbor.system_name}) {
      const auto mac = parse_mac(*id);
      if (mac && owners.find(*mac) != kNone) return owners.find(*mac);
    }
    return kNone;
  }

  DeviceId owner_of_macs(const Neighbor& neighbor) const {
    const DeviceId planned = owner_among(planned_macs_, neighbor);
    return planned != kNone ? planned : owner_among(reported_macs_, neighbor);
  }

  /// The name is one planned device's and the MAC another's, so either may be the wrong one.
  bool note_rival_mac(Match& match, const NameReading& reading) {
    const DeviceId named = reading.found.devices[0];
    const DeviceId by_mac = owner_among(planned_macs_, *match.neighbor);
    if (by_mac == kNone || by_mac == named || named >= plan_.devices.size()) return false;
    match.device_basis = DeviceBasis::ambiguous;
    std::vector<DeviceId>& candidates = fabric_.candidates[std::string(reading.reported)];
    for (const DeviceId device : {named, by_mac}) {
      const auto at = std::ranges::lower_bound(candidates, device);
      if (at == candidates.end() || *at != device) candidates.insert(at, device);
    }
    return true;
  }

  /// Two neighbours, leaf1.east and leaf1.west, may both fit the plan's leaf1. So may every
  /// device that still has its factory name, where the plan has a device of that name.
  void settle_shared_labels() {
    std::map<DeviceId, std::vector<NameReading*>> by_device;
    for (auto& [name, reading] : readings_[0]) {
      if (!reading.picks_one()) continue;
      if (reading.several_chassis && is_factory_name(reading.name)) {
        reading.found = {};
      } else if (reading.found.basis == DeviceBasis::label) {
        by_device[reading.found.devices[0]].push_back(&reading);
      }
    }
    for (const auto& [device, readings] : by_device) {
      const auto proven = [&, id = device](const NameReading* reading) {
        const DeviceReport* report = fabric_.devices[id].report;
        return owner_of_macs(*reading->sample) == id ||
               (report != nullptr && contains(reading->name, ".") &&
                equal_ignoring_case(bare_name(report->own_name), reading->name));
      };
      for (NameReading* reading : readings) {
        const auto rival = [&](const NameReading* other) {
          const Text& chassis = reading->sample->chassis_id;
          return !same_but_for_domain(reading->name, other->name) &&
                 (chassis.empty() || chassis != other->sample->chassis_id);
        };
        if (proven(reading) || std::ranges::none_of(readings, rival)) continue;
        const auto proven_rival = [&](const NameReading* it) { return rival(it) && proven(it); };
        if (std::ranges::any_of(readings, proven_rival)) {
          reading->found = {};
        } else {
          reading->found.basis = DeviceBasis::ambiguous;
        }
      }
    }
  }

  void identify(Match& match, const NameReading& reading) {
    const std::vector<DeviceId>& devices = reading.found.devices;
    if (reading.picks_one()) {
      if (note_rival_mac(match, reading)) return;
      match.device = devices[0];
      match.device_basis =
          match.device < plan_.devices.size() ? reading.found.basis : DeviceBasis::foreign;
      return;
    }
    const DeviceId by_mac = owner_of_macs(*match.neighbor);
    if (by_mac != kNone && (devices.empty() || std::ranges::binary_search(devices, by_mac))) {
      match.device = by_mac;
      match.device_basis = DeviceBasis::mac;
    } else if (!devices.empty()) {
      match.device_basis = DeviceBasis::ambiguous;
      if (!fabric_.candidates.contains(reading.reported)) {
        fabric_.candidates.emplace(reading.reported, devices);
      }
    } else if (!is_factory_name(reading.name)) {
      match.device = foreign_device(reading.name);
      match.device_basis = DeviceBasis::foreign;
    } else if (const Text& chassis = match.neighbor->chassis_id; !is_factory_name(chassis)) {
      const std::vector<DeviceId> named = planned_.find(chassis, false).devices;
      if (named.size() != 1) return;
      match.device = named[0];
      match.device_basis = DeviceBasis::chassis_name;
    }
  }

  static std::string chassis_key(const Neighbor& neighbor) {
    const auto mac = parse_mac(neighbor.chassis_id);
    // Other kinds of ID, such as a management address, are shared by several devices.
    return mac && *mac != 0 ? format_mac(*mac) : "";
  }

  void identify_by_seen_chassis() {
    const auto unknown = [](const Match& match) { return match.device == kNone; };
    if (std::ranges::none_of(fabric_.matches, unknown)) return;
    Owners<std::string> owners;
    for (const Match& match : fabric_.matches) {
      if (match.device != kNone) owners.add(chassis_key(*match.neighbor), match.device);
    }
    for (Match& match : fabric_.matches) {
      if (match.device != kNone) continue;
      const std::string key = chassis_key(*match.neighbor);
      const DeviceId owner = key.empty() ? kNone : owners.find(key);
      if (owner == kNone || !could_be(fabric_, match, owner)) continue;
      match.device = owner;
      match.device_basis = DeviceBasis::chassis;
    }
  }

  const Plan& plan_;
  Fabric& fabric_;
  const PlannedNames planned_;
  DeviceNames collected_;  // the names that collected devices give themselves
  std::optional<DeviceNames> seen_names_;
  StringMap<DeviceId> foreign_;
  Owners<Mac> planned_macs_;
  Owners<Mac> reported_macs_;  // and those of the inventory
  Owners<std::string> planned_serials_;
  std::array<std::unordered_map<std::string_view, NameReading>, 2> readings_;  // whole, and cut
  std::vector<FiledReport> filed_;
};

}  // namespace

std::vector<FiledReport> file_reports(const Plan& plan, const Snapshot& snapshot) {
  Fabric fabric;
  std::vector<FiledReport> filed;
  for (const auto& [device, reports] : DeviceIdentifier(plan, fabric).reports_by_device(snapshot)) {
    for (const DeviceReport* report : reports) filed.push_back({device, report});
  }
  return filed;
}

std::vector<FiledReport> identify_devices(const Plan& plan, const Snapshot& snapshot,
                                          Fabric& fabric) {
  return DeviceIdentifier(plan, fabric).run(snapshot);
}

}  // namespace zaudit
