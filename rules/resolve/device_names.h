#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/resolve/match.h"
#include "rules/resolve/rewriter.h"

namespace zaudit {

/// A reported name without what devices add to it: "(serial)", "..." or a final dot.
std::string_view bare_name(std::string_view reported);
/// Whether it is absent, or one that many devices have: "localhost", "sonic", a NIC's model.
bool is_factory_name(std::string_view name);
/// Whether they are equal but for letter case and for further labels on one of them.
bool same_but_for_domain(std::string_view a, std::string_view b);

/// Finds devices by a name in any letter case, with or without its domain.
class DeviceNames {
 public:
  struct Found {
    std::vector<DeviceId> devices;  // in rising order
    DeviceBasis basis = DeviceBasis::name;
  };

  void add(std::string_view name, DeviceId device);
  /// A name that is `cut` may be the start of a longer one.
  Found find(std::string_view name, bool cut = false) const;
  /// The one device whose name stands among other words, as in "audit_leaf1_before"; else kNone.
  DeviceId find_within(std::string_view text) const;

 private:
  std::multimap<std::string, DeviceId, std::less<>> folded_;
};

/// Every name and alias.
DeviceNames names_in_plan(const Plan& plan);

/// Finds the plan's devices by a reported name, through its aliases and rewrites too. One thread
/// only.
class PlannedNames {
 public:
  explicit PlannedNames(const Plan& plan);

  DeviceNames::Found find(std::string_view reported, bool cut) const;
  const DeviceNames& names() const;

 private:
  const Plan& plan_;
  std::vector<Rewriter> rewriters_;
  mutable std::optional<DeviceNames> names_;  // made once a name is not spelled as planned
};

}  // namespace zaudit
