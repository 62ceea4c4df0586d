#include <fmt/format.h>

#include "tests/support/browser.h"

namespace zaudit::testing {
namespace {

constexpr std::string_view kMarkup = "</script><img src=x onerror=alert(1)><!--head-->";

std::string with_first_replaced(std::string text, std::string_view part, std::string_view by) {
  REQUIRE(text.find(part) != std::string::npos);
  return text.replace(text.find(part), part.size(), by);
}

/// A folder in which fabrics are simulated and their pages written.
struct PageFolder : Scratch {
  void import_as_planned(const std::string& plan, std::vector<std::string> faults = {}) const {
    faults.insert(faults.begin(), {"simulate", "--compact", "--plan", plan, "--output", "out"});
    REQUIRE(zaudit(faults).succeeded());
    REQUIRE(zaudit({"import", "out"}).succeeded());
  }
  /// Returns its URL.
  std::string write_page(const std::string& plan, const std::string& name) const {
    const ProcessResult run =
        zaudit({"check", "--plan", plan, "--format", "html", "--output", name});
    REQUIRE_MESSAGE(run.status != 2, run.err);
    return "file://" + (path() / name).string();
  }
};

/// A 16-GPU ZCube that passed once. Now gpu0001 has the first plugs of two GPUs exchanged, and the
/// cable from leaf001 to leaf002 is out.
std::string faulty_zcube_page(const PageFolder& folder) {
  folder.write("plan.yaml", "zcube: {gpus: 16, gpus_per_switch: 4}\ndevices: devices.csv\n");
  folder.write("devices.csv",
               "name,rack,unit\ngpu0001,R1,12\ngpu0002,R2,12\nleaf001,N1,40\nleaf002,N1,38\n");
  folder.import_as_planned("plan.yaml");
  folder.write_page("plan.yaml", "pass.html");

  std::string list = folder.zaudit({"plan", "export", "plan.yaml", "--format", "csv"}).out;
  list = with_first_replaced(list, "gpu0001,gpu1p0", "gpu0001,gpu0p0");
  list = with_first_replaced(list, "gpu0001,gpu0p0", "gpu0001,gpu1p0");
  const size_t row = list.find("leaf001,swp5,");
  list.erase(row, list.find('\n', row) + 1 - row);
  folder.write("wired.csv", list);
  folder.import_as_planned("wired.csv");
  return folder.write_page("plan.yaml", "fail.html");
}

void check_overview(const Browser& browser) {
  browser.await("#verdict .banner", "Fail 45 of 48 cables proven right. 2 steps to do.");
  CHECK(browser.text(".tile") == "45 OK 2 Miscabled 1 Missing 0 Extra 0 Unverified 0 Pending");
  CHECK(browser.count(".conditions li") == 5);
  CHECK_HAS(browser.text(".conditions"), "Two equal groups Holds");
  CHECK_HAS(browser.text(".conditions"), "Every switch pair joined Fails");
  CHECK(browser.text("#fabric h3") == "Switch to switch Host by rail");
  CHECK(browser.count("#fabric figure:first-child .mark") == 1);
  CHECK(browser.count("#fabric figure:last-child .mark.is-miscabled") == 2);
  browser.click("#racks [value=faulty]");
  CHECK(browser.text("#racks .is-miscabled > a > .name") == "leaf001 gpu0001");
  CHECK(browser.text("#trend td .badge") == "Fail Pass");
  CHECK(browser.value("performance.getEntriesByType('resource').length") == "0");
}

void check_filters_and_search(const Browser& browser) {
  CHECK(browser.count("#cables tbody tr") == 3);
  browser.click(".tile.is-missing");
  CHECK(browser.text("#cables tbody") == "Missing leaf001:swp5 leaf002:swp5");
  browser.click("#cables [value=ok]");
  browser.click("#cables .more button");
  CHECK(browser.count("#cables tbody tr") == 30);

  for (const auto& [query, cables] :
       std::vector<std::pair<std::string, size_t>>{{"LEAF003", 8},
                                                   {"leaf003:swp2", 1},
                                                   {"GPU 9", 2},
                                                   {"gpu0002 leaf001", 2},
                                                   {"rack N1", 15},
                                                   {"u7p1", 2},
                                                   {"nothing", 0}}) {
    browser.value("document.getElementById('search').value = ''");
    browser.type("#search", query);
    browser.await("#results h2", "Search: " + query);
    CHECK_MESSAGE(browser.count("#results tbody tr") == cables, query);
  }
  browser.click("#sections a");
}

void check_following_a_repair(const Browser& browser) {
  browser.click("#work option[value=R1]");
  REQUIRE(browser.count("#work .task") == 1);
  browser.click("#work .actions a");
  browser.await("#detail .socket.touched text", "gpu0p0 gpu1p0");
  CHECK(browser.count("#detail .arrow.swap .head") == 2);
  browser.click("#detail .step input");
  CHECK(browser.count("#work .step :checked") == 1);
  browser.click("#detail .socket.touched");
  browser.await("#detail-title", "gpu0001:gpu0p0 to leaf001:swp1");
  CHECK_HAS(browser.text("#detail .end:first-child"), "Linked to leaf003:swp1");
  CHECK_HAS(browser.text("#detail .end:last-child"), "System name gpu0001");
  CHECK_HAS(browser.text("#detail .end:last-child"), "Port match gpu1p0: by the");
  browser.back();
  browser.await("#detail-title", "Repair");
  browser.click("#detail-close");
}

void check_keyboard(const Browser& browser) {
  browser.type("#fabric .grid", "n");
  CHECK(browser.text(".readout") == "leaf001:swp5 to leaf002:swp5: missing");
  browser.type("#fabric .grid", kEnterKey);
  browser.await("#detail", "It lists no neighbour on this port.");
  browser.type("#detail-close", kEscapeKey);
  CHECK(browser.value("document.activeElement.matches('.grid')") == "true");
}

void check_phone_and_paper(const Browser& browser, const std::string& url) {
  browser.use_screen(360, 740, true);
  browser.open("about:blank");
  browser.open(url + "#device=leaf001");
  browser.await("#detail .faceplate .title", "leaf001");
  CHECK(browser.count("#work .step :checked") == 1);
  CHECK(browser.value("getComputedStyle(document.body).colorScheme") == "dark");
  for (const char* holder : {"html", "#detail"}) {
    CHECK(browser.value(fmt::format(
              "((e) => e.scrollWidth > e.clientWidth)(document.querySelector('{}'))", holder)) ==
          "false");
  }
  browser.click("#detail-close");
  browser.print();
  browser.use_screen(1280, 900);
}

void check_names_stay_text(const Browser& browser) {
  const PageFolder folder;
  folder.write("list.csv", fmt::format("a_device,a_port,b_device,b_port,label\n"
                                       "one,eth1,far,eth1,{}\none,eth2,two,eth2,C-17\n",
                                       kMarkup));
  folder.write("<b>.yaml", "cables: list.csv\ndevices: devices.csv\n");
  folder.write("devices.csv", "name,rack\none,<i>&amp;\n");
  REQUIRE(folder.zaudit({"simulate", "--plan", "<b>.yaml", "--output", "out"}).succeeded());
  folder.write("out/one.json",
               with_first_replaced(folder.read("out/one.json"), "\"far",
                                   fmt::format(R"("{}\u001b[2J\u202e\"\\)", kMarkup)));
  remove(folder / "out/far.json");
  folder.write("out/one/ports.json", R"([{"ifindex": 2, "ifname": "eth1", "mtu": 9000,
      "flags": ["UP", "LOWER_UP"], "operstate": "UP", "link_type": "ether"}])");
  REQUIRE(folder.zaudit({"import", "out"}).succeeded());
  browser.open(folder.write_page("<b>.yaml", "names.html"));
  browser.await("#cables tbody [data-column=Label]", kMarkup);
  CHECK(browser.value("document.title").starts_with("<b>.yaml: "));
  CHECK(browser.text("#fabric h3") == "Links");
  browser.click("#cables tbody a");
  browser.await("#detail .end", fmt::format(R"(System name {}\x1b[2J\xe2\x80\xae"\)", kMarkup));
  CHECK_HAS(browser.text("#detail .end"), "Port table Link Up Configured Enabled MTU 9000");
  browser.click("#detail .end dd a");
  browser.await("#detail-title", "Rack <i>&amp;");
  browser.click("#detail-close");
  browser.type("#search", "c-17");
  browser.await("#results tbody", "OK one:eth2 two:eth2 C-17");
  CHECK(browser.count("img, i") == 0);
  CHECK(folder.read("names.html").find("<img") == std::string::npos);
}

// One case, since starting Chromium takes longer than all that is done in it.
TEST_CASE("the page in Chromium") {
  if (!browser_available()) return;
  const PageFolder folder;
  const std::string url = faulty_zcube_page(folder);
  const Browser browser;
  browser.open(url);
  check_overview(browser);
  check_filters_and_search(browser);
  check_following_a_repair(browser);
  check_keyboard(browser);
  check_phone_and_paper(browser, url);
  check_names_stay_text(browser);

  browser.open("file://" + (folder / "pass.html").string());
  browser.await("#verdict .banner", "Pass 48 of 48 cables proven right.");
  CHECK(browser.count("#work, #fabric .mark") == 0);

  folder.write("clos.yaml", "clos: {gpus: 32, radix: 16, planes: 2}\n");
  folder.import_as_planned("clos.yaml");
  browser.open(folder.write_page("clos.yaml", "clos.html"));
  browser.await("#fabric h3", "Switch to switch, plane 1 Switch to switch, plane 2 Host by rail");
  CHECK(browser.errors() == "");
}

TEST_CASE("a reader without scripts gets the verdict and the work order") {
  const PageFolder folder;
  faulty_zcube_page(folder);
  CHECK_HAS(folder.read("fail.html"), "48 cables planned: 45 ok, 2 miscabled, 1 missing");
  CHECK_HAS(folder.read("fail.html"), "<h2>Work order</h2>\n<ol>\n<li>");
}

TEST_CASE("the page of 4,096 GPUs is under 1.5 MB") {
  const PageFolder folder;
  folder.write("plan.yaml", "zcube: {gpus: 4096, gpus_per_switch: 64}\n");
  folder.import_as_planned("plan.yaml", {"--faults", "100"});
  folder.write_page("plan.yaml", "page.html");
  CHECK(file_size(folder / "page.html") < 1'500'000);
}

TEST_CASE("the demo writes the page") {
  const Scratch folder;
  CHECK_HAS(folder.zaudit({"demo"}).err, "Open zaudit-demo.html");
  CHECK_HAS(folder.read("zaudit-demo.html"), "<h1>Verdict: fail</h1>");
}

}  // namespace
}  // namespace zaudit::testing
