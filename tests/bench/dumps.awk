# Reads "DEVICE PORT PEER PEER_PORT", grouped by device, and writes a file for each device in one
# format: keyvalue, plain or xml as lldpd prints them, or ports as `ip -j -s -s link` does.
function finish() {
  if (file == "") return
  if (format == "xml") print "</lldp>" > file
  if (format == "ports") print "]" > file
  close(file)
}

function mac(number) {
  return sprintf("02:00:00:%02x:%02x:%02x", int(number / 65536), int(number / 256) % 256, number % 256)
}

BEGIN { rule = "-------------------------------------------------------------------------------" }

$1 != device {
  finish()
  device = $1
  file = folder "/" device (format == "ports" ? ".ports.json" : format == "xml" ? ".xml" : ".txt")
  rows = 0
  if (format == "xml") print "<?xml version=\"1.0\"?>\n<lldp label=\"LLDP neighbors\">" > file
  if (format == "plain") print rule "\nLLDP neighbors:\n" rule > file
}

!($3 in chassis) { chassis[$3] = mac(++peers) }

format == "keyvalue" {
  p = "lldp." $2 "."
  print p "via=LLDP\n" p "rid=1\n" p "age=0 day, 02:00:00\n" p "chassis.mac=" chassis[$3] "\n" \
    p "chassis.name=" $3 "\n" p "port.ifname=" $4 "\n" p "port.ttl=120" > file
}

format == "plain" {
  print "Interface:    " $2 ", via: LLDP, RID: 1, Time: 0 day, 02:00:00\n  Chassis:\n" \
    "    ChassisID:    mac " chassis[$3] "\n    SysName:      " $3 "\n  Port:\n" \
    "    PortID:       ifname " $4 "\n    TTL:          120\n" rule > file
}

format == "xml" {
  print "<interface name=\"" $2 "\" via=\"LLDP\" rid=\"1\"><chassis><id type=\"mac\">" chassis[$3] \
    "</id><name>" $3 "</name></chassis><port><id type=\"ifname\">" $4 \
    "</id><ttl>120</ttl></port></interface>" > file
}

format == "ports" {
  printf "%s{\"ifindex\": %d, \"ifname\": \"%s\", \"flags\": [\"UP\", \"LOWER_UP\"], \"mtu\": 9216, " \
    "\"address\": \"%s\", \"stats64\": {\"rx\": {\"bytes\": %.0f, \"crc_errors\": 0}, " \
    "\"tx\": {\"bytes\": %.0f, \"carrier_changes\": 2}}}\n", rows ? "," : "[", rows + 2, $2,
    mac(8388608 + NR), night * 1e15 + NR, night * 1e15 - NR > file
}

{ ++rows }

END { finish() }
