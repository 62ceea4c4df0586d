#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "audit/report/check/json_parts.h"
#include "audit/simulate/simulation.h"
#include "base/strings.h"
#include "io/json_output.h"

namespace zaudit {
namespace {

/// The counts that `check` must give, under its names.
std::vector<std::pair<std::string_view, size_t>> true_counts(const Simulation& simulation) {
  const size_t planned = simulation.wiring.plan().cables.size();
  std::array<size_t, enum_names(TrueState{}).size()> by_state{};
  for (CableId cable = 0; cable < planned; ++cable) {
    ++by_state[static_cast<size_t>(simulation.wiring.state(cable))];
  }
  for (const SimulatedFault& fault : simulation.faults) {
    by_state[static_cast<size_t>(TrueState::extra)] +=
        std::ranges::count(fault.cables, TrueState::extra, &AffectedCable::state);
  }
  std::vector<std::pair<std::string_view, size_t>> counts = {{"planned", planned}};
  for (size_t state = 0; state < by_state.size(); ++state) {
    counts.emplace_back(name_of(static_cast<TrueState>(state)), by_state[state]);
  }
  return counts;
}

Link affected_link(const Wiring& wiring, const AffectedCable& cable) {
  return {wiring.endpoint(cable.ends[0]), wiring.endpoint(cable.ends[1])};
}

Json affected_cable_json(const Wiring& wiring, const AffectedCable& cable) {
  Json json;
  json["cable"] = link_json(affected_link(wiring, cable));
  json["state"] = name_of(cable.state);
  return json;
}

}  // namespace

void write_faults_text(const Simulation& simulation, std::ostream& out) {
  constexpr size_t kMostCablesShown = 8;
  std::vector<std::string> counts;
  for (const auto& [state, count] : true_counts(simulation)) {
    if (count > 0) counts.push_back(fmt::format("{} {}", with_commas(count), state));
  }
  out << fmt::format("{} from seed {}. Cables: {}\n", count_of(simulation.faults.size(), "fault"),
                     simulation.seed, fmt::join(counts, ", "));
  size_t number = 0;
  for (const SimulatedFault& fault : simulation.faults) {
    out << fmt::format("\n{}. {}: {}\n", ++number, name_of(fault.kind), printable(fault.summary));
    const size_t shown = std::min(fault.cables.size(), kMostCablesShown);
    for (const AffectedCable& cable : std::span(fault.cables).first(shown)) {
      const Link link = affected_link(simulation.wiring, cable);
      out << fmt::format("   {:<10} {}\n", name_of(cable.state), printable(to_string(link)));
    }
    if (shown < fault.cables.size()) {
      out << fmt::format("   and {} more\n", with_commas(fault.cables.size() - shown));
    }
  }
}

// Cable by cable, since a shuffle lists every one.
void write_faults_json(const Simulation& simulation, std::ostream& out) {
  Json counts;
  for (const auto& [state, count] : true_counts(simulation)) counts[std::string(state)] = count;
  out << fmt::format("{{\n  \"version\": 1,\n  \"seed\": {},\n  \"cables\": {},\n  \"faults\": [",
                     simulation.seed, compact_json(counts));
  for (const SimulatedFault& fault : simulation.faults) {
    out << fmt::format("{}\n    {{\"kind\": \"{}\", \"summary\": {}, \"cables\": [",
                       &fault == simulation.faults.data() ? "" : ",", name_of(fault.kind),
                       compact_json(fault.summary));
    for (const AffectedCable& cable : fault.cables) {
      out << (&cable == fault.cables.data() ? "\n      " : ",\n      ")
          << compact_json(affected_cable_json(simulation.wiring, cable));
    }
    out << "\n    ]}";
  }
  out << "\n  ]\n}\n";
}

}  // namespace zaudit
