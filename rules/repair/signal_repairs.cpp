#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "base/units.h"
#include "rules/checks/health/transmitter.h"
#include "rules/repair/draft.h"
#include "rules/repair/modules.h"
#include "rules/repair/wording.h"

namespace zaudit {
namespace {

/// What the readings blame, the surest last.
enum class Blame : uint8_t {
  unclear,     // errors or flaps, with light that is fine or not measured
  lost_light,  // too little arrives, and the sender is not known to be weak
  too_bright,
  weak_sender,
  heat,
};

struct SickLink {
  std::vector<uint32_t> findings;
  std::array<bool, 2> shown_at{};
  PortId port = kNone;  // the end that the evidence points to
  Blame blame = Blame::unclear;
};

/// How far the weakest lit lane is over the module's low alarm, or over the other lanes' level.
double light_margin_db(const PortFacts& facts) {
  constexpr double kPlenty = 100;
  std::vector<double> lanes = facts.readings.rx_power_dbm;
  if (!gets_no_light(facts)) std::erase_if(lanes, is_unlit);
  if (lanes.empty()) return kPlenty;
  const auto [weakest, strongest] = std::ranges::minmax(lanes);
  return std::min(facts.rx_low_alarm_dbm ? weakest - *facts.rx_low_alarm_dbm : kPlenty,
                  strongest - weakest > 2 ? 0 : kPlenty);
}

std::pair<Blame, PortId> blame_for(const Rewiring& rewiring, PortId receiver) {
  constexpr double kLeastMarginDb = 2;
  const PortId sender = rewiring.plan.planned_peer(receiver);
  const PortFacts& here = rewiring.facts(receiver);
  const PortFacts& there = rewiring.facts(sender);
  if (is_too_hot(here) || is_too_hot(there))
    return {Blame::heat, is_too_hot(here) ? receiver : sender};
  if (weak_transmit_dbm(there) || sends_no_light(there)) return {Blame::weak_sender, sender};
  const std::vector<double>& lanes = here.readings.rx_power_dbm;
  if (!lanes.empty() && here.rx_high_alarm_dbm &&
      std::ranges::max(lanes) > *here.rx_high_alarm_dbm) {
    return {Blame::too_bright, sender};
  }
  return {light_margin_db(here) < kLeastMarginDb ? Blame::lost_light : Blame::unclear, receiver};
}

/// Where both ends complain, the worse one. Else the one whose plug carries no other link.
void find_suspect(const Rewiring& rewiring, CableId cable, SickLink& link) {
  std::optional<std::tuple<Blame, double, double, bool>> worst;
  for (const size_t side : {0, 1}) {
    if (!link.shown_at[side] && link.shown_at[1 - side]) continue;
    const PortId receiver = rewiring.plan.cables[cable].ends[side];
    const PortFacts& facts = rewiring.facts(receiver);
    const auto [blame, port] = blame_for(rewiring, receiver);
    const std::tuple rank(blame, blame == Blame::lost_light ? -light_margin_db(facts) : 0,
                          facts.readings.pre_fec_ber.value_or(0), !rewiring.shares_plug(receiver));
    if (worst && rank <= *worst) continue;
    worst = rank;
    link.blame = blame;
    link.port = port;
  }
}

/// The steps for links that have one suspect: a plug, or a module.
class SignalRepair {
 public:
  SignalRepair(const Rewiring& rewiring, const std::vector<Finding>& findings,
               const std::vector<const SickLink*>& links)
      : rewiring_(rewiring), first_(findings[links[0]->findings[0]]) {
    for (const SickLink* link : links) {
      legs_.push_back(link->port);
      fars_.push_back(rewiring.plan.planned_peer(link->port));
      blame_ = std::max(blame_, link->blame);
      draft_.repair.findings.insert(draft_.repair.findings.end(), link->findings.begin(),
                                    link->findings.end());
      for (const uint32_t index : link->findings) note_attempts(findings[index], link->port);
    }
    what_ = legs_.size() > 1 ? Handled::plug : Handled::port;
  }

  Draft draft() && {
    draft_.place = rewiring_.device_of(legs_[0]);
    draft_.repair.cause = "bad-signal";
    draft_.repair.summary = summary();
    if (blame_ == Blame::heat) add_cooling();
    if (blame_ < Blame::too_bright) {
      if (!is_one_piece(rewiring_.media(legs_[0]))) add_cleaning();
      if (!relinked_ && !replaced_[0]) add_reseating();
    }
    add_replacements();
    draft_.repair.steps[0].text += " Then check again: the fault should be gone.";
    draft_.needs_hands_in(rewiring_.rack_of(draft_.place));
    if (blame_ < Blame::too_bright || is_one_piece(rewiring_.media(legs_[0]))) {
      for (const PortId far : fars_) draft_.needs_hands_at(rewiring_, far);
    }
    return std::move(draft_);
  }

 private:
  void note_attempts(const Finding& finding, PortId suspect) {
    if (!finding.origin) return;
    const FaultOrigin& origin = *finding.origin;
    since_ = since_ == 0 ? origin.at : std::min(since_, origin.at);
    for (const size_t side : {0, 1}) {
      const PortId end = rewiring_.plan.cables[finding.planned].ends[side];
      const PortFacts& now = rewiring_.facts(end);
      if (!now.module_serial.empty() && !origin.serials[side].empty() &&
          now.module_serial != origin.serials[side]) {
        replaced_[end == suspect ? 0 : 1] = true;
      }
      // A link that flaps by itself shows nothing of what hands did.
      relinked_ = relinked_ || (origin.link_changes[side] && !finding.traits.link_changes &&
                                now.readings.link_changes > *origin.link_changes[side]);
    }
  }

  std::string summary() const {
    const PortId port = legs_[0];
    const PortFacts& facts = rewiring_.facts(port);
    const std::string module = "The module in " + seat_of_device(rewiring_, port, Handled::module);
    std::string words;
    if (blame_ == Blame::heat && is_too_hot(facts)) {
      words = fmt::format("{} is at {:g} C, over its alarm of {:g} C", module,
                          *facts.readings.temperature_c, *facts.temperature_alarm_c);
    } else if (const auto sent = weak_transmit_dbm(facts); sent && blame_ == Blame::weak_sender) {
      words = fmt::format("{} sends only {:.2f} dBm", module, *sent);
    } else if (blame_ == Blame::too_bright) {
      words = module + " sends more light than the far end can take";
    } else {
      words =
          fmt::format("{} in {} {} a bad signal",
                      legs_.size() == 1 ? "The link" : count_of(legs_.size(), "link"),
                      seat_of_device(rewiring_, port, what_), legs_.size() == 1 ? "has" : "have");
    }
    std::string reading = message_by_seats(rewiring_, first_);
    const std::string subject = seat_of_device(rewiring_, port) + " ";
    if (contains(words, subject) && reading.starts_with(subject))
      reading.replace(0, subject.size(), "it ");
    words += ": " + reading;
    if (!relinked_ && !replaced_[0] && !replaced_[1]) return words;
    if (since_ != 0) words += ". It was first seen on " + format_time(since_).substr(0, 10);
    for (const size_t end : {0, 1}) {
      if (!replaced_[end]) continue;
      words += fmt::format(". The module in {} was already replaced, and the fault stayed",
                           seat_of_device(rewiring_, end == 0 ? port : fars_[0], Handled::module));
    }
    if (relinked_ && !replaced_[0] && !replaced_[1]) {
      words += ". The link has since gone down and up, so it was probably reseated already";
    }
    return words;
  }

  std::string_view lead() const {
    return draft_.repair.steps.empty() ? "" : "If the fault stays, ";
  }

  void add(InspectTask task, std::string words) {
    draft_.repair.steps.push_back(
        inspection_of(rewiring_, legs_[0], what_, task, opened_by(lead(), std::move(words))));
  }

  bool has_one_far_plug() const {
    return legs_.size() == 1 || rewiring_.is_planned_plug_to_plug(legs_[0]);
  }

  std::string far_links_taken_down() const {
    // Between two plugs, they are the links of the near end.
    if (legs_.size() > 1 || rewiring_.is_planned_plug_to_plug(legs_[0])) return "";
    return links_taken_down(rewiring_, fars_, Handled::plug);
  }

  std::string far_ends() const {
    if (has_one_far_plug()) return located_seat(rewiring_, fars_[0], Handled::plug);
    std::vector<std::string> seats;
    for (const PortId far : fars_) seats.push_back(located_seat(rewiring_, far));
    return list_of(seats, seats.size());
  }

  void add_cooling() {
    add(InspectTask::look,
        fmt::format("check the airflow at {}: the fans, the blanks in empty cages, and cables that "
                    "block the vents.",
                    located_seat(rewiring_, legs_[0], Handled::module)));
  }

  void add_cleaning() {
    const std::string panels = panels_on_run(rewiring_, legs_[0]);
    // Whoever fits a module cleans its plug, so the other end is next.
    if (replaced_[0] && replaced_[1] && panels.empty()) return;
    if (replaced_[0]) {
      const std::string text = fmt::format("Clean the plug and the socket at {}{}.{}", far_ends(),
                                           panels.empty() ? "" : ", and at " + panels,
                                           links_taken_down(rewiring_, fars_, Handled::plug));
      draft_.repair.steps.push_back(
          inspection_of(rewiring_, fars_[0], Handled::port, InspectTask::clean, text));
      return;
    }
    add(InspectTask::clean,
        fmt::format("{}pull the plug {} {}, clean it and the module's socket, and plug it in "
                    "again.{} If that does not help, do the same at {}{}.{}",
                    relinked_ ? "unless that was done then, " : "",
                    legs_.size() == 1 && rewiring_.shares_plug(legs_[0]) ? "that carries" : "from",
                    located_seat(rewiring_, legs_[0], what_),
                    links_taken_down(rewiring_, legs_, Handled::plug), far_ends(),
                    panels.empty() ? "" : ", and at " + panels, far_links_taken_down()));
  }

  void add_reseating() {
    const bool one_piece = is_one_piece(rewiring_.media(legs_[0]));
    add(InspectTask::look,
        fmt::format("reseat the module in {}{}, and straighten any tight bend in the cable.{}",
                    located_seat(rewiring_, legs_[0], Handled::module),
                    one_piece ? " and the cable's other end at " + far_ends() : "",
                    links_taken_down(rewiring_, legs_, Handled::module)));
  }

  /// The parts that have not been replaced yet, the likeliest first.
  void add_replacements() {
    std::vector<Step>& steps = draft_.repair.steps;
    const bool one_piece = is_one_piece(rewiring_.media(legs_[0]));
    if (replaced_[0] && (one_piece || blame_ > Blame::lost_light)) return add_call_for_engineer();
    if (one_piece) return steps.push_back(cable_replacement(rewiring_, legs_, lead()));
    if (!replaced_[0] && blame_ != Blame::lost_light) {
      steps.push_back(module_replacement(rewiring_, legs_, lead()));
      if (blame_ == Blame::too_bright) {
        steps.back().text += " If its part is the planned one, fit an attenuator instead.";
      }
    }
    if (blame_ > Blame::lost_light) return;
    steps.push_back(cable_replacement(rewiring_, legs_, lead()));
    // Good transmit power clears the sender of lost light, but not of errors.
    const bool sender_is_fine =
        blame_ == Blame::lost_light && sends_enough_light(rewiring_.facts(fars_[0]));
    if (!sender_is_fine && !replaced_[1] && has_one_far_plug()) {
      steps.push_back(module_replacement(rewiring_, fars_, lead()));
    }
    if (!replaced_[0] && blame_ == Blame::lost_light) {
      steps.push_back(module_replacement(rewiring_, legs_, lead()));
    }
  }

  void add_call_for_engineer() {
    const std::string here = located_seat(rewiring_, legs_[0], what_);
    if (is_one_piece(rewiring_.media(legs_[0]))) {
      add(InspectTask::look,
          fmt::format("have the network engineer test {} and {}: a new cable did not help, so one "
                      "of these ports may be faulty.",
                      here, far_ends()));
    } else if (blame_ == Blame::too_bright) {
      add(InspectTask::look,
          fmt::format("fit an attenuator at {}: a new module did not help.", far_ends()));
    } else {
      add(InspectTask::look,
          fmt::format("have the network engineer test {}: a new module did not help, so the cage "
                      "may be faulty.",
                      here));
    }
  }

  const Rewiring& rewiring_;
  const Finding& first_;
  std::vector<PortId> legs_;
  std::vector<PortId> fars_;
  Blame blame_ = Blame::unclear;
  Handled what_ = Handled::port;
  Timestamp since_ = 0;
  std::array<bool, 2> replaced_{};  // the module at the suspect end, and at the far end
  bool relinked_ = false;
  Draft draft_;
};

}  // namespace

void draft_signal_repairs(const Rewiring& rewiring, const std::vector<Finding>& findings,
                          std::vector<Draft>& drafts) {
  std::map<CableId, SickLink> links;
  for (uint32_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    if (finding.traits.remedy != Remedy::signal || !rewiring.is_remedied(finding)) continue;
    SickLink& link = links[finding.planned];
    link.findings.push_back(index);
    for (const size_t side : {0, 1})
      link.shown_at[side] = link.shown_at[side] || finding.shown_at[side];
  }
  std::map<PortId, size_t> sick_legs;  // by the first leg of their plug
  for (auto& [cable, link] : links) {
    find_suspect(rewiring, cable, link);
    for (const PortId end : rewiring.plan.cables[cable].ends)
      ++sick_legs[rewiring.plug_mates(end)[0]];
  }
  // Legs that fail together point to the plug that they share.
  std::map<PortId, std::vector<const SickLink*>> suspects;
  std::map<PortId, size_t> votes;
  for (const auto& [cable, link] : links) ++votes[rewiring.plug_mates(link.port)[0]];
  for (auto& [cable, link] : links) {
    if (link.blame > Blame::lost_light) {
      suspects[rewiring.cage_mates(link.port)[0]].push_back(&link);
      continue;
    }
    const auto weight = [&](PortId port) {
      const PortId plug = rewiring.plug_mates(port)[0];
      return std::tuple(sick_legs[plug], votes[plug], plug);
    };
    const PortId far = rewiring.plan.planned_peer(link.port);
    if (weight(far) > weight(link.port)) link.port = far;
    suspects[rewiring.plug_mates(link.port)[0]].push_back(&link);
  }
  for (const auto& [port, group] : suspects)
    drafts.push_back(SignalRepair(rewiring, findings, group).draft());
}

}  // namespace zaudit
