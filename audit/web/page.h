#pragma once

#include <string>
#include <string_view>

#include "audit/web/page_data.h"

namespace zaudit {

/// The whole page, which needs no other file.
std::string render_page(const Report& report, std::span<const Task> tasks,
                        const LiveFacts& live = {});

/// The files of audit/web/page, which cmake/embed_page.cmake builds in.
std::string page_markup();
std::string page_style();
std::string page_script();

}  // namespace zaudit
