// ibdiagnet2.net_dump: a block for each switch, with a line for each port.
#include <algorithm>
#include <array>
#include <map>

#include "base/strings.h"
#include "collectors/parse/words.h"
#include "collectors/platforms/infiniband/formats.h"
#include "collectors/platforms/infiniband/subnet_dump.h"
#include "collectors/platforms/infiniband/values.h"
#include "model/infiniband/port_label.h"

namespace zaudit {
namespace {

/// The cells of a line before its description, which has colons of its own.
class NetDumpCells {
 public:
  explicit NetDumpCells(std::string_view line)
      : cells_(split(line.substr(0, line.find('"')), ':')) {
    for (std::string_view& cell : cells_) cell = trim(cell);
  }

  std::string_view under(const NetDumpCells& heading, std::string_view name) const {
    const auto column =
        static_cast<size_t>(std::ranges::find(heading.cells_, name) - heading.cells_.begin());
    return column < std::min(cells_.size(), heading.cells_.size()) ? cells_[column] : "";
  }

 private:
  std::vector<std::string_view> cells_;
};

/// "MF0;leaf1:MQM8700/U1", Mellanox, 0x1070fd03001adeb4, LID 24328
DumpedEnd read_switch_heading(std::string_view line) {
  return {.guid = dumped_guid(between(line.substr(line.rfind('"')), " 0x", ",")),
          .description = outer_quoted(line).value_or("")};
}

/// Whether switches are made with so many ports. One more is that of an aggregation node.
bool is_port_count_of_switch(uint32_t ports) {
  constexpr auto kCounts =
      std::to_array<uint32_t>({8, 12, 18, 32, 36, 37, 40, 41, 64, 65, 80, 81, 128, 129});
  constexpr uint32_t kQuantum3 = 144;
  return ports >= kQuantum3 || std::ranges::count(kCounts, ports) > 0;
}

/// How many ports a switch has at least, by its model or by the label of one of them. A Quantum-2
/// labels a port ASIC/CAGE/PORT, and adds /SPLIT in split mode.
uint32_t fewest_ports_of_switch(std::string_view description, std::string_view label) {
  const auto slashes = std::ranges::count(label, '/');
  if (slashes >= 3) return 128;
  if (slashes == 2 || contains(description, ":MQM9") || description.starts_with("Quantum-2 "))
    return 64;
  return contains(description, ":MQM8") || description.starts_with("Quantum ") ? 40 : 0;
}

bool ends_switch(const DumpedEnd& port, std::string_view label) {
  return is_port_count_of_switch(port.number) &&
         port.number >= fewest_ports_of_switch(port.description, label);
}

bool is_net_dump(const Output& output) {
  return contains(line_with(output.bytes, "Neighbor Guid"), "IB#");
}

void read_net_dump(const Output& output, DeviceReport& report) {
  SubnetDump dump(SubnetDump::Lists::switches);
  NetDumpCells heading("");
  DumpedEnd node;
  // A peer's port is given by its label, and that port's own line has the number.
  std::map<std::pair<Guid, std::string_view>, uint16_t> numbers;
  std::vector<std::string_view> peer_labels;
  std::string_view last_label;
  for (const std::string_view whole_line : split_lines(output.bytes)) {
    const std::string_view line = trim(whole_line);
    if (line.starts_with('"')) node = read_switch_heading(line);
    if (line.starts_with('#') && contains(line, "IB#")) heading = NetDumpCells(line);
    if (line.empty() || line.starts_with('"') || line.starts_with('#') || node.guid == 0) continue;
    const NetDumpCells cells(line);
    const auto cell = [&](std::string_view name) { return cells.under(heading, name); };
    DumpedPort port{.own = node, .state = dumped_state(cell("Sta"), cell("PhysSta"))};
    port.own.number = dumped_port_number(cell("IB#"));
    const auto description = outer_quoted(line);
    if (port.own.number == 0 || port.state == IbState::unknown ||
        (contains(line, "\"") && !description)) {
      dump.doubt_line(line);
      continue;
    }
    if (is_up(port.state)) {
      port.width = dumped_width(cell("LWA"));
      port.speed = dumped_speed(cell("LSA"));
      if (description) port.peer = {dumped_guid(cell("Neighbor Guid")), 0, {}, *description};
      if (port.peer.guid == 0) dump.doubt("a port is up, and its neighbour did not answer");
    }
    last_label = cell("#");
    numbers[{node.guid, last_label}] = port.own.number;
    peer_labels.push_back(cell("N#"));
    dump.add(port);
  }
  // The cut of an earlier switch shows, since a later one is linked to it.
  if (!dump.ports().empty() && !ends_switch(dump.ports().back().own, last_label)) {
    dump.doubt("it is cut short within the ports of a switch");
  }
  for (size_t i = 0; i < peer_labels.size(); ++i) {
    DumpedEnd& peer = dump.ports()[i].peer;
    if (peer.guid == 0) continue;
    const auto listed = numbers.find({peer.guid, peer_labels[i]});
    const auto label = read_switch_port(peer_labels[i]);
    const uint32_t number = listed != numbers.end() ? listed->second
                            : label                 ? label->number_on(0)
                                                    : 1;
    peer.number = static_cast<uint16_t>(std::min<uint32_t>(number, kHighestIbPort));
  }
  dump.store(report);
  report.infiniband.status.captured_at = ibdiagnet_time(output.bytes).value_or(0);
}

}  // namespace

const Format kIbdiagnetNetDump{"ibdiagnet-net-dump", Syntax::text, is_net_dump, read_net_dump};

}  // namespace zaudit
