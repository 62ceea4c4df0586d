// Loaded into zaudit with LD_PRELOAD, this spoils the Nth call that changes a file. The variable
// WRITE_FAULT says how: "kill N" ends the process there, "once N" fails that call with EIO, and
// "full N" fails it and every later write with ENOSPC. It says so on standard error.
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

bool spoils(bool takes_space) {
  static std::atomic<long> calls;
  const char* setting = std::getenv("WRITE_FAULT");
  if (setting == nullptr) return false;
  const std::string_view mode(setting, 4);
  const long past = ++calls - std::strtol(setting + 4, nullptr, 10);
  if (past == 0) std::fputs("[fault]\n", stderr);
  if (past == 0 && mode == "kill") std::raise(SIGKILL);
  if (past != 0 && (past < 0 || mode != "full" || !takes_space)) return false;
  errno = mode == "full" ? ENOSPC : EIO;
  return true;
}

template <class Result, class... Values>
Result call_next(const char* name, bool spoiled, Values... values) {
  return spoiled ? -1 : reinterpret_cast<Result (*)(Values...)>(dlsym(RTLD_NEXT, name))(values...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  return call_next<ssize_t>("write", file > STDERR_FILENO && spoils(true), file, bytes, size);
}

ssize_t writev(int file, const iovec* parts, int count) {
  return call_next<ssize_t>("writev", file > STDERR_FILENO && spoils(true), file, parts, count);
}

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t at) {
  return call_next<ssize_t>("pwrite64", spoils(true), file, bytes, size, at);
}

int ftruncate64(int file, off64_t size) noexcept {
  return call_next<int>("ftruncate64", spoils(false), file, size);
}

// The tests lose no power, so they need not wait for the disk.
int fsync(int /*file*/) {
  return spoils(true) ? -1 : 0;
}

int fdatasync(int file) {
  return fsync(file);
}

int rename(const char* from, const char* to) noexcept {
  return call_next<int>("rename", spoils(false), from, to);
}

int unlink(const char* path) noexcept {
  return call_next<int>("unlink", spoils(false), path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
