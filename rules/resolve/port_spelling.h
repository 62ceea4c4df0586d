#pragma once

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/platforms/platform.h"
#include "rules/resolve/fabric.h"
#include "rules/resolve/profile_names.h"
#include "rules/resolve/rewriter.h"

namespace zaudit {

/// What is equal for names that differ only in numbers.
std::string without_numbers(std::string_view name);

/// A port name as one platform reads it. Equal numbers stand for equal strings.
struct Spelling {
  Text name;
  uint32_t key = kNone;    // equal for all spellings of one port
  uint32_t shape = kNone;  // equal for names that differ only in numbers
  uint32_t cage = kNone;
  bool lane = false;  // it names one lane of its cage
  bool logical = false;
};

/// Reads port names for each device, by its platform, the host profile and the plan's rewrites. A
/// fabric has few distinct names, and each is worked out once.
class PortSpellings {
 public:
  PortSpellings(const Plan& plan, const Fabric& fabric);

  const Spelling& planned(DeviceId device, const Text& name);
  const Spelling& reported(DeviceId device, const Text& name);
  /// As reported, for a port's description.
  const Spelling& described(DeviceId device, const Text& description);

 private:
  /// Spellings by name. Most names share a few buffers, which need not be read to be known again.
  class Spelled {
   public:
    /// Its `key` is kNone where the name is new.
    Spelling& of(const Text& name);

   private:
    static constexpr int kRecentBits = 11;
    // The keys point into the plan and the snapshot.
    std::unordered_map<std::string_view, Spelling> by_name_;
    std::vector<std::pair<Text, Spelling*>> recent_{size_t{1} << kRecentBits};
  };

  struct Dialect {
    const Platform* platform = nullptr;
    std::vector<size_t> rewrites;
    Spelled planned;
    Spelled reported;
  };

  Spelling spell(const Platform* platform, const Text& name);
  uint32_t number_of(const std::string& text);

  ProfileNames profile_names_;
  std::vector<Rewriter> rewriters_;
  std::map<std::pair<const Platform*, std::vector<size_t>>, Dialect> dialects_;
  std::vector<Dialect*> by_device_;
  StringMap<uint32_t> numbers_;
  std::set<Text> described_names_;
};

}  // namespace zaudit
