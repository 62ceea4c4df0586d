# Writes OUTPUT, a C++ file that holds the page's sources from FOLDER. Run with cmake -P.

# Adds the function NAME, which returns the files' text, one after the other.
function(embed name)
  string(APPEND code "\nstd::string ${name}() {\n  std::string text;\n")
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
endfunction()

file(GLOB styles ${FOLDER}/*.css)
file(GLOB scripts ${FOLDER}/*.js)
list(REMOVE_ITEM scripts ${FOLDER}/main.js)

set(code "#include <string>\n\nnamespace zaudit {\n")
embed(page_markup ${FOLDER}/index.html)
embed(page_style ${styles})
embed(page_script ${scripts} ${FOLDER}/main.js)
file(WRITE ${OUTPUT} "${code}\n}  // namespace zaudit\n")
