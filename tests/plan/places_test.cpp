#include <fmt/format.h>

#include "tests/plan/plans.h"

// Ports that several columns name, and rows that are no network cable.
namespace zaudit::testing {
namespace {

using ListCases = std::vector<std::pair<std::string, std::string>>;

void check_listed_cables(const ListCases& cases) {
  for (const auto& [text, cables] : cases) {
    INFO(text);
    CHECK(joined(cables_of(list_plan("c.csv", text))) == cables);
  }
}

std::string templated_cables(const std::string& columns, const std::string& text) {
  return joined(cables_of(yaml_plan("cables: c.csv\ncolumns: " + columns, {{"c.csv", text}})));
}

}  // namespace

TEST_CASE("a tray, slot, module or card is part of a numbered port's name") {
  const std::string two = "h1:1/5 - h2:2/5; h1:3/5 - h2:4/5";
  const std::string rows = "\nh1,1,5,h2,2,5\nh1,3,5,h2,4,5\n";
  check_listed_cables(
      {{"Source,,,Destination,,\nHostname,Tray,Port,Hostname,Tray,Port" + rows, two},
       {"Hostname,Card,Port,Hostname,Card,Port" + rows, two},
       {"A-Node,A-Module,A-Port,Z-Node,Z-Module,Z-Port" + rows, two},
       {"Device,Line Card #,Port,Peer Device,Peer Line Card,Peer Port" + rows, two},
       {"src_device,src_slot,src_port,dst_device,dst_slot,dst_port" + rows, two},
       {"本端设备,本端槽位,本端端口,对端设备,对端槽位,对端端口" + rows, two},
       {"A Device,A Compute Tray,A Port,Z Device,Z Blade Slot,Z Port" + rows, two},
       {"A Device,A Adapter,A Port,Z Device,Z Board,Z Port" + rows, two},
       {"Host,Tray,Port,Host,Tray,Port\nh1,1.0,5.0,h2,2.0,5\nh1,3.0,5.0,h2,4.0,5", two},
       {"From,From Port,From Slot,To,To Port,To Slot\nh1,5,1,h2,5,2\nh1,5,3,h2,5,4", two},
       {"Source,Rack,Slot,Port,Destination,Rack,Port\nh1,r7,onboard,1,s1,r7,11\n"
        "h1,r7,riser2,1,s2,r7,11\nh1,r7,-,2,s3,r7,11",
        "h1:2 - s3:11; h1:onboard/1 - s1:11; h1:riser2/1 - s2:11"},
       {"Switch,Slot,Card,Port,Server,NIC\ns1,1,2,3,h1,eth0", "h1:eth0 - s1:1/2/3"},
       {"Switch,Slot,Port,Server,NIC\ns1,1,1,h1,eth0\n,,2,h2,eth0\n,2,1,h3,eth0",
        "h1:eth0 - s1:1/1; h2:eth0 - s1:1/2; h3:eth0 - s1:2/1"}});
}

TEST_CASE("a port with a name of its own takes its slot only where the name is not enough") {
  const std::string header = "Server,Slot,NIC,Switch,Switch Port\n";
  check_listed_cables(
      {{header + "h1,3,ens3f0,s1,swp1\nh1,4,ens4f0,s1,swp2",
        "h1:ens3f0 - s1:swp1; h1:ens4f0 - s1:swp2"},
       {header + "h1,1,eth0,s1,swp1\nh1,1,eth1,s1,swp2\nh1,2,eth0,s1,swp3\nh2,1,eth0,s1,swp4",
        "h1:1/eth0 - s1:swp1; h1:1/eth1 - s1:swp2; h1:2/eth0 - s1:swp3; h2:eth0 - s1:swp4"},
       {"A,A Slot,A Port,B,B Slot,B Port\nh1,1,eth0,h1,2,eth0", "h1:1/eth0 - h1:2/eth0"},
       {"a_device,a_port,b_device,b_port,Notes,Tray\nh1,1,s1,2,,T7", "h1:1 - s1:2"}});
  const Plan optics = list_plan("c.csv", "A-Node,A-Module,A-Port,Z-Node,Z-Port\nh1,DR4,1,s1,2");
  CHECK(joined(cables_of(optics)) == "h1:1 - s1:2");
  CHECK(optics.cables[0].notes->module_parts[0] == "DR4");
}

TEST_CASE("a template joins columns in any other way") {
  CHECK(templated_cables(R"({a_port: "Ethernet{Slot}/{Port}", b_port: "{Port}"})",
                         "Device,Slot,Port,Device,Slot,Port\ns1,1,5,h1,3,p0\ns1,,6,h2,3,p0") ==
        "h1:p0 - s1:Ethernet1/5; h2:p0 - s1:Ethernet6");
  CHECK(templated_cables(R"({a_port: "swp{Port}s{Lane}", b_device: "{Rack}-{Server}"})",
                         "Switch,Port,Lane,Rack,Server,NIC\ns1,1,0,r1,h,e0\ns1,1,1,r2,h,e0\n"
                         "s1,2,,r3,h,e0") ==
        "r1-h:e0 - s1:swp1s0; r2-h:e0 - s1:swp1s1; r3-h:e0 - s1:swp2");
  const std::string table = "Switch,Slot,Port,Server,NIC\ns1,1,,h1,e0";
  CHECK_HAS(error_of([&] { templated_cables(R"({a_port: "{Slot}/{Port}"})", table); }),
            "lacks the first port");
  CHECK_HAS(error_of([&] { templated_cables(R"({a_port: "{Bay}/{Port}"})", table); }),
            "found no column for a_port");
  CHECK_HAS(error_of([&] { templated_cables("{a_port: {Port}}", table); }), "needs quotes");
}

TEST_CASE("rows that differ in a place that is not read are never one cable") {
  for (const std::string column : {"Hall", "Source Shelf", "Lane", "Z-Chassis", "Location"}) {
    const std::string text =
        fmt::format("a_device,a_port,b_device,b_port,{}\nh1,1,s1,1,x\nh1,1,s1,1,y\n", column);
    CHECK(joined(lint_of("c.csv", text)) == "row 3: column-not-read");
    CHECK_HAS(error_of([&] { list_plan("c.csv", text); }),
              "differ in the column \"" + column + "\" (\"y\" here, \"x\" there)");
  }
  const std::string halls = "A Hall,A Node,A Port,Z Hall,Z Node,Z Port\nx,h1,1,y,s1,1\n";
  CHECK(joined(lint_of("c.csv", halls + "y,s1,1,x,h1,1")) == "");
  CHECK(joined(lint_of("c.csv", halls + "y,s1,1,w,h1,1")) == "row 3: column-not-read");
  CHECK(joined(lint_of("c.csv", halls + ",h1,1,y,s1,1")) == "row 3: listed-twice");
  CHECK_HAS(error_of([&] { list_plan("c.csv", halls + "w,h1,1,y,s1,2"); }), "column \"A Hall\"");
  CHECK_HAS(error_of([] {
              list_plan("c.csv", "a_rack,a_device,a_port,b_device,b_port\nr1,h,1,s,1\nr2,h,1,s,1");
            }),
            "differ in the rack of h");
  CHECK(joined(lint_of("c.csv", "Row,a_device,a_port,b_device,b_port\n1,h,1,s,1\n2,h,1,s,1")) ==
        "row 3: listed-twice");
}

TEST_CASE("any column between a device and its port keeps two rows apart, but a remark") {
  const std::string rows = ",A Port,Z Device,Z Einschub,Z Port\nh1,1,1,s1,x,1\n";
  const std::string list = "A Device,A Drawer" + rows;
  CHECK(joined(lint_of("c.csv", list + "h1,2,1,s1,x,1")) == "row 3: column-not-read");
  CHECK_HAS(error_of([&] { list_plan("c.csv", list + "h1,1,1,s1,y,1"); }), "\"Z Einschub\"");
  CHECK_HAS(error_of([&] { list_plan("c.csv", list + "h1,2,1,s1,x,2"); }), "\"A Drawer\"");
  CHECK(joined(lint_of("c.csv", list + "h1,1,1,s1,x,1")) == "row 3: listed-twice");
  CHECK(joined(lint_of("c.csv", list + "s1,7,1,h1,z,1")) == "");
  CHECK(joined(lint_of("c.csv", "A Device,A Notes" + rows + "h1,2,1,s1,x,1")) ==
        "row 3: listed-twice");
}

TEST_CASE("a cord is also told by a column headed Cable, and in Chinese") {
  check_listed_cables(
      {{"From,Port,To,Port,Cable\nh1,e0,s1,p1,DAC\nh1,1,pdu1,8,Power\ns1,aux,c1,4,Serial DCE",
        "h1:e0 - s1:p1"},
       {"From,Port,To,Port,Label\nh1,e0,s1,p1,USB-7", "h1:e0 - s1:p1"},
       {"本端设备,本端端口,对端设备,对端端口,线缆类型\nh1,e0,s1,p1,光纤\nh1,1,pdu1,8,电源线",
        "h1:e0 - s1:p1"}});
  for (const std::string heading : {"长度(米)", "线缆长度（m）"}) {
    const std::string list = "From,Port,To,Port," + heading + "\nh1,e0,s1,p1,long";
    CHECK(joined(lint_of("c.csv", list)) == "row 2: bad-length");
  }
}

TEST_CASE("a port with no peer is counted, and half a peer is an error") {
  const std::string avd =
      "Node Type,Node,Node Interface,Peer Type,Peer Node,Peer Interface,Node Interface Enabled\n"
      "l3leaf,l1,Ethernet1,spine,s1,Ethernet3,True\n";
  const std::string own = "a_device,a_port,b_device,b_port\nh1,eth0,s1,swp1\n";
  for (const auto& [text, found] :
       ListCases{{avd + "l3leaf,l1,Ethernet8,l3_interface,,,True\nl3leaf,l2,Ethernet9,,,,True",
                  "row 3: left-out"},
                 {avd + "l3leaf,l1,Ethernet8,unused,UNUSED,,False", "row 3: left-out"},
                 {avd + "l3leaf,l1,Ethernet1.40,spine,s1,Ethernet3.40,True", "row 3: left-out"},
                 {avd + "l3leaf,l1,Ethernet8,server,h1,,True", "row 3: half-cable"},
                 {avd + "l3leaf,l1,Ethernet8,server,,eth0,True", "cell E3: half-cable"},
                 {own + "s1,Vlan7,s1,Vlan7", "row 3: left-out"},
                 {own + "spare,,s1,swp2", "row 3: left-out"},
                 {own + ",,s1,swp2", "row 3: half-cable"}}) {
    INFO(text);
    CHECK(joined(lint_of("c.csv", text)) == found);
  }
}

TEST_CASE("power and console cords are left out") {
  const std::string start =
      "ID,Label,Device A,Termination A,Device B,Termination B,Status,Type\n"
      "1,,s1,swp1,s9,swp1,Connected,MMF (OM4)\n2,,";
  for (const std::string row :
       {"s1,A,pdu,3,Connected,Power", "s1,PSU1,pdu,Outlet 3,Connected,",
        "s1,Console,ts1,Port 7,Connected,CAT6", "s1,swp2,s9,swp2,Decommissioning,DAC"}) {
    CHECK(joined(lint_of("c.csv", start + row)) == "row 3: left-out");
    CHECK(list_plan("c.csv", start + row).cables.size() == 1);
  }
  CHECK(list_plan("c.csv", start + "s1,swp2,pdu,eth0,Connected,CAT6").cables.size() == 2);
}

TEST_CASE("a port such as P0.0 is not taken for a subinterface") {
  const std::string head = "a_device,a_port,b_device,b_port\n";
  CHECK(lint_of("c.csv", head + "s1,P0.0,pdu,3\ns1,P1.1,pdu,4\n").empty());
  CHECK(joined(lint_of("c.csv", head + "h1,p0.100,s1,swp1\n")) == "row 2: logical-port");
}

TEST_CASE("a planned cable may wait, unless all are planned or the plan requires them") {
  const auto waiting = [](const Plan& plan) {
    return std::ranges::count_if(plan.cables, &Cable::unlaid);
  };
  const std::string planned = "a_device,a_port,b_device,b_port,status\nh1,e0,s1,p1,Planned\n";
  const std::string mixed = planned + "h2,e0,s1,p2,connected\n";
  CHECK(waiting(list_plan("c.csv", mixed)) == 1);
  CHECK(joined(lint_of("c.csv", mixed)) == "row 2: planned-cables");
  CHECK(waiting(list_plan("c.csv", planned)) == 0);
  CHECK(waiting(yaml_plan("cables: {file: c.csv, planned: check}", {{"c.csv", mixed}})) == 0);
}

TEST_CASE("cables may be in several files, each read in its own way") {
  Files files = {{"a.csv", "a_device,a_port,b_device,b_port\nh1,e0,s1,p1\n"},
                 {"b.csv", "W,X,Y,Z\nh2,e0,s1,p2\n"},
                 {"c.dot", "graph { s1:p3 -- s2:p3; s1:p1 -- h1:e0 }"}};
  const std::string yaml =
      R"({"cables": ["a.csv", {"file": "b.csv", "columns": {"a_device": "W", "a_port": "X",
          "b_device": "Y", "b_port": "Z"}}, "c.dot"]})";
  const Plan plan = yaml_plan(yaml, files);
  CHECK(joined(cables_of(plan)) == "h1:e0 - s1:p1; h2:e0 - s1:p2; s1:p3 - s2:p3");
  CHECK(plan.table_columns.size() == 2);
  files["b.csv"] += "h3,e0,s1,p1\n";
  const std::string refusal = error_of([&] { yaml_plan(yaml, files); });
  CHECK_HAS(refusal, "b.csv: row 3: s1:p1 goes to h3:e0 here, and to h1:e0 in ");
  CHECK_HAS(refusal, "a.csv, row 2");
  files["b.csv"] = "W,X,Y,Z\n";
  CHECK_HAS(error_of([&] { yaml_plan(yaml, files); }), "b.csv: it lists no cables");
}

TEST_CASE("the columns that were used, and those that were not, are known") {
  const Plan plan = list_plan("c.csv", "Switch,Slot,Port,Server,NIC,Colour\ns1,1,2,h1,e0,red");
  const TableColumns& table = plan.table_columns.at(0);
  CHECK(table.used.at(1) == std::pair<std::string, std::string>("a_port", "Slot (B) + Port (C)"));
  CHECK(joined(table.unused) == "Colour (F)");
}

TEST_CASE("assets, terminations, DNS names and plural headings are read") {
  for (const std::string list :
       {"source_asset,source_port,destination_asset,destination_port\nh1,e0,s1,p1\n",
        ("termination_a_device,termination_a_name,termination_b_device,termination_b_name\n"
         "h1,e0,s1,p1\n"),
        "Device A,Termination A,Device B,Termination B\nh1,e0,s1,p1\n",
        "A-SIDE-DNS-NAME,A-PORT,Z-SIDE-DNS-NAME,Z-PORT\nh1,e0,s1,p1\n",
        "A FQDN,A Device,A Port,A Ports,Z Device,Z Device FQDN,Z Port\nx,h1,e0,8,s1,y,p1\n",
        "SourceDevice,SourcePorts,DestinationDevice,DestinationPorts\nh1,e0,s1,p1\n",
        "[Hall 2]\nHost|NIC|Switch|Port\n=====|===|======|====\nh1|e0|s1|p1\n"}) {
    CHECK(joined(cables_of(list_plan("cables.txt", list))) == "h1:e0 - s1:p1");
  }
}

TEST_CASE("one column may hold the hall, the cabinet and the unit") {
  const std::string list =
      "A-LOC:CAB:RU,A-SIDE-DNS-NAME,A-PORT,\"A-BREAKOUT\nSLOT:PORT\",Z-LOC:CAB:RU,"
      "Z-SIDE-DNS-NAME,Z-PORT,CABLE\ndh1:010:07,s1,swp1,1:1,r9,s2,swp1,MPO12-SMF\n";
  const Plan plan = list_plan("c.csv", list);
  CHECK(device_named(plan, "s1").rack == "dh1:010");
  CHECK(device_named(plan, "s1").unit == 7);
  CHECK(device_named(plan, "s2").rack == "r9");
  CHECK_FALSE(device_named(plan, "s2").unit);
  CHECK(plan.cables[0].notes->media == "MPO12-SMF");
  CHECK(plan.cables[0].notes->label == "");
  CHECK(joined(lint_of("c.csv", list + "dh1:010:07,s1,swp1,1:2,r9,s2,swp1,")) ==
        "row 3: column-not-read");
  const std::string legs = list + "dh1:010:07,s1,swp1,1:2,r9,s2,swp2,";
  CHECK_HAS(error_of([&] { list_plan("c.csv", legs); }), "{A-BREAKOUT SLOT:PORT}");
  CHECK(templated_cables("{a_port: '{A-PORT}/{A-BREAKOUT SLOT:PORT}'}", legs) ==
        "s1:swp1/1:1 - s2:swp1; s1:swp1/1:2 - s2:swp2");
}

TEST_CASE("a range of ports is not taken for one port in silence") {
  const std::string plural = "From,From Ports,To,To Ports\n";
  for (const std::string range : {"49-50", "swp1-4", "25.1-25.4", "Eth1/9-12"}) {
    const std::string list = plural + "s1," + range + ",s2,1";
    CHECK(joined(lint_of("c.csv", list)) == "cell B2: several-ports");
    CHECK_HAS(error_of([&] { list_plan("c.csv", list); }), "names several ports");
  }
  const std::string single = "From,From Port,To,To Port\n";
  CHECK(joined(lint_of("c.csv", single + "s1,Eth1/9-12,s2,1")) == "cell B2: several-ports");
  CHECK(joined(lint_of("c.csv", single + "s1,e1-2,s2,1-3\ns1,et-0/0/1,s2,nic-01")) == "");
  CHECK(joined(lint_of("c.csv", plural + "s1,et-0/0/1,s2,nic-01")) == "");
}

TEST_CASE("a misspelt role is a warning, and another kind of device is not") {
  const std::string header = "a_device,a_port,a_role,b_device,b_port\n";
  for (const std::string role : {"swtich", "swich", "hots", "storage sever", "spien", "lef"}) {
    CHECK(joined(lint_of("c.csv", header + "h,1," + role + ",s,1")) == "row 2: unknown-role");
  }
  for (const std::string role : {"pdu", "storage", "firewall", "network_port", "lab", "service"}) {
    CHECK(joined(lint_of("c.csv", header + "h,1," + role + ",s,1")) == "");
  }
  CHECK(joined(lint_of("p.yaml", "cables: c.csv\ndevices: d.csv",
                       {{"c.csv", header + "h,1,,s,1"}, {"d.csv", "name,role\ns,swtich"}})) ==
        "cell B2: unknown-role");
}

}  // namespace zaudit::testing
