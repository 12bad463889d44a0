// The numbers that shape a kernel: shipped defaults, and over them what `clvet tune` has stored.
#pragma once

#include <functional>
#include <mutex>

#include "runtime/tuning_file.hpp"
#include "runtime/warnings.hpp"

namespace clvet::tuning {

struct Knob {
  std::string name;
  std::vector<int> values;
  // What earlier releases called it, and so their files.
  std::vector<std::string> former_names = {};
};

// All the forms that one kernel can take on one device.
struct Space {
  std::vector<Knob> knobs;
  Choice shipped;
  std::function<bool(const Choice&)> fits = [](const Choice&) { return true; };
  // The routines that launch the kernel, with commas between them.
  std::string users = {};
  // Raised by any change to the kernel that could make a vetted choice wrong or slow. Choices that
  // were stored for another version are not used.
  int version = 1;

  // Whether the knobs offer each value that is not the shipped one, and the whole fits.
  bool permits(const Choice& choice) const;
  // With today's names for the knobs, and the shipped value for any that is newer than the choice.
  Choice completed(Choice choice) const;
};

// One device's choices. Thread-safe, but for `try_out`.
class Store {
 public:
  struct Entry {
    Choice choice;
    std::string options = {};         // the choice, for a compiler
    std::optional<Sizes> sizes = {};  // none for all
    bool fits = true;                 // only a shipped choice may not
    bool serves_every_size = false;   // while it is vetted, so that small cases meet it
    bool is_from_file = false;
  };

  // Which kernel is asked for.
  struct Key {
    std::string name;
    // Tells the limits apart that `describe` works with, where they are not the device's own.
    std::string limits = {};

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

  // `describe` is called the first time.
  const Entry& entry(const Key& key, const Extent& extent, const std::function<Space()>& describe);
  // The same, for a kernel that is about to be launched.
  const Entry& use(const Key& key, const Extent& extent, const std::function<Space()>& describe);

  // The kernels that were used since the last call.
  std::vector<Use> take_used();
  // Whether a choice from the file was used since the last call.
  bool take_use_of_file();
  // Until the next call, a kernel takes this choice at any size. An empty one ends the trial.
  void try_out(const std::string& name, const Choice& choice, bool everywhere);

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

// What `choices` become once a kernel's present version has been tuned at `winner`'s sizes. It has
// no choice if none was better than what ran before.
File::Choices after_tuning(File::Choices choices, const Stored& winner);

}  // namespace clvet::tuning
