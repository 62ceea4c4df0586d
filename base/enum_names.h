#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <tuple>

namespace zaudit {

/// An enum is named by a function `enum_names(E)` beside it, which lists its values in order.
/// The names are what files, the database and JSON hold, so they never change.
template <class E>
concept NamedEnum = requires(E value) { enum_names(value); };

/// The same, with their lengths known.
template <NamedEnum E>
inline constexpr auto kEnumNames = std::apply(
    [](auto... names) { return std::array{std::string_view(names)...}; }, enum_names(E{}));

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return kEnumNames<E>[static_cast<size_t>(value)];
}

template <NamedEnum E>
constexpr std::optional<E> parse_enum(std::string_view name) {
  for (size_t i = 0; i < kEnumNames<E>.size(); ++i) {
    if (name == kEnumNames<E>[i]) return static_cast<E>(i);
  }
  return std::nullopt;
}

}  // namespace zaudit
