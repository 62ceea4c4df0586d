#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace zaudit {

/// What the parser builds and YamlNode reads. An alias shares the value that it names.
struct YamlValue {
  enum class Kind : uint8_t { null, scalar, list, map };

  struct Entry {
    std::string key;  // empty in a list
    int line = 0;
    std::shared_ptr<const YamlValue> value;
  };

  Kind kind = Kind::null;
  std::string scalar;
  std::vector<Entry> entries;
};

}  // namespace zaudit
