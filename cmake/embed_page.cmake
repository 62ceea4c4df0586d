# Adds to `code` the C++ function NAME, which returns the files' text, one after the other.
function(zaudit_embed_files name)
  string(APPEND code "\n// NOLINTNEXTLINE(readability-function-size)\n"
    "std::string ${name}() {\n  std::string text;\n")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    if(path MATCHES "\\.js$")
      # The modules become one, so their top-level names must differ. Types are for tsc alone.
      string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
      string(REPLACE "\nexport " "\n" text "${text}")
      string(REGEX REPLACE "\n/\\*\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
    endif()
    string(APPEND code "  text += R\"page_source(${text})page_source\";\n")
  endforeach()
  set(code "${code}  return text;\n}\n" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

# Builds the page's sources into a target. The C++ file is written while configuring, so that the
# linter, which builds nothing, finds it.
function(zaudit_embed_page target folder)
  file(GLOB styles CONFIGURE_DEPENDS ${folder}/*.css)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.js)
  list(REMOVE_ITEM scripts ${folder}/main.js)

  set(code "#include <string>\n\nnamespace zaudit {\n")
  zaudit_embed_files(page_markup ${folder}/index.html)
  zaudit_embed_files(page_style ${styles})
  zaudit_embed_files(page_script ${scripts} ${folder}/main.js)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/page_sources.cpp)
  file(WRITE ${output}.new "${code}\n}  // namespace zaudit\n")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
  target_sources(${target} PRIVATE ${output})
endfunction()
