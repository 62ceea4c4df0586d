#include "db/open.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/strings.h"
#include "db/declared_schema.h"
#include "db/readings.h"

namespace zaudit {
namespace {

// From SQLite's "Database File Format".
constexpr size_t kHeaderSize = 100;
constexpr std::string_view kSqliteMagic{"SQLite format 3\0", 16};
constexpr size_t kWriteVersionAt = 18;
constexpr size_t kPageCountAt = 28;
constexpr size_t kApplicationIdAt = 68;

uint32_t header_word(std::string_view header, size_t at) {
  uint32_t word = 0;
  for (const char byte : header.substr(at, 4)) word = word << 8 | static_cast<uint8_t>(byte);
  return word;
}

bool path_is_writable(const std::filesystem::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & 0222) != 0 &&
         access(path.c_str(), W_OK) == 0;
}

}  // namespace

bool may_write_database(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path file = canonical(path, ignored);
  return path_is_writable(file) && path_is_writable(file.parent_path());
}

void refuse_foreign_file(const Connection& connection, const std::filesystem::path& path) {
  const std::string header = connection.header(kHeaderSize);
  std::error_code ignored;
  // SQLite calls a file of one byte empty, and would write over it.
  if (header.empty() && is_regular_file(path, ignored) && file_size(path, ignored) != 1) return;
  if (header.size() < kHeaderSize || !header.starts_with(kSqliteMagic)) {
    connection.refuse("is not a zaudit database, or its start is damaged");
  }
  const uint32_t application = header_word(header, kApplicationIdAt);
  // One bare page is what a zaudit leaves that was killed while it made the file.
  const bool bare =
      application == 0 && header_word(header, kPageCountAt) == 1 && header[kWriteVersionAt] == 1;
  if (application != kApplicationId && !bare) {
    connection.refuse("is another program's SQLite database, not zaudit's");
  }
}

void refuse_damaged_file(const Connection& connection) {
  Statement check(connection, "PRAGMA quick_check(1)");
  if (check.next() && check.text(0) != "ok") {
    connection.refuse_as_damaged(split_lines(check.text(0)).back());
  }
}

size_t schema_version(const Connection& connection, size_t newest) {
  const auto version = static_cast<size_t>(connection.number("PRAGMA user_version"));
  if (version > newest) {
    connection.refuse(
        fmt::format("was written by a newer zaudit: its schema is version {}, and this zaudit "
                    "reads up to version {}",
                    version, newest));
  }
  return version;
}

void migrate(const Connection& connection, std::span<const std::string_view> steps) {
  // Both take effect only before the first table is made. Rows are long, so pages of the usual size
  // would be half empty, and slower to write.
  if (connection.number("PRAGMA page_count") == 0) {
    connection.execute("PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL");
  }
  Transaction transaction(connection, Transaction::Kind::write);
  // Another process may have done the work while this one waited.
  const size_t version = schema_version(connection, steps.size());
  if (version == steps.size() && missing_schema(connection).empty()) return;
  if (version > 0) refuse_damaged_file(connection);
  for (const std::string_view step : steps.subspan(version)) connection.execute(std::string(step));
  connection.execute(missing_schema(connection));
  bundle_old_readings(connection);
  connection.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                 kApplicationId, steps.size()));
  transaction.commit();
}

}  // namespace zaudit
