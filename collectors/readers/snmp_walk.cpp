#include "collectors/readers/snmp_walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "collectors/parse/words.h"
#include "collectors/readers/snmp_names.h"
#include "model/mac.h"

namespace zaudit {
namespace {

constexpr size_t kNotThere = std::string_view::npos;

/// The line that starts a value.
struct WalkLine {
  std::string_view oid;
  std::string_view rest;
  bool is_record = false;  // OID|type|value
};

std::optional<WalkLine> split_walk_line(std::string_view line) {
  const size_t numbers = std::min(line.find_first_not_of("0123456789."), line.size());
  const bool numeric = std::count(line.begin(), line.begin() + numbers, '.') >= 5;
  if (numeric && line.substr(numbers).starts_with('|')) {
    return WalkLine{line.substr(0, numbers), line.substr(numbers + 1), true};
  }
  const std::string_view word = line.substr(0, line.find(' '));
  const bool named = word.starts_with("iso.") || word.starts_with(".iso.") ||
                     contains(word, "MIB::") || contains(word, "SMI::");
  const size_t equals = line.find(" = ");
  if (equals != kNotThere &&
      (numeric || named || (equals == word.size() && parse_oid(word) && is_letter(word[0])))) {
    return WalkLine{line.substr(0, equals), line.substr(equals + 3)};
  }
  if (!named && (!numeric || numbers != word.size())) return std::nullopt;
  return WalkLine{word, trim(line.substr(word.size()))};  // snmpwalk -Oq
}

std::optional<std::string> record_value(std::string_view rest) {
  const size_t bar = rest.find('|');
  if (bar == kNotThere) return std::nullopt;
  const std::string_view value = rest.substr(bar + 1);
  return rest.substr(0, bar).ends_with('x') ? from_hex(value) : std::string(value);
}

/// Nothing where the closing quote is missing.
std::optional<std::string> unquoted_string(std::string_view text) {
  const size_t close = text.rfind('"');
  if (close == 0) return std::nullopt;
  std::string bytes;
  for (size_t i = 1; i < close; ++i) {
    if (text[i] == '\\' && i + 1 < close && (text[i + 1] == '"' || text[i + 1] == '\\')) ++i;
    bytes += text[i];
  }
  return bytes;
}

/// Reads what snmpwalk prints after " = ", which may run over several lines.
std::optional<std::string> printed_value(std::string_view text) {
  if (text.starts_with("Wrong Type") && contains(text, "): "))
    text.remove_prefix(text.find("): ") + 3);
  std::string_view type = text.substr(0, text.find(':'));
  if (is_among(type,
               "STRING Hex-STRING INTEGER Gauge32 Counter32 Counter64 Timeticks OID BITS "
               "IpAddress Unsigned32")) {
    text = trim(text.substr(std::min(type.size() + 1, text.size())));
  } else {
    type = {};
  }
  if (type == "Hex-STRING") return from_hex(text);
  if (text.starts_with('"')) {
    auto bytes = unquoted_string(text);
    // Without types, octets that are not text come as "AA BB CC ".
    const bool spaced_hex = type.empty() && bytes && bytes->size() >= 6 && bytes->ends_with(' ');
    return spaced_hex && from_hex(*bytes) ? from_hex(*bytes) : bytes;
  }
  if (type.empty() || type == "STRING") return std::string(text);
  if (const size_t open = text.find('('); open != kNotThere) text.remove_prefix(open + 1);
  return std::string(text.substr(0, text.find_first_of(") \n")));
}

bool reports_failure(std::string_view line) {
  return line.starts_with("Timeout") || line.starts_with("Error") ||
         line.starts_with("snmpwalk: ") || line.starts_with("snmpbulkwalk: ") ||
         line.starts_with("# incomplete");
}

bool reports_absence(std::string_view value) {
  return value.starts_with("No Such ") || value.starts_with("No more variables");
}

bool lies_under(const Oid& oid, const Oid& root) {
  return oid.size() >= root.size() && std::equal(root.begin(), root.end(), oid.begin());
}

Oid cell_oid(std::string_view column, const Oid& index) {
  Oid oid = parse_oid(column).value();
  oid.insert(oid.end(), index.begin(), index.end());
  return oid;
}

}  // namespace

std::optional<int64_t> SnmpValue::integer() const {
  return parse_integer(bytes);
}

std::optional<uint64_t> SnmpValue::counter() const {
  uint64_t number = 0;
  const auto read = std::from_chars(bytes.data(), bytes.data() + bytes.size(), number);
  return read.ec == std::errc() ? std::optional(number) : std::nullopt;
}

Text SnmpValue::text() const {
  return valid_utf8(trim(std::string_view(bytes).substr(0, bytes.find_last_not_of('\0') + 1)));
}

Text SnmpValue::mac() const {
  if (bytes.size() != 6) {
    const auto spelled = parse_mac(text());
    return spelled ? format_mac(*spelled) : "";
  }
  Mac mac = 0;
  for (const char byte : bytes) mac = mac << 8 | static_cast<unsigned char>(byte);
  return format_mac(mac);
}

bool is_walk_of(std::string_view text, std::initializer_list<std::string_view> marks) {
  constexpr size_t kSearchedBytes = 4096;
  const auto gives_value = [](std::string_view line) {
    const auto start = split_walk_line(line);
    return start && !start->rest.empty();
  };
  return std::ranges::any_of(split_lines(text.substr(0, kSearchedBytes)), gives_value) &&
         std::ranges::any_of(marks, [&](std::string_view mark) { return contains(text, mark); });
}

SnmpWalk::SnmpWalk(std::string_view text) {
  const auto lines = split_lines(text);
  size_t unreadable = 0;
  std::string_view first_unreadable;
  const auto note_unreadable = [&](std::string_view line) {
    if (unreadable++ == 0) first_unreadable = line.substr(0, 80);
  };
  const auto is_inside_value = [](std::string_view line) {
    return !split_walk_line(line) && !reports_failure(line) && line != "End of MIB";
  };
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    auto start = split_walk_line(*line);
    if (!start) {
      if (reports_failure(*line)) fault_ = "the walk stopped: " + printable(line->substr(0, 200));
      if (!values_.empty() && !line->empty() && is_digit(line->front())) note_unreadable(*line);
      continue;
    }
    const std::string_view opening = *line;
    const bool may_run_on =
        !start->is_record && (contains(start->rest, "STRING:") || start->rest.starts_with('"'));
    while (may_run_on && line + 1 != lines.end() && is_inside_value(line[1])) {
      ++line;
      start->rest = {start->rest.data(), line->data() + line->size()};
    }
    auto oid = parse_oid(start->oid);
    if (!oid || reports_absence(start->rest) || is_unended(*line, text)) continue;
    auto bytes = start->is_record ? record_value(start->rest) : printed_value(start->rest);
    if (bytes) {
      values_.try_emplace(std::move(*oid), SnmpValue{std::move(*bytes)});
    } else {
      note_unreadable(opening);
    }
  }
  if (fault_.empty() && unreadable > 0) {
    fault_ = fmt::format("{} of the walk cannot be read; the first is \"{}\"",
                         count_of(unreadable, "line"), printable(first_unreadable));
  }
}

std::vector<SnmpCell> SnmpWalk::column(std::string_view column) const {
  const Oid root = cell_oid(column, {});
  std::vector<SnmpCell> cells;
  for (auto at = values_.upper_bound(root); at != values_.end() && lies_under(at->first, root);
       ++at) {
    cells.push_back({Oid(at->first.begin() + root.size(), at->first.end()), &at->second});
  }
  return cells;
}

const SnmpValue& SnmpWalk::value(std::string_view column, const Oid& index) const {
  static const SnmpValue kAbsent;
  const auto found = values_.find(cell_oid(column, index));
  return found == values_.end() ? kAbsent : found->second;
}

bool SnmpWalk::goes_past(std::string_view column) const {
  return values_.upper_bound(cell_oid(column, {UINT32_MAX})) != values_.end();
}

}  // namespace zaudit
