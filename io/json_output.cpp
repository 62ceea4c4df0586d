#include "io/json_output.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace zaudit {

void to_json(Json& json, const Text& text) {
  json = text.empty() ? Json() : Json(text.str());
}

std::string compact_json(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string indented_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (!std::ranges::all_of(text, is_plain)) return compact_json(Json(text));
  return '"' + std::string(text) + '"';
}

}  // namespace zaudit
