#include "plan/lists/unread_cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"

namespace zaudit {
namespace {

constexpr char kPlaceFieldEnd = '\0';

std::string place_difference(std::string_view earlier, std::string_view later) {
  if (earlier == later) return "";
  const std::vector<std::string_view> old = split(earlier, kPlaceFieldEnd);
  const std::vector<std::string_view> now = split(later, kPlaceFieldEnd);
  for (size_t i = 0; i + 2 < now.size(); i += 3) {
    // Of several columns with one word, such as two "Rack" of no sure side, any may be this one.
    std::string_view other;
    bool same = false;
    for (size_t k = 0; k + 2 < old.size(); k += 3) {
      if (old[k] != now[i]) continue;
      other = old[k + 2];
      same = same || equal_ignoring_case(other, now[i + 2]);
    }
    if (same || other.empty()) continue;
    return fmt::format(
        "The rows differ in the column \"{0}\" (\"{1}\" here, \"{2}\" there), which is in no name. "
        "Put it into one with a template under `columns` in a YAML plan, such as a_port: "
        "\"{{{0}}}/{{Port}}\"",
        fmt::join(split_words(now[i + 1]), " "), now[i + 2], other);
  }
  return "";
}

}  // namespace

void add_unread_place(std::string& places, std::string_view word, std::string_view heading,
                      std::string_view value) {
  for (const std::string_view field : {word, heading, value}) {
    places.append(field.substr(0, std::min<size_t>(60, field.find(kPlaceFieldEnd))));
    places += kPlaceFieldEnd;
  }
}

void PlacesOfCables::keep(CableId cable, const UnreadPlaces& places) {
  if (std::ranges::count(places, "") == std::ssize(places)) return;
  places_.resize(cable + 1);
  for (size_t i = 0; i < places.size(); ++i) places_[cable][i] = pool_.intern(places[i]);
}

std::string PlacesOfCables::difference(CableId cable, const UnreadPlaces& row, bool reversed,
                                       std::optional<size_t> only_side) const {
  if (cable >= places_.size()) return "";
  for (size_t side = 0; side < 2; ++side) {
    if (only_side && side != *only_side) continue;
    std::string text = place_difference(places_[cable][reversed ? 1 - side : side], row[side]);
    if (!text.empty()) return text;
  }
  // A place of neither end may be that of the row's first, which is another in a reversed row.
  return reversed ? "" : place_difference(places_[cable][2], row[2]);
}

}  // namespace zaudit
