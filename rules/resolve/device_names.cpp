#include "rules/resolve/device_names.h"

#include <algorithm>

#include "base/sort_unique.h"
#include "base/strings.h"
#include "model/mac.h"

namespace zaudit {
namespace {

/// ConnectX-7, BlueField-3, or a part number such as BCM957608-P2200G or MCX75310AAS-NEAT.
bool is_nic_model(std::string_view label) {
  constexpr size_t kLeastDigits = 3;
  const auto is_part = [&](std::string_view series) {
    return label.starts_with(series) && label.size() > series.size() + kLeastDigits &&
           std::ranges::all_of(label.substr(series.size(), kLeastDigits), is_digit);
  };
  constexpr std::string_view kDpu = "bluefield";
  const size_t dpu = label.find(kDpu);
  return contains(label, "connectx") || is_part("bcm") || is_part("mcx") ||
         (dpu != std::string_view::npos && label.size() <= dpu + kDpu.size() + 2);
}

/// Whether a word that a hyphen joins to a name makes another device of it: p2-leaf1, gpu1-bmc.
bool extends_name(std::string_view word) {
  const bool numbered = std::ranges::any_of(word, is_digit) &&
                        (word.size() <= 3 || std::ranges::any_of(word, is_letter));
  const std::string key = lower(word);
  return numbered || key.size() == 1 || key == "bmc" || key == "ipmi" || key == "idrac" ||
         key == "ilo" || key == "dpu";
}

}  // namespace

std::string_view bare_name(std::string_view reported) {
  std::string_view name = trim(reported);
  // The bracket is not closed where a column cut it.
  const size_t bracket = name.find('(');
  if (bracket != std::string_view::npos && bracket > 0 && !contains(name, ") ")) {
    name = trim(name.substr(0, bracket));
  }
  while (name.ends_with('.')) name.remove_suffix(1);
  return name;
}

bool is_factory_name(std::string_view name) {
  static const std::vector<std::string_view> factory_names = split_words(
      "- -- (none) <none> none null unknown n/a not-advertised localhost localhost-live localhost6 "
      "sonic "
      "cumulus nvos switch router amnesiac h3c hpe huawei quidway os10 dell arista nexus ubuntu "
      "ubuntu-server debian centos rocky rhel fedora archiso linux mellanox nvidia intel broadcom "
      "pensando "
      "cisco ios juniper ruijie futurematrix sysname onie [disabled]");
  // Brief tables give a chassis ID, which may be an address, where there is no name.
  const bool is_address = name.find_first_not_of("0123456789.") == std::string_view::npos ||
                          contains(name, ":") || parse_mac(name);
  if (is_address || contains(name, " ")) return true;
  const std::string label = first_label(name);
  return std::ranges::find(factory_names, label) != factory_names.end() || is_nic_model(label);
}

bool same_but_for_domain(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return equal_ignoring_case(a, b.substr(0, a.size())) &&
         (a.size() == b.size() || b[a.size()] == '.');
}

void DeviceNames::add(std::string_view name, DeviceId device) {
  folded_.emplace(lower(name), device);
}

DeviceNames::Found DeviceNames::find(std::string_view name, bool cut) const {
  Found found;
  const std::string key = lower(name);
  const auto add_equal = [&](std::string_view whole) {
    const auto [first, last] = folded_.equal_range(whole);
    for (auto entry = first; entry != last; ++entry) found.devices.push_back(entry->second);
  };
  if (key.empty()) return found;
  if (!cut) add_equal(key);
  if (found.devices.empty()) {
    found.basis = cut ? DeviceBasis::prefix : DeviceBasis::label;
    for (size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1)) {
      add_equal(std::string_view(key).substr(0, dot));
    }
    const std::string start = cut ? key : key + '.';
    for (auto entry = folded_.lower_bound(start);
         entry != folded_.end() && entry->first.starts_with(start); ++entry) {
      found.devices.push_back(entry->second);
    }
  }
  sort_unique(found.devices);
  return found;
}

DeviceId DeviceNames::find_within(std::string_view text) const {
  constexpr size_t kMostWords = 32;
  std::vector<std::string_view> words;
  for (size_t at = 0; at < text.size() && words.size() < kMostWords;) {
    const size_t end = std::min(text.find_first_of("-_. ()[]@,+", at), text.size());
    if (end > at) words.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  const auto is_hyphenated = [&](size_t word) { return *(words[word].data() - 1) == '-'; };
  DeviceId found = kNone;
  for (size_t first = 0; first < words.size(); ++first) {
    for (size_t end = words.size(); end > first; --end) {
      const std::string_view name(words[first].data(),
                                  words[end - 1].data() + words[end - 1].size());
      const std::vector<DeviceId> devices = find(name).devices;
      if (devices.empty()) continue;
      if (devices.size() > 1 || (found != kNone && found != devices[0]) ||
          (first > 0 && is_hyphenated(first) && extends_name(words[first - 1])) ||
          (end < words.size() && is_hyphenated(end) && extends_name(words[end]))) {
        return kNone;
      }
      found = devices[0];
      first = end - 1;
      break;
    }
  }
  return found;
}

DeviceNames names_in_plan(const Plan& plan) {
  DeviceNames names;
  for (DeviceId id = 0; id < plan.devices.size(); ++id) {
    names.add(plan.devices[id].name, id);
    for (const Text& alias : plan.devices[id].aliases) names.add(alias, id);
  }
  return names;
}

PlannedNames::PlannedNames(const Plan& plan) : plan_(plan) {
  for (const Rewrite& rewrite : plan.policy.device_rewrites) rewriters_.emplace_back(rewrite);
}

const DeviceNames& PlannedNames::names() const {
  if (!names_) names_ = names_in_plan(plan_);
  return *names_;
}

DeviceNames::Found PlannedNames::find(std::string_view reported, bool cut) const {
  const std::string_view name = bare_name(reported);
  for (const std::string_view spelling : {reported, name}) {
    if (const DeviceId exact = plan_.find_device(spelling); exact != kNone && !cut) {
      return {{exact}};
    }
  }
  for (const Rewriter& rewriter : rewriters_) {
    const auto rewritten = rewriter.apply(name);
    if (!rewritten) continue;
    auto found = names().find(*rewritten, cut);
    if (!found.devices.empty()) return {std::move(found.devices), DeviceBasis::rewrite};
  }
  // A column that ends in the serial or in "..." has cut only the former, or says that it cut.
  return names().find(name, (cut && !contains(reported, "(")) || reported.ends_with("..."));
}

}  // namespace zaudit
