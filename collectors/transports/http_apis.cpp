#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "collectors/transports/address.h"
#include "collectors/transports/http_failure.h"
#include "collectors/transports/transport.h"
#include "collectors/transports/turns.h"
#include "io/json_input.h"

namespace zaudit {
namespace {

/// The request that a command goes in, where none is refused: a reply comes only once all of its
/// commands are done, so a module that hangs must hold up no counter, and no counter a neighbour.
size_t usual_request_of(const DeviceCommand& command) {
  return command.when == When::always ? 0 : command.when == When::optics ? 2 : 1;
}

bool asks_for_json(const DeviceCommand& command) {
  return command.text.ends_with(kJsonSuffix);
}

/// Asks one device, on one connection.
class ApiSession {
 public:
  ApiSession(const Driver& driver, const Target& target)
      : driver_(driver),
        api_(*driver.api),
        target_(target),
        clock_(target),
        url_("https://" +
             parse_address(target.address).with_port(target.entry.port.value_or(api_.port))),
        pending_(commands_for(driver, api_.via, target.wanted)),
        enables_(target.entry.enable) {
    if (pending_.empty()) return;
    pending_.insert(pending_.begin() + 1, {.text = std::string(api_.name_command)});
    for (DeviceCommand& command : pending_) {
      command.text = fill_placeholder(command.text, "root", target.entry.restconf_root);
    }
  }

  Fetched fetch() {
    for (bool has_asked_on = false; !pending_.empty();) {
      send_batch(next_batch());
      if (fetched_.replies.empty()) continue;
      if (fetched_.replies.front().failure) break;
      if (!std::exchange(has_asked_on, true) && target_.more_tables) ask_on();
    }
    if (enable_failure_) fetched_.replies.push_back(std::move(*enable_failure_));
    return std::move(fetched_);
  }

 private:
  void ask_on() {
    const Wanted more{false, target_.more_tables(fetched_)};
    for (DeviceCommand& command : commands_for(driver_, api_.via, more)) {
      if (command.when == When::on_demand) pending_.push_back(std::move(command));
    }
    std::ranges::stable_sort(pending_, {}, &DeviceCommand::when);
  }

  /// What an earlier request did not get to goes along with the next.
  ApiBatch next_batch() const {
    ApiBatch batch{.enable_password = target_.secrets.enable_password, .plain = plain_};
    const DeviceCommand& first = pending_.front();
    const size_t turn = fetched_.replies.empty() ? 0 : std::max(requests_, usual_request_of(first));
    if (enables_) batch.commands.push_back({.text = fmt::format("{}", kEnableCommand)});
    for (const DeviceCommand& command : pending_) {
      if (batch.commands.size() == (plain_ ? api_.most_plain_commands : api_.most_commands)) break;
      if (usual_request_of(command) > turn || asks_for_json(command) != asks_for_json(first)) {
        continue;
      }
      batch.commands.push_back(command);
    }
    return batch;
  }

  HttpReply post_or_get(const ApiCall& call, Deadline deadline) {
    HttpRequest http{.url = url_ + call.path,
                     .headers = {fmt::format("Accept: {}", api_.media_type)},
                     .body = call.body,
                     .user = target_.entry.user,
                     .password = target_.secrets.password,
                     .ca_file = target_.entry.ca_file,
                     .verify_tls = target_.entry.verify_tls,
                     .timeout = time_until(deadline),
                     .max_reply = target_.max_reply,
                     .cancelled = target_.cancelled,
                     .may_take = target_.may_take,
                     .may_send = target_.may_log_in};
    if (!http.body.empty()) http.headers.emplace_back("Content-Type: application/json");
    return connection_.request(http);
  }

  std::optional<Failure> failure_of(const HttpReply& reply) const {
    if (auto failure = transfer_failure(target_, reply)) return failure;
    return api_refusal(api_, reply);
  }

  void add_reply(Reply reply) {
    reply.seconds = clock_.seconds();
    const DeviceCommand& command = reply.command;
    if (command.text == kEnableCommand) {
      // A wrong password is given only once.
      if (reply.failure) enable_failure_ = std::move(reply);
      enables_ = !enable_failure_;
      return;
    }
    if (command.text == pending_name() && !reply.failure) {
      if (const auto document = reply_document(reply.bytes)) {
        fetched_.own_name = document->root()[api_.name_key].string();
      }
    }
    if (!reply.failure) target_.on_login();
    pending_.erase(std::ranges::find(pending_, command.text, &DeviceCommand::text));
    fetched_.replies.push_back(std::move(reply));
  }

  std::string pending_name() const {
    return fill_placeholder(std::string(api_.name_command), "root", target_.entry.restconf_root);
  }

  void keep_answer(JsonValue answer, Reply& reply) const {
    if (target_.read_parsed && answer.is_object() && !reply.command.name.empty()) {
      reply.report = target_.read_parsed(reply.command, answer);
    }
    if (!reply.report)
      reply.bytes = answer.is_string() ? std::string(answer.string()) : answer.json();
  }

  /// False where the reply answers none of the batch's commands.
  bool take_answers(const ApiBatch& batch, std::string_view body) {
    const std::lock_guard turn(parsing_turns());
    const std::optional<JsonDocument> document = reply_document(body);
    if (!document) return false;
    const std::vector<ApiAnswer> answers = api_.answers(document->root(), batch);
    const size_t before = pending_.size();
    const bool enabled = enables_;
    for (size_t i = 0; i < std::min(answers.size(), batch.commands.size()); ++i) {
      const auto& [answer, complaint, status] = answers[i];
      Reply reply{batch.commands[i]};
      if (complaint.empty()) {
        keep_answer(answer, reply);
      } else if (says_no_rows(reply.command, complaint)) {
        reply.command.may_be_empty = true;
      } else {
        reply.failure = status_failure(status, complaint);
        reply.failure->reason = complaint;
      }
      add_reply(std::move(reply));
    }
    return pending_.size() < before || enables_ != enabled;
  }

  /// The first reply then counts for its ports alone.
  void seek_neighbors_elsewhere(Deadline deadline) {
    std::string path;
    {
      const std::lock_guard turn(parsing_turns());
      const auto document = reply_document(fetched_.replies.front().bytes);
      if (document) path = api_.neighbors_elsewhere(document->root());
    }
    if (path.empty()) return;
    HttpReply http = post_or_get({path}, deadline);
    Reply reply{fetched_.replies.front().command, "", failure_of(http), clock_.seconds()};
    reply.command.text = path;
    if (!reply.failure) {
      const std::lock_guard turn(parsing_turns());
      const auto document = reply_document(http.body);
      if (!document || !api_.neighbors_elsewhere(document->root()).empty()) return;
      reply.bytes = std::move(http.body);
    } else if (reply.failure->cause == FailureCause::unsupported) {
      return;
    }
    fetched_.replies.front().command.table = TableKind::ports;
    fetched_.replies.front().command.name = "ports";
    fetched_.replies.insert(fetched_.replies.begin(), std::move(reply));
  }

  void fail_batch(const ApiBatch& batch, const Failure& failure) {
    for (const DeviceCommand& command : batch.commands) {
      if (command.text != kEnableCommand) add_reply({command, "", failure});
    }
  }

  void send_batch(const ApiBatch& batch) {
    const bool is_first = fetched_.replies.empty();
    const Deadline deadline = clock_.deadline_for(batch.commands.back());
    if (!is_first && (unsent_ || time_until(deadline).count() == 0)) {
      return fail_batch(batch, unsent_.value_or(unsent_failure(timeout_failure())));
    }
    const bool is_get = api_.call == nullptr;
    HttpReply http =
        post_or_get(is_get ? ApiCall{batch.commands.front().text} : api_.call(batch), deadline);
    ++requests_;
    if (!is_get && http.end == HttpEnd::answered && take_answers(batch, http.body)) return;
    const std::optional<Failure> stated = failure_of(http);
    if (is_get && !stated) {
      add_reply({batch.commands.front(), std::move(http.body)});
      if (is_first && api_.neighbors_elsewhere != nullptr) seek_neighbors_elsewhere(deadline);
      return;
    }
    const Failure failure = stated.value_or(
        Failure{FailureCause::cut_off, "the reply is cut off, or is not that of this API"});
    if (!is_get && !plain_ && failure.cause == FailureCause::unsupported) {
      plain_ = true;
    } else if (is_get && failure.cause == FailureCause::unsupported &&
               !pending_.front().fallback_text.empty()) {
      pending_.front().text = std::exchange(pending_.front().fallback_text, {});
    } else if (!is_first && failure.cause == FailureCause::unreachable &&
               retries_ < target_.retries) {
      ++retries_;  // the first request is tried again by the poller
      --requests_;
    } else {
      fail_batch(batch, failure);
      if (failure.cause == FailureCause::login) unsent_ = unsent_failure(failure);
    }
  }

  const Driver& driver_;
  const Api& api_;
  const Target& target_;
  CommandClock clock_;
  HttpConnection connection_;
  const std::string url_;
  std::vector<DeviceCommand> pending_;
  bool enables_;
  bool plain_ = false;
  size_t requests_ = 0;
  unsigned retries_ = 0;
  std::optional<Failure> unsent_;
  std::optional<Reply> enable_failure_;
  Fetched fetched_;
};

}  // namespace

Fetched fetch_by_api(const Target& target) {
  const Driver* driver = driver_of(target.entry.via);
  if (driver == nullptr || !driver->api) throw Error("it has no transport");
  return ApiSession(*driver, target).fetch();
}

}  // namespace zaudit
