#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "collectors/platforms/driver.h"
#include "io/file.h"
#include "model/platforms/platform.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

TEST_CASE("each platform has a driver, which asks for its neighbours first") {
  for (const Platform& platform : platforms()) {
    CAPTURE(std::string(platform.name));
    const Driver* driver = driver_of(platform.name);
    REQUIRE(driver != nullptr);
    if (&platform == infiniband_platform()) continue;  // a host is asked in its place
    CHECK(commands_for(*driver, Via::ssh, {.health = false}).at(0).table == TableKind::neighbors);
  }
}

TEST_CASE("each command has a parser, and a name of its own for its saved reply") {
  for (const Driver& driver : drivers()) {
    std::set<std::pair<Via, std::string>> names;
    for (const DeviceCommand& command : driver.commands) {
      CAPTURE(command.text);
      CHECK_FALSE(command.parsers.empty());
      if (command.when != When::never) CHECK(names.emplace(command.via, command.name).second);
    }
  }
}

TEST_CASE("no table fails for want of a serial") {
  for (const Driver& driver : drivers()) {
    for (const DeviceCommand& command : driver.commands) {
      if (command.name == "serial") CHECK_FALSE_MESSAGE(command.gives_table, command.text);
    }
  }
}

TEST_CASE("all that follows a switch's first request fits in one more") {
  for (const Via via : {Via::eapi, Via::nxapi}) {
    const Driver& driver = *driver_of(via);
    const auto commands =
        commands_for(driver, via, {true, {kTableKinds.begin(), kTableKinds.end()}});
    const size_t first = std::ranges::count(commands, When::always, &DeviceCommand::when);
    CHECK(commands.size() - first <= driver.api->most_commands);
  }
}

TEST_CASE("slow commands, and those on demand, are sent only where they are wanted") {
  const Driver driver{.commands = {{TableKind::neighbors, "a"},
                                   {TableKind::ports, "b", "", {}, When::health},
                                   {TableKind::pci, "c", "", {}, When::on_demand},
                                   {TableKind::ports, "d", "", {}, When::always, Via::nvue},
                                   saved(TableKind::ports, "e", {})}};
  const auto sent = [&](Via via, const Wanted& wanted) {
    std::string names;
    for (const DeviceCommand& command : commands_for(driver, via, wanted)) names += command.name;
    return names;
  };
  CHECK(sent(Via::ssh, {}) == "ab");
  CHECK(sent(Via::eapi, {false, {TableKind::pci}}) == "ac");
  CHECK(sent(Via::nvue, {}) == "d");
}

/// | platform | what is sent | what else is read |
std::string documented_row(const Driver& driver) {
  std::vector<std::string> sent;
  std::vector<std::string> read;
  for (const DeviceCommand& command : driver.commands) {
    std::string text = fmt::format("`{}`", fmt::join(split(command.shown(), '|'), "\\|"));
    if (!command.fallback_text.empty()) {
      text += fmt::format(", or else `{}`", fmt::join(split(command.fallback_text, '|'), "\\|"));
    }
    if (command.via != Via::ssh) text += fmt::format(" ({})", name_of(command.via));
    if (command.when == When::on_demand) text += " (on demand)";
    std::vector<std::string>& cell = command.when == When::never ? read : sent;
    if (std::ranges::count(cell, text) == 0) cell.push_back(std::move(text));
  }
  return fmt::format("| `{}` | {} | {} |\n", driver.platform, fmt::join(sent, "<br>"),
                     fmt::join(read, "<br>"));
}

TEST_CASE("docs/reference/collecting/platforms.md lists what the drivers send and read") {
  const std::filesystem::path path = source_path("docs/reference/collecting/platforms.md");
  std::string page = read_file(path).bytes;
  constexpr std::string_view kTitles = "| Also read |\n|---|---|---|\n";
  REQUIRE(contains(page, kTitles));
  const size_t start = page.find(kTitles) + kTitles.size();
  const size_t length = page.find("\n\n", start - 1) + 1 - start;
  std::string rows;
  for (const Driver& driver : drivers()) rows += documented_row(driver);
  if (page.substr(start, length) == rows) return;
  replace_file(path, page.replace(start, length, rows));
  FAIL("its table of commands was out of date, and has been rewritten; commit it");
}

}  // namespace
}  // namespace zaudit::testing
