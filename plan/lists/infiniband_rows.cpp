#include "plan/lists/infiniband_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "model/infiniband/node_description.h"
#include "model/infiniband/port_label.h"
#include "plan/lists/columns.h"

namespace zaudit {
namespace {

bool is_adapter_name(std::string_view name) {
  constexpr std::array kStarts = {"mlx4_", "mlx5_", "HCA-", "ibp", "ibP", "qib"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return name.starts_with(start); });
}

constexpr std::array<std::string_view, 2> kNdtLocations = {"startdevicelocation",
                                                           "enddevicelocation"};

/// The first column whose key ends so, as "#Fields:StartDevice" does.
std::string_view ndt_cell(const SheetRow& row, const std::vector<std::string>& keys,
                          std::string_view ending) {
  const auto fits = [&](const std::string& key) { return key.ends_with(ending); };
  const auto found = std::ranges::find_if(keys, fits);
  return found == keys.end() ? "" : row.text(found - keys.begin());
}

/// A switch's location is its rack. A server's is its unit, as in "U3".
bool is_unit_location(std::string_view location) {
  return location.starts_with('U') && parse_integer(location.substr(1)).has_value();
}

}  // namespace

bool is_infiniband_protocol(std::string_view text) {
  return equal_ignoring_case(text, "ib") || equal_ignoring_case(text, "infiniband");
}

UfmNames::UfmNames(std::string_view file, std::string_view bytes) {
  constexpr size_t kHeaderBytes = 1024;
  if (!contains(bytes.substr(0, kHeaderBytes), "EndDeviceLocation")) return;
  std::vector<std::string> keys;
  std::map<std::pair<std::string, std::string>, std::string> locations;
  read_table(file, bytes, [&](const SheetRow& row) {
    if (std::ranges::count(keys, kNdtLocations[1]) == 0) {
      keys = header_keys(row);
      return;
    }
    for (const std::string side : {"start", "end"}) {
      const std::string device(ndt_cell(row, keys, side + "device"));
      const std::string_view location = ndt_cell(row, keys, side + "devicelocation");
      if (location.empty() || is_unit_location(location)) continue;
      const std::string port(ndt_cell(row, keys, side + "port"));
      if (locations.try_emplace({device, port}, location).first->second != location) {
        doubled_.insert(device);
      }
    }
  });
}

bool UfmNames::read_names(ListedEnd& end, size_t side, bool& infiniband) {
  std::string_view& device = end.device.name;
  std::string_view& port = end.port;
  if (!contains(port, " ") && !contains(device, " ") && !contains(device, ";")) return true;
  const NodeDescription node = read_node_description(device);
  if (node.is_inner || node.kind == NodeDescription::Kind::aggregation_node) return false;
  const std::optional<SwitchPortLabel> label = read_switch_port(port);
  const NodeDescription in_port = read_node_description(port);
  if (node.kind == NodeDescription::Kind::network_switch && !node.device.empty()) {
    device = node.device;
    if (node.blade != 0 && label && label->blade == 0) {
      port = ports_[side] = director_label(node.blade, node.chip, label->connector);
    }
  } else if (is_adapter_name(node.adapter) && read_adapter_port(port).adapter.empty()) {
    device = node.device;
    port = ports_[side] = adapter_port_name(node.adapter, read_adapter_port(port).number);
  } else if (in_port.device == device && is_adapter_name(in_port.adapter)) {
    port = in_port.adapter;
  } else if (port.starts_with("IB Port") && device.size() > port.size() && device.ends_with(port)) {
    device = trim(device.substr(0, device.size() - port.size()));
    // Each rack has its "Server 1".
    if (!end.device.rack.empty() && device.starts_with("Server ")) {
      device = devices_[side] = fmt::format("{} {}", end.device.rack, device);
    }
  } else if (!label || label->blade == 0) {
    return true;
  }
  infiniband = true;
  return true;
}

bool UfmNames::read(const SheetRow& row, const std::vector<std::string>& keys, ListedCable& cable,
                    ListBuilder& builder) {
  const bool is_ndt = std::ranges::count(keys, kNdtLocations[1]) > 0;
  cable.infiniband = cable.infiniband || (is_ndt && !cable.says_ethernet);
  for (size_t side = 0; side < 2; ++side) {
    ListedDevice& device = cable.ends[side].device;
    const std::string_view location = is_ndt ? ndt_cell(row, keys, kNdtLocations[side]) : "";
    if (is_unit_location(location)) {
      device.unit = location;
      if (side == 0) device.rack = ndt_cell(row, keys, "rack");
    } else if (!location.empty()) {
      device.rack = location;
    }
    const bool is_doubled = doubled_.contains(device.name);
    if (!read_names(cable.ends[side], side, cable.infiniband)) return false;
    if (!is_doubled) continue;
    if (reported_.emplace(device.name).second) {
      builder.report(Severity::warning, "name-used-twice",
                     fmt::format("{} names switches in several locations. Each has its location "
                                 "in front of its name, and fits no node until you correct them",
                                 device.name));
    }
    device.name = devices_[side] = fmt::format("{} {}", location, device.name);
  }
  return true;
}

}  // namespace zaudit
