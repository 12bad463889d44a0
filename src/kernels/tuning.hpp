// The numbers that shape a kernel: shipped defaults, and over them what `clvet tune` has stored.
#pragma once

#include <functional>

#include "kernels/tuning_file.hpp"
#include "kernels/warnings.hpp"

namespace clvet::tuning {

struct Knob {
  std::string name;
  std::vector<int> values;
};

// All the forms that one kernel can take on one device.
struct Space {
  std::vector<Knob> knobs;
  Choice shipped;
  std::function<bool(const Choice&)> fits = [](const Choice&) { return true; };
  // The routines that launch the kernel, with commas between them.
  std::string users = {};

  // Whether the knobs offer each value that is not the shipped one, and the whole fits.
  bool permits(const Choice& choice) const;
};

// One device's choices. Not thread-safe.
class Store {
 public:
  struct Entry {
    std::string name;
    Space space;
    Choice choice;
    std::string options = {};        // the choice, for a compiler
    bool serves_every_size = false;  // while it is vetted, so that small cases meet it
    bool is_from_file = false;
  };

  // Reads the device's file, and warns if it has to ignore any of it.
  Store(const std::string& device, const std::string& driver, Warnings& warnings);

  // `describe` is called the first time.
  const Entry& entry(const std::string& name, const std::function<Space()>& describe);
  // The same, for a kernel that is about to be launched.
  const Entry& use(const std::string& name, const std::function<Space()>& describe);

  // The entries that were used since the last call.
  std::vector<const Entry*> take_used();
  // Whether a choice from the file was used since the last call.
  bool take_use_of_file();
  // Until the next call, a kernel takes this choice. An empty name ends the trial.
  void try_out(const std::string& name, const Choice& choice, bool everywhere);

  const File& file() const { return file_; }

 private:
  void settle(Entry& entry) const;

  File file_;
  Warnings& warnings_;
  File::Choices stored_;
  bool has_used_file_ = false;
  std::map<std::string, Entry> entries_;
  std::vector<const Entry*> used_;
  std::pair<std::string, Choice> trial_;
  bool trial_is_everywhere_ = false;
};

}  // namespace clvet::tuning
