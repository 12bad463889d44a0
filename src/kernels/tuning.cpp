#include "kernels/tuning.hpp"

#include <algorithm>
#include <utility>

namespace clvet::tuning {
namespace {

// A knob that is newer than a stored choice keeps its shipped value.
Choice overlaid(Choice choice, Choice shipped) {
  choice.merge(shipped);
  return choice;
}

}  // namespace

bool Space::permits(const Choice& choice) const {
  const auto is_offered = [&](const Choice::value_type& setting) {
    const auto knob = std::ranges::find(knobs, setting.first, &Knob::name);
    const auto usual = shipped.find(setting.first);
    return (usual != shipped.end() && usual->second == setting.second) ||
           (knob != knobs.end() && std::ranges::count(knob->values, setting.second) > 0);
  };
  return std::ranges::all_of(choice, is_offered) && fits(choice);
}

Store::Store(const std::string& device, const std::string& driver, Warnings& warnings)
    : file_(device, driver), warnings_(warnings) {
  try {
    stored_ = file_.read();
  } catch (const DamagedFile& error) {
    warnings_.add(std::string("ignoring ") + error.what());
  }
}

void Store::settle(Entry& entry) const {
  const bool is_on_trial = entry.name == trial_.first;
  entry.serves_every_size = is_on_trial && trial_is_everywhere_;
  entry.choice = entry.space.shipped;
  const auto stored = stored_.find(entry.name);
  if (!is_on_trial && stored == stored_.end()) {
    return;
  }
  Choice wanted = overlaid(is_on_trial ? trial_.second : stored->second, entry.choice);
  if (entry.space.permits(wanted)) {
    entry.choice = std::move(wanted);
    entry.is_from_file = !is_on_trial;
  } else if (is_on_trial) {
    throw std::invalid_argument(text_of(wanted) + " does not fit " + entry.name);
  } else {
    warnings_.add("ignoring " + entry.name + " in " + file_.path() +
                  ": it does not fit this device");
  }
}

const Store::Entry& Store::entry(const std::string& name, const std::function<Space()>& describe) {
  auto found = entries_.find(name);
  if (found == entries_.end()) {
    Entry fresh = {name, describe(), {}};
    settle(fresh);
    fresh.options = text_of(fresh.choice, "-D");
    found = entries_.emplace(name, std::move(fresh)).first;
  }
  return found->second;
}

const Store::Entry& Store::use(const std::string& name, const std::function<Space()>& describe) {
  const Entry& found = entry(name, describe);
  has_used_file_ = has_used_file_ || found.is_from_file;
  if (std::ranges::count(used_, &found) == 0) {
    used_.push_back(&found);
  }
  return found;
}

std::vector<const Store::Entry*> Store::take_used() {
  return std::exchange(used_, {});
}

bool Store::take_use_of_file() {
  return std::exchange(has_used_file_, false);
}

void Store::try_out(const std::string& name, const Choice& choice, bool everywhere) {
  trial_is_everywhere_ = everywhere;
  used_.clear();
  entries_.erase(trial_.first);
  entries_.erase(name);
  trial_ = {name, choice};
}

}  // namespace clvet::tuning
