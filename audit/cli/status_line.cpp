#include "audit/cli/status_line.h"

#include <sys/ioctl.h>

namespace zaudit {

std::string progress_bar(size_t done, size_t total) {
  constexpr size_t kWidth = 20;
  const size_t filled = total == 0 ? 0 : done * kWidth / total;
  return "[" + std::string(filled, '#') + std::string(kWidth - filled, '-') + "]";
}

void StatusLine::show(std::string_view text) {
  winsize size{};
  if (ioctl(descriptor_, TIOCGWINSZ, &size) == 0 && size.ws_col > 1) {
    text = text.substr(0, size.ws_col - 1);
  }
  out_ << "\r" + std::string(text) + "\x1b[K" << std::flush;
  shown_ = true;
}

void StatusLine::clear() {
  if (shown_) out_ << "\r\x1b[K" << std::flush;
  shown_ = false;
}

}  // namespace zaudit
