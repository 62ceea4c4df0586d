#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "plan/lists/cable_list.h"
#include "plan/lists/cell_values.h"
#include "plan/lists/unread_cells.h"

namespace zaudit {

/// What a list says of a device, in its own words. Empty where it says nothing.
struct ListedDevice {
  std::string_view name;
  std::string_view role;
  std::string_view platform;
  std::string_view rack;
  std::string_view unit;
  std::string_view address;
};

struct ListedEnd {
  ListedDevice device;
  std::string_view port;
  std::string_view module_part;
  std::string_view address;
  bool device_implied = false;  // its cell is blank, and the name is that of the row above
  std::string_view slot;        // of a port that has a name of its own, such as eth0
};

/// A cell of `panel` may name several, each with its port: "pp1:12; pp2:12".
struct ListedPanel {
  std::string_view panel;
  std::string_view port;
};

struct ListedCable {
  std::array<ListedEnd, 2> ends;
  std::string_view label;
  std::string_view speed;
  std::string_view part;
  std::string_view shuffle;
  std::string_view media;
  std::string_view length;
  std::string_view length_unit;
  std::array<ListedPanel, 3> panels;  // from the first end
  CableStatus status = CableStatus::laid;
  UnreadPlaces unread;
  bool says_infiniband = false;  // and so is left out, unless the plan wants that protocol
  bool says_ethernet = false;
  bool infiniband = false;  // by its names
};

/// Makes a plan of the cables that any format lists, and reports those that cannot be in one.
class ListBuilder {
 public:
  ListBuilder(ListPlaces& places, Mistakes& mistakes) : places_(places), mistakes_(mistakes) {}

  void start_list(const ListSource& source);
  /// Throws Error where the list held no cable of any kind.
  void end_list();

  /// Says where what follows is written: ("sheet Links, row ", 7).
  void move_to(std::string_view prefix, size_t number);
  /// A cable that is listed again, from either end, is still one cable.
  void add_cable(const ListedCable& cable);
  /// Whether the cable is of a protocol that is judged. add_cable leaves out any other.
  bool is_wanted(const ListedCable& cable) const;
  /// Counts a cable that is none of the audit's business, for one warning a reason.
  void leave_out(std::string_view reason, std::string_view noun = "cable");
  void note_columns(TableColumns columns);
  /// Adds to what is known of a device that has a cable; any other is passed over.
  void describe_device(const ListedDevice& device);
  /// Throws Error where so many cables are past the limit.
  void require_room_for(size_t cables) const;

  /// Of the cables so far.
  bool has_device(std::string_view name) const;
  bool has_port(std::string_view device, std::string_view port) const;
  std::vector<std::string_view> port_names() const;

  /// At the current place, unless another is given.
  void report(Severity severity, std::string kind, std::string text, std::string place = "");
  const std::string& file() const { return places_.file; }

  /// Whether all that the lists held was left out as InfiniBand, and nobody said that it should be.
  bool held_only_infiniband() const;
  /// Throws Error where the lists held neither a cable nor a faulty one.
  Plan finish();

 private:
  /// A port's name, and a number that its other spellings share.
  struct PortName {
    Text text;
    uint32_t key = 0;
  };
  struct End {
    DeviceId device = kNone;
    PortName name;
    PortId port = kNone;  // where it has a cable already
  };
  using PortIndex = std::vector<std::pair<uint32_t, PortId>>;  // sorted by key

  struct LeftOut {
    std::string first_place;
    std::string noun;
    int64_t count = 0;
  };

  std::string here() const;
  std::string place_of(CableId cable) const { return places_.mention(cable, file()); }
  const PortName& port_name(std::string_view text);
  End find_port(DeviceId device, std::string_view port);
  void join_slots(DeviceId device);
  bool repeats_cable(CableId id, const ListedCable& cable, bool reversed);
  void settle_planned_cables();
  bool is_whole(const ListedCable& cable);
  DeviceId device_named(std::string_view name);
  End locate(const ListedEnd& end);
  CableId append_cable(const End& a, const End& b, const ListedCable& listed);
  /// As append_cable, and the cable holds its ports against later rows.
  CableId connect(const End& a, const End& b, const ListedCable& listed);
  Mistake used_port(const End& end, const ListedCable& cable, size_t side) const;
  void add_doubled_cable(const std::array<End, 2>& ends, const ListedCable& cable);
  bool take_length(const ListedCable& listed, CableNotes& notes);
  std::vector<PanelPort> panel_ports(const ListedCable& listed);
  void describe(DeviceId id, const ListedDevice& listed);
  void take_speed(CableId cable, std::string_view text);
  /// In its one spelling; empty where the text is no address.
  std::string port_address(std::string_view text);
  void take_notes(CableId cable, const ListedCable& listed, bool reversed);
  void take_details(CableId cable, const ListedCable& listed, bool reversed);
  bool is_news(std::string_view table, std::string_view subject);

  ListPlaces& places_;
  Mistakes& mistakes_;
  ListPlaces::Place here_;
  Plan plan_;
  TextPool texts_;
  StringMap<DeviceId> folded_devices_;
  StringMap<PortName> port_names_;
  StringMap<uint32_t> port_keys_;
  std::vector<PortIndex> port_indexes_;  // by device
  StringMap<bool> reported_;
  std::unordered_map<PortId, Text> slots_;  // those that are not in their ports' names
  std::unordered_set<DeviceId> slots_joined_;
  PlacesOfCables unread_;

  // Of the list that is being read.
  std::map<std::string, LeftOut> left_out_;  // by reason
  CableId first_cable_ = 0;
  size_t cables_given_ = 0;
  bool checks_planned_ = false;
  std::optional<Protocols> protocols_;
  bool left_out_infiniband_ = false;

  std::shared_ptr<const CableNotes> last_notes_;
};

}  // namespace zaudit
