#include "collectors/parse/read_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/strings.h"
#include "collectors/parse/output_limits.h"
#include "collectors/parse/recognise.h"
#include "collectors/parse/table_status.h"
#include "collectors/parse/terminal_log.h"
#include "collectors/parse/words.h"
#include "io/charset.h"
#include "io/encodings.h"

namespace zaudit {
namespace {

constexpr size_t kQuotedLength = 100;
constexpr size_t kHeadLength = 400;
constexpr size_t kLongestSavedReason = 1000;  // a reason may quote the output

bool mentions(std::string_view text, std::string_view words) {
  return std::ranges::any_of(split_words(words),
                             [&](std::string_view word) { return contains(text, word); });
}

bool asks_for_neighbors(std::string_view command) {
  const std::string typed = lower(command);
  return contains(typed, "lldp") &&
         mentions(typed, "networkctl nmcli nei remote table lldpctl json");
}

/// A failure of the table that the command, the file's name or its first bytes point to.
DeviceReport failed_report(std::string reason, std::string_view text, const Origin& origin) {
  const std::string head = lower(text.substr(0, kHeadLength));
  const std::string label = lower(
      origin.command.empty() ? origin.source.substr(origin.source.rfind('/') + 1) : origin.command);
  DeviceReport report;
  TableStatus* status = &report.neighbors.status;
  if (mentions(label, "lldp neigh") || contains(head, "lldp")) {
    status->format = "unknown";
  } else if (mentions(label, "pci topo nvidia-smi")) {
    status = &report.pci.status;
  } else if (mentions(label, "ports interface optics transceiver ethtool counters link")) {
    status = &report.ports.status;
  }
  status->state = TableState::failed;
  status->cause = FailureCause::unreadable;
  if (contains(head, "permission denied") || contains(head, "password is required")) {
    status->cause = FailureCause::permission;
  } else if (contains(head, "unable to connect to socket") ||
             (contains(head, "lldp") && contains(head, "command not found"))) {
    status->cause = FailureCause::no_lldpd;
  }
  status->reason = std::move(reason);
  return report;
}

std::string why_unread(std::string_view text, const std::string& damage) {
  if (!damage.empty()) return damage;
  text = trim(text);
  if (text.empty()) return "the output is empty";
  const std::string_view start = text.substr(0, std::min(text.find('\n'), kQuotedLength));
  return fmt::format("the output is in no known format; it starts \"{}\"", printable(trim(start)));
}

DeviceReport with_origin(DeviceReport report, const Origin& origin) {
  for (TableStatus* status : statuses_of(report)) {
    if (status->state == TableState::absent) continue;
    status->source = origin.source;
    if (status->reason.size() > kLongestSavedReason) {
      status->reason = valid_utf8(status->reason.substr(0, kLongestSavedReason)) + "...";
    }
    if (status->captured_at == 0) status->captured_at = origin.captured_at;
  }
  // ibnetdiscover gives no time zone, so its time is only a bound.
  Timestamp& walked_at = report.infiniband.status.captured_at;
  if (origin.captured_at != 0) walked_at = std::min(walked_at, origin.captured_at);
  if (!report.neighbors.status.has_rows()) report.neighbors.rows.clear();
  if (!origin.command.empty()) weigh_command(report.neighbors.status, origin.command);
  return report;
}

/// Each format's report is within the limits, but their union, or a prompt's name, may not be.
DeviceReport within_limits(DeviceReport report, const Origin& origin) {
  try {
    check_limits(report);
    return report;
  } catch (const Error& error) {
    DeviceReport refused = with_origin(failed_report(error.what(), {}, origin), origin);
    if (report.device.view().size() <= kLongestName) refused.device = report.device;
    return refused;
  }
}

DeviceReport united_report(Recognised found, const Origin& origin) {
  for (DeviceReport& report : found.reports) report = with_origin(std::move(report), origin);
  if (found.reports.size() == 1) return std::move(found.reports.front());
  return within_limits(merge_reports(std::move(found.reports)), origin);
}

/// One for each device that a wrapper names. Mostly there is no name, and so only one.
std::vector<Recognised> by_device(Recognised found) {
  std::map<Text, Recognised> parts;
  for (const DeviceReport& report : found.reports) {
    if (!report.device.empty()) parts.try_emplace(report.device);
  }
  std::vector<Recognised> divided;
  if (parts.size() < 2) {
    divided.push_back(std::move(found));
    return divided;
  }
  for (DeviceReport& report : found.reports)
    parts[report.device].reports.push_back(std::move(report));
  for (auto& [device, part] : parts) divided.push_back(std::move(part));
  return divided;
}

std::vector<DeviceReport> reports_of(Recognised found, const Origin& origin) {
  std::vector<DeviceReport> reports;
  if (found.reports.empty()) return reports;
  for (Recognised& part : by_device(std::move(found))) {
    reports.push_back(united_report(std::move(part), origin));
  }
  return reports;
}

/// What one device printed in a log, command by command.
class DeviceLog {
 public:
  void add(const std::string& command, DeviceReport report) {
    // Counted from the end, so that a long log stays near-linear.
    constexpr size_t kMostRevised = 64;
    for (size_t i = reports_.size() - std::min(reports_.size(), kMostRevised); i < reports_.size();
         ++i) {
      drop_superseded(reports_[i].neighbors, report.neighbors);
    }
    const auto [entry, fresh] = by_command_.try_emplace(command, reports_.size());
    if (!fresh && !command.empty()) reports_[entry->second] = {};
    entry->second = reports_.size();
    reports_.push_back(std::move(report));
  }

  DeviceReport finish() { return merge_reports(std::move(reports_)); }

 private:
  std::vector<DeviceReport> reports_;
  std::map<std::string, size_t> by_command_;  // a command that is run again replaces its output
};

DeviceReport read_exchange(const Exchange& exchange, Recognised found, const Origin& origin) {
  if (found.reports.empty()) {
    const std::string reason = why_unread(exchange.output, found.damage);
    return with_origin(failed_report(reason, exchange.output, origin), origin);
  }
  DeviceReport report = united_report(std::move(found), origin);
  if (!exchange.command.empty()) weigh_command(report.ports.status, exchange.command);
  for (TableStatus* status : statuses_of(report)) {
    if (exchange.interrupted) make_partial(*status, "the output stops at a pager or an interrupt");
    if (exchange.is_loop_item) make_partial(*status, "the output is of one item of a loop");
  }
  return report;
}

/// When script(1) began the log, where it gives the time with its zone.
std::optional<Timestamp> start_of_log(std::string_view text) {
  constexpr std::string_view kOpening = "Script started on ";
  if (!text.starts_with(kOpening)) return std::nullopt;
  return parse_time(between(between(text, kOpening, "\n"), "", " ["));
}

std::vector<DeviceReport> read_log(std::string text, Origin origin) {
  origin.captured_at = start_of_log(text).value_or(origin.captured_at);
  const std::vector<Exchange> exchanges = split_terminal_log(std::move(text));
  std::map<std::string, DeviceLog> logs;
  const Exchange* longest = &exchanges.front();
  std::string damage;
  for (const Exchange& exchange : exchanges) {
    Origin place = origin;
    if (!exchange.command.empty()) place.command = exchange.command;
    Recognised found = read_printed_formats(exchange.output, place.command);
    if (exchange.output.size() > longest->output.size()) longest = &exchange;
    if (!found.damage.empty()) damage = found.damage;
    if (found.reports.empty() && !asks_for_neighbors(exchange.command)) continue;
    std::vector<Recognised> parts = by_device(std::move(found));
    for (Recognised& part : parts) {
      DeviceReport report = read_exchange(exchange, std::move(part), place);
      if (parts.size() == 1 && !exchange.device.empty()) {
        report.device = exchange.device;
        if (report.own_name.empty()) report.own_name = exchange.device;
      }
      const std::string device = report.device.str();
      logs[device].add(exchange.command, std::move(report));
    }
  }
  std::vector<DeviceReport> reports;
  for (auto& [device, log] : logs) reports.push_back(log.finish());
  if (reports.empty()) {
    reports.push_back(read_exchange(*longest, {{}, damage}, origin));
    reports.back().device = longest->device;
  }
  for (DeviceReport& report : reports) report = within_limits(std::move(report), origin);
  return reports;
}

}  // namespace

std::vector<DeviceReport> read_output(std::string bytes, const Origin& origin) {
  try {
    if (is_gzip(bytes)) bytes = gunzip(bytes);
    Recognised found = read_binary_formats(bytes, origin.command);
    if (found.reports.empty()) {
      bytes = decode_unicode(std::move(bytes));
      found = read_plain_json(bytes, origin.command);
      if (found.reports.empty()) found = read_plain_text(bytes, origin.command);
    }
    if (found.reports.empty()) return read_log(std::move(bytes), origin);
    return reports_of(std::move(found), origin);
  } catch (const Error& error) {
    return {with_origin(failed_report(error.what(), {}, origin), origin)};
  }
}

std::vector<DeviceReport> read_output(JsonValue table, const Origin& origin) {
  return reports_of(read_json_table(table, origin.command), origin);
}

bool may_open_output(std::string_view head) {
  try {
    if (is_gzip(head) || !read_binary_formats(head, "").reports.empty()) return true;
    std::string text = decode_unicode(std::string(head));
    const std::string_view start = trim(text).substr(0, 2);
    if (start.starts_with('{') || start == "[{" || start == "[\n" || start == "[\r" ||
        (start.starts_with('<') && !is_digit(start.back()))) {
      return true;
    }
    return std::ranges::any_of(split_terminal_log(std::move(text)), [](const Exchange& exchange) {
      return !exchange.device.empty() || !exchange.command.empty() ||
             contains(exchange.output, "\n{") || contains(exchange.output, "\n<?xml") ||
             !read_printed_formats(exchange.output, "").reports.empty();
    });
  } catch (const Error&) {
    return true;  // reading it will name the limit
  }
}

size_t count_prompted_devices(std::string bytes) {
  std::set<std::string> devices;
  try {
    if (is_gzip(bytes)) bytes = gunzip(bytes);
    bytes = decode_unicode(std::move(bytes));
    if (trim(bytes).starts_with('{') && trim(bytes).ends_with('}')) return 0;
    for (Exchange& exchange : split_terminal_log(std::move(bytes))) {
      if (!exchange.device.empty()) devices.insert(std::move(exchange.device));
    }
  } catch (const Error&) {
    // Reading it will give the reason.
  }
  return devices.size();
}

}  // namespace zaudit
