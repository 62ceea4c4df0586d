#include "tests/audit/nights/oracle.h"

#include <fmt/format.h>

#include <algorithm>

namespace zaudit::testing {
namespace {

constexpr int kExtraCable = World::kCables;

bool is_fresh(const Observation& seen, const Delivered& delivered) {
  return seen.at == delivered.at && seen.clock == Observation::Clock::right;
}

bool gave_fresh(const Delivered& delivered, int device) {
  return std::ranges::any_of(delivered.outputs, [&](const Observation& seen) {
    return seen.device == device && is_fresh(seen, delivered);
  });
}

/// Output of an unknown age puts all of its device's in doubt.
bool has_right_times(const Delivered& delivered) {
  return !delivered.copied && std::ranges::all_of(delivered.outputs, [](const Observation& seen) {
    return seen.clock == Observation::Clock::right;
  });
}

bool is_site_sound(const World& world) {
  for (int cable = 0; cable < World::kCables; ++cable) {
    if (!world.is_sound(cable)) return false;
  }
  return !world.extra;
}

/// The cable that a finding is about, by its host's port.
int cable_of(JsonValue finding) {
  std::vector<JsonValue> ends = finding["cable"].items();
  ends.push_back(finding);
  for (const JsonValue end : ends) {
    const std::string name = end["device"].text().str() + ":" + end["port"].text().str();
    if (name.ends_with(":swp9")) return kExtraCable;
    for (int cable = 0; cable < World::kCables; ++cable) {
      if (name == World::end_at(cable, 0)) return cable;
    }
  }
  return -1;
}

}  // namespace

Timestamp Oracle::sampled_before(int device, Timestamp time, bool whole) const {
  Timestamp latest = World::kLongAgo;
  for (const Sample& sample : samples_[device]) {
    if (sample.at < time && (sample.whole || !whole)) latest = std::max(latest, sample.at);
  }
  return latest;
}

void Oracle::take_end(const World& world, const Delivered& delivered, const Observation& seen,
                      int index, int side) {
  const World::Cable& cable = world.cables[index];
  const World::End& end = cable.ends[side];
  KnownEnd& known = known_[index][side];
  // Any later reading may settle a count, even where nobody can tell that it is later.
  if (seen.at == delivered.at || seen.clock == Observation::Clock::ahead) known.erring = false;
  const bool in_scope = delivered.only < 0 || delivered.only == World::device_at(index, 0);
  if (!is_fresh(seen, delivered) || !in_scope) return;
  known_wrong_[index] |= cable.place != 0;
  const int far = World::device_at(index, 1 - side);
  if (cable.place < 0 || !has_right_times(delivered) ||
      (cable.place > 0 && !gave_fresh(delivered, far))) {
    return;
  }
  known.dim |= seen.has_optics && end.is_dim() && judges_light;
  known.slow |= cable.slow;
  // A re-check asks what has grown since the night that it is laid over, whatever that one's clock.
  // What grew before is owed by the next night.
  const Timestamp last = std::max(sampled_before(seen.device, seen.at, false),
                                  delivered.rechecked ? last_night_[seen.device] : World::kLongAgo);
  const Timestamp night = sampled_before(seen.device, seen.at, true);
  const Timestamp quiet_since = std::min(night, sampled_before(far, seen.at - 86'400, true));
  const bool undisturbed =
      std::max({cable.moved_at, world.booted_at[seen.device], world.booted_at[far]}) < quiet_since;
  const bool of_night = delivered.only < 0 && end.cleared_at < night;
  // A count that fell while some output is lacking may be another tool's.
  const bool readable =
      end.cleared_at < night || (seen.has_optics && end.faulted_at > end.cleared_at);
  known.erring = undisturbed && readable && end.faulted_at > (of_night ? night : last);
}

void Oracle::forget_mended(const World& world) {
  known_extra_ &= world.extra;
  for (int index = 0; index < World::kCables; ++index) {
    const World::Cable& cable = world.cables[index];
    known_wrong_[index] &= cable.place != 0;
    for (const int side : {0, 1}) {
      known_[index][side].dim &= cable.ends[side].is_dim() && judges_light;
      known_[index][side].slow &= cable.slow;
    }
  }
}

void Oracle::take(const World& world, const Delivered& delivered) {
  for (int index = 0; index < World::kCables; ++index) {
    const World::Cable& cable = world.cables[index];
    for (const int side : {0, 1}) {
      for (const Observation& seen : delivered.outputs) {
        if (cable.planned && seen.device == World::device_at(index, side)) {
          take_end(world, delivered, seen, index, side);
        }
      }
    }
  }
  int fresh = 0;
  for (const Observation& seen : delivered.outputs) {
    if (delivered.only < 0 && seen.at == delivered.at) last_night_[seen.device] = seen.at;
    if (!is_fresh(seen, delivered)) continue;
    fresh += seen.has_optics ? 1 : 0;
    known_extra_ |=
        world.extra && seen.device >= 3 && delivered.only < 0 && has_right_times(delivered);
    samples_[seen.device].push_back({seen.at, delivered.only < 0});
  }
  const auto has_erred = [&](const World::Cable& cable) {
    return std::max(cable.ends[0].erred_at, cable.ends[1].erred_at) > first_sound_night_;
  };
  const auto is_leftover = [&](const Observation& seen) {
    return !is_fresh(seen, delivered) && !gave_fresh(delivered, seen.device);
  };
  if (!is_site_sound(world) || std::ranges::any_of(world.cables, has_erred) ||
      !has_right_times(delivered) || std::ranges::any_of(delivered.outputs, is_leftover)) {
    sound_nights_ = 0;
  }
  if (is_site_sound(world) && fresh == World::kDevices && has_right_times(delivered) &&
      sound_nights_++ == 0) {
    first_sound_night_ = delivered.at;
  }
}

std::map<int, std::string> Oracle::owed(const World& world, const Delivered& delivered) const {
  std::map<int, std::string> faults;
  if (known_extra_ && delivered.only < 0) faults[kExtraCable] = "extra";
  for (int index = 0; index < World::kCables; ++index) {
    if (delivered.only >= 0 && delivered.only != World::device_at(index, 0)) continue;
    const int place = world.cables[index].place;
    const auto owe = [&](bool known, const std::string& rule) {
      const auto waiver = waivers_.find({index, rule});
      const bool waived =
          waiver != waivers_.end() && (rule == "rx-power" || waiver->second.contains(place));
      if (known && !waived) faults[index] = rule;
    };
    owe(known_wrong_[index], place < 0 ? "missing" : "miscabled");
    for (const KnownEnd& end : known_[index]) {
      owe(end.dim, "rx-power");
      owe(end.erring, "link-errors");
      owe(end.slow, "speed");
    }
  }
  return faults;
}

bool Oracle::expects_pass(const World& world, const Delivered& delivered) const {
  if (delivered.rechecked && world.first_host_only_listens && !gave_fresh(delivered, 0))
    return false;
  // One host may be lacking, since the leaves see its cables, unless it only listens.
  int lacking = 0;
  for (int device = 0; device < World::kDevices && delivered.only < 0; ++device) {
    const bool needed = device >= 3 || (device == 0 && world.first_host_only_listens);
    if (!gave_fresh(delivered, device)) lacking += needed ? 2 : 1;
  }
  return sound_nights_ >= 2 && lacking <= 1;
}

bool Oracle::has_cause(const World& world, const Delivered& delivered, int index,
                       const std::string& rule) const {
  return std::ranges::any_of(delivered.outputs, [&](const Observation& seen) {
    if (index == kExtraCable) return seen.world.extra;
    const World::Cable& cable = seen.world.cables[index];
    if (rule == "extra") return cable.place >= 0 && !world.cables[index].planned;
    if (rule == "missing" || rule == "miscabled") return cable.place != 0;
    if (rule == "speed") return cable.slow;
    const int side = seen.device < 3 ? 0 : 1;
    if (seen.device != World::device_at(index, side)) return false;
    if (rule == "rx-power") return cable.ends[side].is_dim();
    // Output that is dated a year back is compared with other such output, however old.
    const Timestamp since = seen.clock == Observation::Clock::behind
                                ? World::kLongAgo
                                : sampled_before(seen.device, seen.at, true);
    return rule == "link-errors" && cable.ends[side].erred_at > since;
  });
}

Oracle::Faults Oracle::judge(const World& world, const Delivered& delivered,
                             const std::string& report) const {
  const JsonDocument document(report);
  const bool passed = document.root()["verdict"].text() == "pass";
  Faults faults;
  std::set<int> reported;
  for (const JsonValue finding : document.root()["carried"].items())
    reported.insert(cable_of(finding));
  for (const JsonValue finding : document.root()["findings"].items()) {
    const std::string rule = finding["rule"].text().str();
    const bool error = finding["severity"].text() == "error";
    if (finding["waived"].boolean() == true) continue;
    const int cable = cable_of(finding);
    if (error || rule == "unverified" || rule == "unknown-neighbor") reported.insert(cable);
    if (error && (cable < 0 || !has_cause(world, delivered, cable, rule))) {
      faults.false_alarms.push_back(finding["message"].text().str());
    }
  }
  for (const auto& [cable, rule] : owed(world, delivered)) {
    if (!passed && reported.contains(cable)) continue;
    faults.false_passes.push_back(
        fmt::format("{} at {}", rule, cable == kExtraCable ? "swp9" : World::end_at(cable, 0)));
  }
  if (!passed && expects_pass(world, delivered)) {
    faults.false_alarms.emplace_back("a sound site does not pass");
  }
  return faults;
}

void Oracle::waive(JsonValue finding, const World& world) {
  if (finding["severity"].text() != "error") return;
  const int cable = cable_of(finding);
  waivers_[{cable, finding["rule"].text().str()}].insert(world.cables[cable].place);
}

void Oracle::forget(int cable) {
  known_wrong_[cable] = false;
  known_[cable] = {};
  sound_nights_ = 0;
}

}  // namespace zaudit::testing
