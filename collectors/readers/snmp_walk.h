#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace zaudit {

using Oid = std::vector<uint32_t>;

/// A value in a walk. One that the walk lacks is empty.
struct SnmpValue {
  std::string bytes;  // a string's octets, or a number's digits

  std::optional<int64_t> integer() const;
  std::optional<uint64_t> counter() const;
  /// Without trailing NULs and outer blanks. Bytes that are not UTF-8 are written as \xNN.
  Text text() const;
  /// "aa:bb:cc:dd:ee:ff", from six octets or from a MAC address in text; else empty.
  Text mac() const;
};

struct SnmpCell {
  Oid index;  // what follows the column's OID
  const SnmpValue* value = nullptr;
};

/// Whether some text is an snmprec file or the output of snmpwalk, and holds one of these parts of
/// a name or an OID.
bool is_walk_of(std::string_view text, std::initializer_list<std::string_view> marks);

/// A saved walk: snmprec lines (`OID|type|value`), or what snmpwalk prints with numeric OIDs or
/// with the names that parse_oid knows. Lines may be in any order, and of a repeated OID the first
/// counts. A last value with no line end is left out, as it may be half of one. A `column` is one
/// of those names or a numeric OID.
class SnmpWalk {
 public:
  explicit SnmpWalk(std::string_view text);

  /// All that lies under an OID, in order.
  std::vector<SnmpCell> column(std::string_view column) const;
  /// A cell, or with the default index a scalar.
  const SnmpValue& value(std::string_view column, const Oid& index = {0}) const;
  /// Whether the walk has anything that comes after this column, in the order of OIDs.
  bool goes_past(std::string_view column) const;

  /// Why the walk may lack values: a timeout, a loop or unreadable lines. Empty where it shows
  /// none.
  const std::string& fault() const { return fault_; }

 private:
  std::map<Oid, SnmpValue> values_;
  std::string fault_;
};

}  // namespace zaudit
