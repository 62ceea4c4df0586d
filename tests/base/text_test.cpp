#include "base/text.h"

#include <thread>

#include "base/string_table.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

TEST_CASE("copies of a text share its buffer, which lasts as long as any of them") {
  Text kept;
  {
    const Text first(std::string(40, 'a'));
    Text second = first;
    CHECK(&second.str() == &first.str());
    const auto copy_often = [&] { const std::vector<Text> copies(10'000, first); };
    const std::jthread other(copy_often);
    copy_often();
    kept = std::move(second);
  }
  CHECK(kept == std::string(40, 'a'));
  kept = "";
  CHECK(kept.empty());
}

TEST_CASE("a pool and a table know each string again, however they have grown") {
  TextPool pool;
  StringTable table;
  const Text first = pool.intern("0");
  for (int round = 0; round < 2; ++round) {
    for (uint32_t number = 0; number < 3000; ++number) {
      const std::string text = std::to_string(number);
      REQUIRE(pool.intern(text) == text);
      REQUIRE(table.number_of(text) == number);
      REQUIRE(table[number] == text);
    }
  }
  CHECK(pool.size() == 3000);
  CHECK(&pool.intern("0").str() == &first.str());
  CHECK(table.append("7") == 3000);
  CHECK(table.number_of("7") == 7);
  CHECK(table.number_of("") == 3001);
  CHECK(table.find("8") == 8);
  CHECK(table.find("unknown") == table.size());
  const std::string long_text(100'000, 'x');
  CHECK(table[table.number_of(long_text)] == long_text);
  CHECK(table[2999] == "2999");
}

TEST_CASE("a table that is indexed at once finds each string under its first number") {
  StringTable table;
  for (int number = 0; number < 200; ++number) table.append(std::to_string(number % 150));
  CHECK(table.find("7") == table.size());
  table.index_all();
  for (uint32_t number = 0; number < 150; ++number)
    CHECK(table.find(std::to_string(number)) == number);
  CHECK(table.number_of("new") == 200);
}

}  // namespace
}  // namespace zaudit::testing
