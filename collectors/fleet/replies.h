#pragma once

#include <optional>
#include <string>
#include <vector>

#include "collectors/parse/read_output.h"
#include "collectors/transports/transport.h"

namespace zaudit {

struct ReplyOutcome {
  bool used = false;  // whether the report rests on it. Where none is, the notes are the report
  size_t rows = 0;
  std::optional<Failure> failure;  // the transport's or the parsers', free of secrets
};

/// What a device's replies come to.
struct ReadReplies {
  DeviceReport report;
  /// What the report owes to the transport and not to any reply: failures, and the device's name.
  DeviceReport notes;
  std::vector<ReplyOutcome> outcomes;  // one for each reply; none where they were discarded

  bool uses(size_t reply) const { return reply < outcomes.size() && outcomes[reply].used; }
};

/// Only the question shows that a reply with no neighbour, or one, is a switch's whole table.
/// Empty for any other command.
std::string command_shown_to_parsers(const DeviceCommand& command);

/// What came before a failure may end in half a value, so its last line is left out.
std::string_view readable_part(const Reply& reply);

/// Sends one reply through the formats.
DeviceReport read_reply(const Reply& reply, Origin origin);

/// The same, for a reply that is already parsed. Absent unless it is one device's, and has rows.
std::optional<DeviceReport> read_parsed_reply(const DeviceCommand& command, JsonValue reply,
                                              Origin origin);

/// Reads each reply, and unites them in a report whose `device` is `device`. A report that a reply
/// already holds is taken out of it.
ReadReplies read_replies(const Text& device, Fetched& fetched, const Origin& origin,
                         const Secrets& secrets);

/// For a device whose replies must not be filed under its name.
ReadReplies discard_replies(const Text& device, const Failure& failure, const Origin& origin);

}  // namespace zaudit
