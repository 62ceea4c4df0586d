#include "audit/simulate/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "audit/simulate/lldpd_printer.h"
#include "audit/simulate/port_tables.h"
#include "audit/simulate/topology_printer.h"
#include "audit/simulate/vendor_sheet.h"
#include "base/error.h"
#include "base/strings.h"
#include "collectors/parse/dump.h"
#include "io/file.h"
#include "model/plan/infiniband_marks.h"

namespace zaudit {
namespace {

/// Lists the files that a simulation wrote, one a line, so that the next may remove them.
constexpr std::string_view kSimulatedFilesList = ".simulated";

constexpr std::string_view kSimulatedTopologyFile = "ibnetdiscover.txt";
constexpr std::string_view kSimulatedReadingsFile = "infiniband-readings.json";
constexpr std::string_view kVendorSheetFile = "vendor-sheet.csv";

bool runs_lldpd(const Simulation& simulation, DeviceId id) {
  const Plan& plan = simulation.wiring.plan();
  const Device& device = plan.devices[id];
  if (simulation.first_day && device.role == Role::host) return false;
  return !device.absent &&
         (device.ports.empty() || count_infiniband_cables(plan, id) < device.ports.size());
}

bool is_plain_file_name(std::string_view name) {
  return !name.empty() && !name.starts_with('.') && !contains(name, "/") && printable(name) == name;
}

std::set<std::string> earlier_simulated_files(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  if (!std::filesystem::exists(folder / kSimulatedFilesList, ignored)) return names;
  const std::string list = read_file(folder / kSimulatedFilesList).bytes;
  for (const std::string_view name : split_lines(list)) {
    if (is_plain_file_name(name)) names.emplace(name);
  }
  return names;
}

void prepare_simulation_folder(const Simulation& simulation, const std::filesystem::path& folder) {
  const Plan& plan = simulation.wiring.plan();
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error(folder.string(), "", "cannot make this folder: " + error.message());
  const std::set<std::string> earlier = earlier_simulated_files(folder);
  std::vector<std::string> names;
  if (std::ranges::any_of(plan.cables, &Cable::infiniband)) {
    names.emplace_back(kSimulatedTopologyFile);
    if (simulation.sample != 0) names.emplace_back(kSimulatedReadingsFile);
  }
  if (simulation.first_day) names.emplace_back(kVendorSheetFile);
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    const Device& device = plan.devices[id];
    if (!runs_lldpd(simulation, id)) continue;
    if (!is_plain_file_name(device.name)) {
      throw Error(plan.source, "",
                  fmt::format("the device \"{}\" cannot name a file", device.name.view()));
    }
    names.push_back(device.name.str() + ".json");
    if (simulation.sample != 0) names.push_back(device.name.str() + ".ports.json");
  }
  std::string list;
  for (const std::string& name : names) {
    if (!earlier.contains(name) && std::filesystem::exists(folder / name, error)) {
      throw Error((folder / name).string(), "",
                  "no simulation wrote this file, so it stays; choose another folder");
    }
    list += name + '\n';
  }
  for (const std::string& name : earlier) std::filesystem::remove(folder / name, error);
  write_file(folder / kSimulatedFilesList, list);
}

}  // namespace

Simulation simulate(const Plan& plan, const SimulationRequest& request) {
  Simulation simulation{
      .wiring = Wiring(plan), .seed = request.seed, .first_day = request.first_day};
  if (request.port_tables || request.first_day ||
      std::ranges::any_of(request.kinds, needs_port_tables)) {
    simulation.sample = request.sample;
  }
  if (request.shuffle) {
    simulation.faults.push_back(shuffle_plugs(simulation.wiring, request.seed));
  } else {
    simulation.faults = make_faults(simulation.wiring, request.faults, request.seed, request.kinds);
  }
  return simulation;
}

void write_simulation(const Simulation& simulation, const std::filesystem::path& folder,
                      bool compact) {
  const Plan& plan = simulation.wiring.plan();
  prepare_simulation_folder(simulation, folder);
  const LldpdPrinter printer(simulation.wiring, compact, simulation.first_day);
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    const Device& device = plan.devices[id];
    if (!runs_lldpd(simulation, id)) continue;
    write_file(folder / (device.name.str() + ".json"), printer.neighbors_of(id));
    if (simulation.sample == 0) continue;
    DeviceReport ports = simulated_port_table(simulation.wiring, id, simulation.sample);
    if (simulation.first_day) ports.chassis_id = format_mac(simulated_chassis_mac(plan, id));
    write_file(folder / (device.name.str() + ".ports.json"), dump_text(ports));
  }
  if (simulation.first_day) {
    replace_file(folder / kVendorSheetFile,
                 [&](std::ostream& out) { write_vendor_sheet(plan, out); });
  }
  if (std::ranges::any_of(plan.cables, &Cable::infiniband)) {
    write_file(folder / kSimulatedTopologyFile, infiniband_topology(simulation.wiring));
    if (simulation.sample != 0) {
      write_file(folder / kSimulatedReadingsFile,
                 dump_text(simulated_subnet_readings(simulation.wiring, simulation.sample)));
    }
  }
  replace_file(folder / kFaultListFile,
               [&](std::ostream& out) { write_faults_json(simulation, out); });
}

}  // namespace zaudit
