#include "tests/fuzz/targets.h"

#include <algorithm>
#include <stdexcept>

#include "collectors/lldp/frame.h"
#include "collectors/reading.h"
#include "io/file.h"
#include "io/temporary_folder.h"
#include "model/error.h"
#include "model/hostlist.h"
#include "model/platforms/platform.h"
#include "model/spelling.h"
#include "plan/load.h"
#include "rules/audit.h"

namespace zaudit::testing {
namespace {

template <class Read>
void allow_refusal(Read read) {
  try {
    read();
  } catch (const Error&) {
    // Bad input may be refused.
  }
}

/// Such input asks for millions of cables or names: slow, but no fault.
bool has_large_number(std::string_view bytes) {
  return !std::ranges::search_n(bytes, 4, true, {}, is_digit).empty();
}

void fuzz_frame(std::string_view bytes) {
  allow_refusal([&] {
    if (const auto lldpdu = lldpdu_in(bytes)) decode_lldpdu(*lldpdu);
  });
}

/// What was read also meets the rules, against a plan with some of its own names.
void fuzz_output(std::string_view bytes) {
  Snapshot snapshot{.devices = read_output(std::string(bytes), {.source = "fuzz"})};
  if (snapshot.devices.empty()) return;
  snapshot.devices = {merge_reports(std::move(snapshot.devices))};
  DeviceReport& report = snapshot.devices[0];
  report.device = "near";
  Plan plan;
  const DeviceId near = plan.add_device("near");
  for (const Sighting& row : report.neighbors.rows) {
    if (row.port.empty() || row.port_id.empty() || row.system_name.empty()) continue;
    if (plan.cables.size() == 3 || plan.find_port(near, row.port) != kNone) continue;
    if (plan.find_device(row.system_name) != kNone) continue;
    plan.add_cable(near, row.port, plan.add_device(row.system_name), row.port_id);
  }
  const Fabric fabric = resolve(plan, snapshot);
  audit({plan, snapshot, fabric});
}

void fuzz_plan_file(std::string_view name, std::string_view bytes) {
  static const TemporaryFolder folder;
  write_file(folder / name, bytes);
  allow_refusal([&] {
    Mistakes mistakes;
    check_rule_settings(read_plan(folder / name, mistakes));
  });
}

void fuzz_plan(std::string_view bytes) {
  if (!has_large_number(bytes)) fuzz_plan_file("plan.yaml", bytes);
}

void fuzz_list(std::string_view bytes) {
  if (!contains(bytes, "zcube") && !contains(bytes, "clos")) fuzz_plan_file("list", bytes);
}

void fuzz_names(std::string_view bytes) {
  parse_time(bytes);
  parse_duration(bytes);
  parse_speed(bytes);
  parse_mac(bytes);
  if (printable(printable(bytes)) != printable(bytes)) throw std::logic_error("not printable");
  for (const Platform& platform : platforms()) {
    cage_slot(&platform, bytes);
    is_logical_port(&platform, bytes);
    is_management_port(&platform, bytes);
  }
  is_logical_port(nullptr, bytes);
  if (has_large_number(bytes) || std::ranges::count(bytes, '[') > 2) return;
  std::vector<std::string> names;
  allow_refusal([&] { names = expand_hostlist(bytes); });
  std::vector<std::string> again = expand_hostlist(compress_hostlist(names));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  std::ranges::sort(again);
  if (names != again) throw std::logic_error("a host list changed when it was compressed");
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr auto kTargets = std::to_array<FuzzTarget>({{"frame", fuzz_frame},
                                                              {"output", fuzz_output},
                                                              {"plan", fuzz_plan},
                                                              {"list", fuzz_list},
                                                              {"names", fuzz_names}});
  return kTargets;
}

}  // namespace zaudit::testing
