zaudit_library(collectors model io)
zaudit_link(zaudit_collectors libpcap pugixml netsnmp re2)
