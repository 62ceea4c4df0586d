#include "plan/lists/column_finder.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"

namespace zaudit {
namespace {

bool is_essential(EndColumn field) {
  return field == EndColumn::device || field == EndColumn::port;
}

/// Gives the headings of one row their places. What the plan maps, and our own names, outrank
/// every other reading; a heading that names its side outranks one that does not.
class ColumnFinder {
 public:
  ColumnFinder(const SheetRow& header, std::vector<std::string> keys, const ColumnMap& mapped)
      : header_(header), keys_(std::move(keys)) {
    take_templates(mapped);
    take_named(mapped);
    take_cable_columns();
    for (size_t column = 0; column < keys_.size() && headings_.size() < 256; ++column) {
      if (auto heading = keys_[column].size() < 40 ? read_heading(keys_[column]) : std::nullopt) {
        heading->column = column;
        headings_.push_back(*heading);
      }
    }
    take_sided(false);
    take_sided(true);
    take_sideless_devices();
    notice_host_between_switches();
    take_sideless_rest();
    if (columns_.lacking().empty()) take_rest();
  }

  const ListColumns& columns() const { return columns_; }

 private:
  size_t take_key(const std::string& key) {
    const auto found = std::ranges::find(keys_, key);
    if (found == keys_.end() || key.empty()) return kNoColumn;
    found->clear();
    return found - keys_.begin();
  }

  void take_templates(const ColumnMap& mapped) {
    for_each_own_column(columns_, [&](const std::string& name, size_t& index) {
      const auto given = mapped.find(name);
      if (given == mapped.end() || !is_template(given->second, header_)) return;
      decided_.push_back(&index);
      std::optional<CellTemplate> cells = bind_template(name, given->second, header_, keys_);
      if (!cells) return;
      index = cells->main_column();
      columns_.templates.push_back(std::move(*cells));
    });
    // A template's other columns keep their meaning: "{Rack}-{Host}" leaves the rack a rack.
    for (const CellTemplate& cells : columns_.templates) keys_[cells.main_column()].clear();
  }

  void take_named(const ColumnMap& mapped) {
    for_each_own_column(columns_, [&](const std::string& name, size_t& index) {
      const auto given = mapped.find(name);
      if (given == mapped.end() || is_decided(index)) return;
      index = take_key(header_key(given->second));
      decided_.push_back(&index);
    });
    for_each_own_column(columns_, [&](const std::string& name, size_t& index) {
      const std::string key = header_key(name);
      if (mapped.contains(name) || std::ranges::count(keys_, key) != 1) return;
      index = take_key(key);
      decided_.push_back(&index);
    });
  }

  void take_cable_columns() {
    for (size_t i = 0; i < enum_names(CableColumn{}).size(); ++i) {
      const auto field = static_cast<CableColumn>(i);
      size_t& index = columns_.cable[field];
      for (const std::string_view word : keys_of_column(field)) {
        if (index == kNoColumn && !is_decided(index)) index = take_key(std::string(word));
      }
    }
  }

  bool is_decided(const size_t& index) const { return std::ranges::count(decided_, &index) > 0; }

  void close_round() {
    for_each_own_column(columns_, [&](const std::string&, const size_t& index) {
      if (index != kNoColumn) decided_.push_back(&index);
    });
  }

  void claim(size_t side, EndColumn field, size_t column) {
    size_t& index = columns_.ends[side][field];
    if (is_decided(index)) return;
    if (index == kNoColumn) {
      index = column;
    } else if (is_essential(field) && columns_.ambiguity.empty()) {
      columns_.ambiguous_column = column;
      columns_.ambiguity =
          fmt::format("\"{}\" (column {}) and \"{}\" (column {}) could each be {}",
                      header_.text(index), column_letters(index), header_.text(column),
                      column_letters(column), own_header(side, field));
    }
  }

  void take_sided(bool vague) {
    for (const Heading& heading : headings_) {
      if (!heading.side || heading.vague != vague) continue;
      // NetBox has side_a_device, and calls the port side_a_name.
      const bool is_port = vague && contains(keys_[heading.column], "name") &&
                           is_decided(columns_.ends[*heading.side][EndColumn::device]);
      claim(*heading.side, is_port ? EndColumn::port : heading.field, heading.column);
    }
    close_round();
  }

  void take_sideless_devices() {
    for (const Heading& heading : headings_) {
      if (heading.side || heading.vague || heading.field != EndColumn::device) continue;
      const size_t& first = columns_.ends[0][EndColumn::device];
      const bool second_open = !is_decided(columns_.ends[1][EndColumn::device]);
      const size_t side = is_decided(first) || (first != kNoColumn && second_open) ? 1 : 0;
      claim(side, EndColumn::device, heading.column);
      if (columns_.ends[side][EndColumn::device] == heading.column) owners_[side] = heading.owner;
    }
  }

  /// "Host, Switch A, Port A, Switch B, Port B" holds two cables a row, and neither joins A to B.
  void notice_host_between_switches() {
    const auto is_switch_end = [&](const Heading& heading) {
      return heading.side && (heading.owner == "switch" || heading.owner == "leaf") &&
             columns_.ends[*heading.side][EndColumn::device] == heading.column;
    };
    const auto host = std::ranges::find_if(headings_, [](const Heading& heading) {
      return !heading.side && heading.field == EndColumn::device &&
             (heading.owner == "host" || heading.owner == "server" || heading.owner == "node");
    });
    if (host == headings_.end() || std::ranges::count_if(headings_, is_switch_end) < 2) return;
    columns_.ambiguous_column = host->column;
    columns_.ambiguity =
        fmt::format("\"{}\" and two switches could each be an end of a row's one cable",
                    header_.text(host->column));
  }

  /// The side of "Port" or "Rack", as the device columns around it tell.
  std::optional<size_t> side_of(const Heading& heading) const {
    const auto& [a, b] = owners_;
    if (!heading.owner.empty() && (heading.owner == a) != (heading.owner == b)) {
      return heading.owner == a ? 0 : 1;
    }
    std::vector<size_t> alike;
    for (const Heading& other : headings_) {
      if (!other.side && other.field == heading.field) alike.push_back(other.column);
    }
    if (a.empty() != b.empty()) {
      // It goes with the device that names no side either, unless the plan maps the other.
      const size_t side = a.empty() ? 1 : 0;
      const auto is_open = [&](size_t end) {
        return !is_decided(columns_.ends[end][EndColumn::port]);
      };
      if (heading.field != EndColumn::port || !is_open(1 - side)) return side;
      if (!is_open(side)) return 1 - side;
      if (alike.size() != 2) return side;
    }
    const size_t first = columns_.ends[0][EndColumn::device];
    const size_t second = columns_.ends[1][EndColumn::device];
    const size_t left = first < second ? 0 : 1;
    if (heading.field == EndColumn::port) {
      // "Switch, Port, Port, Host" and "Port, Switch, Port, Host" keep the devices' order too.
      const bool in_order = alike.size() == 2 && alike[0] < std::max(first, second) &&
                            alike[1] > std::min(first, second);
      if (!in_order) return heading.column < std::max(first, second) ? left : 1 - left;
    }
    if (alike.size() != 2) return std::nullopt;
    return heading.column == alike[0] ? left : 1 - left;
  }

  void take_sideless_rest() {
    for (const Heading& heading : headings_) {
      if (heading.side || heading.field == EndColumn::device) continue;
      if (const auto side = side_of(heading)) claim(*side, heading.field, heading.column);
    }
  }

  /// The side of "Slot" or "Hall": that of the port that it leads up to, else of the device before.
  std::optional<size_t> side_of_place(size_t column, bool holds_ports) const {
    size_t next = column + 1;
    const auto is_holder = [&](size_t at) {
      const auto heading = at < keys_.size() ? read_place_heading(keys_[at]) : std::nullopt;
      return heading && heading->holds_ports;
    };
    while (holds_ports && next < column + 8 && is_holder(next)) ++next;
    for (size_t side = 0; side < 2 && holds_ports; ++side) {
      if (columns_.ends[side][EndColumn::port] == next) return side;
    }
    const auto start = [&](size_t side) {
      return std::min(columns_.ends[side][EndColumn::device], columns_.ends[side][EndColumn::port]);
    };
    const size_t left = start(0) < start(1) ? 0 : 1;
    std::vector<size_t> alike;
    for (size_t at = 0; at < keys_.size(); ++at) {
      if (keys_[at] == keys_[column]) alike.push_back(at);
    }
    if (alike.size() == 2) return column == alike[0] ? left : 1 - left;
    if (!holds_ports) return std::nullopt;
    // One that stands after both ends may be the cable tray.
    for (const size_t side : {left, 1 - left}) {
      const size_t port = columns_.ends[side][EndColumn::port];
      if ((column > start(side) && column < port) || (side == left && column == port + 1))
        return side;
    }
    return std::nullopt;
  }

  /// Whatever its heading, a column between a device and its port may say where that port is.
  void take_unknown_place(size_t column) {
    if (keys_[column].empty() || heads_remarks(keys_[column])) return;
    const auto is_within = [&](size_t at, size_t side) {
      const auto& end = columns_.ends[side];
      return end[EndColumn::device] < at && at < end[EndColumn::port];
    };
    for (size_t side = 0; side < 2; ++side) {
      const size_t other_device = columns_.ends[1 - side][EndColumn::device];
      if (!is_within(column, side) || is_within(other_device, side) ||
          is_within(column, 1 - side)) {
        continue;
      }
      columns_.places.push_back({column, "", side});
    }
  }

  void take_place(size_t column) {
    const std::optional<PlaceHeading> heading = read_place_heading(keys_[column]);
    if (!heading) return take_unknown_place(column);
    const auto side = heading->side ? heading->side : side_of_place(column, heading->holds_ports);
    if (heading->word == "row" && !side) return;  // the row's own number
    const bool by_template =
        side && std::ranges::count(columns_.templates, own_header(*side, EndColumn::port),
                                   &CellTemplate::name) > 0;
    columns_.places.push_back(
        {column, heading->word, side, heading->holds_ports && side && !by_template});
  }

  /// "A-LOC:CAB:RU" holds a rack and a unit. In sheets that have it, "CABLE" is the media.
  void take_joined_locations() {
    for (auto& end : columns_.ends) {
      const size_t rack = end[EndColumn::rack];
      if (rack == kNoColumn || !keys_[rack].ends_with("cabru")) continue;
      if (end[EndColumn::unit] == kNoColumn) end[EndColumn::unit] = rack;
      size_t& label = columns_.cable[CableColumn::label];
      size_t& media = columns_.cable[CableColumn::media];
      if (media == kNoColumn && header_key(header_.text(label)) == "cable") std::swap(label, media);
    }
  }

  void take_rest() {
    take_joined_locations();
    columns_.label_may_be_type =
        header_key(header_.text(columns_.cable[CableColumn::label])) == "cable";
    std::set<size_t> used;
    for_each_own_column(columns_, [&](const std::string& name, size_t index) {
      // "Module" may hold an optic's part number in one row, and a slot's number in another.
      if (!name.ends_with(name_of(EndColumn::module_part))) used.insert(index);
    });
    for (size_t column = 0; column < keys_.size() && columns_.places.size() < 32; ++column) {
      if (used.contains(column)) continue;
      size_t& media = columns_.cable[CableColumn::media];
      if (keys_[column] == "type" && media == kNoColumn) media = column;
      take_place(column);
    }
    columns_.lists_ports = std::ranges::any_of(columns_.ends, [&](const auto& end) {
      return heads_peers(header_key(header_.text(end[EndColumn::device])));
    });
    // UFM's cutsheets also list ports that are to stay empty.
    columns_.lists_ports |=
        std::ranges::count(keys_, "state") > 0 && std::ranges::count(keys_, "domain") > 0;
  }

  const SheetRow& header_;
  std::vector<std::string> keys_;  // by column; emptied as they are taken
  std::vector<Heading> headings_;
  std::vector<const size_t*> decided_;
  std::array<std::string_view, 2> owners_;  // of device columns that name no side
  ListColumns columns_;
};

}  // namespace

ListColumns find_list_columns(const SheetRow& header, const SheetRow& above,
                              const ColumnMap& mapped) {
  std::vector<std::string> keys;
  std::vector<std::string> stacked;
  std::string side;
  std::array<bool, 2> sides_above{};
  for (size_t column = 0; column < header.cells.size(); ++column) {
    if (!above.text(column).empty()) {
      side = header_key(above.text(column).substr(0, 40));
      const auto heading = read_heading(side);
      if (heading && heading->side) sides_above[*heading->side] = true;
    }
    const std::string key = header_key(header.text(column));
    keys.push_back(key);
    const auto own = key.size() < 40 ? read_heading(key) : std::nullopt;
    const auto place = read_place_heading(key);
    const bool takes_side = own ? !own->side : place && !place->side;
    // A heading that spans both rows is left in the upper one.
    stacked.push_back(takes_side                           ? side + key
                      : key.empty() && !read_heading(side) ? header_key(above.text(column))
                                                           : key);
  }
  if (sides_above[0] && sides_above[1]) {
    const ListColumns columns = ColumnFinder(header, std::move(stacked), mapped).columns();
    if (columns.lacking().empty()) return columns;
  }
  return ColumnFinder(header, std::move(keys), mapped).columns();
}

bool may_be_list_header(const SheetRow& row, const ColumnMap& mapped) {
  const auto may_head_ports = [&](const SheetCell& cell) {
    const std::string key = header_key(cell.text);
    return contains(key, "name") ||
           std::ranges::any_of(keys_of_column(EndColumn::port),
                               [&](auto word) { return contains(key, word); }) ||
           std::ranges::any_of(mapped, [&](auto& given) {
             return header_key(given.second) == key ||
                    contains(lower(given.second), "{" + lower(cell.text) + "}");
           });
  };
  return std::ranges::count_if(row.cells, may_head_ports) >= 2;
}

std::optional<ColumnIndexes<EndColumn>> find_device_columns(const SheetRow& header) {
  ColumnIndexes<EndColumn> columns;
  size_t found = 0;
  for (size_t column = 0; column < header.cells.size(); ++column) {
    const auto heading = sideless_heading(header_key(header.text(column)));
    if (!heading || columns[heading->field] != kNoColumn) continue;
    columns[heading->field] = column;
    ++found;
  }
  const bool fits =
      columns[EndColumn::device] != kNoColumn && found > 1 && columns[EndColumn::port] == kNoColumn;
  return fits ? std::optional(columns) : std::nullopt;
}

}  // namespace zaudit
