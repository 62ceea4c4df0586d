#include "plan/mistake.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/strings.h"

namespace zaudit {
namespace {

constexpr size_t kMaxMistakes = 1'000'000;
constexpr int64_t kMostErrorsCounted = 10'000;
constexpr int64_t kMostErrorsShown = 10;

auto place_order(const Mistake& mistake) {
  const std::string_view place = mistake.place;
  const size_t comma = place.rfind(", ");
  const std::string_view number = trailing_digits(place);
  return std::tuple(std::string_view(mistake.file), place.empty(),
                    place.substr(0, comma == std::string_view::npos ? 0 : comma), number.size(),
                    number);
}

}  // namespace

std::string to_string(const Mistake& mistake) {
  return Error(mistake.file, mistake.place, mistake.text).what();
}

void Mistakes::add(Mistake mistake) {
  if (all_.size() == kMaxMistakes) {
    throw Error(mistake.file, mistake.place,
                fmt::format("it is over the limit of {} mistakes, such as: {}",
                            with_commas(kMaxMistakes), mistake.text));
  }
  if (mistake.severity == Severity::error && ++errors_ > kMostErrorsCounted &&
      purpose_ == Purpose::refuse) {
    sort_by_place();
    throw Error(mistake.file, "",
                fmt::format("the plan has over {}:{}", count_of(kMostErrorsCounted, "error"),
                            first_errors()));
  }
  all_.push_back(std::move(mistake));
}

void Mistakes::sort_by_place() {
  if (!std::ranges::is_sorted(all_, {}, place_order))
    std::ranges::stable_sort(all_, {}, place_order);
}

std::string Mistakes::first_errors() const {
  std::string lines;
  int64_t shown = 0;
  for (const Mistake& mistake : all_) {
    if (mistake.severity != Severity::error) continue;
    if (++shown > kMostErrorsShown) return lines + "\n  ... `zaudit plan lint` lists them all";
    lines += "\n  " + printable(to_string(mistake));
  }
  return lines;
}

void Mistakes::refuse_errors(std::string_view file) const {
  if (errors_ == 0) return;
  throw Error(file, "",
              fmt::format("the plan has {}:{}", count_of(errors_, "error"), first_errors()));
}

}  // namespace zaudit
