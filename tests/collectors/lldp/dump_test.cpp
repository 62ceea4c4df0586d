#include "collectors/parse/dump.h"

#include "collectors/parse/read_output.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

/// Gives each field a value other than its default.
struct DumpFiller {
  template <class Value>
  void operator()(Field key, Value& field) const {
    if constexpr (NamedEnum<Value>) {
      field = Value{1};
    } else if constexpr (std::is_same_v<Value, Text>) {
      field = std::string("\"é\\\n") + key.name;
    } else if constexpr (std::is_same_v<Value, bool>) {
      field = true;
    } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
      field = {-1.25, -40};
    } else if constexpr (std::is_same_v<Value, std::optional<double>>) {
      field = 1.5e-9;
    } else if constexpr (std::is_integral_v<Value>) {
      field = 1;
    } else {
      field.emplace();  // 0 and false are values too
    }
  }
};

DeviceReport full_report() {
  DeviceReport report;
  kAllFields(report, DumpFiller());
  kAllFields(report.neighbors.rows.emplace_back(), DumpFiller());
  kAllFields(report.ports.rows.emplace_back(), DumpFiller());
  kAllFields(report.pci.rows.emplace_back(), DumpFiller());
  report.pci.rows.emplace_back();
  report.neighbors.status = report.ports.status =
      report.pci.status = {.state = TableState::complete,
                           .source = "file",
                           .format = "any",
                           .captured_at = 1'700'000'000};
  return report;
}

DeviceReport read_dump_text(const std::string& text) {
  return read_output(text, {.source = "file", .captured_at = 5}).at(0);
}

TEST_CASE("a dump gives back every field, and a failure with its cause") {
  DeviceReport report = full_report();
  CHECK((read_dump_text(dump_text(report)) == report));
  report.neighbors = {
      {TableState::failed, FailureCause::permission, "no right", "file", "any", 77}};
  report.pci = {};
  CHECK((read_dump_text(dump_text(report)) == report));
}

TEST_CASE("no other format takes a table of a dump for its own") {
  for_each_table([](TableKind kind, const auto& /*spec*/, auto member) {
    INFO(std::string(name_of(kind)));
    DeviceReport report = full_report();
    kAllFields((report.*member).rows.emplace_back(), DumpFiller());
    (report.*member).status = report.neighbors.status;
    const DeviceReport read = read_dump_text(dump_text(report));
    CHECK((read.*member).status.format == "any");
    CHECK((read.*member).status.state == TableState::complete);
    CHECK((read.*member).rows.size() == (report.*member).rows.size());
  });
}

TEST_CASE("a cut or altered dump is not collected, and says why") {
  const std::string text = dump_text(full_report());
  for (size_t size = 0; size + 2 < text.size(); size += 37) {
    REQUIRE(read_dump_text(text.substr(0, size)).neighbors.status.state == TableState::failed);
  }
  for (const auto& [old_part, new_part, reason] : std::vector<std::array<std::string, 3>>{
           {R"("zaudit_dump": 1)", R"("zaudit_dump": 2)", "the dump is of version 2"},
           {R"("rows")", R"("other")", "lacks its state, its time or its rows"},
           {R"("complete")", R"("whole")", R"("state" cannot be "whole")"},
           {R"("mtu": 0)", R"("sampled_at": -1)", R"("sampled_at" cannot be "-1")"},
           {R"("mtu": 0)", R"("sampled_at": 9223372036854775807)", "the years 0 to 9999"},
           {R"("mtu": 0)", R"("link_state_at": 253402300800)", "the years 0 to 9999"},
           {R"("mtu": 0)", R"("mtu": -1)",
            R"(row 1 of the dump's "ports", "mtu" cannot be "-1")"}}) {
    std::string altered = text;
    altered.replace(altered.find(old_part), old_part.size(), new_part);
    const TableStatus status = read_dump_text(altered).neighbors.status;
    CHECK(status.state == TableState::failed);
    CHECK_HAS(status.reason, reason);
  }
  CHECK_HAS(read_dump_text(R"({"zaudit_dump": 1})").neighbors.status.reason,
            "the dump has no neighbour table");
  const DeviceReport routes_alone =
      read_dump_text(R"({"zaudit_dump": 1, "routes": {"state": "complete", "rows": []}})");
  CHECK(routes_alone.routes.status.state == TableState::complete);
  CHECK(routes_alone.neighbors.status.state == TableState::absent);
}

TEST_CASE("a bundle with a time that no clock gives is refused") {
  for (const std::string time : {"-9223372036854775808", "9223372036854775807"}) {
    const DeviceReport report = read_dump_text(
        R"({"zaudit_bundle": 1, "captured_at": )" + time +
        R"(, "notes": "{\"zaudit_dump\": 1, \"neighbors\": {\"state\": \"partial\", \"rows\": []}}"})");
    CHECK(report.neighbors.status.state == TableState::failed);
    CHECK_HAS(report.neighbors.status.reason, "the time " + time + " is outside the limit");
  }
}

}  // namespace
}  // namespace zaudit::testing
