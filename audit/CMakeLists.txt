zaudit_library(audit model io plan collectors db rules)
zaudit_batch(zaudit_audit "cli/[a-z_]+[.]cpp|cli/manual/|cli/commands/(announce|manual)")
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS ZAUDIT_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

zaudit_link(zaudit_audit gnutls libcrypto libmicrohttpd qrcodegencpp)

include(${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)
zaudit_embed_page(zaudit_audit ${CMAKE_CURRENT_SOURCE_DIR}/web/page)

add_executable(zaudit cli/main.cpp)
target_link_libraries(zaudit PRIVATE zaudit_audit)

add_executable(zaudit-collect cli/collector_main.cpp)
target_link_libraries(zaudit-collect PRIVATE zaudit_audit)
# libstdc++ goes first. Otherwise a member of std::string is taken from whichever object has a copy,
# and brings in all the libraries that this object needs.
target_link_options(zaudit-collect PRIVATE LINKER:--no-as-needed,-lstdc++,--as-needed)
