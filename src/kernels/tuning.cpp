#include "kernels/tuning.hpp"

#include <algorithm>
#include <cstdio>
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

Store::Store(const std::string& device, const std::string& driver) : file_(device, driver) {
  try {
    stored_ = file_.read();
  } catch (const DamagedFile& error) {
    std::fprintf(stderr, "libclvet: ignoring %s\n", error.what());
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
  } else if (is_on_trial) {
    throw std::invalid_argument(text_of(wanted) + " does not fit " + entry.name);
  } else {
    std::fprintf(stderr, "libclvet: ignoring %s in %s: it does not fit this device\n",
                 entry.name.c_str(), file_.path().c_str());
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
  if (std::ranges::count(used_, &found) == 0) {
    used_.push_back(&found);
  }
  return found;
}

std::vector<const Store::Entry*> Store::take_used() {
  return std::exchange(used_, {});
}

void Store::try_out(const std::string& name, const Choice& choice, bool everywhere) {
  trial_is_everywhere_ = everywhere;
  used_.clear();
  entries_.erase(trial_.first);
  entries_.erase(name);
  trial_ = {name, choice};
}

}  // namespace clvet::tuning
