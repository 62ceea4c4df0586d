#include "io/file.h"
#include "tests/collectors/lldp/lldp_reading.h"
#include "tests/support/corpus_rows.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

TEST_CASE("recorded lldpd output reads as its expected rows") {
  for (const char* name : {"lldpd-json", "lldpd-keyvalue", "lldpd-text"}) {
    const auto folder = corpus_path(name);
    if (!folder) return;
    const auto samples = corpus_samples(*folder);
    CHECK(!samples.empty());
    for (const auto& sample : samples) {
      const auto table = read_with_lldp_formats(read_file(sample).bytes).neighbors;
      CHECK_MESSAGE(table.status.has_rows(), sample.string(), ": ", table.status.reason);
      check_corpus_rows(sample, table.rows);
    }
  }
}

}  // namespace
}  // namespace zaudit::testing
