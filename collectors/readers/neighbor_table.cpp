#include "collectors/readers/neighbor_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "collectors/lldp/tlv.h"
#include "collectors/parse/output_limits.h"
#include "collectors/parse/words.h"
#include "collectors/readers/snmp_walk.h"
#include "model/mac.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

void drop_placeholder(Text& field) {
  const std::string_view text = trim(field);
  if (is_among(text, "- -- null N/A n/a <None>") || equal_ignoring_case(text, "not advertised")) {
    field = {};
  } else if (text.size() != field.view().size()) {
    field = text;
  }
}

IdSubtype subtype_among(const IdSubtypes& subtypes, std::optional<int64_t> number) {
  return number >= 0 && number < std::ssize(subtypes) ? subtypes[*number] : IdSubtype::unknown;
}

}  // namespace

void NeighborTable::add(Neighbor row) {
  for (Text* field : {&row.port, &row.chassis_id, &row.port_id, &row.system_name,
                      &row.system_description, &row.port_description, &row.management_address}) {
    drop_placeholder(*field);
  }
  row.name_cut = row.name_cut || row.system_name.view().ends_with("...");
  row.port_id_cut = row.port_id_cut || row.port_id.view().ends_with("...");
  if (row.max_frame_size == 0U) row.max_frame_size.reset();
  if (row.vlan == 0U) row.vlan.reset();
  const bool has_far_end =
      !row.chassis_id.empty() || !row.system_name.empty() || !row.port_id.empty();
  if (has_far_end && (!row.port.empty() || !one_port_format_.empty())) {
    check_row_count(rows_.size() + 1, "neighbours");
    rows_.push_back(std::move(row));
  } else {
    skip(fmt::format("{} {} {}", row.port.view(), row.system_name.view(), row.port_id.view()));
  }
}

void NeighborTable::skip(std::string_view row) {
  constexpr size_t kQuotedBytes = 80;
  for (const std::string_view word : split_words(row)) check_text_length("word", word);
  if (skipped_++ == 0) first_skipped_ = printable(trim(row).substr(0, kQuotedBytes));
}

void NeighborTable::unresolved(std::string reason) {
  if (unresolved_.empty()) unresolved_ = std::move(reason);
}

void NeighborTable::limit_to_one_port(std::string_view format) {
  one_port_format_ = format;
}

void NeighborTable::check_count(std::optional<int64_t> stated, size_t found) {
  if (!stated || *stated == static_cast<int64_t>(found)) return;
  std::string difference =
      fmt::format("the output counts {} but shows {}", count_of(*stated, "neighbour"), found);
  if (*stated > static_cast<int64_t>(found)) return unresolved(std::move(difference));
  remark_ = std::move(difference);
}

void NeighborTable::check_total(std::string_view text) {
  const auto field = split_key_value(between(text, kTotalLine, "\n"));
  const auto total = field ? leading_number(field->value) : std::nullopt;
  if (!total) return unresolved("the output is cut off before its total");
  const size_t found = rows_.size() + skipped_;
  // A total of 128 that is cut off reads as 12.
  if (*total < found && is_unended(field->value, text) &&
      std::to_string(found).starts_with(field->value)) {
    return;
  }
  check_count(*total, found);
}

void NeighborTable::check_ending(std::string_view text,
                                 const std::vector<std::string_view>& lines) {
  const std::string_view last = trim(text).substr(trim(text).rfind('\n') + 1);
  const bool is_boxed = last.starts_with('|') || last.starts_with('+');
  if (is_boxed ? !last.starts_with("+-") : lines.empty() && !text.ends_with('\n')) {
    unresolved("the table is cut off");
  }
}

std::vector<KeyValueBlock> NeighborTable::blocks(
    std::string_view text, const std::function<bool(std::string_view line)>& opens,
    const std::vector<std::string_view>& closing) {
  std::vector<std::string_view> lines = split_lines(text);
  if (!lines.empty() && is_unended(lines.back(), text) &&
      std::ranges::none_of(closing, [&](auto part) { return contains(lines.back(), part); })) {
    unresolved("the output is cut off in the middle of a line");
    lines.pop_back();
  }
  for (auto line = lines.begin(); line != lines.end() && !opens(*line); ++line) {
    const std::string key = lower(line->substr(0, line->find(':')));
    if (contains(key, "capabilities") || contains(key, "frame size") || contains(key, "port id")) {
      unresolved("the start of the output is missing");
    }
  }
  return split_blocks(lines, opens);
}

void NeighborTable::store(DeviceReport& report) {
  if (skipped_ > 0) {
    unresolved_ = fmt::format("{} could not be read, such as \"{}\"", count_of(skipped_, "row"),
                              first_skipped_);
  }
  if (rows_.empty() && !unresolved_.empty()) throw Error(unresolved_);
  TableStatus& status = report.neighbors.status;
  if (unresolved_.empty() && !one_port_format_.empty()) {
    status.format = one_port_format_;
    status.scope = TableScope::port;
    unresolved_ = "the output is of one port only";
  }
  status.state = unresolved_.empty() ? TableState::complete : TableState::partial;
  status.reason = unresolved_.empty() ? remark_ : unresolved_;
  report.neighbors.rows = std::move(rows_);
  if (!platform_.empty()) report.platform = platform_;
}

IdSubtype subtype_named(std::string_view words) {
  constexpr auto kStarts = std::to_array<std::pair<std::string_view, IdSubtype>>(
      {{"mac", IdSubtype::mac},
       {"interfacename", IdSubtype::interface_name},
       {"ifname", IdSubtype::interface_name},
       {"interfacealias", IdSubtype::interface_alias},
       {"ifalias", IdSubtype::interface_alias},
       {"local", IdSubtype::local},
       {"network", IdSubtype::network_address},
       {"ip", IdSubtype::network_address},
       {"portcomp", IdSubtype::port_component},
       {"chassiscomp", IdSubtype::chassis_component},
       {"agent", IdSubtype::agent_circuit}});
  std::string key = lower(words.substr(words.rfind(':') + 1));
  std::erase_if(key, std::not_fn(is_letter));
  for (const auto& [start, subtype] : kStarts) {
    if (key.starts_with(start)) return subtype;
  }
  return IdSubtype::unknown;
}

IdSubtype chassis_subtype_numbered(std::optional<int64_t> number) {
  return subtype_among(kChassisSubtypes, number);
}

IdSubtype port_subtype_numbered(std::optional<int64_t> number) {
  return subtype_among(kPortSubtypes, number);
}

Text spelled_id(std::string_view octets, IdSubtype subtype) {
  const SnmpValue value{std::string(octets)};
  Text text = value.text();
  const bool is_binary = printable(text) != text.view() || contains(text, "\\x");
  if (subtype == IdSubtype::mac || (is_binary && subtype != IdSubtype::interface_name)) {
    const bool padded = octets.find_first_not_of('\0', kMacOctets) == std::string_view::npos;
    Text mac = (padded ? SnmpValue{std::string(octets.substr(0, kMacOctets))} : value).mac();
    if (!mac.empty()) return mac;
  }
  if (subtype == IdSubtype::network_address && octets.size() == 5 && octets[0] == 1) {
    const std::vector<unsigned char> address(octets.begin() + 1, octets.end());
    return fmt::format("{}", fmt::join(address, "."));
  }
  return text;
}

void add_printed_tlv(std::string_view oui, std::optional<int64_t> subtype, std::string_view info,
                     Neighbor& row) {
  std::string digits(oui.substr(oui.starts_with("0x") ? 2 : 0));
  std::erase(digits, '-');
  const auto organization = from_hex(digits);
  const auto octets = from_hex(info);
  if (!organization || organization->size() != 3 || !octets || subtype < 0 || subtype > UINT8_MAX) {
    return;
  }
  read_organization_tlv(static_cast<uint32_t>(ByteReader(*organization).number(3)),
                        static_cast<uint8_t>(*subtype), *octets, row);
}

void describe_device(std::string_view name, std::string_view chassis_id,
                     std::string_view description, DeviceReport& report) {
  report.own_name = name;
  report.chassis_id = chassis_id;
  if (const Platform* platform = platform_from_description(description)) {
    report.platform = platform->name;
  }
}

}  // namespace zaudit
