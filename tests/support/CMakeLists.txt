zaudit_library(test_support model io)
add_library(zaudit_test_main OBJECT main.cpp)

# Debian builds cpp-httplib as a library, whose header needs the same definitions.
zaudit_link(zaudit_test_support cpp-httplib)
set_source_files_properties(http_server.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "${cpp-httplib_CFLAGS_OTHER}")
