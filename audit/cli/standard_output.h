#pragma once

#include <streambuf>

namespace zaudit {

/// While it lives, it notes why a write to std::cout fails. By the end of a command, errno tells of
/// something else.
class WatchedOutput : private std::streambuf {
 public:
  WatchedOutput();
  WatchedOutput(const WatchedOutput&) = delete;
  WatchedOutput& operator=(const WatchedOutput&) = delete;
  ~WatchedOutput() override;

  /// Throws Error where a write has failed. A reader that has seen enough, such as `head`, is no
  /// fault.
  void finish();

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int overflow(int c) override;
  int sync() override;
  bool noted(bool written);

  std::streambuf* inner_;
  int failure_ = 0;
};

}  // namespace zaudit
