// Kernels' tunable parameters (knobs): the shipped values, and those that `clvet tune` has stored.
#pragma once

#include <functional>
#include <mutex>

#include "runtime/tuning_file.hpp"
#include "runtime/warnings.hpp"

namespace clvet::tuning {

struct Knob {
  std::string name;
  std::vector<int> values;
  // The knob's names in earlier releases, which their tuning files still use.
  std::vector<std::string> former_names = {};
};

// The search space of one kernel on one device.
struct Space {
  std::vector<Knob> knobs;
  Choice shipped;
  std::function<bool(const Choice&)> fits = [](const Choice&) { return true; };
  // The routines that launch the kernel, separated by commas. The tuner checks all of them.
  std::string users = {};
  // Raised by any change to the kernel that could make a vetted choice wrong or slow. Choices that
  // were stored for another version are not used.
  int version = 1;

  // Whether each value is the shipped one or one that its knob offers, and the choice fits the
  // device.
  bool permits(const Choice& choice) const;
  // Returns the choice with its knobs under their current names, and with the shipped value for
  // each knob that it lacks.
  Choice completed(Choice choice) const;
};

// One device's choices. Thread-safe, except for `try_out`.
class Store {
 public:
  struct Entry {
    Choice choice;
    std::string options = {};         // the choice as -D options
    std::optional<Sizes> sizes = {};  // empty if it applies to every size
    bool fits = true;                 // can be false only for a shipped choice
    bool serves_every_size = false;   // set during vetting, so small cases use it too
    bool is_from_file = false;
  };

  // Which kernel is asked for.
  struct Key {
    std::string name;
    // Names the group limits that `describe` uses, if they are lower than the device's own.
    std::string limits = {};

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
    auto operator<=>(const Key&) const = default;
  };

  // What a kernel was launched with.
  struct Use {
    std::string name;
    const Space* space;
    Choice choice;
    Sizes sizes;
    std::vector<Choice> unvetted;  // stored for another version of the kernel
  };

  // Reads the device's file, and warns if it has to ignore any of it.
  Store(const std::string& device, const std::string& driver, Warnings& warnings);

  // The entry that applies to a problem of this extent. `describe` is called only for a new key.
  const Entry& entry(const Key& key, const Extent& extent, const std::function<Space()>& describe);
  // As `entry`, but also records the use for `take_used`. Call it for a kernel that will be
  // launched.
  const Entry& use(const Key& key, const Extent& extent, const std::function<Space()>& describe);

  // The kernels that were used since the last call.
  std::vector<Use> take_used();
  // Whether a choice from the file was used since the last call.
  bool take_use_of_file();
  // Makes the named kernel use `choice` until the next call. An empty choice ends the trial. With
  // `everywhere`, the kernel also runs at sizes where another kernel would be preferred.
  void try_out(const std::string& name, const Choice& choice, bool everywhere);

  // The kernel that is being tried everywhere, or nothing.
  std::string_view forced() const {
    return trial_is_everywhere_ ? std::string_view(trial_.first) : "";
  }

  const File& file() const { return file_; }

 private:
  struct Kernel {
    Space space;
    std::vector<Entry> entries;  // the first that applies wins, and the last applies to any size
    std::vector<Choice> unvetted = {};
    const Entry* last_used = nullptr;
    Sizes sizes_used = {};

    const Entry& entry_for(const Extent& extent) const;
  };

  // The mutex must be held.
  Kernel& kernel(const Key& key, const std::function<Space()>& describe);
  void add_stored(const std::string& name, Kernel& kernel) const;

  File file_;
  Warnings& warnings_;
  File::Choices stored_;
  std::mutex mutex_;
  std::map<Key, Kernel> kernels_;
  std::vector<Key> used_;
  bool has_used_file_ = false;
  std::pair<std::string, Choice> trial_;
  bool trial_is_everywhere_ = false;
};

// Returns the file's entries after a kernel has been tuned at `winner`'s sizes. `winner.choice` is
// empty if no candidate beat the current choice.
File::Choices after_tuning(File::Choices choices, const Stored& winner);

}  // namespace clvet::tuning
