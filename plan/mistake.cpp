#include "plan/mistake.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "model/error.h"
#include "model/spelling.h"

namespace zaudit {

std::string to_string(const Mistake& mistake) {
  return Error(mistake.file, mistake.place, mistake.text).what();
}

void sort_by_place(Mistakes& mistakes) {
  std::ranges::stable_sort(mistakes, {}, [](const Mistake& mistake) {
    const std::string_view place = mistake.place;
    const size_t comma = place.rfind(", ");
    const std::string_view number = place.substr(place.find_last_not_of("0123456789") + 1);
    return std::tuple(std::string_view(mistake.file), place.empty(),
                      place.substr(0, comma == std::string_view::npos ? 0 : comma), number.size(),
                      number);
  });
}

void refuse_errors(std::string_view file, const Mistakes& mistakes) {
  constexpr int64_t kMostShown = 10;
  int64_t errors = 0;
  std::string lines;
  for (const Mistake& mistake : mistakes) {
    if (mistake.severity != Severity::error || ++errors > kMostShown) continue;
    lines += "\n  " + printable(to_string(mistake));
  }
  if (errors == 0) return;
  if (errors > kMostShown) lines += "\n  ... `zaudit plan lint` lists them all";
  throw Error(file, "", fmt::format("the plan has {}:{}", count_of(errors, "error"), lines));
}

}  // namespace zaudit
