#include <fmt/format.h>

#include "base/strings.h"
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
    const ProcessResult run = zaudit({"check", "--plan", plan, "--format", "html", "--output", name,
                                      "--url", "https://audit.example"});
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

void close_panel(const Browser& browser) {
  browser.click("#detail-close");
  browser.await_true("!location.hash.includes('=')");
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
  CHECK(browser.text("#cables tbody") == "Missing leaf001:swp5 cage 5 leaf002:swp5 cage 5");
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
                                                   {"gpu9", 2},
                                                   {"leaf3", 8},
                                                   {"#5 200G", 1},
                                                   {"to leaf001:swp2 (N1 U40)", 1},
                                                   {"N1 U40", 8},
                                                   {"gpu0002 leaf0x1", 0},
                                                   {"nothing", 0}}) {
    search_for(browser, query);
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
  close_panel(browser);
  browser.back();
  CHECK(browser.count("#detail[open]") == 0);
}

void check_keyboard(const Browser& browser) {
  browser.type("#fabric .grid", "n");
  CHECK(browser.text(".readout") == "leaf001:swp5 to leaf002:swp5: missing");
  browser.type("#fabric .grid", kEnterKey);
  browser.await("#detail", "It lists no neighbour on this port.");
  CHECK(browser.value("location.hash") == "#device=leaf001&port=swp5");
  browser.type("#detail-close", kEscapeKey);
  browser.await_true("document.activeElement.matches('.grid')");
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
  close_panel(browser);

  // The button is put where the step's text will lie in the panel.
  browser.click("#work option[value=N1]");
  browser.click("#work .actions a");
  browser.await("#detail .step", "leaf001");
  const std::string top =
      browser.value("document.querySelector('#detail .step').getBoundingClientRect().y");
  close_panel(browser);
  browser.value(fmt::format(
      "scrollBy(0, document.querySelector('#work .actions a').getBoundingClientRect().y - {})",
      top));
  browser.double_tap("#work .actions a");
  browser.await("#detail .step", "leaf001");
  CHECK(browser.count("#detail .step :checked") == 0);
  close_panel(browser);

  const Printout sheet = read_printout("saved-rack-sheet", browser.print());
  CHECK(sheet.text.starts_with("Rack N1: 1 repair Plan plan.yaml Snapshot 2"));
  CHECK(sheet.codes == std::vector<std::string>{"https://audit.example/#rack=N1"});
  browser.click("#work option[value='']");
  CHECK_HAS(read_printout("report", browser.print()).text, "45 of 48 cables proven right.");
  browser.use_screen(1280, 900);
}

/// A thousand GPUs on a phone, with long names, SONiC's ports and four legs to a cage.
void check_a_large_hall(const Browser& browser) {
  const PageFolder folder;
  folder.write("plan.yaml", R"(zcube: {gpus: 1024, gpus_per_switch: 32}
hosts: {name: "hall2-gpu{host:04}.compute.example.com"}
switches: {name: "leaf{switch:03}", platform: sonic, gpu_ports: {cages: "1-8", breakout: 4},
           fabric_ports: {cages: "9-16", breakout: 4}}
)");
  std::string list = folder.zaudit({"plan", "export", "plan.yaml", "--format", "csv"}).out;
  // Their marks lie close together on the rail grid.
  list = with_first_replaced(list, "0005.compute.example.com,gpu0p0",
                             "0005.compute.example.com,gpu9p0");
  list = with_first_replaced(list, "0007.compute.example.com,gpu0p0",
                             "0007.compute.example.com,gpu9p0");
  folder.write("wired.csv", list);
  folder.import_as_planned("wired.csv");
  browser.use_screen(390, 844);
  browser.open(folder.write_page("plan.yaml", "large.html"));
  browser.await("#fabric figure:last-child text", "gpu0001");

  search_for(browser, "GPU 1,024");
  CHECK(browser.count("#results tbody tr") == 2);
  search_for(browser, "leaf001 cage 2, leg 3");
  CHECK_HAS(browser.text("#results tbody"), "leaf001:Ethernet12 cage 2, leg 3");
  CHECK(browser.count("#results tbody tr") == 1);
  search_for(browser, "gpu0005:gpu9p0");
  CHECK_HAS(browser.text("#results .plug"),
            "It belongs in hall2-gpu0005.compute.example.com:gpu0p0");
  browser.photograph("search");
  browser.click("#sections a");

  browser.value(
      "document.querySelector('#fabric figure:last-child').scrollIntoView({block: 'center'})");
  browser.photograph("grid");
  const auto middle_of_mark = [&](int mark, const char* axis) {
    return *parse_decimal(browser.value(fmt::format(
        "((box) => box.{} + box.width / 2)(document.querySelectorAll('#fabric .grid .mark "
        "circle')[{}].getBoundingClientRect())",
        axis, mark)));
  };
  browser.tap(0.4 * middle_of_mark(0, "x") + 0.6 * middle_of_mark(1, "x"), middle_of_mark(1, "y"));
  browser.await("#detail-title", "gpu0007");

  browser.value("location.hash = 'device=leaf001'");
  browser.await("#detail .faceplate .cage", "cage 1 cage 2");
  CHECK_HAS(browser.text("#detail .socket text"), "1: Ethernet8 2: Ethernet10 3: Ethernet12");
  browser.photograph("faceplate");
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

/// The demo has a cleaning, with further steps for where that does not help.
void check_steps_count_as_in_the_text(const Browser& browser) {
  const Scratch folder;
  CHECK_HAS(folder.zaudit({"demo"}).out, "Work order: 7 repairs in 10 steps");
  browser.open("file://" + (folder / "zaudit-demo.html").string());
  browser.await("#verdict .banner", "10 steps to do.");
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
  browser.open(url);
  check_keyboard(browser);
  check_phone_and_paper(browser, url);
  check_a_large_hall(browser);
  check_names_stay_text(browser);
  check_steps_count_as_in_the_text(browser);

  browser.open("file://" + (folder / "pass.html").string());
  browser.await("#verdict .banner", "Pass 48 of 48 cables proven right.");
  CHECK(browser.count("#work, #fabric .mark") == 0);

  folder.write("clos.yaml", "clos: {gpus: 32, radix: 16, planes: 2}\n");
  folder.import_as_planned("clos.yaml");
  browser.open(folder.write_page("clos.yaml", "clos.html"));
  browser.await("#fabric h3", "Switch to switch, plane 1 Switch to switch, plane 2 Host by rail");
  CHECK(browser.errors() == "");
}

TEST_CASE("long names wrap on labels, and each QR code opens its cable or rack") {
  if (!browser_available()) return;
  const Scratch folder;
  const std::string host = "hall2-gpu0001.compute.example.com";
  folder.write("list.csv", fmt::format("a_device,a_port,b_device,b_port,a_rack\n"
                                       "{},enp24s0f0np0,leaf1,Ethernet1/1,Row A&B\n"
                                       "{},eth0,leaf1,Ethernet1/2,\n",
                                       host, std::string(200, 'x')));
  const Browser browser;
  const auto printed = [&](const std::string& name, std::vector<std::string> options) {
    options.insert(options.begin(), {"labels", "--plan", "list.csv", "--output", name + ".html",
                                     "--url", "https://me:secret@audit.example:8443"});
    const ProcessResult run = folder.zaudit(options);
    CHECK_HAS(run.err, "leave out the login");
    browser.open("file://" + (folder / (name + ".html")).string());
    return read_printout(name, browser.print());
  };
  const std::string server = "https://audit.example:8443/#";
  for (const char* paper : {"letter", "a4"}) {
    const Printout labels = printed(paper, {"--paper", paper});
    REQUIRE(labels.codes.size() >= 3);
    CHECK(labels.codes[0] == server + "device=" + host + "&port=enp24s0f0np0");
    CHECK(labels.codes[1] == server + "device=leaf1&port=Ethernet1%2F1");
    CHECK(browser.value(R"([...document.querySelectorAll('p > :not(svg)')].every((line) => {
      const range = document.createRange();
      range.selectNodeContents(line);
      const [text, label, code] = [range, line.parentNode, line.parentNode.lastChild].map((e) => e.getBoundingClientRect());
      return text.top >= label.top && text.bottom <= label.bottom && text.right <= code.left;
    }))") == "true");
  }
  CHECK(browser.value("document.querySelector('p').style.fontSize") == "");
  CHECK(printed("pull", {"--pull-list", "--rack", "Row A&B"}).codes ==
        std::vector{server + "rack=Row%20A%26B"});
  CHECK_HAS(folder.zaudit({"labels", "--plan", "list.csv", "--url", "audit:8443"}).err,
            "--url: expected the address of `zaudit serve`");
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
