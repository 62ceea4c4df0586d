#include "collectors/parse/recognise.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <pugixml.hpp>

#include "base/error.h"
#include "base/strings.h"
#include "collectors/parse/format.h"
#include "collectors/parse/output_limits.h"
#include "collectors/parse/table_status.h"
#include "collectors/parse/wrappers.h"
#include "io/yaml_to_json.h"

namespace zaudit {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

void run_format(const KnownFormat& known, const Output& output, Recognised& found) {
  const auto& [format, table] = known;
  DeviceReport report;
  try {
    format.read(output, report);
    check_limits(report);
  } catch (const Error& error) {
    report = {};
    status_of(report, table) = {TableState::failed, FailureCause::unreadable, error.what()};
  }
  for (TableStatus* status : statuses_of(report)) {
    if (status->state != TableState::absent && status->format.empty()) status->format = format.name;
  }
  found.reports.push_back(std::move(report));
}

void run_formats(Syntax syntax, const Output& output, Recognised& found) {
  for (const KnownFormat& known : known_formats()) {
    if (known.format.syntax == syntax && known.format.recognises(output)) {
      run_format(known, output, found);
    }
  }
}

/// JSON-RPC (eAPI, NX-API) wraps each command's reply, which may itself be text.
void read_envelope(JsonValue root, std::string_view command, Recognised& found) {
  std::vector<JsonValue> replies;
  for (const JsonValue call : root.items()) {
    if (!call.is_object()) return;
    const JsonValue outputs =
        call["jsonrpc"] ? call["result"] : call["ins_api"]["outputs"]["output"];
    for (const JsonValue reply : outputs.items()) replies.push_back(reply);
    const JsonValue error = call["jsonrpc"] ? call["error"]["message"] : JsonValue();
    if (error) found.damage = fmt::format("the device answered: {}", printable(error.string()));
  }
  for (const JsonValue reply : replies) {
    const JsonValue body = reply["body"] ? reply["body"] : reply;
    const JsonValue text = body.is_string() ? body : body["output"] ? body["output"] : body["msg"];
    if (text.is_string()) {
      check_line_count(text.string());
      for (const std::string_view line : split_lines(text.string())) check_line_length(line.size());
      run_formats(Syntax::text, {text.string(), command}, found);
    } else {
      run_formats(Syntax::json, {{}, command, body}, found);
    }
  }
}

Recognised read_printed(std::string_view text, std::string_view command, bool is_wrapped);

Recognised read_wrapper(JsonValue root, std::string_view command) {
  const auto read_text = [](std::string_view text, std::string_view inner_command) {
    check_line_count(text);
    Recognised found = read_printed(text, inner_command, true);
    // Most strings in a wrapper are no output at all, so their faults are none of the table's.
    if (!contains(lower(text.substr(0, 400)), "lldp")) found.damage.clear();
    return found;
  };
  return read_wrapped(root, command, {read_json_table, read_text});
}

/// `is_wrapped`: the text was a string in a wrapper, and no further one is looked for in it.
Recognised read_json_value(std::string_view text, std::string_view command, bool is_wrapped) {
  Recognised found;
  try {
    check_tree_size(text);
    const JsonDocument document(text);
    run_formats(Syntax::json, {text, command, document.root()}, found);
    if (found.reports.empty()) read_envelope(document.root(), command, found);
    if (found.reports.empty() && found.damage.empty() && !is_wrapped)
      found = read_wrapper(document.root(), command);
  } catch (const Error& error) {
    found.damage = error.what();
  }
  return found;
}

/// Why JSON that speaks of LLDP gave no neighbours; "" where it gave some, or was not meant to.
std::string why_table_is_lost(std::string_view json, const Recognised& found) {
  constexpr size_t kOpeningBytes = 400;
  std::string why = found.damage;
  for (const DeviceReport& report : found.reports) {
    if (report.neighbors.status.has_rows()) return "";
    if (report.neighbors.status.state == TableState::failed) why = report.neighbors.status.reason;
  }
  return contains(lower(json.substr(0, kOpeningBytes)), "lldp") ? why : "";
}

bool opens_json(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const std::string_view inside = trim(text.substr(1));
  return inside.empty() || contains("\"{}[]", inside.substr(0, 1));
}

bool opens_xml(std::string_view text) {
  return text.size() > 1 && text[0] == '<' && (text[1] == '?' || is_letter(text[1]));
}

bool is_nested_too_deep(pugi::xml_node document) {
  struct DepthGauge : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& /*node*/) override { return depth() <= kMostLevels; }
  } gauge;
  return !document.traverse(gauge);
}

void read_xml_document(std::string_view text, std::string_view command, Recognised& found) {
  if (const size_t end = text.find("]]>]]>"); end != kNowhere)
    text = text.substr(0, end);  // NETCONF
  pugi::xml_document document;
  const auto parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  // What came before a fault is in the document too.
  if (is_nested_too_deep(document)) {
    found.damage =
        fmt::format("the XML is nested past the limit of {} levels", with_commas(kMostLevels));
  } else if (parsed.status == pugi::status_out_of_memory) {
    throw std::bad_alloc();
  } else if (parsed) {
    run_formats(Syntax::xml, {text, command, {}, &document}, found);
  } else {
    found.damage = fmt::format("the XML is cut off or damaged at byte {}: {}", parsed.offset,
                               lower(parsed.description()));
  }
}

/// NVUE's and Ansible's YAML, and a dict as Python prints it.
bool may_be_yaml(std::string_view text) {
  constexpr size_t kLookedAt = size_t{64} << 10;
  text = trim(text).substr(0, kLookedAt);
  if (text.starts_with("---\n")) text = trim(text.substr(3));
  const std::string_view line = trim(text.substr(0, text.find('\n')));
  const std::string_view word = line.substr(0, line.find(' '));
  const bool opens = text.starts_with("{'") ||
                     (word.ends_with(':') && (word == line || (word[0] >= 'a' && word[0] <= 'z')));
  return opens && std::ranges::any_of(std::array{"neighbor", "lldp", "stdout", "msg", "port"},
                                      [&](const char* clue) { return contains(text, clue); });
}

Recognised read_yaml(std::string_view text, std::string_view command, bool is_wrapped) {
  // YAML has no closing mark, so a last line with no end may hold half a value.
  const bool is_torn =
      !trim(text.substr(text.rfind('\n') + 1)).empty() && !trim(text).ends_with('}');
  Recognised found;
  try {
    found = read_json_value(yaml_to_json(is_torn ? text.substr(0, text.rfind('\n') + 1) : text),
                            command, is_wrapped);
  } catch (const Error&) {
    // Much text opens as YAML does, and is read as text next.
  }
  for (DeviceReport& report : found.reports) {
    for (TableStatus* status : statuses_of(report)) {
      if (is_torn) make_partial(*status, "the output is cut off in the middle of a line");
    }
  }
  return found;
}

/// Throws Error past a limit.
void read_documents_and_text(std::string_view text, std::string_view command, bool is_wrapped,
                             Recognised& found) {
  check_tree_size(text);
  std::string_view rest = trim(text);
  std::string lost;
  // Text formats are known by their start, so JSON that has been read must not stand before it.
  std::string between_values;
  size_t after_values = 0;
  size_t longest_line = 0;
  bool tried_xml = false;
  const bool has_end_tag = contains(rest, "</");
  while (!rest.empty()) {
    size_t length = 0;
    if (opens_json(rest)) {
      length = json_length(rest);
      Recognised value = read_json_value(rest.substr(0, length), command, is_wrapped);
      if (lost.empty()) lost = why_table_is_lost(rest.substr(0, length), value);
      if (!value.damage.empty()) found.damage = value.damage;
      if (!value.reports.empty()) {
        const size_t start = rest.data() - text.data();
        between_values += text.substr(after_values, start - after_values);
        after_values = std::min(start + std::min(length, rest.size()), text.size());
      }
      std::ranges::move(value.reports, std::back_inserter(found.reports));
    } else if (opens_xml(rest) && !tried_xml && (has_end_tag || longest_line == 0)) {
      length = std::min(rest.find('\n'), rest.size());
      tried_xml = true;
      const size_t before = found.reports.size();
      read_xml_document(rest, command, found);
      if (found.reports.size() > before) break;
    } else {
      length = std::min(rest.find('\n'), rest.size());
      longest_line = std::max(longest_line, length);
    }
    rest = trim(rest.substr(length));
  }
  // A loop over ports or ASICs prints one table in several values.
  for (DeviceReport& report : found.reports) {
    if (!lost.empty()) make_partial(report.neighbors.status, "a part could not be read: " + lost);
  }
  if (longest_line == 0) return;
  // XML that no format knows has been gone through as lines.
  if (!tried_xml) check_line_length(longest_line);
  if (after_values > 0) text = between_values += text.substr(after_values);
  run_formats(Syntax::text, {text, command}, found);
}

Recognised read_printed(std::string_view text, std::string_view command, bool is_wrapped) {
  Recognised found;
  if (may_be_yaml(text)) found = read_yaml(text, command, is_wrapped);
  if (!found.reports.empty()) return found;
  found = {};
  try {
    read_documents_and_text(text, command, is_wrapped, found);
  } catch (const Error& error) {
    if (found.damage.empty()) found.damage = error.what();
  }
  return found;
}

}  // namespace

Recognised read_binary_formats(std::string_view bytes, std::string_view command) {
  Recognised found;
  run_formats(Syntax::binary, {bytes, command}, found);
  return found;
}

Recognised read_plain_json(std::string_view text, std::string_view command) {
  if (!opens_json(trim(text))) return {};
  Recognised found = read_json_value(trim(text), command, false);
  if (found.reports.empty()) found.damage.clear();
  return found;
}

Recognised read_json_table(JsonValue value, std::string_view command) {
  Recognised found;
  run_formats(Syntax::json, {{}, command, value}, found);
  return found;
}

Recognised read_plain_text(std::string_view text, std::string_view command) {
  Recognised found;
  for (const KnownFormat& known : known_formats()) {
    if (known.format.fills == nullptr || !known.format.fills(text)) continue;
    check_line_count(text);
    run_format(known, {text, command}, found);
  }
  return found;
}

Recognised read_printed_formats(std::string_view text, std::string_view command) {
  return read_printed(text, command, false);
}

}  // namespace zaudit
