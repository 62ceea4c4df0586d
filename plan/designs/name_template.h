#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace zaudit {

/// A pattern for names, such as "p{plane}-leaf{switch:03}". A number field takes an offset, a
/// width, or both: {gpu+1}, {host:04}, {switch-1:02}.
class NameTemplate {
 public:
  using Value = std::variant<int64_t, std::string_view>;

  /// Throws Error, with the cause alone, on a field that is not among `fields`.
  NameTemplate(std::string_view pattern, const std::vector<std::string_view>& fields);

  /// The values are in the order of the fields.
  std::string fill(std::initializer_list<Value> values) const;

 private:
  struct Field {
    std::string before;
    size_t index = 0;
    int64_t offset = 0;
    int width = 0;
  };

  std::vector<Field> fields_;
  std::string ending_;
};

}  // namespace zaudit
