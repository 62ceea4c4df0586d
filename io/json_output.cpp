#include "io/json_output.h"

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

}  // namespace zaudit
