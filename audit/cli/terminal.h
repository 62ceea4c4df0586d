#pragma once

#include <string_view>

namespace zaudit {

/// Whether standard output is a terminal that wants colour.
bool output_takes_colour();
/// Whether standard error is a terminal, where a progress bar belongs.
bool progress_is_watched();

// One line on standard error, with control characters escaped.
void print_note(std::string_view text);
void print_warning(std::string_view text);

}  // namespace zaudit
