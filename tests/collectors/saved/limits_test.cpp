#include "collectors/importing.h"
#include "collectors/output_limits.h"
#include "io/file.h"
#include "tests/collectors/formats/outputs.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

TableStatus imported_status(const std::filesystem::path& path) {
  TableStatus status;
  import_outputs({.paths = {path}},
                 [&](DeviceReport&& report) { status = report.neighbors.status; });
  return status;
}

std::string repeated(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST_CASE("output past a limit is refused, with its file and the limit") {
  const std::string titles = "Port    Neighbor Device ID  Neighbor Port ID    TTL\n";
  const std::string row = "Et1     a                   b                   120\n";
  const auto named = [](size_t length) {
    return R"({"lldpNeighbors": [{"port": "Et1", "neighborDevice": ")" + std::string(length, 'a') +
           "\"}]}";
  };
  CHECK(read_one(named(kLongestName)).neighbors.rows.size() == 1);
  CHECK(read_one(titles + repeated(row, kMostNeighborsOnPort)).neighbors.status.has_rows());
  const std::vector<std::pair<std::string, std::string>> outputs = {
      {named(kLongestName + 1), "is longer than the limit of 1,024 bytes"},
      {titles + repeated(row, kMostNeighborsOnPort + 1),
       "port \"Et1\" has more neighbours than the limit of 1,024"},
      {std::string(5000, '[') + std::string(5000, ']'), "nested past the limit of 1024 levels"},
      {repeated("<a>", 5000) + repeated("</a>", 5000), "nested past the limit of 1024 levels"},
      {std::string(kMostOutputLines + 1, '\n'), "more lines than the limit of 8,000,000"},
      {repeated(gzipped(std::string(1 << 20, ' ')), 2000), "over the limit of 250 times its size"},
      {"Port  Neighbor Device ID  Neighbor Port ID  TTL" + repeated("  x", 20000) + "\n" +
           repeated("Et1  a\n", 20000),
       "no known format"},
      {gzipped(titles + row).substr(0, 30), "the gzip data is cut off"},
      {"", "over the limit of 512 MiB"},
  };
  for (const auto& [bytes, cause] : outputs) {
    const Scratch scratch;
    const auto path = scratch.write("leaf1.json", bytes);
    if (bytes.empty()) std::filesystem::resize_file(path, kMaxFileBytes + 1);
    const TableStatus status = imported_status(path);
    CHECK(status.state == TableState::failed);
    CHECK(status.source == path.string());
    CHECK_HAS(status.reason, cause);
  }
}

}  // namespace
}  // namespace zaudit::testing
