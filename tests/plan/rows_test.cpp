#include <sstream>

#include "io/table.h"
#include "tests/plan/plans.h"

// Which rows of a table are cables: none may be lost in silence, and none made up.
namespace zaudit::testing {
namespace {

const std::string kColumns = "a_device,a_port,b_device,b_port\n";
const std::string kFirstRow = "h1,eth0,s1,swp1\n";
const std::string kStart = kColumns + kFirstRow;

void check_lint(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, found] : cases) {
    INFO(text);
    CHECK(joined(lint_of("c.csv", text)) == found);
  }
}

}  // namespace

TEST_CASE("a CSV saved from merged cells gives the plan of the clean one") {
  const std::string header = "A-Rack,A-Node,A-Port,Z-Node,Z-Port\n";
  const Plan clean = list_plan("c.csv", header +
                                            "r1,h1,eth0,s1,swp1\nr1,h1,eth1,s1,swp2\n"
                                            "r1,h2,eth0,s1,swp3\nr1,h2,eth1,s2,swp1\n"
                                            "r2,h3,eth0,s2,swp2\n");
  for (const std::string rows :
       {"r1,h1,eth0,s1,swp1\n,,eth1,,swp2\n,h2,eth0,,swp3\n,,eth1,s2,swp1\nr2,h3,eth0,,swp2\n",
        "r1,h1,eth0,s1,swp1\n\u3003,\u3003,eth1,s1,swp2\nr1,h2,eth0,s1,swp3\n"
        "r1,\"\"\"\",eth1,s2,swp1\nr2,h3,eth0,s2,swp2\n"}) {
    const Plan plan = list_plan("c.csv", header + rows);
    CHECK(joined(cables_of(plan)) == joined(cables_of(clean)));
    CHECK(device_named(plan, "h2").rack == "r1");
    CHECK(device_named(plan, "h3").rack == "r2");
  }
}

TEST_CASE("a forgotten device is not taken for a merged cell") {
  const std::string merged = kStart + ",eth1,s2,swp1\n,eth2,s3,swp1\n";
  check_lint({{merged, "cell A3: merged-cells"},
              {kStart + ",eth1,s2,swp1\n", "cell A3: half-cable"},
              {kStart + "h1,eth1,s2,swp1\n,eth2,s3,swp1\n,eth3,s4,swp1\n",
               "row 4: half-cable; row 5: half-cable"},
              {kStart + "h1,eth1,s2,swp1\nh2,eth0,s3,swp1\nh2,eth1,s4,swp1\nh3,eth0,s5,swp1\n"
                        ",eth1,s6,swp1\nh4,eth0,s7,swp1\n,eth1,s8,swp1\n",
               "cell A7: half-cable; cell A9: half-cable"},
              {merged + ",eth0,s1,swp2\n", "cell A3: merged-cells; row 5: half-cable"},
              {merged + ",eth3,,\n", "cell A3: merged-cells; row 5: half-cable"},
              {merged + "TBD,eth3,s4,swp1\n,eth4,s5,swp1\n",
               "cell A3: merged-cells; row 5: half-cable; row 6: half-cable"},
              {merged + kColumns + ",eth3,s4,swp1\n", "cell A3: merged-cells; row 6: half-cable"}});
}

TEST_CASE("a cable outside the columns is an error") {
  for (const std::string& text :
       {"h2,eth0,s1,swp2\n" + kStart, kStart + ",,,,h2,eth0,s1,swp2\n",
        kStart + "h2; eth0; s1; swp2\n", kStart + "h2 eth0 s1 swp2\n",
        kColumns + "h1,eth0,s1,swp1,h2,eth0,s1,swp2\n",
        "note," + kColumns + "\"see,h2,eth0,s1,swp2\nrack 19\"," + kFirstRow}) {
    INFO(text);
    CHECK_HAS(error_of([&] { list_plan("c.csv", text); }),
              "h2:eth0 - s1:swp2 looks like a cable, but");
  }
  CHECK(joined(lint_of("p.yaml",
                       "cables: c.csv\ncolumns: {a_device: W, a_port: X, b_device: Y, b_port: Z}",
                       {{"c.csv", "W,X,Y,Z,W,X,Y,Z\nh1,eth0,s1,swp1,h2,eth0,s1,swp2\n"}})) ==
        "row 2: row-not-read");
  CHECK_HAS(error_of([] { list_plan("c.csv", "Host,Switch A,Port A,Switch B,Port B\nh,s,1,t,1"); }),
            "cell A1: \"Host\" and two switches could each be an end");
}

TEST_CASE("a pasted block is read by its own header") {
  const std::string both = "h1:eth0 - s1:swp1; h2:eth0 - s1:swp2";
  for (const std::string block : {"a_device,a_port,b_port,b_device\nh2,eth0,swp2,s1\n",
                                  "a_device,a_port,label,b_device,b_port\nh2,eth0,C7,s1,swp2\n",
                                  "Switch,Port,Server,NIC\ns1,swp2,h2,eth0\n"}) {
    CHECK(joined(cables_of(list_plan("c.csv", kStart + block))) == both);
  }
  const std::string with_speed = "a_device,a_port,b_device,b_port,speed\nh2,eth0,s1,swp2,400G\n";
  CHECK(list_plan("c.csv", kStart + with_speed).cables.at(1).speed_mbps == 400'000);
  CHECK(joined(cables_of(yaml_plan(
            "cables: c.csv\ncolumns: {a_device: W, a_port: X, b_device: Y, b_port: Z}",
            {{"c.csv", "W,X,Y,Z\n" + kFirstRow + "W,X,Z,Y\nh2,eth0,swp2,s1\n"}}))) == both);
}

TEST_CASE("a sheet that goes on without a header is an error, and a sheet of addresses is not") {
  const auto workbook = [](const std::vector<std::string>& row) {
    const auto first = [](const RowSink& add_row) { add_row({"h1", "eth0", "s1", "swp1"}); };
    std::ostringstream out;
    write_xlsx(out, {{"One", {"From", "From Port", "To", "To Port"}, first},
                     {"Two", row, [](const RowSink&) {}}});
    return out.str();
  };
  CHECK_HAS(error_of([&] { list_plan("c", workbook({"h2", "eth0", "s1", "swp2"})); }),
            "sheet Two, row 1: h2:eth0 - s1:swp2 looks like a cable");
  CHECK(list_plan("c", workbook({"h1", "eth0", "s1", "swp1", "10.0.0.0/31"})).cables.size() == 1);
  CHECK(list_plan("c", workbook({"s1", "eth0", "10.0.0.1", "vlan7"})).cables.size() == 1);
}

TEST_CASE("a label may start with #, and a cable that is commented out or undecided is told") {
  for (const std::string label : {"#A2", "# 2", "#2", "###"}) {
    CHECK(list_plan("c.csv", "label," + kColumns + label + "," + kFirstRow).cables.size() == 1);
  }
  check_lint({{kStart + "#h2,eth0,s1,swp2\n", "row 3: left-out"},
              {kStart + "# one, two, three, four\n", ""},
              {kStart + "TBD,TBD,TBD,TBD\n", "row 3: left-out"}});
}

TEST_CASE("a slip in a JSON list is given with its line") {
  for (const std::string second : {"]", "{\"a_device\": \"h2\" \"a_port\": 1}]", "{} {}]"}) {
    CHECK_HAS(error_of([&] { list_plan("c.json", "[{\"a_device\": \"h1\"},\n" + second); }),
              "c.json: it is not valid JSON: a comma is missing or in excess at line 2");
  }
}

TEST_CASE("a plan's keys in a JSON list are not passed over in silence") {
  CHECK(joined(lint_of("c.json", R"({"expect": [{"mtu": 9216}], "cables": [
      {"a_device": "h", "a_port": "e0", "b_device": "s", "b_port": "p1"}]})")) == ": left-out");
}

TEST_CASE("titles and footnotes are told from half cables") {
  for (const std::string row : {"Uplinks", "Rack 2", "Grand Total,2", "Notes:,all OM4",
                                "Prepared by,ops", "Source,,Destination,"}) {
    CHECK(list_plan("c.csv", kStart + row).cables.size() == 1);
  }
  for (const std::string row : {"h2", "h2,eth0", "beta,left", ",,,Ethernet 1/2", ",,Leaf 2,swp1"}) {
    check_lint({{kStart + row, "row 3: half-cable"}});
  }
  check_lint({{kColumns + "alpha,eth0,s1,swp1\nalpha", "row 3: half-cable"},
              {kStart + "h2,eth0,s1,46023", "cell D3: date-cell"},
              {kStart + "h2,eth0,s1,01.02.", "cell D3: date-cell"}});
}

}  // namespace zaudit::testing
