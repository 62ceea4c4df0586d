#pragma once

#include "collectors/parse/format.h"

namespace zaudit {

extern const Format kLldpdJson;
extern const Format kLldpdXml;
extern const Format kLldpdKeyvalue;
extern const Format kLldpdPlain;
extern const Format kPcap, kPcapng;

/// Whether the text has this line with a rule below it, as lldpd's output for people has.
bool has_ruled_heading(std::string_view text, std::string_view heading);

}  // namespace zaudit
