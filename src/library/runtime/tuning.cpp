#include "runtime/tuning.hpp"

#include <algorithm>
#include <utility>

namespace clvet::tuning {

bool Space::permits(const Choice& choice) const {
  const auto is_offered = [&](const Choice::value_type& setting) {
    const auto knob = std::ranges::find(knobs, setting.first, &Knob::name);
    const auto usual = shipped.find(setting.first);
    return (usual != shipped.end() && usual->second == setting.second) ||
           (knob != knobs.end() && std::ranges::count(knob->values, setting.second) > 0);
  };
  return std::ranges::all_of(choice, is_offered) && fits(choice);
}

Choice Space::completed(Choice choice) const {
  for (const Knob& knob : knobs) {
    for (const std::string& former : knob.former_names) {
      if (auto setting = choice.extract(former)) {
        choice[knob.name] = setting.mapped();
      }
    }
  }
  choice.insert(shipped.begin(), shipped.end());
  return choice;
}

Store::Store(const std::string& device, const std::string& driver, Warnings& warnings)
    : file_(device, driver), warnings_(warnings) {
  try {
    stored_ = file_.read();
  } catch (const DamagedFile& error) {
    warnings_.add(std::string("ignoring ") + error.what());
  }
}

void Store::add_stored(const std::string& name, Kernel& kernel) const {
  for (const Stored& stored : stored_) {
    if (stored.kernel != name) {
      continue;
    }
    const Choice choice = kernel.space.completed(stored.choice);
    const bool is_permitted = kernel.space.permits(choice);
    const std::string ignoring = "ignoring " + name + " in " + file_.path();
    if (stored.version != kernel.space.version) {
      warnings_.add(ignoring + ": it was vetted with another version of the kernel. It is kept, " +
                    "and `clvet tune` will vet it again");
      if (is_permitted) {
        kernel.unvetted.push_back(choice);
      }
    } else if (is_permitted) {
      kernel.entries.push_back({.choice = choice, .sizes = stored.sizes, .is_from_file = true});
    } else {
      warnings_.add(ignoring + ": it does not fit this device");
    }
  }
}

Store::Kernel& Store::kernel(const Key& key, const std::function<Space()>& describe) {
  if (const auto found = kernels_.find(key); found != kernels_.end()) {
    return found->second;
  }
  Kernel fresh = {describe()};
  const Space& space = fresh.space;
  if (key.name == trial_.first) {
    const Choice choice = space.completed(trial_.second);
    if (!space.permits(choice)) {
      throw std::invalid_argument(text_of(choice) + " does not fit " + key.name);
    }
    fresh.entries.push_back({.choice = choice, .serves_every_size = trial_is_everywhere_});
  } else {
    add_stored(key.name, fresh);
    fresh.entries.push_back({.choice = space.shipped, .fits = space.fits(space.shipped)});
  }
  for (Entry& entry : fresh.entries) {
    entry.options = text_of(entry.choice, "-D");
  }
  return kernels_.emplace(key, std::move(fresh)).first->second;
}

const Store::Entry& Store::Kernel::entry_for(const Extent& extent) const {
  return *std::ranges::find_if(
      entries, [&](const Entry& entry) { return !entry.sizes || entry.sizes->contains(extent); });
}

const Store::Entry& Store::entry(const Key& key, const Extent& extent,
                                 const std::function<Space()>& describe) {
  const std::scoped_lock lock(mutex_);
  return kernel(key, describe).entry_for(extent);
}

const Store::Entry& Store::use(const Key& key, const Extent& extent,
                               const std::function<Space()>& describe) {
  const std::scoped_lock lock(mutex_);
  Kernel& found = kernel(key, describe);
  const Sizes these = {extent, extent};
  if (found.last_used == nullptr) {
    used_.push_back(key);
    found.sizes_used = these;
  }
  found.sizes_used = found.sizes_used.joined(these);
  found.last_used = &found.entry_for(extent);
  has_used_file_ = has_used_file_ || found.last_used->is_from_file;
  return *found.last_used;
}

std::vector<Store::Use> Store::take_used() {
  const std::scoped_lock lock(mutex_);
  std::vector<Use> uses;
  for (const Key& key : std::exchange(used_, {})) {
    Kernel& found = kernels_.at(key);
    // A kernel that was fitted to lower limits appears more than once. Keep its last use, which
    // ran.
    std::erase_if(uses, [&](const Use& use) { return use.name == key.name; });
    uses.push_back({key.name, &found.space, std::exchange(found.last_used, nullptr)->choice,
                    found.sizes_used, found.unvetted});
  }
  return uses;
}

bool Store::take_use_of_file() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(has_used_file_, false);
}

void Store::try_out(const std::string& name, const Choice& choice, bool everywhere) {
  take_used();
  trial_is_everywhere_ = everywhere;
  std::erase_if(kernels_, [&](const auto& kernel) {
    return kernel.first.name == trial_.first || kernel.first.name == name;
  });
  trial_ = {choice.empty() ? "" : name, choice};
}

File::Choices after_tuning(File::Choices choices, const Stored& winner) {
  const bool has_won = !winner.choice.empty();
  const Sizes& sizes = winner.sizes.value();
  std::erase_if(choices, [&](const Stored& old) {
    // An entry for an older version was among the candidates, so it can go. One for a newer version
    // stays, since the user may run the newer clvet again.
    const bool was_tried_again =
        old.version < winner.version && (!old.sizes || old.sizes->overlaps(sizes));
    const bool is_replaced =
        has_won && old.version == winner.version && old.sizes && sizes.contains(*old.sizes);
    return old.kernel == winner.kernel && (was_tried_again || is_replaced);
  });
  if (has_won) {
    choices.insert(choices.begin(), winner);
  }
  return choices;
}

}  // namespace clvet::tuning
