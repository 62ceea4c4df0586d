#include "collectors/fleet/replies.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "collectors/fleet/secrets.h"
#include "collectors/parse/table_status.h"

namespace zaudit {
namespace {

constexpr size_t kLongestReason = 300;

/// A table's status keeps to the causes that scripts already know.
TableStatus failed_status(const Failure& failure, const Origin& origin) {
  FailureCause cause = failure.cause;
  if (cause == FailureCause::timeout) cause = FailureCause::unreachable;
  if (cause == FailureCause::cut_off || cause == FailureCause::unsupported) {
    cause = FailureCause::unreadable;
  }
  return {TableState::failed, cause, failure.reason, origin.source, "", origin.captured_at};
}

/// Why a reply did not give the table that it was asked for.
Failure failure_in(const DeviceReport& report, TableKind asked) {
  for (const TableKind table : {asked, TableKind::neighbors, TableKind::ports}) {
    const TableStatus& status = status_of(report, table);
    if (status.state == TableState::failed) return {status.cause, status.reason};
  }
  return {FailureCause::unreadable, "the reply does not hold the table that was asked for"};
}

bool holds_no_value(JsonValue value) {
  if (value.is_array()) return std::ranges::all_of(value.items(), holds_no_value);
  return value.is_object() &&
         std::ranges::all_of(value.members(), holds_no_value, &JsonMember::value);
}

/// Nothing at all, or JSON that has only empty lists and objects.
bool is_empty_reply(std::string_view bytes) {
  constexpr size_t kLongestEmptyJson = 65536;
  bytes = trim(bytes);
  if (bytes.empty()) return true;
  if (bytes.size() > kLongestEmptyJson || !contains("{[", bytes.substr(0, 1))) return false;
  try {
    return holds_no_value(JsonDocument(bytes).root());
  } catch (const Error&) {
    return false;
  }
}

size_t rows_in(const DeviceReport& report) {
  size_t rows = 0;
  for (const TableKind table : kTableKinds) rows += row_count(report, table);
  return rows;
}

DeviceReport with_own_name(DeviceReport report) {
  if (report.own_name.empty()) report.own_name = report.device;
  return report;
}

/// Reads a device's replies one by one, and then unites them.
class ReplyReader {
 public:
  ReplyReader(const Origin& origin, const Secrets& secrets) : origin_(origin), secrets_(secrets) {}

  void add(Reply& reply) {
    ReplyOutcome& outcome = read_.outcomes.emplace_back();
    if (reply.failure) outcome.failure = told(*reply.failure);
    const TableKind table = reply.command.table;
    // A transport that fails before it asks anything gives one reply with no command.
    if (reply.command.name.empty() && read_.outcomes.size() > 1) return;
    DeviceReport part = read_part(reply, outcome);
    // A table's first command is the one that it needs. The others only add to it.
    auto& needed = needed_.at(static_cast<size_t>(table));
    // The plan's own program may print InfiniBand's tables in place of neighbours.
    const bool gave_other = table == TableKind::neighbors && main_status(part).has_rows() &&
                            part.neighbors.status.state == TableState::absent;
    if (!needed && reply.command.gives_table && !gave_other)
      needed = outcome.failure.value_or(told(failure_in(part, table)));
    for (TableStatus* status : statuses_of(part)) {
      if (!status->has_rows()) *status = {};
    }
    parts_.push_back(std::move(part));
  }

  ReadReplies finish(const Text& device, const Fetched& fetched) {
    DeviceReport& report = read_.report;
    DeviceReport& notes = read_.notes;
    report = merge_reports(std::move(parts_));
    report.device = notes.device = device;
    if (report.own_name.empty()) report.own_name = notes.own_name = fetched.own_name;
    if (report.platform.empty()) report.platform = notes.platform = fetched.platform;
    if (has_any_rows(report)) note_failed_commands(fetched);
    for (const TableKind table : kTableKinds) {
      const std::optional<Failure>& failure = needed_.at(static_cast<size_t>(table));
      TableStatus& status = status_of(report, table);
      if (failure && !status.has_rows()) status = failed_status(*failure, origin_);
      if (row_count(report, table) == 0) status_of(notes, table) = status;
    }
    if (would_pass_for_whole_) {
      notes = report;
      for (ReplyOutcome& outcome : read_.outcomes) outcome.used = false;
    } else if (!report.neighbors.rows.empty()) {
      notes.neighbors.status = {.state = TableState::partial,
                                .reason = "the saved reply that held its neighbours is gone",
                                .captured_at = origin_.captured_at};
    }
    return std::move(read_);
  }

 private:
  /// As it may be stored and shown.
  Failure told(Failure failure) const {
    failure.reason = printable(without_secrets(failure.reason, secrets_).substr(0, kLongestReason));
    return failure;
  }

  DeviceReport read_part(Reply& reply, ReplyOutcome& outcome) {
    std::optional<DeviceReport> read_early = std::exchange(reply.report, {});
    if (reply.gave_nothing()) return {};
    DeviceReport part = read_early ? std::move(*read_early) : read_reply(reply, origin_);
    outcome.rows = rows_in(part);
    const bool is_empty = outcome.rows == 0 && is_empty_reply(reply.bytes);
    if (is_empty && !reply.failure && reply.command.may_be_empty) {
      part = {};
      status_of(part, reply.command.table) = {.state = TableState::complete,
                                              .source = origin_.source,
                                              .format = "empty",
                                              .captured_at = origin_.captured_at};
      return part;
    }
    if (outcome.failure) {
      if (outcome.rows == 0) return {};
      for (TableStatus* status : statuses_of(part)) {
        would_pass_for_whole_ = would_pass_for_whole_ || status->state == TableState::complete;
        make_partial(*status, outcome.failure->reason);
      }
    }
    outcome.used = has_any_rows(part) || part.uptime_seconds || !part.own_name.empty() ||
                   !part.serial.empty() || !part.chassis_id.empty();
    if (!outcome.used && !is_empty) outcome.failure = told(failure_in(part, reply.command.table));
    return part;
  }

  /// The neighbour table's own status tells of its command.
  void note_failed_commands(const Fetched& fetched) {
    Table<FailedCommand>& table = read_.report.failed_commands;
    for (size_t i = 1; i < fetched.replies.size(); ++i) {
      const std::optional<Failure>& failure = read_.outcomes[i].failure;
      if (!failure) continue;
      table.rows.push_back({fetched.replies[i].command.shown(), failure->cause, failure->reason});
      table.status = {.state = TableState::complete,
                      .source = origin_.source,
                      .captured_at = origin_.captured_at};
    }
    std::ranges::sort(table.rows, {}, &FailedCommand::command);
    read_.notes.failed_commands = table;
  }

  const Origin& origin_;
  const Secrets& secrets_;
  ReadReplies read_;
  std::vector<DeviceReport> parts_;
  std::array<std::optional<Failure>, kTableKinds.size()> needed_;
  bool would_pass_for_whole_ = false;  // a reply that was cut, were it read again from a file
};

}  // namespace

std::string_view readable_part(const Reply& reply) {
  const std::string_view bytes = reply.bytes;
  return reply.failure ? bytes.substr(0, bytes.rfind('\n') + 1) : bytes;
}

std::string command_shown_to_parsers(const DeviceCommand& command) {
  const std::string& text = command.text;
  const bool asks_switch = text.starts_with("show ") || text.starts_with('/');
  return command.table == TableKind::neighbors && asks_switch ? text : "";
}

DeviceReport read_reply(const Reply& reply, Origin origin) {
  origin.command = command_shown_to_parsers(reply.command);
  std::vector<DeviceReport> reports = read_output(std::string(readable_part(reply)), origin);
  if (reports.size() == 1) return with_own_name(std::move(reports.front()));
  return {.neighbors = {failed_status({FailureCause::unreadable, "the reply is of several devices"},
                                      origin)}};
}

std::optional<DeviceReport> read_parsed_reply(const DeviceCommand& command, JsonValue reply,
                                              Origin origin) {
  origin.command = command_shown_to_parsers(command);
  std::vector<DeviceReport> reports = read_output(reply, origin);
  if (reports.size() != 1 || rows_in(reports.front()) == 0) return std::nullopt;
  return with_own_name(std::move(reports.front()));
}

ReadReplies read_replies(const Text& device, Fetched& fetched, const Origin& origin,
                         const Secrets& secrets) {
  ReplyReader reader(origin, secrets);
  for (Reply& reply : fetched.replies) reader.add(reply);
  return reader.finish(device, fetched);
}

ReadReplies discard_replies(const Text& device, const Failure& failure, const Origin& origin) {
  DeviceReport report{.device = device, .neighbors = {failed_status(failure, origin)}};
  return {report, report};
}

}  // namespace zaudit
