#include "audit/pipeline/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "base/error.h"
#include "base/strings.h"

namespace zaudit {
namespace {

std::string_view cause_in_words(FailureCause cause) {
  switch (cause) {
    case FailureCause::unreachable:
      return "unreachable";
    case FailureCause::login:
      return "login refused";
    case FailureCause::host_key:
      return "host key not trusted";
    case FailureCause::permission:
      return "permission denied";
    case FailureCause::no_lldpd:
      return "lldpd not running";
    case FailureCause::wrong_device:
      return "another device answered";
    case FailureCause::unreadable:
      return "unreadable output";
    case FailureCause::collector:
      return "a fault of this machine";
    case FailureCause::timeout:
      return "timed out";
    case FailureCause::cut_off:
      return "cut off";
    case FailureCause::unsupported:
      return "not supported";
    case FailureCause::none:
      break;
  }
  return "no neighbour table";
}

std::string why_not_collected(const TableStatus& status) {
  if (status.reason.empty()) return "its output holds no neighbour table";
  if (status.source.empty() || contains(status.reason, status.source)) return status.reason;
  return status.source + ": " + status.reason;
}

}  // namespace

void CollectionTally::add(const DeviceReport& report) {
  constexpr size_t kMostComplaints = 20;
  const TableStatus& status = main_status(report);
  const auto complain = [&](std::string_view what, const TableStatus& table) {
    if (complaints.size() == kMostComplaints) return;
    complaints.push_back(
        fmt::format("{} was {}: {}", report.device.view(), what, why_not_collected(table)));
  };
  ++devices;
  neighbors += std::ssize(report.neighbors.rows);
  neighbors += std::ranges::count_if(report.infiniband.rows, &IbPort::peer_number);
  usable = usable || has_any_rows(report);
  if (!status.has_rows()) {
    not_collected[status.cause].push_back(report.device.str());
    complain("not collected", status);
  } else if (status.is_cut()) {
    complain("collected only in part", status);
  } else if (const TableStatus& dump = report.infiniband.status;
             dump.state == TableState::failed || dump.is_cut()) {
    complain("collected only in part", dump);
  }
  for (const FailedCommand& row : report.failed_commands.rows) {
    failed_commands[{row.command.str(), row.cause}].push_back(report.device.str());
    has_lost_replies = has_lost_replies || row.is_lost();
  }
}

std::vector<std::string> CollectionTally::causes() const {
  std::vector<std::string> lines;
  for (const auto& [failed, names] : failed_commands) {
    lines.push_back(fmt::format("`{}` failed on {} ({}): {}", failed.first,
                                count_of(std::ssize(names), "device"),
                                cause_in_words(failed.second), list_of(names)));
  }
  if (complaints.size() < 2) return lines;
  for (const auto& [cause, names] : not_collected) {
    lines.push_back(fmt::format("{} not collected ({}): {}", count_of(std::ssize(names), "device"),
                                cause_in_words(cause), list_of(names)));
  }
  return lines;
}

void CollectionTally::refuse_if_useless() const {
  if (usable) return;
  std::string message = devices == 0 ? "there is no device to collect, so nothing was stored"
                                     : "no device gave usable output, so nothing was stored";
  for (const std::string& line : complaints) message += "\n  " + printable(line);
  for (const std::string& line : causes()) message += "\n" + printable(line);
  throw Error(message);
}

StoredSnapshot store_gathered(Database& database, SnapshotInfo info, Reports reports,
                              const std::function<void(const ReportSink& sink)>& gather) {
  if (info.stored_at == 0) info.stored_at = std::time(nullptr);
  StoredSnapshot stored{{std::move(info)}};
  Snapshot& snapshot = stored.snapshot;
  snapshot.info.id = database.store(snapshot.info, [&](const Database::AddReport& add) {
    gather([&](DeviceReport&& report) {
      stored.tally.add(report);
      add(report);
      if (reports == Reports::keep) snapshot.devices.push_back(std::move(report));
    });
    stored.tally.refuse_if_useless();
  });
  return stored;
}

StoredSnapshot store_imported(Database& database, SnapshotInfo info, Reports reports,
                              const ImportRequest& request) {
  return store_gathered(database, std::move(info), reports,
                        [&](const ReportSink& sink) { import_outputs(request, sink); });
}

StoredSnapshot store_polled(Database& database, Snapshot polled) {
  CollectionTally tally;
  polled.info.stored_at = std::time(nullptr);
  polled.info.id = database.store(polled.info, [&](const Database::AddReport& add) {
    for (const DeviceReport& report : polled.devices) {
      tally.add(report);
      add(report);
    }
  });
  return {std::move(polled), std::move(tally)};
}

}  // namespace zaudit
