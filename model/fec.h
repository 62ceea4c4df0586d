#pragma once

#include <string>
#include <string_view>

namespace zaudit {

/// A device's or a plan's word for a FEC mode as "rs", "baser" or "off". All Reed-Solomon codes
/// are "rs", since most devices do not say which they run. Empty for a word that names no mode
/// ("auto", "N/A"); any other word comes back in lower case.
std::string fec_mode(std::string_view word);

/// Whether it is one of the three modes that every vendor means the same by.
bool is_standard_fec_mode(std::string_view mode);

}  // namespace zaudit
