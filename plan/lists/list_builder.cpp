#include "plan/lists/list_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/strings.h"
#include "model/platforms/platform.h"
#include "model/results/finding.h"
#include "plan/lists/cell_values.h"

namespace zaudit {
namespace {

constexpr size_t kMaxListedCables = size_t{8} << 20;
constexpr size_t kMaxListedPorts = 65536;  // on one device
constexpr size_t kMaxListedName = 255;     // LLDP carries no longer name

bool is_control(char c) {
  return static_cast<unsigned char>(c) < ' ';
}

/// Some lists call the same server of each rack by one name.
std::string other_location(const Device& device, const ListedDevice& listed) {
  const bool other_rack = !listed.rack.empty() && !equal_ignoring_case(device.rack, listed.rack);
  const std::optional<uint32_t> unit = listed_unit(listed.unit);
  if (!other_rack && (!unit || unit == device.unit)) return "";
  return fmt::format(
      "The rows differ in the {} of {}. If these are two devices, name them with a template under "
      "`columns` in a YAML plan, such as a_device: \"{{Rack}}-{{Device}}\"",
      other_rack ? "rack" : "unit", device.name.view());
}

}  // namespace

void ListBuilder::start_list(const ListSource& source) {
  protocols_ = source.protocols;
  places_.file = source.netbox_url.empty() ? source.file.path.string() : source.netbox_url;
  plan_.source = places_.file;
  here_ = {kNone};
  left_out_.clear();
  first_cable_ = plan_.cables.size();
  cables_given_ = 0;
  checks_planned_ = source.checks_planned;
}

void ListBuilder::move_to(std::string_view prefix, size_t number) {
  if (here_.prefix == kNone || places_.prefixes.back().text != prefix) {
    places_.prefixes.push_back({file(), std::string(prefix)});
  }
  here_ = {static_cast<uint32_t>(places_.prefixes.size() - 1), static_cast<uint32_t>(number)};
}

std::string ListBuilder::here() const {
  if (here_.prefix == kNone) return "";
  return fmt::format("{}{}", places_.prefixes[here_.prefix].text, here_.number);
}

void ListBuilder::report(Severity severity, std::string kind, std::string text, std::string place) {
  if (place.empty()) place = here();
  mistakes_.add({severity, std::move(kind), file(), std::move(place), std::move(text)});
}

bool ListBuilder::is_news(std::string_view table, std::string_view subject) {
  return reported_.try_emplace(fmt::format("{} {}", table, subject)).second;
}

bool ListBuilder::is_whole(const ListedCable& cable) {
  const auto& [a, b] = cable.ends;
  const std::array names = {a.device.name, a.port, b.device.name, b.port};
  constexpr std::array kParts = {"the first device", "the first port", "the second device",
                                 "the second port"};
  std::vector<std::string> lacking;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) lacking.emplace_back(kParts[i]);
    if (names[i].size() > kMaxListedName || std::ranges::any_of(names[i], is_control)) {
      report(Severity::error, "bad-name",
             fmt::format("\"{}\" cannot name {}: it is over {} bytes, or holds a line break or a "
                         "control character",
                         printable(names[i].substr(0, 60)), kParts[i], kMaxListedName));
      return false;
    }
  }
  if (lacking.empty()) return true;
  const auto shown = [&](size_t i) { return names[i].empty() ? "?" : names[i]; };
  report(Severity::error, "half-cable",
         fmt::format("{}:{} - {}:{} lacks {}", shown(0), shown(1), shown(2), shown(3),
                     list_of(lacking)));
  return false;
}

DeviceId ListBuilder::device_named(std::string_view name) {
  if (const DeviceId known = plan_.find_device(name); known != kNone) return known;
  const auto [entry, added] = folded_devices_.try_emplace(lower(name), plan_.devices.size());
  if (added) {
    port_indexes_.emplace_back();
    return plan_.add_device(name);
  }
  const Device& device = plan_.devices[entry->second];
  const std::string first =
      device.ports.empty() ? "" : " in " + place_of(plan_.ports[device.ports[0]].cable);
  report(Severity::error, "name-case",
         fmt::format("{} differs only in letter case from {}{}", name, device.name.view(), first));
  return entry->second;
}

const ListBuilder::PortName& ListBuilder::port_name(std::string_view text) {
  auto name = port_names_.find(text);
  if (name == port_names_.end()) {
    const auto key = port_keys_.try_emplace(canonical_port(nullptr, text), port_keys_.size());
    name = port_names_.emplace(text, PortName{text, key.first->second}).first;
  }
  return name->second;
}

ListBuilder::End ListBuilder::find_port(DeviceId device, std::string_view port) {
  const PortName& name = port_name(port);
  const PortIndex& index = port_indexes_[device];
  const auto at = std::ranges::lower_bound(index, std::pair(name.key, PortId{0}));
  return {device, name, at != index.end() && at->first == name.key ? at->second : kNone};
}

/// Puts the slots into the names of a device's ports, once one name shows up in two slots.
void ListBuilder::join_slots(DeviceId device) {
  slots_joined_.insert(device);
  for (auto& [key, port] : port_indexes_[device]) {
    const auto slot = slots_.extract(port);
    if (!slot) continue;
    Text& text = plan_.ports[port].name;
    const PortName& name = port_name(fmt::format("{}/{}", slot.mapped().view(), text.view()));
    text = name.text;
    key = name.key;
  }
  std::ranges::sort(port_indexes_[device]);
}

ListBuilder::End ListBuilder::locate(const ListedEnd& end) {
  const DeviceId device = device_named(end.device.name);
  describe(device, end.device);
  if (end.slot.empty()) return find_port(device, end.port);
  if (!slots_joined_.contains(device)) {
    End found = find_port(device, end.port);
    const auto held = slots_.find(found.port);
    if (held == slots_.end() || equal_ignoring_case(held->second, end.slot)) return found;
    join_slots(device);
  }
  return find_port(device, fmt::format("{}/{}", end.slot, end.port));
}

void ListBuilder::require_room_for(size_t cables) const {
  if (cables <= kMaxListedCables) return;
  throw Error(file(), here(),
              fmt::format("it is over the limit of {} cables", with_commas(kMaxListedCables)));
}

CableId ListBuilder::append_cable(const End& a, const End& b, const ListedCable& listed) {
  require_room_for(plan_.cables.size() + 1);
  const CableId cable = plan_.add_cable(a.device, a.name.text, b.device, b.name.text);
  plan_.cables[cable].unlaid = listed.status == CableStatus::planned && !checks_planned_;
  places_.cables.push_back(here_);
  return cable;
}

CableId ListBuilder::connect(const End& a, const End& b, const ListedCable& listed) {
  const CableId cable = append_cable(a, b, listed);
  unread_.keep(cable, listed.unread);
  for (size_t side = 0; side < 2; ++side) {
    const End& end = side == 0 ? a : b;
    PortIndex& index = port_indexes_[end.device];
    if (index.size() == kMaxListedPorts) {
      throw Error(file(), here(),
                  fmt::format("{} is over the limit of {} ports",
                              plan_.devices[end.device].name.view(), with_commas(kMaxListedPorts)));
    }
    const std::pair entry(end.name.key, plan_.cables[cable].ends[side]);
    index.insert(std::ranges::lower_bound(index, entry), entry);
    if (!listed.ends[side].slot.empty() && !slots_joined_.contains(end.device)) {
      slots_[entry.second] = texts_.intern(listed.ends[side].slot);
    }
  }
  return cable;
}

Mistake ListBuilder::used_port(const End& end, const ListedCable& cable, size_t side) const {
  const ListedEnd& own = cable.ends[side];
  const ListedEnd& other = cable.ends[1 - side];
  const CableId holder = plan_.ports[end.port].cable;
  if (own.device_implied) {
    return {
        Severity::error, "half-cable", file(), here(),
        fmt::format("?:{} - {}:{} lacks a device; {}, which stands above, has that port in {}",
                    own.port, other.device.name, other.port, own.device.name, place_of(holder))};
  }
  const bool reversed = plan_.cables[holder].ends[side] != end.port;
  const std::string apart = unread_.difference(holder, cable.unread, reversed, side);
  return {Severity::error, "port-used-twice", file(), here(),
          fmt::format("{} goes to {}:{} here, and to {} in {}{}{}",
                      to_string(endpoint_of(plan_, end.port)), other.device.name, other.port,
                      to_string(endpoint_of(plan_, plan_.planned_peer(end.port))), place_of(holder),
                      apart.empty() ? "" : ". ", apart)};
}

/// A panel's port is in two rows, and a device's role may be given only later.
void ListBuilder::add_doubled_cable(const std::array<End, 2>& ends, const ListedCable& cable) {
  const bool may_be_segment = std::ranges::all_of(ends, [&](const End& end) {
    const Role role = plan_.devices[end.device].role;
    return end.port == kNone || role == Role::unknown || role == Role::panel;
  });
  const auto id = static_cast<CableId>(plan_.cables.size());
  for (size_t side = 0; side < 2; ++side) {
    if (ends[side].port == kNone) continue;
    Mistake mistake = used_port(ends[side], cable, side);
    if (may_be_segment) {
      places_.doubled.push_back({id, ends[side].device, std::move(mistake)});
    } else {
      mistakes_.add(std::move(mistake));
    }
  }
  if (may_be_segment) take_details(append_cable(ends[0], ends[1], cable), cable, false);
}

/// Whether a row with the ends of an earlier cable is that cable again.
bool ListBuilder::repeats_cable(CableId id, const ListedCable& cable, bool reversed) {
  std::string apart = unread_.difference(id, cable.unread, reversed);
  if (reversed && apart.empty()) return true;
  for (size_t side = 0; side < 2 && apart.empty(); ++side) {
    apart = other_location(plan_.device_of(plan_.cables[id].ends[side]), cable.ends[side].device);
  }
  const std::string text =
      fmt::format("{} is also in {}", to_string(link_of(plan_, id)), place_of(id));
  if (apart.empty()) {
    report(Severity::warning, "listed-twice", text);
  } else {
    report(Severity::error, "column-not-read", fmt::format("{}. {}", text, apart));
  }
  return apart.empty();
}

bool ListBuilder::is_wanted(const ListedCable& cable) const {
  const Protocols wanted = protocols_.value_or(Protocols());
  return cable.says_infiniband ? wanted.infiniband : wanted.ethernet || !cable.says_ethernet;
}

void ListBuilder::add_cable(const ListedCable& cable) {
  if (cable.status == CableStatus::decommissioned) return leave_out("being decommissioned");
  if (!is_wanted(cable)) {
    if (!cable.says_infiniband) return leave_out("Ethernet");
    left_out_infiniband_ = true;
    return leave_out("InfiniBand, which is judged with `protocols: [ethernet, infiniband]`");
  }
  ++cables_given_;
  if (!is_whole(cable)) return;
  End a = locate(cable.ends[0]);
  const End b = locate(cable.ends[1]);
  // The second end may have put the slots into the names of their one device.
  if (a.device == b.device && !cable.ends[0].slot.empty()) {
    if (a.name.key == b.name.key && cable.ends[0].slot != cable.ends[1].slot &&
        !slots_joined_.contains(a.device)) {
      join_slots(a.device);
      return add_cable(cable);
    }
    a = locate(cable.ends[0]);
  }
  if (a.device == b.device && a.name.key == b.name.key) {
    report(Severity::error, "cable-to-itself",
           fmt::format("{}:{} is cabled to itself", cable.ends[0].device.name, cable.ends[0].port));
    return;
  }
  const bool listed_before = a.port != kNone && plan_.planned_peer(a.port) == b.port;
  if (!listed_before && (a.port != kNone || b.port != kNone)) {
    return add_doubled_cable({a, b}, cable);
  }
  const CableId id = listed_before ? plan_.ports[a.port].cable : connect(a, b, cable);
  const bool reversed = listed_before && plan_.cables[id].ends[0] != a.port;
  if (listed_before && !repeats_cable(id, cable, reversed)) return;
  if (!listed_before && a.device == b.device) {
    report(Severity::warning, "cable-to-own-device",
           fmt::format("{} joins two ports of one device", to_string(link_of(plan_, id))));
  }
  take_details(id, cable, reversed);
}

bool ListBuilder::has_device(std::string_view name) const {
  return folded_devices_.contains(lower(name));
}

bool ListBuilder::has_port(std::string_view device, std::string_view port) const {
  const auto owner = folded_devices_.find(lower(device));
  const auto key = port_keys_.find(canonical_port(nullptr, port));
  if (owner == folded_devices_.end() || key == port_keys_.end()) return false;
  return std::ranges::binary_search(port_indexes_[owner->second], key->second, {},
                                    &PortIndex::value_type::first);
}

std::vector<std::string_view> ListBuilder::port_names() const {
  std::vector<std::string_view> names;
  for (const auto& [name, port] : port_names_) names.emplace_back(name);
  return names;
}

void ListBuilder::leave_out(std::string_view reason, std::string_view noun) {
  LeftOut& left = left_out_[std::string(reason)];
  if (left.count++ == 0) left = {here(), std::string(noun), 1};
}

void ListBuilder::note_columns(TableColumns columns) {
  constexpr size_t kMostHeadersNoted = 1000;
  if (plan_.table_columns.size() < kMostHeadersNoted)
    plan_.table_columns.push_back(std::move(columns));
}

/// A list in which every cable is planned is the plan of a new hall. Were they all pending, any
/// wiring would pass.
void ListBuilder::settle_planned_cables() {
  const auto cables = std::span(plan_.cables).subspan(first_cable_);
  const auto planned = std::ranges::count_if(cables, &Cable::unlaid);
  if (planned == std::ssize(cables)) {
    for (Cable& cable : cables) cable.unlaid = false;
  } else if (planned > 0) {
    const auto first = std::ranges::find_if(cables, &Cable::unlaid) - cables.begin();
    report(Severity::warning, "planned-cables",
           fmt::format("marked as planned, and so not required yet: {}, from here on. To require "
                       "them, put `planned: check` beside the list in a YAML plan",
                       count_of(planned, "cable")),
           places_.of(first_cable_ + first));
  }
}

void ListBuilder::end_list() {
  for (const auto& [reason, left] : left_out_) {
    report(Severity::warning, "left-out",
           fmt::format("left out as {}: {}, from here on", reason, count_of(left.count, left.noun)),
           left.first_place);
  }
  settle_planned_cables();
  if (cables_given_ == 0 && left_out_.empty() && mistakes_.errors() == 0) {
    throw Error(file(), "", "it lists no cables");
  }
}

bool ListBuilder::held_only_infiniband() const {
  return left_out_infiniband_ && !protocols_ && plan_.cables.empty();
}

Plan ListBuilder::finish() {
  if (plan_.cables.empty() && mistakes_.errors() == 0) {
    std::string text = "it lists no cables";
    for (const auto& [reason, left] : left_out_) {
      text += fmt::format("; left out as {}: {}", reason, count_of(left.count, left.noun));
    }
    throw Error(file(), "", text);
  }
  return std::move(plan_);
}

}  // namespace zaudit
