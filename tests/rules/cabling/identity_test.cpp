#include "tests/rules/cabling/scenario.h"
#include "tests/support/testing.h"

// Each kind of mismatch has a case for the false alarm, and one for the false pass.
namespace zaudit::testing {
namespace {

TEST_CASE("devices are identified by name") {
  const std::string plan = "cable h:p0 leaf1:swp1;";
  const std::string twins = "cable h:p0 leaf1.east:swp1; cable h:p1 leaf1.west:swp1;";
  const CablingCase cases[] = {
      {"a domain on the reported name", plan + "see h:p0 leaf1.dc.example.net:swp1", "pass: ok"},
      {"a domain on the planned name", "cable h:p0 leaf1.dc.net:swp1; see h:p0 leaf1:swp1",
       "pass: ok"},
      {"letter case", plan + "see h:p0 LEAF1:swp1", "pass: ok"},
      {"a longer label is another device", plan + "see h:p0 leaf10.dc.net:swp1", "fail: miscabled"},
      {"another domain is another device", "cable h:p0 leaf1.east:swp1; see h:p0 leaf1.west:swp1",
       "fail: miscabled"},
      {"dots inside names", twins + "see h:p0 leaf1.east.net:swp1; see h:p1 leaf1.west.net:swp1",
       "pass: ok ok"},
      {"and exchanged", twins + "see h:p1 leaf1.east.net:swp1; see h:p0 leaf1.west.net:swp1",
       "fail: miscabled miscabled"},
      {"an old entry beside a name that could be another device's",
       twins + "see h:p0 leaf1.east:swp1 chassis=02:00:00:00:00:0a; see h:p1 leaf1.west:swp1;"
               "see h:p0 leaf1:swp1 chassis=02:00:00:00:00:0b",
       "incomplete: unverified ok | not-collected"},
      {"an old entry beside another port of the same agent",
       plan + "see h:p0 leaf1 id=501 desc=swp1 chassis=02:00:00:00:00:0a;"
              "see h:p0 leaf1 id=502 chassis=02:00:00:00:00:0a",
       "incomplete: unverified | not-collected"},
      {"a shared first label", twins + "see h:p0 leaf1:swp1; see h:p1 leaf1:swp1",
       "incomplete: unverified unverified | not-collected not-collected",
       "could be leaf1.east, leaf1.west"},
      {"settled by chassis ID",
       twins + "device leaf1.east mac=02:00:00:00:00:01; device leaf1.west mac=02:00:00:00:00:02;"
               "see h:p0 leaf1:swp1 chassis=02:00:00:00:00:01; see h:p1 leaf1:swp1 "
               "chassis=02:00:00:00:00:02",
       "pass: ok ok"},
      {"and shown to be exchanged",
       twins + "device leaf1.east mac=02:00:00:00:00:02; device leaf1.west mac=02:00:00:00:00:01;"
               "see h:p0 leaf1:swp1 chassis=02:00:00:00:00:01; see h:p1 leaf1:swp1 "
               "chassis=02:00:00:00:00:02",
       "fail: miscabled miscabled"},
      {"two neighbours fit one planned name",
       plan + "cable h:p1 leaf1:swp2; see h:p0 leaf1.east:swp1 chassis=02:00:00:00:00:01;"
              "see h:p1 leaf1.west:swp2 chassis=02:00:00:00:00:02",
       "incomplete: unverified unverified | not-collected"},
      {"a serial", plan + "see h:p0 leaf1(FDO1234X):swp1", "pass: ok"},
      {"a serial on another name", plan + "see h:p0 leaf2(FDO1234X):swp1", "fail: miscabled"},
      {"a cut name that picks one",
       "cable h:p0 dc1-row7-leaf-a:swp1; see h:p0 dc1-row7-lea:swp1 cut", "pass: ok"},
      {"a cut name that fits two",
       "cable h:p0 dc1-leaf-a:swp1; cable g:p0 dc1-leaf-b:swp1; see h:p0 dc1-leaf:swp1 cut; see "
       "dc1-leaf-b:swp1 g:p0",
       "incomplete: unverified ok | not-collected"},
      {"a name that is not cut is no prefix", "cable h:p0 leaf12:swp1; see h:p0 leaf1:swp1",
       "fail: miscabled"},
      {"an alias", plan + "device leaf1 alias=sw-a17; see h:p0 sw-a17.dc.net:swp1", "pass: ok"},
      {"a rewrite", plan + "rename dc1-(leaf\\d+)-mgmt \\1; see h:p0 dc1-leaf1-mgmt:swp1",
       "pass: ok"},
      {"a rewrite keeps its numbers",
       plan + "rename dc1-(leaf\\d+)-mgmt \\1; see h:p0 dc1-leaf2-mgmt:swp1", "fail: miscabled"},
      {"a file named with the domain", plan + "see leaf1.dc.net:swp1 h:p0", "pass: ok"},
      {"a file that fits two devices", twins + "see leaf1:swp1 h:p0",
       "incomplete: unverified unverified | not-collected not-collected not-collected "
       "unplanned-output"},
      {"a shared management address",
       plan + "cable h:p1 leaf1:swp2; see h:p0 leaf1:swp1 address=10.0.0.1 chassis=10.0.0.1;"
              "see h:p1 sonic:swp2 address=10.0.0.1 chassis=10.0.0.1",
       "incomplete: ok unverified | not-collected"},
  };
  for (const CablingCase& row : cases) check_cabling_case(row);
}

TEST_CASE("a factory name identifies nothing") {
  const std::string plan = "cable h:p0 s:swp1;";
  const std::string two =
      plan + "cable g:p0 s:swp2; device h mac=02:00:00:00:00:0a; device g mac=02:00:00:00:00:0b;";
  const std::string dump =
      "port h:p0 up mac=02:00:00:00:00:a0; port h:p1 up mac=02:00:00:00:00:a1; cable h:p1 s:swp2;";
  const CablingCase cases[] = {
      {"alone", plan + "see s:swp1 localhost:p0", "incomplete: unverified | not-collected",
       "the name \"localhost\""},
      {"a NIC's model", plan + "see s:swp1 name=ConnectX-7~Adapter id=02:00:00:00:00:01",
       "incomplete: unverified | not-collected"},
      {"the far end's view", plan + "see s:swp1 localhost:p0; see h:p0 s:swp1",
       "pass: ok | device-name", "h sends the name \"localhost\""},
      {"MACs in the plan",
       two + "see s:swp1 localhost:p0 chassis=02:00:00:00:00:0a; see s:swp2 localhost:p0 "
             "chassis=02:00:00:00:00:0b",
       "pass: ok ok | device-name device-name"},
      {"and exchanged",
       two + "see s:swp2 localhost:p0 chassis=02:00:00:00:00:0a; see s:swp1 localhost:p0 "
             "chassis=02:00:00:00:00:0b",
       "fail: miscabled miscabled | device-name device-name"},
      {"a dump ties the firmware's frames to ports",
       plan + dump + "see s:swp1 id=02:00:00:00:00:a0; see s:swp2 id=02:00:00:00:00:a1",
       "pass: ok ok | device-name"},
      {"and shows them crossed",
       plan + dump + "see s:swp2 id=02:00:00:00:00:a0; see s:swp1 id=02:00:00:00:00:a1",
       "fail: miscabled miscabled | device-name"},
      {"firmware and host both speak", plan + "see s:swp1 id=02:00:00:00:00:a0; see s:swp1 h:p0",
       "pass: ok"},
      {"and the host is the wrong one", plan + "see s:swp1 id=02:00:00:00:00:a0; see s:swp1 x:p0",
       "fail: miscabled"},
      {"both speak and the dump knows the MAC",
       plan + dump + "see s:swp1 id=02:00:00:00:00:a0; see s:swp1 h:p0; see s:swp2 h:p1",
       "pass: ok ok"},
      {"the host hears its own NIC",
       plan + "port h:p0 up mac=02:00:00:00:00:a0; see h:p0 id=02:00:00:00:00:a0; link h:p0 s:swp1",
       "pass: ok"},
  };
  for (const CablingCase& row : cases) check_cabling_case(row);
}

TEST_CASE("ports are identified by their platform's spellings, and then exactly") {
  const auto seen_as = [](const std::string& platform, const std::string& planned,
                          const std::string& sent) {
    return "device s platform=" + platform + "; cable h:p0 s:" + planned + "; see h:p0 s:" + sent +
           ";";
  };
  const std::string sonic = "port s:Ethernet0 alias=etp1; port s:Ethernet8 alias=etp2;";
  const CablingCase cases[] = {
      {"NX-OS", seen_as("nxos", "Ethernet1/47", "Eth1/47"), "pass: ok"},
      {"NX-OS, another port", seen_as("nxos", "Ethernet1/4", "Eth1/47"), "fail: miscabled"},
      {"EOS", seen_as("eos", "Ethernet1", "Et1"), "pass: ok"},
      {"Comware", seen_as("comware", "Ten-GigabitEthernet1/0/1", "XGE1/0/1"), "pass: ok"},
      {"Junos", seen_as("junos", "et-0/0/1", "et-0/0/1.0"), "pass: ok"},
      {"Junos, another port", seen_as("junos", "et-0/0/1", "et-0/0/10.0"), "fail: miscabled"},
      {"swp1 is not swp10", seen_as("cumulus", "swp1", "swp10"), "fail: miscabled"},
      {"the platform from its description",
       "cable h:p0 s:Ethernet1; see h:p0 s:et1 sysdesc=Arista~Networks~EOS", "pass: ok"},
      {"SONiC's alias", seen_as("sonic", "Ethernet0", "etp1") + sonic, "pass: ok"},
      {"SONiC's alias of another port", seen_as("sonic", "Ethernet0", "etp2") + sonic,
       "fail: miscabled"},
      {"no arithmetic without the table", seen_as("sonic", "Ethernet0", "etp1"),
       "incomplete: unverified | not-collected"},
      {"an alias that is another port's name",
       seen_as("sonic", "Ethernet8", "Ethernet8") +
           "port s:Ethernet8 alias=Ethernet2; port s:Ethernet56 alias=Ethernet8",
       "fail: miscabled"},
      {"a rewrite", "rename-port ib(\\d) p\\1; cable h:p0 s:swp1; see s:swp1 h:ib0", "pass: ok"},
      {"a rewrite keeps its numbers",
       "rename-port ib(\\d) p\\1; cable h:p0 s:swp1; see s:swp1 h:ib1", "fail: miscabled"},
      {"another scheme",
       "cable h:rail0 s:swp1; cable h:rail1 s:swp2; link h:enp24s0f0np0 s:swp1; link "
       "h:enp41s0f0np0 s:swp2",
       "incomplete: unverified unverified | port-naming",
       "h calls its ports enp24s0f0np0 and enp41s0f0np0, where the plan has rail0 and rail1"},
      {"another scheme, seen from the switch", "cable h:rail0 s:swp1; see s:swp1 h:enp24s0f0np0",
       "incomplete: unverified | not-collected port-naming"},
      {"the wrong device is wrong under any scheme",
       "cable h:rail0 s:swp1; cable g:rail0 s:swp2; see s:swp1 g:enp24s0; see s:swp2 h:enp24s0",
       "fail: miscabled miscabled | port-naming port-naming"},
  };
  for (const CablingCase& row : cases) check_cabling_case(row);
}

TEST_CASE("a port ID that is no name is looked up, and never guessed") {
  const std::string plan = "cable h:p0 s:swp1;";
  const std::string macs = "port h:p0 mac=02:00:00:00:00:a0; port h:p1 mac=02:00:00:00:00:a1;";
  const std::string junos =
      "device a platform=junos; device b platform=junos; cable a:xe-0/0/0 b:xe-0/0/1;";
  const CablingCase cases[] = {
      {"stock lldpd", plan + "see s:swp1 h.example.net:02:00:00:00:00:a0 subtype=mac desc=p0",
       "pass: ok"},
      {"stock lldpd on another planned port",
       plan + "cable h:p1 s:swp2; see s:swp1 h:02:00:00:00:00:a1 subtype=mac desc=p1",
       "fail: miscabled miscabled"},
      {"stock lldpd on a spare port", plan + "see h:p0 s:02:00:00:00:00:09 desc=swp9",
       "fail: miscabled", "goes to s:swp9"},
      {"a description that the whole port table lacks",
       plan + "see h:p0 s:02:00:00:00:00:09 desc=swp9; port s:swp1 up; ports s",
       "incomplete: unverified | not-collected"},
      {"a MAC in the port table", plan + macs + "see s:swp1 h:0200.0000.00a0", "pass: ok"},
      {"the ID outranks the description", plan + macs + "see s:swp1 h:02:00:00:00:00:a1 desc=p0",
       "fail: miscabled"},
      {"as does a name", plan + "see h:p0 s:swp2 desc=swp1", "fail: miscabled"},
      {"a description that names the far end", plan + "see h:p0 s:swp1 desc=to~h~p0", "pass: ok"},
      {"a MAC that two ports share",
       plan + "port h:p0 mac=02:00:00:00:00:a0; port h:p1 mac=02:00:00:00:00:a0; see s:swp1 "
              "h:02:00:00:00:00:a0",
       "incomplete: unverified | not-collected"},
      {"the right device is not enough", plan + "see s:swp1 h:02:00:00:00:00:a0 desc=uplink~to~s",
       "incomplete: unverified | not-collected", "cannot be placed"},
      {"an ifIndex", junos + "port b:xe-0/0/1 ifindex=514; see a:xe-0/0/0 b:514", "pass: ok"},
      {"another port's ifIndex", junos + "port b:xe-0/0/2 ifindex=514; see a:xe-0/0/0 b:514",
       "fail: miscabled"},
      {"numbers from both ends", junos + "see a:xe-0/0/0 b:514; see b:xe-0/0/1 a:512", "pass: ok"},
      {"numbers from both ends of the wrong cable",
       junos + "see a:xe-0/0/0 b:514; see b:xe-0/0/2 a:512", "fail: miscabled"},
      {"numbers on two parallel cables",
       junos + "cable a:xe-0/0/1 b:xe-0/0/2; see a:xe-0/0/0 b:514; see b:xe-0/0/1 a:512; see "
               "a:xe-0/0/1 b:515; see b:xe-0/0/2 a:513",
       "incomplete: unverified unverified"},
      {"a number and a partial table",
       junos + "see a:xe-0/0/0 b:514; see b:xe-0/0/1 a:512; table b partial",
       "incomplete: unverified | not-collected"},
  };
  for (const CablingCase& row : cases) check_cabling_case(row);
}

}  // namespace
}  // namespace zaudit::testing
