#pragma once

namespace zaudit {

const char* version();

}  // namespace zaudit
