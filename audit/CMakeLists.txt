zaudit_library(audit model io plan collectors db rules)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS ZAUDIT_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

add_executable(zaudit cli/main.cpp)
target_link_libraries(zaudit PRIVATE zaudit_audit)

add_executable(zaudit-collect cli/collector_main.cpp)
target_link_libraries(zaudit-collect PRIVATE zaudit_audit)
target_link_options(zaudit-collect PRIVATE LINKER:--as-needed)
