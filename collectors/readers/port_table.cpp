#include "collectors/readers/port_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/strings.h"
#include "collectors/parse/output_limits.h"
#include "model/media.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

/// Whether a command asks for every port. Absent where it is no listing command, such as `cat`.
std::optional<bool> lists_every_port(std::string_view command) {
  constexpr auto kListers = std::to_array<std::string_view>({"sh", "dis", "ip", "nv", "net"});
  constexpr auto kHarmless = std::to_array<std::string_view>(
      {"show",  "display", "interfaces", "status",  "brief", "detail", "extensive", "terse",
       "media", "link",    "list",       "all",     "json",  "xml",    "native",    "no-more",
       "ip",    "nv",      "net",        "address", "sudo",  "|"});
  const std::vector<std::string_view> words = split_words(command);
  const auto lists = [&](std::string_view word) {
    return std::ranges::any_of(kListers, [&](auto start) { return word.starts_with(start); });
  };
  if (contains(command, "sh -c ") || std::ranges::none_of(words, lists)) return std::nullopt;
  return std::ranges::all_of(words, [&](std::string_view word) {
    return word.starts_with('-') ||
           std::ranges::any_of(kHarmless, [&](auto known) { return known.starts_with(word); });
  });
}

/// Modules give -30 to -40 dBm for no light at all.
constexpr double kDarkLaneDbm = -30;

bool same_module(const PortFacts& a, const PortFacts& b) {
  // Each port's reading is taken at its own moment.
  const auto near = [](double x, double y) { return std::abs(x - y) < 0.5; };
  return !a.module_serial.empty() && a.module_serial == b.module_serial &&
         std::ranges::equal(a.readings.rx_power_dbm, b.readings.rx_power_dbm, near);
}

/// How many of the printed lanes the module has. The last four of eight may be dark because it
/// lacks them, or because they have no cable.
size_t lanes_in_module(const PortFacts& port, std::optional<size_t> stated) {
  constexpr size_t kPrinted = 8;
  constexpr size_t kHalf = kPrinted / 2;
  const PortReadings& readings = port.readings;
  if (readings.rx_power_dbm.size() != kPrinted) return SIZE_MAX;
  const auto any_after = [](const std::vector<double>& lanes, size_t count, double none) {
    return std::any_of(lanes.begin() + std::min(count, lanes.size()), lanes.end(),
                       [&](double value) { return value > none; });
  };
  const size_t fewer = stated.value_or(kHalf);
  // A laser draws current whether or not its lane has a cable.
  if (any_after(readings.rx_power_dbm, fewer, kDarkLaneDbm) ||
      any_after(readings.tx_bias_ma, fewer, 0)) {
    return kPrinted;
  }
  const std::string name = lower(port.module_part.str() + " " + port.module_type.str());
  constexpr std::array kEightLanes = {"2xdr4", "2xfr4", "2xlr4", "2xsr4", "2xvr4", "2x400",
                                      "dr8",   "fr8",   "lr8",   "sr8",   "vr8"};
  const auto is_named = [&](std::string_view type) { return contains(name, type); };
  return !stated && std::ranges::any_of(kEightLanes, is_named) ? kPrinted : fewer;
}

}  // namespace

PortTable::PortTable(std::string_view platform) : platform_(platform) {}

PortFacts& PortTable::operator[](std::string_view name) {
  const auto [place, added] = places_.try_emplace(std::string(trim(name)), rows_.size());
  if (added) add_unnamed().name = place->first;
  return rows_[place->second];
}

PortFacts& PortTable::add_unnamed() {
  check_row_count(rows_.size() + 1, "ports");
  return rows_.emplace_back();
}

void PortTable::skip(std::string_view row) {
  if (skipped_++ == 0) first_skipped_ = printable(trim(row).substr(0, 60));
}

void PortTable::divide_shared_lanes(const StringMap<size_t>& lane_counts) {
  std::vector<PortFacts*> ports;
  for (PortFacts& row : rows_) ports.push_back(&row);
  std::ranges::sort(ports, natural_less, [](const PortFacts* port) { return port->name.view(); });
  for (size_t first = 0, end = 0; first < ports.size(); first = end) {
    for (end = first + 1; end < ports.size() && same_module(*ports[first], *ports[end]);) ++end;
    const size_t count = end - first;
    const auto stated = lane_counts.find(ports[first]->name.view());
    const size_t present = lanes_in_module(
        *ports[first], stated != lane_counts.end() ? std::optional(stated->second) : std::nullopt);
    for (size_t i = 0; i < count; ++i) {
      PortReadings& readings = ports[first + i]->readings;
      for (auto* lanes : {&readings.rx_power_dbm, &readings.tx_power_dbm, &readings.tx_bias_ma}) {
        if (lanes->size() > present) lanes->resize(present);
        if (lanes->size() % count != 0) continue;
        const size_t share = lanes->size() / count;
        *lanes = std::vector<double>(lanes->begin() + i * share, lanes->begin() + (i + 1) * share);
      }
    }
  }
}

void PortTable::classify() {
  if (std::exchange(classified_, true)) return;
  const Platform* platform = find_platform(platform_);
  for (PortFacts& port : rows_) {
    if (port.kind == PortKind::logical) continue;
    if (is_management_port(platform, port.name)) {
      port.kind = PortKind::management;
    } else if (is_logical_port(platform, port.name)) {
      port.kind = PortKind::logical;
    }
  }
}

void PortTable::store_details(DeviceReport& report) {
  classify();
  store(report, "it gives details of ports, and need not list them all");
}

void PortTable::store_list(const Output& output, DeviceReport& report) {
  classify();
  const auto cabled = std::ranges::count_if(
      rows_, [](const auto& port) { return port.kind <= PortKind::physical; });
  store_list(output, report, cabled > 0 && static_cast<size_t>(cabled) < rows_.size());
}

void PortTable::store_list(const Output& output, DeviceReport& report, bool looks_whole) {
  classify();
  const bool is_text = !output.json && output.xml == nullptr;
  if (is_text && !output.bytes.ends_with('\n'))
    return store(report, "its last line may be cut off");
  const bool whole = !rows_.empty() && lists_every_port(output.command).value_or(looks_whole);
  store(report, whole ? "" : "it may list only some of the ports");
}

void PortTable::store(DeviceReport& report, std::string why_partial) {
  if (skipped_ > 0) {
    why_partial = fmt::format("{} could not be read, such as \"{}\"", count_of(skipped_, "row"),
                              first_skipped_);
  } else if (places_.contains("")) {
    why_partial = "it does not name its port; save it with its prompt and command";
    report.ports.status.scope = TableScope::port;
  }
  for (PortFacts& port : rows_) {
    // A module that measures nothing gives the same number for every limit.
    if (port.rx_low_alarm_dbm && port.rx_low_alarm_dbm == port.rx_high_alarm_dbm) {
      port.rx_low_alarm_dbm = port.rx_high_alarm_dbm = std::nullopt;
      port.readings.rx_power_dbm.clear();
      port.readings.tx_power_dbm.clear();
      port.readings.tx_bias_ma.clear();
      port.tx_low_alarm_dbm = std::nullopt;
    }
    if (port.temperature_alarm_c <= 0.0) port.temperature_alarm_c = std::nullopt;
    // A module that takes a fibre gives, in the same place, the longest that it can drive.
    if (port.module_length_m && !is_one_piece(media_in(port.module_type))) {
      port.module_length_m = std::nullopt;
    }
  }
  if (!platform_.empty()) report.platform = platform_;
  report.ports.rows.assign(std::move_iterator(rows_.begin()), std::move_iterator(rows_.end()));
  report.ports.status.state = why_partial.empty() ? TableState::complete : TableState::partial;
  report.ports.status.reason = std::move(why_partial);
}

}  // namespace zaudit
