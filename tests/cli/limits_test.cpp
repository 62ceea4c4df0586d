#include <fmt/format.h>

#include <sstream>

#include "io/table.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

// A sanitizer reserves terabytes of addresses, so only time can be capped under one.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr std::string_view kResourceCaps = "ulimit -t 60";
#else
constexpr std::string_view kResourceCaps = "ulimit -t 20 -v 500000";
#endif

std::string copies_of(std::string_view text, size_t count) {
  std::string copies;
  for (size_t i = 0; i < count; ++i) copies += text;
  return copies;
}

std::string nested_aliases() {
  std::string text = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 30; ++i) {
    text += fmt::format("a{0}: &a{0} [{1}]\n", i, copies_of(fmt::format("*a{},", i - 1), 8));
  }
  return text;
}

std::string workbook_of(const std::vector<std::string_view>& row, int rows) {
  std::ostringstream out;
  write_xlsx(out,
             {{"Cables", {"a_device", "a_port", "b_device", "b_port"}, [&](const RowSink& add_row) {
                 for (int i = 0; i < rows; ++i) add_row(row);
               }}});
  return out.str();
}

}  // namespace

TEST_CASE("a plan past a limit is refused by name, under caps on memory and time") {
  const std::string design = "zcube: {gpus: 16, gpus_per_switch: 4}\n";
  const std::string long_text(30'000, 'a');
  std::vector<std::string_view> far_cell(2000);
  far_cell.back() = "x";
  const std::vector<std::array<std::string, 3>> cases = {
      {"aliases.yaml", nested_aliases(), "aliases expand to over the limit of 64 MiB"},
      {"brackets.yaml", "zcube: " + std::string(8'000'000, '['), "limit of 500,000 commas"},
      {"hosts.yaml", design + "hosts: {names: 'a[1-99999]b[1-99999]'}", "than 2,000,000 names"},
      {"lists.yaml", design + "hosts: {absent: [" + copies_of("'a[1-1900000]',", 200) + "]}",
       "more than 2,000,000 names"},
      {"design.yaml", "zcube: {gpus: 4194304, gpus_per_switch: 1}", "at most 10,000,000"},
      {"pattern.yaml", design + R"(rewrite: {devices: [{match: '\pL{50}', to: x}]})",
       "limit of 10,000 steps"},
      {"patterns.yaml",
       design + "rewrite: {ports: [&r {match: a, to: b}" + copies_of(",*r", 1000) + "]}",
       "limit of 1,000 patterns"},
      {"packed.xlsx", workbook_of({long_text}, 500), "limit of 200 times its size"},
      {"far.xlsx", workbook_of(far_cell, 1500), "MiB for a workbook of this size"},
      {"long.csv", copies_of("a,b\n", 8'000'001), "limit of 8,000,000 lines"},
      {"wide.csv", std::string(100'000, ','), "columns than the limit of 16,384"},
      {"deep.dot", "graph G " + std::string(100'000, '{'), "nested more than 16 deep"}};
  const Scratch scratch;
  for (const auto& [name, content, refusal] : cases) {
    const std::string script = fmt::format(R"({} && exec "$0" plan show "$1")", kResourceCaps);
    const ProcessResult result = run_process(
        {.arguments = {"bash", "-c", script, zaudit_path(), scratch.write(name, content)}});
    CHECK(result.status == 2);
    CHECK_HAS(result.err, name + ": ");
    CHECK_HAS(result.err, refusal);
  }
}

TEST_CASE("device output past a limit is refused by name, under caps on memory and time") {
  const std::string zeros =
      run_process({.arguments = {"gzip"}, .input = std::string(1'000'000, '\0')}).out;
  const std::vector<std::array<std::string, 3>> cases = {
      {"leaf1.json.gz", copies_of(zeros, 2000), "limit of 250 times its size"},
      {"leaf2.xml", copies_of("<a>", 200'000) + copies_of("</a>", 200'000),
       "limit of 1,024 levels"},
      {"leaf3.json", std::string(100'000, '['), "limit of 1,024 levels"},
      {"leaf4.txt", "lldp." + std::string(5'000'000, 'a') + ".via=LLDP\n", "limit of 65,536"},
      {"leaf5.txt", copies_of("\n", 9'000'000) + "x", "limit of 8,000,000"}};
  const Scratch scratch;
  for (const auto& [name, content, refusal] : cases) {
    const std::string script = fmt::format(R"({} && exec "$0" import "$1")", kResourceCaps);
    const ProcessResult result = run_process(
        {.arguments = {"bash", "-c", script, zaudit_path(), scratch.write(name, content)},
         .directory = scratch.path()});
    CHECK(result.status == 2);
    CHECK_HAS(result.err, name + ": ");
    CHECK_HAS(result.err, refusal);
  }
}

}  // namespace zaudit::testing
