#pragma once

#include <array>
#include <string_view>
#include <vector>

// A row is a struct that lists its members in
//   static void fields(Self& self, Visitor&& visit)
// by calling visit(field, member) for each. Members that change with every poll, such as ages and
// counters, are listed in `changing_fields` instead, so that an unchanged table is stored once.
//
// A member is a Text, a bool, a named enum, an integer, an optional bool, integer or double, or a
// vector of Text, of integers or of doubles. Its default value means that the device did not say.
namespace zaudit {

/// A member's name, in dumps and in the database, and what is special about it.
struct Field {
  constexpr Field(const char* key) : name(key), column(key) {}

  /// Its name in the SQL view, where that differs.
  constexpr Field in_view(const char* other) const { return with(&Field::column, other); }
  /// A text that may be far longer than a name.
  constexpr Field long_text() const { return with(&Field::is_long, true); }
  /// A text that no other row has, and so is not worth sharing.
  constexpr Field unique(bool is = true) const { return with(&Field::is_unique, is); }

  constexpr operator std::string_view() const { return name; }

  const char* name;
  const char* column;
  bool is_long = false;
  bool is_unique = false;

 private:
  template <class Value>
  constexpr Field with(Value Field::* member, Value value) const {
    Field changed = *this;
    changed.*member = value;
    return changed;
  }
};

template <class Value>
constexpr bool kIsList = false;
template <class Item>
constexpr bool kIsList<std::vector<Item>> = true;

// The three sets of a row's fields. Each is called as set(row, visit).
constexpr auto kLastingFields = []<class Row>(Row& row, auto&& visit) { Row::fields(row, visit); };
constexpr auto kChangingFields = []<class Row>(Row& row, auto&& visit) {
  if constexpr (requires { Row::changing_fields(row, visit); }) Row::changing_fields(row, visit);
};
constexpr auto kAllFields = [](auto& row, auto&& visit) {
  kLastingFields(row, visit);
  kChangingFields(row, visit);
};

template <class Value>
bool is_stated(const Value& value) {
  return !(value == Value{});
}

/// Calls visit(a field of a, the same field of b).
template <class Fields, class Row, class Visitor>
void visit_both(Fields fields, Row& a, const Row& b, Visitor visit) {
  constexpr size_t kMostFields = 64;
  std::array<const void*, kMostFields> others{};
  size_t next = 0;
  fields(b, [&](Field, const auto& field) { others.at(next++) = &field; });
  next = 0;
  fields(a, [&]<class Value>(Field, Value& field) {
    visit(field, *static_cast<const Value*>(others[next++]));
  });
}

/// Gives `into` what only `from` states. Between values of the same time the greater is kept, only
/// so that order cannot matter.
template <class Fields, class Row>
void fill_fields(Fields fields, Row& into, const Row& from, bool same_time) {
  visit_both(fields, into, from, [&](auto& field, const auto& other) {
    if (!is_stated(field) || (same_time && is_stated(other) && field < other)) field = other;
  });
}

}  // namespace zaudit
