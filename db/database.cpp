#include "db/database.h"

#include "base/error.h"
#include "db/declared_schema.h"
#include "db/open.h"
#include "db/schema.h"
#include "db/strings.h"

namespace zaudit {
namespace {

/// Up to this size, reading every page takes no time that anyone would notice.
constexpr uintmax_t kAlwaysCheckedBytes = 2 << 20;

// The journal is SQLite's default, not a write-ahead log: the database stays one file, which can
// be copied, read in a read-only folder and kept on NFS. A writer holds its first 64 MiB of changes
// in memory, so it shuts readers out only while it commits.
constexpr const char* kConnectionSettings =
    "PRAGMA cache_spill = -65536; PRAGMA secure_delete = OFF; PRAGMA cell_size_check = ON";

}  // namespace

Database::Database(const std::filesystem::path& path, Access access, std::function<void()> on_wait)
    : path_(path) {
  std::error_code failure;
  if (access != Access::write && !exists(path, failure) && !failure) {
    throw Error(path.string(), "",
                "there is no such database; `zaudit import` or `zaudit collect` makes one");
  }
  connection_ = std::make_unique<Connection>(path, access == Access::write, std::move(on_wait));
  refuse_foreign_file(*connection_, path);
  const size_t version = schema_version(*connection_, migrations().size());
  if (file_size(path, failure) <= kAlwaysCheckedBytes) refuse_damaged_file(*connection_);

  writable_ = access != Access::read && may_write_database(path);
  if (access == Access::write && !writable_) {
    connection_->refuse("cannot write: the database or its folder is read-only");
  }
  if (version < migrations().size() || !missing_schema(*connection_).empty()) {
    if (!writable_) connection_->switch_to_copy();
    migrate(*connection_, migrations());
  }
  connection_->execute(writable_ ? kConnectionSettings : "PRAGMA query_only = ON");
}

Database::Database(const std::filesystem::path& sound_file)
    : path_(sound_file), connection_(std::make_unique<Connection>(sound_file, false)) {
  connection_->execute("PRAGMA query_only = ON");
}

Database::Database(Database&&) noexcept = default;
Database::~Database() = default;

int64_t Database::version() const {
  return connection_->number("SELECT data_version + total_changes() FROM pragma_data_version");
}

std::unique_ptr<StringWriter> Database::take_string_writer() {
  std::unique_ptr<StringWriter> left = std::move(strings_);
  if (left && strings_version_ == version()) return left;
  return std::make_unique<StringWriter>(*connection_);
}

void Database::with_write_lock(const std::function<void()>& work) {
  Transaction transaction(*connection_,
                          writable_ ? Transaction::Kind::write : Transaction::Kind::read);
  work();
  transaction.commit();
}

}  // namespace zaudit
