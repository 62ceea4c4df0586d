#include "model/platforms/cage_commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "model/platforms/platform.h"

namespace zaudit {
namespace {

bool is_safe_to_type(std::string_view name) {
  return !name.starts_with('-') && std::ranges::all_of(name, [](char c) {
    return is_letter(c) || is_digit(c) ||
           std::string_view("/:.-_").find(c) != std::string_view::npos;
  });
}

std::string fill_command(std::string_view form, const CageSetting& setting) {
  if (!is_safe_to_type(setting.cage) || !is_safe_to_type(setting.port) ||
      !is_safe_to_type(setting.present) || (setting.speed_mbps == 0 && contains(form, "{gbps}")) ||
      (setting.present.empty() && contains(form, "{present}"))) {
    return "";
  }
  const std::string_view path =
      setting.cage.substr(setting.cage.find_last_not_of("0123456789/") + 1);
  return fmt::format(
      fmt::runtime(form), fmt::arg("cage", setting.cage), fmt::arg("port", setting.port),
      fmt::arg("present", setting.present), fmt::arg("module", path.substr(0, path.find('/'))),
      fmt::arg("number", path.substr(path.rfind('/') + 1)),
      fmt::arg("type", lower(setting.port.substr(0, setting.port.find_first_of("0123456789")))),
      fmt::arg("legs", setting.legs), fmt::arg("lanes", kLanesInCage / setting.legs),
      fmt::arg("gbps", setting.speed_mbps / 1000));
}

}  // namespace

std::string breakout_command(const Platform* platform, const CageSetting& setting) {
  if (platform == nullptr) return "";
  const bool unsplit = setting.legs == 1 && !platform->unsplit_command.empty();
  return fill_command(unsplit ? platform->unsplit_command : platform->split_command, setting);
}

std::string enable_command(const Platform* platform, std::string_view port) {
  return platform == nullptr ? "" : fill_command(platform->enable_command, {.port = port});
}

}  // namespace zaudit
