#include "base/error.h"
#include "io/charset.h"
#include "io/encodings.h"
#include "io/file.h"
#include "io/html.h"
#include "io/json_input.h"
#include "tests/support/testing.h"

namespace zaudit::testing {
namespace {

using namespace std::string_literals;

TEST_CASE("a failed replacement leaves the old file and no draft") {
  const Scratch scratch;
  const auto file = scratch.write("report.txt", "old");
  CHECK(error_of([&] {
          replace_file(file, [](std::ostream& out) {
            out << "half";
            throw Error("stop");
          });
        }) == "stop");
  CHECK(scratch.read("report.txt") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.path()), {}) == 1);
}

TEST_CASE("a replacement keeps a link and the file's permissions") {
  const Scratch scratch;
  const auto file = scratch.write("real.txt", "old");
  permissions(file, std::filesystem::perms(0640));
  create_symlink(file, scratch / "link.txt");
  replace_file(scratch / "link.txt", "new");
  CHECK(scratch.read("real.txt") == "new");
  CHECK(status(file).permissions() == std::filesystem::perms(0640));
}

TEST_CASE("file errors give the path and the cause") {
  const Scratch scratch;
  CHECK_HAS(error_of([&] { read_file(scratch / "gone"); }), "gone: cannot read: No such file");
  CHECK_HAS(error_of([&] { replace_file("/dev/full", "x"); }), "No space left");
  resize_file(scratch.write("huge", ""), kMaxFileBytes + 1);
  CHECK_HAS(error_of([&] { read_file(scratch / "huge"); }), "over the limit");
}

TEST_CASE("text is decoded however it was saved") {
  CHECK(decode_unicode("\xff\xfe"
                       "a\0\xfc\0"s) == "aü");
  CHECK(decode_unicode("\0a\0b\0c"s) == "abc");
  CHECK(decode_unicode("\xef\xbb\xbf"
                       "abc") == "abc");
}

TEST_CASE("base64 is decoded whole or not at all") {
  CHECK(from_base64("c3dw MQ==") == "swp1");
  CHECK(from_base64("/+8A") == "\xff\xef\0"s);
  CHECK(from_base64("c3dw*MQ==").empty());
}

TEST_CASE("gzip is unpacked whole or refused") {
  const std::string packed = run_process({.arguments = {"gzip"}, .input = "swp1\n"}).out;
  CHECK(gunzip(packed + packed) == "swp1\nswp1\n");
  CHECK(gunzip(packed + std::string(512, '\0')) == "swp1\n");
  CHECK(error_of([&] { gunzip(packed.substr(0, packed.size() - 1) + 'x'); }) ==
        "the gzip data is damaged");
  CHECK(error_of([&] { gunzip(packed.substr(0, packed.size() - 3)); }) ==
        "the gzip data is cut off");
}

TEST_CASE("one JSON object is a list of one, and a failed lookup chains") {
  const JsonDocument document("{\"row\": {\"n\": \"7\"}, \"name\": \"a\xff\"}");
  CHECK(document.root()["row"].items().size() == 1);
  CHECK(document.root()["row"].first()["n"].integer() == 7);
  CHECK(!document.root()["none"]["deeper"]);
  CHECK(document.root()["name"].text() == "a\\xff");
  CHECK(!error_of([] { const JsonDocument cut("{\"row\": ["); }).empty());
}

TEST_CASE("members are picked in any order, and the first of a name counts") {
  const JsonDocument document(R"({"c": 3, "x": 0, "a": 1, "c": 4, "one": {"k": 5}})");
  const auto [a, b, c, one] = document.root().pick("a", "b", "c", "one");
  CHECK(a.integer() == 1);
  CHECK_FALSE(b);
  CHECK(c.integer() == 3);
  CHECK(one.only_member().key == "k");
  CHECK_FALSE(document.root().only_member().value);
  CHECK_FALSE(a.pick("a")[0]);
}

TEST_CASE("a JSON document keeps its values while others come and go") {
  const JsonDocument kept(R"(["kept"])");
  for (const size_t size : {10, 2'000'000, 1000, 5}) {
    const std::string text(size, 'x');
    CHECK_THROWS(JsonDocument("[\"" + text));
    CHECK(JsonDocument("[\"" + text + "\"]").root().first().string() == text);
  }
  CHECK(kept.root().first().string() == "kept");
}

TEST_CASE("markup stays text") {
  const std::string escaped = escape_html("<b a=\"1\" c='2'>&");
  CHECK(escaped.find_first_of("<>\"'") == std::string::npos);
  CHECK_HAS(escaped, "&amp;");
}

TEST_CASE("a child's output, status and end are reported") {
  const auto shell = [](const char* script, ProcessRequest request = {}) {
    request.arguments = {"sh", "-c", script};
    return run_process(request);
  };
  const ProcessResult ran =
      shell("cat; echo $WORD >&2; exit 3", {.environment = {"WORD=hi"}, .input = "in"});
  CHECK(ran.out == "in");
  CHECK(ran.err == "hi\n");
  CHECK(ran.status == 3);
  CHECK(shell("sleep 60", {.timeout = std::chrono::milliseconds(50)}).end == ProcessEnd::timed_out);
  CHECK(shell("yes", {.max_output = 1000}).end == ProcessEnd::too_much_output);
  CHECK(run_process({.arguments = {"no-such-program"}}).end == ProcessEnd::not_started);
}

TEST_CASE("bash does not take a command with no input for a remote login") {
  const Scratch home;
  home.write(".bashrc", "echo welcome\n");
  CHECK(run_process({.arguments = {"env", "-i", "HOME=" + home.path().string(), "bash", "-c",
                                   "cat; echo reply"}})
            .out == "reply\n");
}

}  // namespace
}  // namespace zaudit::testing
