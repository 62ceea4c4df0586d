#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/severity.h"

namespace zaudit {

/// Something wrong in a plan. With an error the plan contradicts itself, and cannot be checked.
struct Mistake {
  Severity severity = Severity::error;
  std::string kind;  // "port-used-twice"
  std::string file;
  std::string place;  // "row 7", "sheet Links, cell B4"
  std::string text;
};

/// "FILE: PLACE: TEXT".
std::string to_string(const Mistake& mistake);

/// The mistakes of one plan, from every file that it reads.
class Mistakes {
 public:
  /// Whoever refuses a plan for its first error need not hear of them all.
  enum class Purpose : uint8_t { list_all, refuse };
  explicit Mistakes(Purpose purpose = Purpose::list_all) : purpose_(purpose) {}

  /// Throws Error past the limit, and so ends the reading.
  void add(Mistake mistake);
  /// By file, sheet and row. Those that have no place come last in their file.
  void sort_by_place();
  /// Throws Error, which names `file` and lists the first few, where any is an error.
  void refuse_errors(std::string_view file) const;

  int64_t errors() const { return errors_; }
  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }

 private:
  std::string first_errors() const;

  std::vector<Mistake> all_;
  int64_t errors_ = 0;
  Purpose purpose_;
};

}  // namespace zaudit
