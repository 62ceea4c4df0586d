#include "tests/support/testing.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "base/error.h"
#include "io/file.h"
#include "tests/support/child_order.h"

namespace zaudit::testing {
namespace {

namespace fs = std::filesystem;

bool skipped = false;

fs::path build_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

fs::path path_from_environment(const char* name, const fs::path& fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? fs::path(value) : fallback;
}

}  // namespace

void skip(std::string_view reason) {
  skipped = true;
  std::cout << "skipped: " << reason << '\n';
}

void skip_outside_ci(std::string_view reason) {
  if (std::getenv("CI") != nullptr) FAIL("CI may not skip this test: ", reason);
  skip(reason);
}

bool anything_skipped() {
  return skipped;
}

fs::path source_path(std::string_view relative) {
  // The presets build in build/NAME, so a test program also runs without CTest.
  return (path_from_environment("ZAUDIT_SOURCE_DIR", build_folder() / "../..") / relative)
      .lexically_normal();
}

std::optional<fs::path> corpus_path(std::string_view relative) {
  const fs::path corpus = path_from_environment("ZAUDIT_CORPUS", source_path("../shared/corpus"));
  if (is_directory(corpus)) return corpus / relative;
  skip("no corpus of device output; set ZAUDIT_CORPUS to its folder");
  return std::nullopt;
}

fs::path Scratch::write(std::string_view name, std::string_view content) const {
  fs::path file = path() / name;
  create_directories(file.parent_path());
  write_file(file, content);
  return file;
}

std::string Scratch::read(std::string_view name) const {
  return read_file(path() / name).bytes;
}

ProcessResult Scratch::zaudit(std::vector<std::string> arguments,
                              std::vector<std::string> environment) const {
  arguments.insert(arguments.begin(), zaudit_path());
  order_through_child();
  ProcessResult result = run_process({.arguments = std::move(arguments),
                                      .environment = std::move(environment),
                                      .directory = path(),
                                      .timeout = std::chrono::minutes(5)});
  order_through_child();
  return result;
}

fs::path zaudit_path() {
  return build_folder() / "zaudit";
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace zaudit::testing
