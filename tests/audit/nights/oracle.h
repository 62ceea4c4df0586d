#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/json_input.h"
#include "tests/audit/nights/world.h"

// What an audit must and must not say, worked out from the truth and from which output it was
// given.
namespace zaudit::testing {

/// One device's output, and the world when it was truly taken.
struct Observation {
  enum class Clock : uint8_t { right, ahead, behind };

  int device = 0;
  Timestamp at = 0;
  World world;
  Clock clock = Clock::right;
  bool has_optics = true;
};

/// All that one command was given.
struct Delivered {
  Timestamp at = 0;
  std::vector<Observation> outputs;
  int only = -1;           // the host of a partial run
  bool rechecked = false;  // the outputs are laid over the night's
  bool copied = false;     // an old neighbour table lies beside a new one, under the new one's time
};

class Oracle {
 public:
  /// Takes in what the output shows and settles. Call it once, however often it is judged.
  void take(const World& world, const Delivered& delivered);

  struct Faults {
    std::vector<std::string> false_passes;  // a fault that the output has shown is not reported
    std::vector<std::string> false_alarms;  // an error has no cause, or a sound site does not pass
  };
  Faults judge(const World& world, const Delivered& delivered, const std::string& report) const;
  /// Whether some fault must be reported.
  bool expects_fault(const World& world, const Delivered& delivered) const {
    return !owed(world, delivered).empty();
  }
  bool expects_pass(const World& world, const Delivered& delivered) const;

  /// A waiver of the finding as the last report gave it.
  void waive(JsonValue finding, const World& world);
  void drop_waivers() { waivers_.clear(); }
  void forget(int cable);
  void forget_mended(const World& world);
  bool judges_light = true;

 private:
  struct KnownEnd {
    bool dim = false;
    bool erring = false;  // its counter grew, and has not been read since
    bool slow = false;
  };
  struct Sample {
    Timestamp at = 0;
    bool whole = false;
  };

  void take_end(const World& world, const Delivered& delivered, const Observation& seen, int index,
                int side);
  Timestamp sampled_before(int device, Timestamp time, bool whole) const;
  /// By cable, or kCables for the extra one: what is wrong with it.
  std::map<int, std::string> owed(const World& world, const Delivered& delivered) const;
  bool has_cause(const World& world, const Delivered& delivered, int index,
                 const std::string& rule) const;

  std::array<bool, World::kCables> known_wrong_{};
  std::array<std::array<KnownEnd, 2>, World::kCables> known_{};
  bool known_extra_ = false;
  std::array<std::vector<Sample>, World::kDevices> samples_;  // under a right clock
  std::array<Timestamp, World::kDevices> last_night_{};  // when a night read it, under any clock
  std::map<std::pair<int, std::string>, std::set<int>> waivers_;  // the places that each covers
  int sound_nights_ = 0;  // in a row, with fresh output of all, since the last fault
  Timestamp first_sound_night_ = 0;
};

}  // namespace zaudit::testing
