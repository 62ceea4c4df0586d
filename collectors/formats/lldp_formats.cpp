#include "collectors/formats/format.h"
#include "collectors/formats/lldpd/entry.h"

namespace zaudit {

std::vector<Format> lldp_formats() {
  return {
      {"lldpd-json", Syntax::json, is_lldpd_json, read_lldpd_json},
      {"lldpd-xml", Syntax::xml, is_lldpd_xml, read_lldpd_xml},
      {"lldpd-keyvalue", Syntax::text, is_lldpd_keyvalue, read_lldpd_keyvalue},
      {"lldpd-plain", Syntax::text, is_lldpd_plain, read_lldpd_plain},
  };
}

}  // namespace zaudit
