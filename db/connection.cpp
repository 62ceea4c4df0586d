#include "db/connection.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/error.h"

namespace zaudit {
namespace {

int wait_for_lock(void* on_wait, int tries) {
  constexpr int kLongestSleepMs = 25;
  constexpr int kTriesBeforeNotice = 130;  // about three seconds
  auto& notice = *static_cast<std::function<void()>*>(on_wait);
  if (tries == kTriesBeforeNotice && notice) std::exchange(notice, nullptr)();
  sqlite3_sleep(std::min(tries + 1, kLongestSleepMs));
  return 1;
}

}  // namespace

void Connection::Close::operator()(sqlite3* handle) const {
  sqlite3_close_v2(handle);
}

Connection::Connection(const std::filesystem::path& path, bool create,
                       std::function<void()> on_wait)
    : name_(path.string()), on_wait_(std::move(on_wait)) {
  // Counting allocations takes a lock for each one.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  // With a folder in front, SQLite reads no meaning into "", ":memory:" or "file:".
  handle_ = open("." / path, create ? SQLITE_OPEN_CREATE : 0);
  sqlite3_busy_handler(handle(), wait_for_lock, &on_wait_);
}

Connection::Handle Connection::open(const std::string& file, int flags) const {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &opened,
                                   flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  Handle owned(opened);
  if (code != SQLITE_OK) {
    const int cause = sqlite3_system_errno(opened);
    refuse("cannot open the database: " +
           (cause != 0 ? system_cause(cause) : std::string(sqlite3_errstr(code))));
  }
  sqlite3_extended_result_codes(opened, 1);
  return owned;
}

void Connection::execute(const std::string& sql) const {
  const int code = sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr);
  if (code != SQLITE_OK) fail(code);
}

int64_t Connection::number(const std::string& sql) const {
  Statement query(*this, sql);
  return query.next() ? query.integer(0) : 0;
}

bool Connection::has_table(std::string_view name) const {
  return Statement(*this, "SELECT 1 FROM sqlite_schema WHERE name = ?").with(name).next();
}

int64_t Connection::last_id() const {
  return sqlite3_last_insert_rowid(handle());
}

std::string Connection::header(size_t most) const {
  // Closing a descriptor of our own would drop every lock that the process holds on the file.
  sqlite3_file* file = nullptr;
  sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  sqlite3_int64 size = 0;
  int code = file->pMethods->xFileSize(file, &size);
  std::string bytes(std::min<size_t>(most, size), '\0');
  if (code == SQLITE_OK && !bytes.empty()) {
    code = file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0);
  }
  if (code != SQLITE_OK) fail(code);
  return bytes;
}

void Connection::without_cache(const std::function<void()>& write) const {
  const int64_t held_pages = number("PRAGMA cache_spill");
  if (const int code = sqlite3_db_cacheflush(handle()); code != SQLITE_OK) fail(code);
  sqlite3_db_release_memory(handle());
  execute("PRAGMA cache_spill = 1");
  write();
  execute(fmt::format("PRAGMA cache_spill = {}", held_pages));
}

void Connection::switch_to_copy() {
  Handle copy = open("", SQLITE_OPEN_CREATE);
  sqlite3_backup* backup = sqlite3_backup_init(copy.get(), "main", handle(), "main");
  const int code = backup != nullptr ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
  sqlite3_backup_finish(backup);
  if (code != SQLITE_DONE) fail(code);
  handle_ = std::move(copy);
}

void Connection::refuse(std::string_view cause) const {
  throw Error(name_, "", cause);
}

void Connection::refuse_as_damaged(std::string_view sign) const {
  refuse(fmt::format("the database is damaged ({}); restore a copy, or start a new file", sign));
}

void Connection::fail(int code) const {
  const int last_errno = errno;
  if (code == SQLITE_READONLY_ROLLBACK) {
    refuse("a write was cut short; open the database once as a user who may write to it");
  }
  switch (code & 0xff) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      refuse_as_damaged(sqlite3_errstr(code));
    case SQLITE_FULL:
      refuse("cannot write: " + system_cause(ENOSPC));
    case SQLITE_READONLY:
      refuse("cannot write: the database or its folder is read-only");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN: {
      // SQLite does not note the errno of a commit that fails.
      const int noted = sqlite3_system_errno(handle());
      const int cause = noted != 0 ? noted : last_errno;
      refuse(sqlite3_errstr(code) + (cause != 0 ? ": " + system_cause(cause) : ""));
    }
    default:
      refuse(sqlite3_errcode(handle()) != SQLITE_OK ? sqlite3_errmsg(handle())
                                                    : sqlite3_errstr(code));
  }
}

void Statement::Finalize::operator()(sqlite3_stmt* handle) const {
  sqlite3_finalize(handle);
}

Statement::Statement(const Connection& connection, std::string_view sql) : connection_(connection) {
  sqlite3_stmt* prepared = nullptr;
  const int code = sqlite3_prepare_v2(connection.handle(), sql.data(), static_cast<int>(sql.size()),
                                      &prepared, nullptr);
  handle_.reset(prepared);
  if (code != SQLITE_OK) connection.fail(code);
}

bool Statement::next() {
  const int code = sqlite3_step(handle());
  if (code != SQLITE_ROW && code != SQLITE_DONE) connection_.fail(code);
  return code == SQLITE_ROW;
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle(), column) == SQLITE_NULL;
}

int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle(), column);
}

std::string_view Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle(), column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(handle(), column))};
}

void Statement::rewind() {
  sqlite3_reset(handle());
  sqlite3_clear_bindings(handle());
}

void Statement::bind(int parameter, int64_t value) {
  sqlite3_bind_int64(handle(), parameter, value);
}

void Statement::bind(int parameter, std::string_view value) {
  const int code = sqlite3_bind_text64(handle(), parameter, value.empty() ? "" : value.data(),
                                       value.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  if (code != SQLITE_OK) connection_.fail(code);
}

void Statement::lend(int parameter, std::string_view text) {
  const int code = sqlite3_bind_text64(handle(), parameter, text.data(), text.size(), SQLITE_STATIC,
                                       SQLITE_UTF8);
  if (code != SQLITE_OK) connection_.fail(code);
}

Transaction::Transaction(const Connection& connection, Kind kind)
    : connection_(connection), outermost_(sqlite3_get_autocommit(connection.handle()) != 0) {
  // A writer takes its lock at once: SQLite does not wait for one in mid-transaction.
  if (outermost_) connection.execute(kind == Kind::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

void Transaction::commit() {
  if (outermost_) connection_.execute("COMMIT");
}

Transaction::~Transaction() {
  if (outermost_ && sqlite3_get_autocommit(connection_.handle()) == 0) {
    sqlite3_exec(connection_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

}  // namespace zaudit
