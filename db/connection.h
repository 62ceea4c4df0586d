#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

// SQLite's handles. Every failure is an Error that names the file and the cause.
namespace zaudit {

/// An open SQLite file, for one thread at a time. It waits for locks without limit.
class Connection {
 public:
  /// `on_wait` is called once, when a lock has been waited for long enough to be noticed.
  Connection(const std::filesystem::path& path, bool create, std::function<void()> on_wait = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  sqlite3* handle() const { return handle_.get(); }
  /// Runs statements that take no values and give no rows.
  void execute(const std::string& sql) const;
  /// The first column of a query's first row; 0 where there is none.
  int64_t number(const std::string& sql) const;
  bool has_table(std::string_view name) const;
  int64_t last_id() const;

  /// The file's first bytes, read without a lock and without recovering any journal.
  std::string header(size_t most) const;
  /// Frees the memory of a transaction's changes, and passes what `write` adds straight to the
  /// file. Readers are shut out from then until the commit.
  void without_cache(const std::function<void()>& write) const;
  /// From here on, works on a private copy that vanishes with the connection.
  void switch_to_copy();

  /// Whether every page was found sound in the last ten minutes.
  bool was_lately_sound() const { return std::chrono::steady_clock::now() < sound_until_; }
  void note_sound() { sound_until_ = std::chrono::steady_clock::now() + std::chrono::minutes(10); }

  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse_as_damaged(std::string_view sign) const;
  /// Throws for the result code of a call on this connection.
  [[noreturn]] void fail(int code) const;

 private:
  struct Close {
    void operator()(sqlite3* handle) const;
  };
  using Handle = std::unique_ptr<sqlite3, Close>;

  Handle open(const std::string& file, int flags) const;

  std::string name_;
  std::function<void()> on_wait_;
  Handle handle_;
  std::chrono::steady_clock::time_point sound_until_;
};

class Statement {
 public:
  Statement(const Connection& connection, std::string_view sql);

  /// Rewinds, and binds the values in order. Texts are copied.
  template <class... Values>
  Statement& with(const Values&... values) {
    rewind();
    int parameter = 0;
    (bind(++parameter, values), ...);
    return *this;
  }
  /// Binds a text without a copy. It must last until the statement is rewound.
  void lend(int parameter, std::string_view text);
  /// Steps to the next row, and says whether there is one.
  bool next();
  void run() { next(); }

  bool is_null(int column) const;
  int64_t integer(int column) const;
  /// Valid until the next step.
  std::string_view text(int column) const;

  /// Also sets every parameter to NULL.
  void rewind();
  sqlite3_stmt* handle() const { return handle_.get(); }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* handle) const;
  };

  void bind(int parameter, int64_t value);
  void bind(int parameter, std::string_view value);
  template <class Value>
  void bind(int parameter, const std::optional<Value>& value) {
    if (value) bind(parameter, *value);
  }

  const Connection& connection_;
  std::unique_ptr<sqlite3_stmt, Finalize> handle_;
};

/// Rolls back unless it is committed. One that only reads sees a single state of the file. One
/// that starts inside another is part of that one.
class Transaction {
 public:
  enum class Kind { read, write };
  Transaction(const Connection& connection, Kind kind);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();
  /// If not, what it commits may yet be undone.
  bool is_outermost() const { return outermost_; }

 private:
  const Connection& connection_;
  bool outermost_;
};

}  // namespace zaudit
