#pragma once

#include <cstdint>
#include <string>

namespace zaudit::testing {

/// Changes one word, value or line. JSON, XML and tables mostly still parse afterwards, as they
/// seldom do after a change of random bytes.
void mutate_structure(std::string& text, uint32_t seed);

}  // namespace zaudit::testing
