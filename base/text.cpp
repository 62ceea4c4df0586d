#include "base/text.h"

namespace zaudit {

const std::string Text::kEmpty;

Text::Text(std::string_view text)
    : shared_(text.empty() ? nullptr : new Shared{std::string(text)}) {}

Text::Text(std::string text) : shared_(text.empty() ? nullptr : new Shared{std::move(text)}) {}

void Text::release() noexcept {
  if (shared_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete shared_;
}

}  // namespace zaudit
