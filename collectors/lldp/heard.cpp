#include "collectors/lldp/heard.h"

#include <fmt/format.h>

#include "collectors/lldp/frame.h"
#include "model/error.h"
#include "model/spelling.h"

namespace zaudit {

bool HeardNeighbors::hear(const Text& port, std::string_view lldpdu, Timestamp time) {
  Sighting sighting;
  try {
    sighting = decode_lldpdu(lldpdu);
  } catch (const Error& error) {
    if (malformed_++ == 0) {
      first_fault_ = fmt::format("the first{}{} because {}", port.empty() ? "" : ", on ",
                                 port.empty() ? "" : printable(port) + ",", error.what());
    }
    return false;
  }
  sighting.port = port;
  const std::tuple key(port, sighting.chassis_id, sighting.port_id);
  if (sighting.ttl == 0) {
    entries_.erase(key);
    return false;
  }
  entries_[key] = {std::move(sighting), time};
  return true;
}

std::vector<Sighting> HeardNeighbors::standing(Timestamp time) const {
  std::vector<Sighting> rows;
  for (const auto& [key, entry] : entries_) {
    if (time - entry.heard_at <= *entry.sighting.ttl) rows.push_back(entry.sighting);
  }
  return rows;
}

std::string HeardNeighbors::damage() const {
  if (malformed_ == 0) return {};
  return fmt::format("{} could not be read, {}", count_of(malformed_, "LLDP frame"), first_fault_);
}

}  // namespace zaudit
