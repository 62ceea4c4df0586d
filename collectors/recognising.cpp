#include "collectors/recognising.h"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "collectors/formats/format.h"
#include "collectors/output_limits.h"
#include "model/error.h"
#include "model/spelling.h"

namespace zaudit {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// A format, and the table that has failed when it throws.
struct KnownFormat {
  Format format;
  TableStatus& (*main_status)(DeviceReport& report);
};

template <auto Member>
TableStatus& status_in(DeviceReport& report) {
  return (report.*Member).status;
}

const std::vector<KnownFormat>& known_formats() {
  static const auto known = [] {
    std::vector<KnownFormat> all;
    const auto add = [&](const std::vector<Format>& family, auto main_status) {
      for (const Format& format : family) all.push_back({format, main_status});
    };
    add(lldp_formats(), status_in<&DeviceReport::neighbors>);
    add(vendor_formats(), status_in<&DeviceReport::neighbors>);
    add(port_formats(), status_in<&DeviceReport::ports>);
    add(pci_formats(), status_in<&DeviceReport::pci>);
    return all;
  }();
  return known;
}

void run_formats(Syntax syntax, const Output& output, Recognised& found) {
  for (const auto& [format, main_status] : known_formats()) {
    if (format.syntax != syntax || !format.recognises(output)) continue;
    DeviceReport report;
    try {
      format.read(output, report);
      check_limits(report);
    } catch (const Error& error) {
      report = {};
      main_status(report) = {TableState::failed, FailureCause::unreadable, error.what()};
    }
    for (TableStatus* status :
         {&report.neighbors.status, &report.ports.status, &report.pci.status}) {
      if (status->state != TableState::absent && status->format.empty())
        status->format = format.name;
    }
    found.reports.push_back(std::move(report));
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
      run_formats(Syntax::text, {text.string(), command}, found);
    } else {
      run_formats(Syntax::json, {{}, command, body}, found);
    }
  }
}

void read_json_value(std::string_view text, std::string_view command, Recognised& found) {
  try {
    const JsonDocument document(text);
    const size_t before = found.reports.size();
    run_formats(Syntax::json, {text, command, document.root()}, found);
    if (found.reports.size() == before) read_envelope(document.root(), command, found);
  } catch (const Error& error) {
    found.damage = error.what();
  }
}

bool opens_json(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const std::string_view inside = trim(text.substr(1));
  return inside.empty() || contains("\"{}[]", inside.substr(0, 1));
}

/// The length of the value that `text` opens; all of it where the value never closes.
size_t json_length(std::string_view text) {
  size_t depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (quoted && c == '\\') ++i;
    if (!quoted && (c == '{' || c == '[')) ++depth;
    if (!quoted && (c == '}' || c == ']') && --depth == 0) return i + 1;
  }
  return text.size();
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
  if (parsed && is_nested_too_deep(document)) {
    found.damage = fmt::format("the XML is nested past the limit of {} levels", kMostLevels);
  } else if (parsed) {
    run_formats(Syntax::xml, {text, command, {}, &document}, found);
  } else {
    found.damage = fmt::format("the XML is cut off or damaged at byte {}: {}", parsed.offset,
                               lower(parsed.description()));
  }
}

}  // namespace

Recognised read_binary_formats(std::string_view bytes, std::string_view command) {
  Recognised found;
  run_formats(Syntax::binary, {bytes, command}, found);
  return found;
}

Recognised read_plain_json(std::string_view text, std::string_view command) {
  Recognised found;
  if (opens_json(trim(text))) read_json_value(trim(text), command, found);
  if (found.reports.empty()) found.damage.clear();
  return found;
}

Recognised read_printed_formats(std::string_view text, std::string_view command) {
  Recognised found;
  std::string_view rest = trim(text);
  bool has_text = false;
  bool tried_xml = false;
  const bool has_end_tag = contains(rest, "</");
  while (!rest.empty()) {
    size_t length = std::min(rest.find('\n'), rest.size());
    if (opens_json(rest)) {
      length = json_length(rest);
      read_json_value(rest.substr(0, length), command, found);
    } else if (opens_xml(rest) && !tried_xml && (has_end_tag || !has_text)) {
      tried_xml = true;
      const size_t before = found.reports.size();
      read_xml_document(rest, command, found);
      if (found.reports.size() > before) break;
    } else {
      has_text = true;
    }
    rest = trim(rest.substr(length));
  }
  if (has_text) run_formats(Syntax::text, {text, command}, found);
  return found;
}

}  // namespace zaudit
