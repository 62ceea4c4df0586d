#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "model/plan/plan.h"

// Ports as a technician finds them. A cage is a numbered slot; its module has one or more plugs,
// and each plug carries one or more legs, which are the ports.
namespace zaudit {

struct DeviceReport;

/// What a plan says of a switch's faceplate, beyond what its platform implies.
struct FaceplateStyle {
  std::optional<uint32_t> first;  // the number on the first cage
  uint8_t lanes = 0;              // in a cage, where ports are numbered by lane; 0 if not stated
  StringMap<Text> numbers;        // what is printed on a cage, by the number that it would have
  uint8_t gpu_plugs = 1;          // on the module of a broken-out cage that goes to hosts
  uint8_t fabric_plugs = 1;       // and of one that goes to switches
};

/// Where a port is on its device.
struct CagePosition {
  Text cage;          // as on the faceplate: "32", or a server's "OSFP 4 port 2"; empty if unknown
  uint8_t leg = 0;    // from 1; 0 where the port has the cage alone
  uint8_t legs = 1;   // that the cage is split into
  uint8_t plug = 0;   // from 1; 0 where the module has only one
  uint8_t plugs = 1;  // on the module

  /// Whether the port shares its plug with another, so that it cannot be re-plugged here.
  bool shares_plug() const { return legs > plugs; }
};

/// "cage 32, leg 2 (Ethernet250)"; the name alone where the cage is not known.
std::string port_in_words(const CagePosition& position, std::string_view port);
/// "cage 32, leg 2"; empty where the cage is not known.
std::string cage_in_words(const CagePosition& position);

/// One device's cages.
class Faceplate {
 public:
  /// `platform` and `report` are what the device itself showed, if anything, and `switch_ports` is
  /// its count of ports in an InfiniBand dump. `device` may be beyond the plan's.
  Faceplate(const Plan& plan, DeviceId device, const Platform* platform = nullptr,
            const DeviceReport* report = nullptr, uint32_t switch_ports = 0);

  /// For any port of the device, planned or not.
  CagePosition at(std::string_view port) const;
  /// Whether the name is both a first leg's and a whole cage's, and nothing tells which it is.
  bool could_be_whole(std::string_view port) const;
  /// What the platform calls the port's cage: "swp7", "Ethernet248". Else the port's own name.
  std::string cage_name(std::string_view port) const;
  /// Where the other has the same cages, holds them once for both, and returns true.
  bool share_cages(const Faceplate& other);

 private:
  struct Slot {
    std::string name;              // of the cage
    std::string path;              // the numbers in that name, which all spellings share: "1/0/7"
    std::optional<uint32_t> lane;  // from 0
  };
  struct Cage {
    Text number;
    uint8_t stride = 1;  // lanes from one leg to the next
    uint8_t legs = 1;
    uint8_t plugs = 1;

    bool operator==(const Cage&) const = default;
  };
  using Cages = StringMap<Cage>;  // by path

  std::optional<Slot> slot_of(std::string_view port) const;
  Text number_of(const Slot& slot) const;
  uint8_t plugs_for(uint32_t legs, bool to_hosts) const;
  void learn_lanes(const Device& device, const DeviceReport* report);
  void learn_planned_cages(const Device& device);
  void learn_spare_cages(const DeviceReport& report);

  const Plan& plan_;
  const Platform* platform_ = nullptr;
  const FaceplateStyle* style_ = nullptr;
  uint32_t switch_ports_ = 0;
  uint32_t lanes_ = 8;               // 0 where ports are numbered by lane, and nothing tells how
  uint32_t first_lane_ = 0;          // the platform's number for it
  bool by_first_lane_ = false;       // two legs are lanes 1 and 5, and a whole cage is its lane 1
  bool line_cards_ = false;          // so Ethernet3/2 is a cage, and no lane
  std::optional<std::string> unit_;  // what all cages' paths start with: "1/0/"
  StringMap<Slot> aliased_;          // by port, where the device's aliases give the cage
  std::shared_ptr<Cages> cages_ = std::make_shared<Cages>();
  Cage usual_;  // how its broken-out cages are split
};

/// The faceplates of a plan's devices, each worked out when it is first asked for. One thread only.
class Faceplates {
 public:
  using Maker = std::function<Faceplate(DeviceId)>;

  /// From the plan alone, unless `make` knows more.
  explicit Faceplates(const Plan& plan, Maker make = {});

  const Faceplate& of(DeviceId device) const;
  CagePosition at(PortId planned) const;
  CagePosition at(DeviceId device, std::string_view port) const;
  /// As port_in_words.
  std::string in_words(PortId planned) const;

 private:
  const Plan& plan_;
  Maker make_;
  mutable std::unordered_map<DeviceId, Faceplate> made_;
  mutable std::vector<DeviceId> models_;  // the first few whose cages differ
};

}  // namespace zaudit
