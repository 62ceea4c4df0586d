#pragma once

#include <ostream>
#include <string>
#include <string_view>

namespace zaudit {

/// "[#####---------------]". It is full only when all is done.
std::string progress_bar(size_t done, size_t total);

/// The last line of a terminal, which is written over and is gone when this object is.
class StatusLine {
 public:
  StatusLine(std::ostream& terminal, int descriptor) : out_(terminal), descriptor_(descriptor) {}
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  /// The text is ASCII, and is cut to the terminal's width.
  void show(std::string_view text);
  void clear();

 private:
  std::ostream& out_;
  int descriptor_;
  bool shown_ = false;
};

}  // namespace zaudit
